#include "app/viewer/physics/chronicle.h"

#include "app/viewer/physics/input_kinds.h"
#include "engine/base/bytes.h"
#include "engine/model/motor_effort.h"

namespace jostle::app {
namespace {

/// Inputs to one thing that are closer than this are one change [s].
constexpr double kOneGesture = 0.5;

/// An event's sentences and remedies, and a change's text, on the generous side.
constexpr std::size_t kEventExtra = 4000, kChangeExtra = 64;

}  // namespace

void Chronicle::addEvent(const Event& event) { annals_.eventLog.add(event); }

void Chronicle::addInput(std::int64_t step, double time, const Input& input, const Model& model) {
    if (editOf<Release>(input) != nullptr) {
        lastInput_.reset();
        return;
    }
    const bool goesOn = lastInput_ && setSameThing(*lastInput_, input) &&
                        (time - lastInputTime_ < kOneGesture || editOf<Grab>(input) != nullptr);
    if (!goesOn) annals_.changes.add({step, time, {}, !isHandsOn(input)});
    annals_.changes.back().text = describe(input, model);
    lastInput_ = input;
    lastInputTime_ = time;
}

void Chronicle::truncateAfter(std::int64_t step) {
    const auto stays = [&](const auto& item) { return item.step <= step; };
    annals_.history.truncateAfter(step);
    annals_.eventLog.truncate(annals_.eventLog.countWhile(stays));
    annals_.changes.truncate(annals_.changes.countWhile(stays));
    lastInput_.reset();
}

void Chronicle::thin(bool forget) {
    annals_.history.thin();
    if (!forget) return;
    annals_.eventLog.dropFirst(annals_.eventLog.size() / 2);
    annals_.changes.dropFirst(annals_.changes.size() / 2);
}

std::size_t Chronicle::bytes() const {
    return annals_.history.bytes() + bytesOf(annals_.eventLog, annals_.changes) +
           kEventExtra * annals_.eventLog.size() + kChangeExtra * annals_.changes.size();
}

StepFigures figuresOf(const FrameRecord& frame) {
    StepFigures figures{frame.metrics, frame.report, frame.crowd.reading, {}, frame.step, frame.params.solver};
    for (const auto& robot : frame.model->robots) {
        for (const int joint : robot->joints) {
            figures.efforts.push_back(static_cast<float>(effortShare(frame.model->joints[joint], frame.joints[joint])));
        }
    }
    return figures;
}

}  // namespace jostle::app
