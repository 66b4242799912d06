#include "engine/recording/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "engine/base/require.h"
#include "engine/io/names.h"
#include "engine/recording/asset_store.h"
#include "engine/recording/fields.h"
#include "engine/recording/soundness.h"
#include "engine/recording/track.h"

namespace jostle {

using namespace jrec;

namespace {

/// The chunks of one kind, and a place among them.
class Cursor {
public:
    Cursor(const ChunkFile& file, ChunkKind kind) {
        int sinceKey = kLongestGroup;
        for (const Chunk& chunk : file.chunks()) {
            if (chunk.kind != kind) continue;
            sinceKey = chunk.key ? 0 : sinceKey + 1;
            require(sinceKey < kLongestGroup, "a key record is missing");
            chunks_.push_back(chunk);
        }
    }

    [[nodiscard]] std::int64_t count() const { return std::ssize(chunks_); }
    [[nodiscard]] bool isKey(std::int64_t record) const { return chunks_[record].key; }

    /// Ready to be read from its first values.
    Table& tableAt(std::int64_t record, ChunkFile& file, Allowance& allowance) {
        require(record >= 0 && record < count(), "a record is missing");
        std::int64_t next = record + 1;
        while (next - 1 != place_ && !isKey(next - 1)) --next;
        if (next - 1 != place_) --next;
        for (; next <= record; ++next) {
            place_ = -1;
            track_.decode(file.payloadOf(chunks_[next]), isKey(next), allowance);
            place_ = next;
        }
        track_.table().rewind();
        return track_.table();
    }

private:
    std::vector<Chunk> chunks_;
    TrackReader track_;
    std::int64_t place_ = -1;
};

InputError damaged(const std::string& path, const std::string& where, const std::invalid_argument& cause) {
    return InputError(fmt::format("{}: the recording is damaged{}: {}.", path, where, cause.what()));
}

}  // namespace

class Recording::Stream {
public:
    explicit Stream(const std::string& filePath) : path(filePath), file_(filePath) {
        Cursor scenes(file_, ChunkKind::Scene), summaries(file_, ChunkKind::Figures);
        if (summaries.count() == 0 && file_.cutShort()) {
            throw InputError(fmt::format("{}: the recording was cut short before its first whole frame.", path));
        }
        Archive archive = archiveAt(scenes, 0);
        keepScene(archive.root().withoutNan(), scene, origin, rounded);
        scene.model = readModel(0);
        checkSound(scene);
        readSummaries(summaries);
        if (cutShort()) {
            scene.warnings.push_back(
                fmt::format("{}: the recording was cut short, and ends at its last whole frame: {} ({:.4g} s).", path,
                            figures.back().step, figures.back().time));
        }
    }

    FrameRecord frame(std::int64_t step) {
        allowance_ = Allowance(file_.size());
        const FrameFigures& own = figures[step];
        FrameRecord frame;
        std::tie(frame.step, frame.time, frame.report, frame.metrics, frame.crowd.reading, frame.hash) =
            std::tie(own.step, own.time, own.report, own.metrics, own.crowd, own.hash);
        frame.model = modelAt(modelOf_[step]);
        frame.events.assign(events.begin() + eventsBefore_[step], events.begin() + eventsBefore_[step + 1]);
        const Precedent last = frames_.isKey(step) ? Precedent() : readPrecedent(archiveAt(frames_, step - 1).root());
        readFrame(archiveAt(frames_, step).root(), frame, last);
        checkSound(frame);
        return frame;
    }

    [[nodiscard]] bool cutShort() const { return file_.cutShort(); }
    [[nodiscard]] std::uint64_t bytes() const { return file_.size(); }

    std::string path;
    Scene scene;
    Origin origin;
    bool rounded = false;
    std::vector<FrameFigures> figures;
    std::vector<TimedInput> inputs;
    std::vector<Event> events;

private:
    Archive archiveAt(Cursor& cursor, std::int64_t record) {
        return {cursor.tableAt(record, file_, allowance_), &assets_, &allowance_};
    }

    Model readModel(int number) {
        Model model;
        keep(archiveAt(models_, number).root().withoutNan(), model);
        return model;
    }

