#include "engine/recording/verify.h"

#include <algorithm>

#include "engine/diagnosis/observer.h"
#include "engine/recording/asset_store.h"
#include "engine/recording/fields.h"
#include "engine/simulation.h"

namespace jostle {

using namespace jrec;

namespace {

/// Compares two frames as a file would hold them.
class Comparer {
public:
    explicit Comparer(bool rounded) : rounded_(rounded) {}

    std::optional<std::string> compare(const FrameRecord& stored, const FrameFigures& figures,
                                       const FrameRecord& simulated) {
        if (stored.hash != simulated.hash) return "hash";
        if (models_ != std::pair(stored.model, simulated.model)) {
            models_ = {stored.model, simulated.model};
            const auto writeModel = [](const Field& root, const Model& model) { write(root["model"], model); };
            if (auto field = difference(*stored.model, *simulated.model, writeModel)) return field;
        }
        const auto writeRest = [](const Field& root, const FrameRecord& frame) { writeFrame(root, frame, {}); };
        if (auto field = difference(stored, simulated, writeRest)) return field;

        Summary summary = summaryOf(simulated, {}, 0);
        summary.figures.report.totalMs = figures.report.totalMs;
        summary.figures.report.stageMs = figures.report.stageMs;
        return difference(Summary{figures, stored.events, {}, 0}, summary, write<Summary>);
    }

private:
    template <class T>
    std::optional<std::string> difference(const T& a, const T& b, const auto& writeTo) {
        Table first, second;
        writeTo(Archive{first, &assets_, nullptr, rounded_}.root(), a);
        writeTo(Archive{second, &assets_, nullptr, rounded_}.root(), b);
        return firstDifference(first, second);
    }

    bool rounded_;
    AssetWriter assets_{[](const Table& table) { return static_cast<std::int64_t>(table.digest()); }};
    std::pair<std::shared_ptr<const Model>, std::shared_ptr<const Model>> models_;
};

}  // namespace

std::optional<Mismatch> verifyRecording(Recording& recording, std::shared_ptr<const Device> device,
                                        const std::function<void(std::int64_t)>& progress) {
    Simulation simulation(recording.scene().model, recording.scene().params);
    simulation.setDevice(std::move(device));
    simulation.setMeasured(true);
    Observer observer(simulation);
    Comparer comparer(recording.facts().rounded);
    const auto figures = recording.figures();
    for (std::int64_t step = 0; step < std::ssize(figures); ++step) {
        if (observer.frame().report.blownUp) return Mismatch{step, "step"};
        if (step > 0) observer.observe(simulation, simulation.step());
        for (const TimedInput& timed : std::ranges::equal_range(recording.inputs(), step, {}, &TimedInput::step)) {
            try {
                simulation.take(timed.input);
            } catch (const std::invalid_argument&) {
                return Mismatch{step, "inputs"};
            }
            observer.refresh(simulation);
        }
        if (auto field = comparer.compare(recording.frame(step), figures[step], observer.frame()))
            return Mismatch{step, *field};
        if (progress) progress(step);
    }
    return {};
}

}  // namespace jostle
