#include "engine/model/revision.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/crowd/crowd.h"
#include "engine/model/checks.h"
#include "engine/model/mass_properties.h"
#include "engine/model/robot.h"

namespace jostle {
namespace {

constexpr double kLightest = 1e-12, kHeaviest = 1e18;  ///< As in a scene file [kg].
constexpr double kRemnantRadius = 1e-6;                ///< Of what stands in for a deleted body [m].
constexpr double kRounding = 1e-11;

void checkExists(const Model& model, BodyIndex body) {
    require(body >= 0 && body < sizeOf(model.bodies) && !model.info[body].carrier, "the body does not exist");
}

Joint remnantOf(const Joint& joint, BodyIndex body) {
    Joint remnant{body, body, {}, {}, joint.type};
    remnant.radiusA = joint.radiusA;
    remnant.radiusB = joint.radiusB;
    remnant.startPosition = joint.startPosition;
    remnant.removed = true;
    return remnant;
}

Mat3 inertiaInBodyFrame(const Body& body) {
    const Mat3 axes = toMatrix(conjugate(body.frame.orientation));
    Mat3 tensor = kIdentity;
    for (Vec3& column : tensor.column) column = axes * scaled(body.inertia, axes.transposedTimes(column));
    return tensor;
}

}  // namespace

void checkEditable(const Model& model, BodyIndex body) {
    checkExists(model, body);
    require(!model.info[body].removed, "the body has been deleted");
}

const Robot* robotWith(const Model& model, BodyIndex body) {
    for (const auto& robot : model.robots) {
        if (body >= robot->firstBody && body < robot->firstBody + robot->bodyCount) return robot.get();
    }
    return nullptr;
}

bool isInCrowd(const Model& model, BodyIndex body) {
    return model.crowd && body >= model.crowd->ground && body <= model.crowd->people.back().body;
}

const char* objectionToMoving(const Model& model, BodyIndex body) {
    if (!isInCrowd(model, body) || model.crowd->personOf(body) >= 0) return nullptr;
    return "a crowd's ground, walls and door follow from its layout, which its settings change";
}

const char* objectionToRemoving(const Model& model, BodyIndex body) {
    if (isInCrowd(model, body)) {
        return model.crowd->personOf(body) >= 0 ? "one person cannot leave a crowd; lower its count instead"
                                                : objectionToMoving(model, body);
    }
    const Robot* robot = robotWith(model, body);
    if (robot == nullptr) return nullptr;
    const auto holds = [&](int joint) { return model.joints[joint].a == body || model.joints[joint].b == body; };
    return std::ranges::any_of(robot->joints, holds)
               ? "a robot's joints need this link; take it out of the robot's file, or the robot out of the scene's"
               : nullptr;
}

void removeBody(Model& model, BodyIndex body, const Twist& velocity) {
    checkEditable(model, body);
    const char* objection = objectionToRemoving(model, body);
    require(objection == nullptr, objection);
    for (int i = 0; i < sizeOf(model.joints); ++i) {
        Joint& joint = model.joints[i];
        if (joint.a != body && joint.b != body) continue;
        model.removedJoints.push_back({i, joint});
        joint = remnantOf(joint, body);
    }
    Body& remnant = model.bodies[body];
    model.removedBodies.push_back({body, remnant, velocity});
    remnant.shape = Shape::sphere(kRemnantRadius);
    remnant.mass = 0;
    remnant.inertia = {};
    remnant.filter = {0, 0};
    remnant.kinematic = false;
    model.info[body].removed = true;
}

std::vector<int> restoreBody(Model& model, BodyIndex body) {
    checkExists(model, body);
    const auto removed = std::ranges::find(model.removedBodies, body, &RemovedBody::index);
    require(removed != model.removedBodies.end(), "the body has not been deleted");
    model.bodies[body] = removed->body;
    model.info[body].removed = false;
    model.removedBodies.erase(removed);

    std::vector<int> restored;
    const auto gone = [&](BodyIndex end) { return end != kWorld && model.info[end].removed; };
    for (const auto& [index, joint] : model.removedJoints) {
        const bool waits = gone(joint.a) || gone(joint.b);
        model.joints[index] = waits ? remnantOf(joint, gone(joint.a) ? joint.a : joint.b) : joint;
        if (!waits) restored.push_back(index);
    }
    std::erase_if(model.removedJoints, [&](const RemovedJoint& each) { return !model.joints[each.index].removed; });
    return restored;
}

void setMass(Model& model, BodyIndex body, double mass) {
    checkEditable(model, body);
    Body& changed = model.bodies[body];
    require(changed.moves(), "a static or kinematic body has no mass");
    require(mass >= kLightest && mass <= kHeaviest, "the mass must be from 1e-12 to 1e18 kg");
    changed.inertia = mass / changed.mass * changed.inertia;
    changed.mass = mass;
}

int findOrAddMaterial(Model& model, const Material& material) {
    // A file's own "default" stands beside the one of the bodies that name no material.
    int found = -1;
    for (int i = 0; i < sizeOf(model.materials); ++i) {
        const Material& known = model.materials[i];
        if (known.name != material.name) continue;
        if (found < 0 || (known.friction == material.friction && known.restitution == material.restitution)) found = i;
    }
    if (found >= 0) return found;
    require(!material.name.empty(), "a material needs a name");
    require(
        isAmount(material.friction) && isAmount(material.rollingResistance) && isAmount(material.spinningResistance),
        "a material's friction and resistances must be finite, and cannot be negative");
    require(material.restitution >= 0 && material.restitution <= 1, "the restitution must be from 0 to 1");
    model.materials.push_back(material);
    return sizeOf(model.materials) - 1;
}

BodySpec specOf(const Model& model, BodyIndex body) {
    const Body& own = model.bodies[body];
    const BodyInfo& info = model.info[body];
    BodySpec spec{info.name,
                  own.shape,
                  own.mass,
                  own.material,
                  own.originPose(info.initialPose),
                  own.originVelocity(info.initialPose, info.initialVelocity),
                  info.color};
    spec.filter = own.filter;
    spec.kinematic = own.kinematic;
    if (!own.moves()) return spec;

    const MassProperties uniform = massPropertiesOf(own.shape);
    const Vec3 center = toBody(own.frame, {});
    if (norm(center - uniform.centerOfMass) > kRounding * boundingRadius(own.shape)) spec.centerOfMass = center;
    const Mat3 tensor = inertiaInBodyFrame(own);
    for (int k = 0; k < 3; ++k) {
        const Vec3 excess = tensor.column[k] - own.mass * uniform.unitInertia.column[k];
        if (norm(excess) > kRounding * norm(own.inertia)) spec.inertia = tensor;
    }
    return spec;
}

}  // namespace jostle
