#include "app/viewer/physics/snapshot.h"

#include <numeric>

#include "engine/base/parallel.h"
#include "render/roles.h"

namespace jostle::app {

StepTimes summarize(std::vector<double> stepMs) {
    if (stepMs.empty()) return {};
    std::ranges::sort(stepMs);
    const std::size_t count = stepMs.size();
    return {std::reduce(stepMs.begin(), stepMs.end()) / static_cast<double>(count), stepMs[count / 2],
            stepMs[count * 99 / 100]};
}

WorldSnapshot snapshotOf(const FrameRecord& frame, bool withContacts) {
    static std::atomic<std::uint64_t> made = 0;
    WorldSnapshot world;
    world.serial = ++made;
    static_cast<FrameRecord&>(world) = frame;
    if (!withContacts) world.contacts = std::vector<ContactRecord>();
    world.solver = frame.params.solver;
    return world;
}

void interpolatePoses(const WorldSnapshot& world, double phase, std::span<Pose> poses) {
    forEach(sizeOf(poses), render::kBodiesInTask, [&](int i) {
        if (phase >= 1) {
            poses[i] = world.poses[i];
            return;
        }
        const Pose &from = world.before[i], &to = world.poses[i];
        const Quat &a = from.orientation, &b = to.orientation;
        const double weight = std::copysign(phase, a.w * b.w + dot(a.v, b.v));  // The short way round.
        poses[i] = {from.position + phase * (to.position - from.position),
                    normalized(Quat{(1 - phase) * a.w + weight * b.w, (1 - phase) * a.v + weight * b.v})};
    });
}

}  // namespace jostle::app
