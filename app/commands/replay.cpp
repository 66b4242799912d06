#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/measured_run.h"
#include "app/commands/progress_bar.h"
#include "engine/recording/verify.h"
#include "gpu/choice.h"

namespace jostle::app {

ExitStatus replayCommand(const SimulationOptions& simulation, const ViewOptions& options) {
    openRecordingAndWarn(*options.scene);
    return viewCommand(simulation, options);
}

ExitStatus verifyCommand(const std::string& path, const SimulationOptions& simulation) {
    Recording recording = openRecordingAndWarn(path);
    const RecordingFacts facts = recording.facts();
    SimulationOptions machine = simulation;
    if (simulation.device == "auto")
        machine.device =
            facts.device == "emulated" || (facts.device == "cuda" && gpu::card().device) ? facts.device : "cpu";
    const gpu::DeviceChoice choice(machine.deviceWish(), recording.scene().model, recording.scene().params);
    const std::string_view device = choice.key();
    const std::string obstacle = recording.whyIncomparable(device);
    const FrameFigures& last = recording.figures().back();
    const std::int64_t frames = std::ssize(recording.figures());

    std::optional<Mismatch> mismatch;
    withThreadCount(simulation.threads, [&] {
        ProgressBar progress("verifying", frames);
        if (obstacle.empty()) {
            mismatch = verifyRecording(recording, choice.device(), [&](std::int64_t step) { progress.update(step); });
        }
        // Whether it is whole can be told all the same.
        for (std::int64_t step = 0; !obstacle.empty() && step < frames; ++step) {
            std::ignore = recording.frame(step);
            progress.update(step);
        }
    });

    printResult({{"recording", path},
                 {"scene", recording.scene().name},
                 {"device", device},
                 {"steps", last.step},
                 {"seconds", last.time},
                 {"state_hash", fmt::format("{:016x}", last.hash)},
                 {"cut_short", facts.cutShort},
                 {"verified", obstacle.empty() && !mismatch},
                 {"mismatch", mismatch ? Json{{"step", mismatch->step}, {"field", mismatch->field}} : Json()},
                 {"incomparable", obstacle.empty() ? Json() : Json(obstacle)},
                 {"warnings", recording.scene().warnings}});
    if (!obstacle.empty()) {
        printMessage(
            fmt::format("{}: its hashes cannot be compared, because {}. Its checksums are good, and it plays back.",
                        path, obstacle));
        return ExitStatus::BadInput;
    }
    if (!mismatch) return ExitStatus::Done;
    printMessage(
        fmt::format("{}: frame {} differs from the simulation of the recording's own scene and inputs, in {:?}.", path,
                    mismatch->step, mismatch->field));
    return ExitStatus::Failed;
}

}  // namespace jostle::app