    const std::shared_ptr<const Model>& modelAt(int number) {
        if (model_ && number == modelNumber_) return model_;
        auto model = std::make_shared<const Model>(readModel(number));
        checkSound(*model, scene.model);
        modelNumber_ = number;
        return model_ = std::move(model);
    }

    void readSummaries(Cursor& summaries) {
        require(summaries.count() > 0 && summaries.count() <= frames_.count(), "a frame is missing");
        for (std::int64_t step = 0; step < summaries.count(); ++step) {
            Summary summary;
            keep(archiveAt(summaries, step).root(), summary);
            allowance_.spend(1, sizeof(FrameFigures));
            const double time = summary.figures.time;
            const bool stuck = summary.figures.report.blownUp && summary.figures.step == step - 1;
            require(summary.figures.step == step || stuck, "its frames are out of order");
            require(std::isfinite(time) && time >= (step == 0 ? 0 : figures.back().time), "its times are out of order");
            require(summary.model >= (step == 0 ? 0 : modelOf_.back()), "its models are out of order");
            for (Event& event : summary.events) {
                require(event.step == summary.figures.step, "an event is not in its own frame");
                events.push_back(std::move(event));
            }
            for (Input& input : summary.inputs) inputs.push_back({step, std::move(input)});
            figures.push_back(std::move(summary.figures));
            modelOf_.push_back(summary.model);
            eventsBefore_.push_back(std::ssize(events));
        }
        const Model& last = *modelAt(modelOf_.back());
        for (const FrameFigures& each : figures) checkSound(each, last);
        for (const TimedInput& timed : inputs) checkSound(timed.input, last);
        for (const Event& event : events) checkSound(event, last);
    }

    ChunkFile file_;
    Allowance allowance_{file_.size()};
    AssetReader assets_{file_, allowance_};
    Cursor models_{file_, ChunkKind::Model}, frames_{file_, ChunkKind::Frame};
    std::vector<int> modelOf_;  ///< By frame.
    std::vector<std::ptrdiff_t> eventsBefore_{0};
    std::shared_ptr<const Model> model_;
    int modelNumber_ = 0;
};

Recording::Recording(const std::string& path) {
    try {
        stream_ = std::make_unique<Stream>(path);
    } catch (const std::invalid_argument& cause) {
        throw damaged(path, "", cause);
    }
}

Recording::~Recording() = default;
Recording::Recording(Recording&&) noexcept = default;
Recording& Recording::operator=(Recording&&) noexcept = default;

const Scene& Recording::scene() const { return stream_->scene; }
std::span<const FrameFigures> Recording::figures() const { return stream_->figures; }
std::span<const TimedInput> Recording::inputs() const { return stream_->inputs; }
std::span<const Event> Recording::events() const { return stream_->events; }

RecordingFacts Recording::facts() const {
    const Origin& origin = stream_->origin;
    return {origin.build,     origin.instructionSet, origin.device,
            stream_->rounded, stream_->cutShort(),   stream_->bytes()};
}

FrameRecord Recording::frame(std::int64_t step) {
    if (step < 0 || step >= std::ssize(stream_->figures)) {
        throw InputError(fmt::format("{}: the recording has no frame {}.", stream_->path, step));
    }
    try {
        return stream_->frame(step);
    } catch (const std::invalid_argument& cause) {
        throw damaged(stream_->path, fmt::format(" at frame {}", step), cause);
    }
}

std::string Recording::whyIncomparable(std::string_view device) const {
    const Origin &theirs = stream_->origin, ours = originOn(device);
    const auto differ = [](std::string_view what, const std::string& recorded, const std::string& here) {
        return fmt::format("it was made {}, {:?}, and this is {:?}", what, recorded.substr(0, 200), here);
    };
    if (theirs.device == kHostDevice) return "another engine made it";
    if (theirs.build != ours.build) return differ("by another build", theirs.build, ours.build);
    if (theirs.instructionSet != ours.instructionSet)
        return differ("with another instruction set", theirs.instructionSet, ours.instructionSet);
    return theirs.device != ours.device ? differ("on another device", theirs.device, ours.device) : "";
}

bool isRecordingFile(const std::string& path) {
    // Reading from a pipe would take the bytes from the scene's reader.
    std::string start(kSignature.size(), '\0');
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path, ignored))
        std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == kSignature || lowerCase(path).ends_with(kRecordingExtension);
}

}  // namespace jostle
