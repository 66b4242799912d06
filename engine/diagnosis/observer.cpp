#include "engine/diagnosis/observer.h"

#include <algorithm>

#include "engine/rod/world/rod_state.h"
#include "engine/simulation.h"

namespace jostle {
namespace {

template <class Item>
void assign(std::vector<Item>& to, std::span<const Item> from) {
    to.assign(from.begin(), from.end());
}

/// Whether fetching its contacts would cost much, and the metrics do not need them.
bool holdsBack(const Simulation& simulation) {
    constexpr std::size_t kFewBodies = 4096;
    return simulation.figures() != nullptr && simulation.poses().size() > kFewBodies;
}

}  // namespace

Observer::Observer(const Simulation& simulation) : meter_(simulation) {
    frame_.hash = simulation.stateHash();
    refresh(simulation);
}

const FrameRecord& Observer::observe(const Simulation& simulation, const StepReport& report) {
    frame_.report = report;
    frame_.hash = simulation.stateHash();
    assign(frame_.before, simulation.startPoses());
    assign(frame_.velocitiesBefore, simulation.startVelocities());
    frame_.curvaturesBefore = frame_.curvatures;
    takeState(simulation);
    if (report.blownUp) {
        frame_.curvatures = frame_.curvaturesBefore;
        // A world that was out of range from its start has taken no step.
        if (frame_.before.size() != frame_.poses.size()) frame_.before = frame_.poses;
        frame_.velocitiesBefore.resize(frame_.poses.size());
        frame_.poses = frame_.before;
        frame_.contacts.clear();
        frame_.solve = {};
        std::ranges::fill(frame_.joints, JointState{});
    } else if (wantsContacts_ || !holdsBack(simulation)) {
        simulation.contacts(frame_.contacts);
        simulation.solveDetails(frame_.solve);
    } else {
        frame_.contacts.clear();
        frame_.solve = {};
    }
    frame_.metrics = meter_.measure(simulation, report, frame_.contacts);
    frame_.events = watch_.observe(frame_);
    return frame_;
}

void Observer::setWantsContacts(const Simulation& simulation, bool wanted) {
    if (wanted && !wantsContacts_ && holdsBack(simulation) && !frame_.report.blownUp && frame_.step > 0) {
        simulation.contacts(frame_.contacts);
        simulation.solveDetails(frame_.solve);
    }
    wantsContacts_ = wanted;
}

void Observer::refresh(const Simulation& simulation) {
    if (frame_.report.blownUp) return;
    const std::vector<Pose> seen = frame_.poses;
    takeState(simulation);
    frame_.before.resize(frame_.poses.size());
    frame_.velocitiesBefore.resize(frame_.poses.size());
    const auto added = std::span(frame_.curvatures).subspan(frame_.curvaturesBefore.size());
    frame_.curvaturesBefore.insert(frame_.curvaturesBefore.end(), added.begin(), added.end());
    // A body that was added or put somewhere did not travel there.
    const auto inPlace = [&](std::size_t i) {
        const Pose &was = seen[i], &is = frame_.poses[i];
        return was.position == is.position && was.orientation.v == is.orientation.v;
    };
    std::vector<bool> placed(frame_.poses.size());
    for (std::size_t i = 0; i < placed.size(); ++i) {
        placed[i] = i >= seen.size() || !inPlace(i) || frame_.model->info[i].removed;
        if (!placed[i]) continue;
        frame_.before[i] = frame_.poses[i];
        frame_.velocitiesBefore[i] = frame_.velocities[i];
    }
    std::erase_if(frame_.contacts,
                  [&](const ContactRecord& contact) { return placed[contact.a] || placed[contact.b]; });
}

void Observer::takeState(const Simulation& simulation) {
    frame_.step = simulation.steps();
    frame_.time = simulation.time();
    frame_.model = simulation.sharedModel();
    frame_.params = simulation.params();
    assign(frame_.poses, simulation.poses());
    assign(frame_.velocities, simulation.velocities());
    assign(frame_.joints, simulation.jointStates());
    frame_.asleep.clear();
    for (BodyIndex i = 0; frame_.params.sleeping && i < std::ssize(frame_.poses); ++i) {
        frame_.asleep.push_back(simulation.asleep(i));
    }
    frame_.arms.resize(frame_.model->arms.size());
    for (int arm = 0; arm < std::ssize(frame_.arms); ++arm) frame_.arms[arm] = simulation.arm(arm);
    frame_.crowd = simulation.crowd();
    frame_.curvatures = simulation.rods().curvatures;
    frame_.prior = simulation.priorWeights();
    assign(frame_.bounces, simulation.bounces());
}

}  // namespace jostle
