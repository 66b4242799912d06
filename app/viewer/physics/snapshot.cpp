#include "app/viewer/physics/snapshot.h"

namespace jostle::app {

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
