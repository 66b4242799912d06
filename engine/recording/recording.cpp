#include "engine/recording/recording.h"

namespace jostle {

class RecordingWriter::Stream {};

RecordingWriter::RecordingWriter(const std::string& path, const Scene& /*scene*/, std::string_view /*device*/) {
    throw InputError(path + ": this build cannot write recordings.");
}
RecordingWriter::~RecordingWriter() = default;
void RecordingWriter::add(const FrameRecord& /*frame*/, std::span<const Input> /*inputs*/) {}
void RecordingWriter::finish() {}
void RecordingWriter::abandon() {}

class Recording::Stream {
public:
    Scene scene;
};

Recording::Recording(const std::string& path) { throw InputError(path + ": this build cannot read recordings."); }
Recording::~Recording() = default;
Recording::Recording(Recording&&) noexcept = default;
Recording& Recording::operator=(Recording&&) noexcept = default;
const Scene& Recording::scene() const { return stream_->scene; }
std::span<const FrameFigures> Recording::figures() const { return {}; }
std::span<const TimedInput> Recording::inputs() const { return {}; }
std::span<const Event> Recording::events() const { return {}; }
FrameRecord Recording::frame(std::int64_t /*step*/) { return {}; }
std::string Recording::whyIncomparable(std::string_view /*device*/) const { return {}; }

bool isRecordingFile(const std::string& path) { return path.ends_with(kRecordingExtension); }

}  // namespace jostle
