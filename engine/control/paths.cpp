#include "engine/control/paths.h"

#include <algorithm>

namespace jostle {
namespace {

/// In the world frame, by the shorter way [rad].
Vec3 turnBetween(const Pose& from, const Pose& to) {
    return toRotationVector(to.orientation * conjugate(from.orientation));
}

Pose dueAtStep(const Model& model, const State& state, std::size_t path, std::int64_t step) {
    const auto& [body, keyframes] = model.paths[path];
    return poseOnPath(keyframes, model.info[body].initialPose, state.timeAt(step, model.dt) - state.pathStarts[path]);
}

}  // namespace

Pose poseOnPath(const Path& path, const Pose& start, double time) {
    const double beginning = std::min(0.0, path.keyframes.front().time);
    const double period = path.keyframes.back().time - beginning;
    if (path.loop) time = std::max(beginning, time - period * std::floor((time - beginning) / period));
    const auto to = std::ranges::upper_bound(path.keyframes, time, {}, &Keyframe::time);
    if (to == path.keyframes.end()) return path.keyframes.back().pose;
    const Keyframe from = to == path.keyframes.begin() ? Keyframe{0, start} : *std::prev(to);
    double share = (time - from.time) / (to->time - from.time);
    if (path.smooth) share = share * share * (3 - 2 * share);
    return {from.pose.position + share * (to->pose.position - from.pose.position),
            fromRotationVector(share * turnBetween(from.pose, to->pose)) * from.pose.orientation};
}

void steerAlongPaths(const Model& model, const State& state, std::span<Twist> velocities) {
    for (std::size_t path = 0; path < model.paths.size(); ++path) {
        const BodyIndex body = model.paths[path].first;
        if (model.info[body].removed) continue;
        const Pose &now = state.poses[body], due = dueAtStep(model, state, path, state.steps + 1);
        velocities[body] = {(due.position - now.position) / model.dt, turnBetween(now, due) / model.dt};
    }
}

void landOnPaths(const Model& model, State& state) {
    for (std::size_t path = 0; path < model.paths.size(); ++path) {
        if (model.info[model.paths[path].first].removed) continue;
        Pose& pose = state.poses[model.paths[path].first];
        const Pose due = dueAtStep(model, state, path, state.steps);
        // Of the two quaternions for an orientation, it keeps the one that it has come to.
        const double sign = (due.orientation * conjugate(pose.orientation)).w < 0 ? -1 : 1;
        pose = {due.position, {sign * due.orientation.w, sign * due.orientation.v}};
    }
}

}  // namespace jostle
