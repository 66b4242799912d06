#pragma once

#include <cstdint>
#include <vector>

#include "engine/model/robot.h"

namespace jostle::render {

/// Loops over more bodies than this are shared among threads.
inline constexpr int kBodiesInTask = 8192;

/// What is drawn for a body.
enum class Role : std::uint8_t {
    Plain,    ///< Its shape.
    Link,     ///< Its shape, as a part of a robot, and so never as glass.
    Visuals,  ///< Its Robot::visuals.
    Person,   ///< A figure, or with Look::collisionShapes its capsule.
    Paving,   ///< The ground of a crowd.
    Fixture,  ///< A crowd's wall, obstacle or door, with no markings. Glass has a kerb and a rail.
    Unseen,
};

inline bool ofRobot(Role role) { return role == Role::Link || role == Role::Visuals || role == Role::Unseen; }

/// One for each body.
std::vector<Role> rolesOf(const Model& model, bool collisionShapes);

/// Calls `visit(visual)` for each that is drawn. A plane is left to its body's shape.
template <class Visit>
void forEachVisual(const Model& model, std::span<const Role> roles, Visit visit) {
    for (const auto& robot : model.robots) {
        for (const Visual& visual : robot->visuals) {
            if (roles[visual.body] == Role::Visuals && (visual.mesh || visual.shape.type != ShapeType::Plane)) {
                visit(visual);
            }
        }
    }
}

}  // namespace jostle::render
