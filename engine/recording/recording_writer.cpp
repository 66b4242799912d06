#include <algorithm>

#include "engine/io/atomic_file.h"
#include "engine/recording/asset_store.h"
#include "engine/recording/fields.h"
#include "engine/recording/track.h"
#include "engine/rod/world/rod_set.h"

namespace jostle {

using namespace jrec;

namespace {

/// A scene with more moving bodies and rods than this is stored rounded.
constexpr int kMostExactBodies = 64;

}  // namespace

class RecordingWriter::Stream {
public:
    Stream(const std::string& path, const Scene& scene, std::string_view device)
        : file(path),
          rounded_(std::ranges::count_if(scene.model.bodies, &Body::moves) + std::ssize(rodsOf(scene.model)) >
                   kMostExactBodies) {
        Origin origin = originOn(device);
        TrackWriter track;
        addRecord(track, ChunkKind::Scene,
                  [&](const Field& root, bool) { keepScene(root, const_cast<Scene&>(scene), origin, rounded_); });
        addModel(scene.model);
    }

    void add(const FrameRecord& frame, std::span<const Input> inputs) {
        // A world that is out of range from its start blows up without taking a step.
        if (frame.step != frameCount_ && !frame.report.blownUp)
            throw std::logic_error("A recording takes every frame, from frame 0 on.");
        if (frame.model != model_) addModel(*frame.model);
        model_ = frame.model;
        addRecord(frames_, ChunkKind::Frame, [&](const Field& root, bool key) {
            if (key) last_ = {};
            writeFrame(root, frame, last_);
        });
        last_ = precedentOf(frame);
        addRecord(figures_, ChunkKind::Figures,
                  [&](const Field& root, bool) { write(root, summaryOf(frame, inputs, modelCount_ - 1)); });
        flush();
        if (frameCount_++ == 0) file.keep();
    }

    void end() {
        if (frameCount_ == 0) throw std::logic_error("A recording needs a frame.");
        appendChunk(pending_, ChunkKind::End, true, {});
        flush();
    }

    AtomicFile file;

private:
    void addRecord(TrackWriter& track, ChunkKind kind, const std::function<void(const Field& root, bool key)>& fill) {
        const bool key = track.begin();
        Archive archive{track.table(), &assets_, nullptr, rounded_};
        fill(archive.root(), key);
        appendChunk(pending_, kind, key, track.encode());
    }

    void addModel(const Model& model) {
        addRecord(models_, ChunkKind::Model, [&](const Field& root, bool) { write(root, model); });
        ++modelCount_;
    }

    void flush() {
        file.write(pending_);
        pending_.clear();
    }

    bool rounded_;
    std::string pending_ = fileStart();
    TrackWriter models_, frames_, figures_, assetTrack_;
    AssetWriter assets_{[this](const Table& table) {
        appendChunk(pending_, ChunkKind::Asset, true, assetTrack_.encodeAlone(table));
        return assetCount_++;
    }};
    int assetCount_ = 0, modelCount_ = 0;
    std::int64_t frameCount_ = 0;
    std::shared_ptr<const Model> model_;
    Precedent last_;
};

RecordingWriter::RecordingWriter(const std::string& path, const Scene& scene, std::string_view device)
    : stream_(std::make_unique<Stream>(path, scene, device)) {}

RecordingWriter::~RecordingWriter() = default;

void RecordingWriter::add(const FrameRecord& frame, std::span<const Input> inputs) { stream_->add(frame, inputs); }

void RecordingWriter::finish() {
    stream_->end();
    stream_->file.commit();
}

std::string RecordingWriter::finishBeside() {
    stream_->end();
    return stream_->file.commitUnlessBeside();
}

void RecordingWriter::abandon() { stream_->file.discard(); }

}  // namespace jostle
