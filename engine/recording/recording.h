// A run in a file. docs/recordings.md gives the format.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/diagnosis/frame_record.h"
#include "engine/io/scene.h"

namespace jostle {

inline constexpr std::string_view kRecordingExtension = ".jrec";

/// The device of a recording that another engine's program wrote, through the public Recorder.
inline constexpr std::string_view kHostDevice = "host";

/// An input, and the frame after whose step it came.
struct TimedInput {
    std::int64_t step = 0;
    Input input;
};

/// Writes frame by frame. Its functions throw InputError if the file cannot be written.
class RecordingWriter {
public:
    /// `scene` holds the model and the parameters from which the simulation was made. `device` is "cpu" or a
    /// Device::key().
    RecordingWriter(const std::string& path, const Scene& scene, std::string_view device);

    /// Without finish(), the frames so far stay as a recording that was cut short: at the path, or as PATH.partial if a
    /// file was there, which then stays as it was.
    ~RecordingWriter();
    RecordingWriter(const RecordingWriter&) = delete;
    RecordingWriter& operator=(const RecordingWriter&) = delete;
    RecordingWriter(RecordingWriter&&) = delete;
    RecordingWriter& operator=(RecordingWriter&&) = delete;

    /// From frame 0 on. `inputs` came after its step, and the frame shows them already.
    void add(const FrameRecord& frame, std::span<const Input> inputs = {});

    void finish();

    /// As finish(), but a file that was at the path stays. Returns where the recording then is, or else nothing.
    std::string finishBeside();

    /// Ends it, and leaves nothing new behind.
    void abandon();

private:
    class Stream;
    std::unique_ptr<Stream> stream_;
};

/// What plots need of a frame. It is quick to read for a whole recording.
struct FrameFigures {
    std::int64_t step = 0;
    double time = 0;
    SolverKind solver = SolverKind::Optimizer;
    StepReport report;
    StepMetrics metrics;
    CrowdReading crowd;
    std::vector<float> efforts;  ///< The effortShare() of each robot's joints, robot after robot.
    std::uint64_t hash = 0;
};

struct RecordingFacts {
    std::string build, instructionSet, device;  ///< That made it.
    bool rounded = false;                       ///< Its frames have fewer digits than the simulation had.
    bool cutShort = false;
    std::uint64_t bytes = 0;
};

/// Reads frames as they are asked for. One thread uses it at a time.
class Recording {
public:
    /// Throws InputError. A file that was cut short opens up to its last whole frame, with a warning in scene().
    explicit Recording(const std::string& path);
    ~Recording();
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    Recording(Recording&&) noexcept;
    Recording& operator=(Recording&&) noexcept;

    /// As the writer was given it.
    [[nodiscard]] const Scene& scene() const;

    /// One for each frame, and at least one.
    [[nodiscard]] std::span<const FrameFigures> figures() const;
    [[nodiscard]] std::span<const TimedInput> inputs() const;
    [[nodiscard]] std::span<const Event> events() const;
    [[nodiscard]] RecordingFacts facts() const;

    /// Throws InputError if that part of the file is damaged.
    [[nodiscard]] FrameRecord frame(std::int64_t step);

    /// Why this program's hashes cannot be compared with the file's; empty if they can.
    [[nodiscard]] std::string whyIncomparable(std::string_view device) const;

private:
    class Stream;
    std::unique_ptr<Stream> stream_;
};

/// By its first bytes, or else by its name.
bool isRecordingFile(const std::string& path);

}  // namespace jostle
