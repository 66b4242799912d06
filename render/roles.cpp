#include "render/roles.h"

#include "engine/base/parallel.h"
#include "engine/crowd/crowd.h"

namespace jostle::render {

std::vector<Role> rolesOf(const Model& model, bool collisionShapes) {
    std::vector<Role> roles(model.bodies.size(), Role::Plain);
    for (const auto& robot : model.robots) {
        for (BodyIndex i = robot->firstBody; i < robot->firstBody + robot->bodyCount; ++i) {
            roles[i] = model.bodies[i].filter.groups == 0 ? Role::Unseen : Role::Link;
        }
        if (collisionShapes) continue;
        for (const Visual& visual : robot->visuals) roles[visual.body] = Role::Visuals;
    }
    if (model.crowd) {
        for (const Person& person : model.crowd->people) roles[person.body] = Role::Person;
        for (const BodyIndex fixture : model.crowd->fixtures) roles[fixture] = Role::Fixture;
        if (model.bodies[model.crowd->ground].shape.type == ShapeType::HeightField)
            roles[model.crowd->ground] = Role::Paving;
    }
    forEach(sizeOf(roles), kBodiesInTask, [&](BodyIndex i) {
        if (!model.info[i].shown()) roles[i] = Role::Unseen;
    });
    return roles;
}

}  // namespace jostle::render
