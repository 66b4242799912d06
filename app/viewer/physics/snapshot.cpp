#include "app/viewer/physics/snapshot.h"

#include <numeric>

namespace jostle::app {

StepTimes summarize(std::vector<double> stepMs) {
    if (stepMs.empty()) return {};
    std::ranges::sort(stepMs);
    const std::size_t count = stepMs.size();
    return {std::reduce(stepMs.begin(), stepMs.end()) / static_cast<double>(count), stepMs[count / 2],
            stepMs[count * 99 / 100]};
}

WorldSnapshot snapshotOf(const FrameRecord& frame, bool withContacts) {
    WorldSnapshot world;
    static_cast<FrameRecord&>(world) = frame;
    if (!withContacts) world.contacts = std::vector<ContactRecord>();
    world.solver = frame.params.solver;
    return world;
}

std::vector<Pose> interpolatedPoses(const WorldSnapshot& world, double phase) {
    std::vector<Pose> poses = world.poses;
    if (phase >= 1) return poses;
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const Pose &from = world.before[i], &to = world.poses[i];
        const Quat &a = from.orientation, &b = to.orientation;
        const double weight = std::copysign(phase, a.w * b.w + dot(a.v, b.v));  // The short way round.
        poses[i] = {from.position + phase * (to.position - from.position),
                    normalized(Quat{(1 - phase) * a.w + weight * b.w, (1 - phase) * a.v + weight * b.v})};
    }
    return poses;
}

}  // namespace jostle::app
