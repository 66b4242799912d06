#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/base/require.h"
#include "engine/crowd/crowd.h"
#include "engine/crowd/crowd_control.h"
#include "engine/crowd/footprints.h"
#include "engine/crowd/setting_table.h"
#include "engine/crowd/terrain.h"
#include "engine/crowd/way_finding.h"

namespace jostle {
namespace {

using namespace crowd;

constexpr double kProbeRadius = 0.2;  ///< Of the ball that feels the ground under a body that is no person [m].

/// Every loose body keeps its height over the ground, so that none is buried or left to fall.
void reshapeGround(const Crowd& crowd, double roughness, Model& model, State& state) {
    const Terrain next(*crowd.plan, crowd.settings.seed, roughness);
    Shape& ground = model.bodies[crowd.ground].shape;
    std::vector<bool> jointed(model.bodies.size());
    for (const Joint& joint : model.joints) {
        for (const BodyIndex end : {joint.a, joint.b}) {
            if (end != kWorld) jointed[end] = true;
        }
    }
    const auto carry = [&](BodyIndex index, Pose& pose) {
        const Shape& shape = model.bodies[index].shape;
        const bool person = crowd.personOf(index) >= 0;
        const Vec3 foot = person ? toWorld(pose, {0, 0, -shape.halfExtents.z}) : pose.position;
        const auto heightOn = [&](const Shape& field) {
            const double radius = person ? shape.radius : kProbeRadius;
            return std::max(radius, restingHeight(field, next.pose, foot, radius).value_or(0));
        };
        pose.position.z += heightOn(next.shape) - heightOn(ground);
    };
    forEach(sizeOf(model.bodies), 64, [&](BodyIndex index) {
        if (!model.bodies[index].moves() || jointed[index]) return;
        carry(index, state.poses[index]);
        carry(index, model.info[index].initialPose);
    });
    for (const BodyIndex fixture : crowd.fixtures) {
        for (Pose* pose : {&state.poses[fixture], &model.info[fixture].initialPose}) {
            pose->position.z += roughness - crowd.settings.roughness;
        }
    }
    ground = next.shape;
}

}  // namespace

void retuneCrowd(const CrowdSettings& settings, Model& model, State& state) {
    checkCrowdSettings(settings);
    const Crowd& crowd = *model.crowd;
    require(sameLayout(settings, crowd.settings), "another layout, count, seed or density needs a new start");
    auto next = std::make_shared<Crowd>(crowd);
    next->settings = settings;
    if (crowd.plan->hasDoor && settings.doorWidth != crowd.settings.doorWidth) {
        next->ways = std::make_shared<const Ways>(*crowd.plan, settings.doorWidth);
    }
    if (settings.roughness != crowd.settings.roughness) reshapeGround(crowd, settings.roughness, model, state);
    model.crowd = std::move(next);
}

void replanCrowd(Model& model) {
    FloorPlan plan = *model.crowd->plan;
    std::erase_if(plan.obstacles, [](const Obstacle& each) { return each.kind == Obstacle::Kind::Foreign; });
    const std::vector<Obstacle> foreign = footprintsOf(model, true);
    plan.obstacles.insert(plan.obstacles.end(), foreign.begin(), foreign.end());
    if (plan.obstacles == model.crowd->plan->obstacles) return;
    auto next = std::make_shared<Crowd>(*model.crowd);
    next->ways = std::make_shared<const Ways>(plan, next->settings.doorWidth);
    next->plan = std::make_shared<const FloorPlan>(std::move(plan));
    model.crowd = std::move(next);
}

}  // namespace jostle
