#include "engine/io/crowd/arena.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/crowd/door.h"
#include "engine/crowd/grid.h"
#include "engine/crowd/terrain.h"

namespace jostle::crowd {
namespace {

using Kind = Obstacle::Kind;

/// Over the highest ground [m].
constexpr double kWallHeight = 1.25, kPillarHeight = 2.1, kBlockHeight = 1.1, kDoorHeight = 1.9;

/// Its top is `height` over the origin, and its foot is under the floor at any roughness.
CompoundPart partOf(const Obstacle& obstacle, double height) {
    const double length = height + kRoughest + 2 * kLowestGround;
    const Vec3 size{2 * obstacle.half.x, 2 * obstacle.half.y, length};
    return {obstacle.kind == Kind::Pillar ? Shape::cylinder(obstacle.radius, length) : Shape::box(size),
            {obstacle.center + Vec3{0, 0, height - length / 2},
             fromRotationVector({0, 0, angleOf(obstacle.axis.x, obstacle.axis.y)})}};
}

Shape leafShape() {
    const Obstacle leaf = leafAt(1, kWidestDoor);
    std::vector parts{partOf({Kind::Wall, {}, {leaf.radius, leaf.half.y, 0}}, kWallHeight - 0.05)};
    for (const double end : {-leaf.half.y, leaf.half.y}) {
        parts.push_back(partOf({Kind::Pillar, {0, end, 0}, {}, leaf.radius}, kDoorHeight));
        parts.back().shape = Shape::capsule(leaf.radius, 2 * parts.back().shape.halfExtents.z);
    }
    return Shape::compoundOf(parts);
}

}  // namespace

void addArena(Crowd& crowd, Model& model) {
    const FloorPlan& plan = *crowd.plan;
    const bool hasFloor =
        std::ranges::any_of(model.bodies, [](const Body& body) { return body.shape.type == ShapeType::Plane; });
    const Terrain terrain(plan, crowd.settings.seed, crowd.settings.roughness);
    crowd.ground =
        model.addBody({"crowd.ground", terrain.shape, 0, crowd.groundMaterial, terrain.pose, {}, std::nullopt});
    if (!hasFloor) model.addBody({"crowd.floor", Shape::plane(), 0, crowd.groundMaterial, {}, {}, std::nullopt});

    const Vec3 top{0, 0, kLowestGround + crowd.settings.roughness};
    const auto addAll = [&](const char* name, Kind kind, double height) {
        std::vector<CompoundPart> parts;
        for (const Obstacle& obstacle : plan.obstacles) {
            if (obstacle.kind == kind) parts.push_back(partOf(obstacle, height));
        }
        if (parts.empty()) return;
        crowd.fixtures.push_back(
            model.addBody({name, Shape::compoundOf(parts), 0, crowd.wallMaterial, {top, {}}, {}, std::nullopt}));
    };
    addAll("crowd.walls", Kind::Wall, kWallHeight);
    addAll("crowd.pillars", Kind::Pillar, kPillarHeight);
    addAll("crowd.blocks", Kind::Block, kBlockHeight);
    if (!plan.hasDoor) return;
    for (const double sign : {-1.0, 1.0}) {
        BodySpec leaf{
            sign < 0 ? "crowd.door_right" : "crowd.door_left",         leafShape(), 0,           crowd.wallMaterial,
            {leafAt(sign, crowd.settings.doorWidth).center + top, {}}, {},          std::nullopt};
        leaf.kinematic = true;
        crowd.leaves.push_back(model.addBody(leaf));
        crowd.fixtures.push_back(crowd.leaves.back());
    }
}

}  // namespace jostle::crowd
