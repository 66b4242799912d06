#include "engine/api/world_parts.h"
#include "engine/base/parallel.h"
#include "engine/control/edits.h"
#include "engine/control/waking.h"
#include "engine/model/checks.h"

namespace jostle::v1 {
namespace {

/// A rod's tip counts, as contacts name it.
bool isListed(const BodyInfo& info) { return !info.removed && !info.carrier; }

void push(WorldContents& world, BodyIndex body, const Wrench& wrench) {
    if (!isFinite(wrench.force) || !isFinite(wrench.torque)) throw Error("a force and its point must be finite");
    const Model& model = world.simulation.model();
    if (!model.bodies[body].moves()) return;
    world.pushes.resize(model.bodies.size());
    world.pushes[body].force += wrench.force;
    world.pushes[body].torque += wrench.torque;
    wake(model, world.simulation.stateToChange(), body);
}

}  // namespace

BodyId World::addBody(const BodyDesc& body) {
    Simulation& simulation = parts_->change().simulation;
    if (simulation.model().crowd) {  // Its people must learn of the obstacle.
        const Material material = materialOf(body);
        const BodyIndex index = sizeOf(simulation.model().bodies);
        parts_->apply(AddBody{specOf(body)});
        parts_->apply(SetBodyMaterial{index, material});
        return BodyId{index};
    }
    Model& model = simulation.modelToChange();
    State& state = simulation.stateToChange();
    const BodyIndex index = addTo(model, body);
    extend(state, model);
    state.contactsStale = true;
    if (!model.bodies[index].moves()) wakeAll(model, state);
    return BodyId{index};
}

void World::removeBody(BodyId body) { parts_->apply(RemoveBody{indexOf(parts_->model(), body)}); }

std::vector<BodyId> World::bodies() const {
    std::vector<BodyId> ids;
    for (BodyIndex i = 0; i < sizeOf(parts_->model().info); ++i) {
        if (isListed(parts_->model().info[i])) ids.push_back(BodyId{i});
    }
    return ids;
}

std::optional<BodyId> World::findBody(std::string_view name) const {
    for (BodyIndex i = 0; i < sizeOf(parts_->model().info) && !name.empty(); ++i) {
        const BodyInfo& info = parts_->model().info[i];
        if (isListed(info) && info.name == name) return BodyId{i};
    }
    return std::nullopt;
}

std::string World::name(BodyId body) const { return parts_->model().info[indexOf(parts_->model(), body)].name; }

double World::mass(BodyId body) const { return parts_->model().bodies[indexOf(parts_->model(), body)].mass; }

Pose World::pose(BodyId body) const {
    const BodyIndex i = indexOf(parts_->model(), body);
    return outward(parts_->model().bodies[i].originPose(parts_->simulation().poses()[i]));
}

Velocity World::velocity(BodyId body) const {
    const BodyIndex i = indexOf(parts_->model(), body);
    const Simulation& simulation = parts_->simulation();
    return outward(parts_->model().bodies[i].originVelocity(simulation.poses()[i], simulation.velocities()[i]));
}

void World::setPose(BodyId body, const Pose& pose) {
    parts_->apply(MoveBody{indexOf(parts_->model(), body), inward(pose), inward(velocity(body))});
}

void World::setVelocity(BodyId body, const Velocity& velocity) {
    parts_->apply(SetVelocity{indexOf(parts_->model(), body), inward(velocity)});
}

void World::applyForce(BodyId body, const Vec3& force) {
    push(parts_->change(), indexOf(parts_->model(), body), {inward(force), {}});
}

void World::applyForce(BodyId body, const Vec3& force, const Vec3& point) {
    const BodyIndex i = indexOf(parts_->model(), body);
    const jostle::Vec3 arm = inward(point) - parts_->simulation().poses()[i].position;
    push(parts_->change(), i, {inward(force), cross(arm, inward(force))});
}

void World::applyTorque(BodyId body, const Vec3& torque) {
    push(parts_->change(), indexOf(parts_->model(), body), {{}, inward(torque)});
}

}  // namespace jostle::v1
