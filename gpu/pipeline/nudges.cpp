#include "gpu/pipeline/nudges.h"

#include "engine/control/grab.h"
#include "engine/control/paths.h"

namespace jostle::gpu {

void Nudges::apply(const Model& model, State& state) {
    list_.clear();
    before_.clear();
    const auto note = [&](BodyIndex body, bool onPath) {
        list_.push_back({body, onPath, {}, {}, {}});
        before_.emplace_back(state.poses[body], state.velocities[body]);
    };
    for (const auto& [body, path] : model.paths) note(body, true);
    if (state.grab) note(state.grab->body, false);
    steerAlongPaths(model, state, state.velocities);
    pulled_ = pullHeldBody(model, state);
    for (Nudge& nudge : list_) nudge.velocity = state.velocities[nudge.body];

    // No solve changes a path, so the end of the step and the start of the next are known already.
    ++state.steps;
    landOnPaths(model, state);
    steerAlongPaths(model, state, state.velocities);
    --state.steps;
    for (std::size_t i = 0; i < list_.size(); ++i) {
        Nudge& nudge = list_[i];
        nudge.landing = std::exchange(state.poses[nudge.body], before_[i].first);
        nudge.coming = std::exchange(state.velocities[nudge.body], nudge.velocity);
    }
}

void Nudges::undo(State& state) const {
    for (std::size_t i = 0; i < list_.size(); ++i) state.velocities[list_[i].body] = before_[i].second;
}

void Nudges::look(const Model& model, const State& state) {
    list_.clear();
    if (model.paths.empty()) return;
    std::vector<Twist> velocities = state.velocities;
    steerAlongPaths(model, state, velocities);
    for (const auto& [body, path] : model.paths) list_.push_back({body, true, {}, {}, velocities[body]});
}

}  // namespace jostle::gpu
