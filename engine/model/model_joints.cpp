// How a Model takes in joints, and what it refuses.
#include "engine/base/require.h"
#include "engine/math/contact_frame.h"
#include "engine/model/checks.h"
#include "engine/model/model.h"
#include "engine/tree/forest.h"

namespace jostle {
namespace {

constexpr double kShortestRod = 1e-9;  ///< [m]

bool hasOneCoordinate(JointType type) { return type == JointType::Hinge || type == JointType::Slider; }

void checkLimits(JointType type, const JointDrive& drive) {
    const auto [low, high] = drive.limits;
    require(low <= high && low < HUGE_VAL && high > -HUGE_VAL, "the lower limit is above the upper one");
    require(type != JointType::Distance || high > 0, "a distance joint's upper limit must be positive");
    if (type != JointType::Ball) {
        require(drive.swingLimit == HUGE_VAL, "only a ball joint has a swing limit");
        return;
    }
    require(!drive.limits.any() || (low >= -kPi && high <= kPi), "a ball joint's twist limits must be within +-pi");
    require(drive.swingLimit > 0, "the swing limit must be positive");
}

void checkDrive(JointType type, const JointDrive& drive) {
    require(!drive.any() || (type != JointType::Fixed && type != JointType::SphereOnSphere),
            "a joint of this type has no limits, spring, friction or motor");
    checkLimits(type, drive);
    const auto& [stiffness, damping, rest] = drive.spring;
    require(isAmount(stiffness) && isAmount(damping), "the spring's stiffness and damping cannot be negative");
    require(std::isfinite(rest), "the spring's rest position must be finite");
    require(isAmount(drive.friction), "the joint's friction cannot be negative");
    const Motor& motor = drive.motor;
    require(isFinite(motor.target), "the motor's target must be finite");
    require(motor.maxEffort >= 0 && motor.maxSpeed >= 0, "the motor's effort and speed limits cannot be negative");
    require(isAmount(motor.stiffness) && isAmount(motor.damping), "the motor's gains cannot be negative");
}

void checkRod(const Joint& joint, const JointDrive& drive) {
    require(joint.type != JointType::Distance || drive.any() || joint.length >= kShortestRod,
            "the two anchors coincide; a ball joint does that job");
}

Pose bodyFrameOf(const Model& model, BodyIndex body) { return body == kWorld ? Pose{} : model.bodies[body].frame; }

void placeSpheres(const Model& model, const SpherePair& spheres, Joint& joint) {
    require(isInRange(spheres.centerA) && isInRange(spheres.centerB), "the centres must be finite, and within 1e12 m");
    require(isAmount(spheres.radiusA) && isAmount(spheres.radiusB), "a radius cannot be negative");
    require(isInRange(spheres.radiusA) && isInRange(spheres.radiusB), "a radius must be at most 1e12 m");
    require(spheres.radiusA + spheres.radiusB >= kShortestRod, "both radii are zero; a ball joint does that job");
    const Pose a = bodyFrameOf(model, joint.a), b = bodyFrameOf(model, joint.b);
    joint.anchorA = toWorld(a, spheres.centerA);
    joint.anchorB = toWorld(b, spheres.centerB);
    joint.frameA = a.orientation;
    joint.frameB = b.orientation;
    joint.radiusA = spheres.radiusA;
    joint.radiusB = spheres.radiusB;
    joint.length = spheres.radiusA + spheres.radiusB;
    joint.rolling = spheres.rolling;
}

/// Any point would do for a slider or a fixed joint. The lighter body's centre of mass couples its rows least.
Vec3 freeAnchor(const Model& model, const JointSpec& spec) {
    const auto mass = [&](BodyIndex i) {
        return i != kWorld && model.bodies[i].moves() ? model.bodies[i].mass : HUGE_VAL;
    };
    return model.info[spec.b == kWorld || mass(spec.a) < mass(spec.b) ? spec.a : spec.b].initialPose.position;
}

void placeFrames(const Model& model, const JointSpec& spec, Joint& joint) {
    require(isInRange(spec.anchor) && isInRange(spec.anchorB), "the anchor must be finite, and within 1e12 m");
    require(isFinite(spec.axis) && squaredNorm(spec.axis) > 0, "the axis has no length, and so no direction");
    const bool anywhere = spec.type == JointType::Slider || spec.type == JointType::Fixed;
    const Vec3 onA = anywhere ? freeAnchor(model, spec) : spec.anchor;
    const Vec3 onB = spec.type == JointType::Distance ? spec.anchorB : onA;
    const Quat frame = toQuat(contactFrame(normalized(spec.axis)));
    const auto poseOf = [&](BodyIndex i) { return i == kWorld ? Pose{} : model.info[i].initialPose; };
    joint.anchorA = toBody(poseOf(spec.a), onA);
    joint.anchorB = toBody(poseOf(spec.b), onB);
    joint.frameA = conjugate(poseOf(spec.a).orientation) * frame;
    joint.frameB = conjugate(poseOf(spec.b).orientation) * frame;
    joint.length = norm(onB - onA);

    require(std::isfinite(spec.position), "the joint's position must be finite");
    require(spec.position == 0 || hasOneCoordinate(spec.type), "only a hinge or a slider can start at a position");
    if (spec.position == 0) return;
    joint.startPosition = spec.position;
    if (spec.type == JointType::Hinge) joint.frameA = joint.frameA * fromRotationVector({-spec.position, 0, 0});
    if (spec.type == JointType::Slider) joint.anchorA -= rotate(joint.frameA, {spec.position, 0, 0});
}

void checkIndex(const Model& model, int joint) {
    require(joint >= 0 && joint < std::ssize(model.joints), "the joint does not exist");
}

void checkPresent(const Model& model, int joint) {
    checkIndex(model, joint);
    require(!model.joints[joint].removed, "the joint was deleted with one of its bodies");
}

void checkHasSpheres(const Model& model, int joint) {
    checkIndex(model, joint);
    require(model.joints[joint].type == JointType::SphereOnSphere, "the joint is not a sphere-on-sphere joint");
}

}  // namespace

int Model::addJoint(const JointSpec& spec, const std::string& name) {
    for (const BodyIndex body : {spec.a, spec.b}) {
        require(body >= kWorld && body < std::ssize(bodies), "the joint's body does not exist");
    }
    require(spec.a != spec.b, "the joint joins a body to itself");
    checkDrive(spec.type, spec.drive);
    Joint joint{spec.a, spec.b, {}, {}, spec.type, {}, {}, spec.drive};
    if (spec.type == JointType::SphereOnSphere) {
        placeSpheres(*this, spec.spheres, joint);
    } else {
        placeFrames(*this, spec, joint);
    }
    checkRod(joint, spec.drive);
    require(!spec.reduced || (spec.type != JointType::Distance && spec.type != JointType::SphereOnSphere),
            "only a ball, hinge, slider or fixed joint can be reduced");
    require(isAmount(spec.armature), "the armature cannot be negative");
    require(spec.armature == 0 || spec.reduced, "only a reduced joint can have an armature");
    joint.reduced = spec.reduced;
    joint.armature = spec.armature;
    jointNames.resize(joints.size());
    jointNames.push_back(name);
    joints.push_back(joint);
    return static_cast<int>(joints.size()) - 1;
}

void Model::setDrive(int joint, const JointDrive& drive) {
    checkPresent(*this, joint);
    checkDrive(joints[joint].type, drive);
    checkRod(joints[joint], drive);
    joints[joint].drive = drive;
}

void Model::setCoupling(int joint, const Coupling& coupling) {
    for (const int end : {joint, coupling.leader}) {
        checkIndex(*this, end);
        require(joints[end].reduced && hasOneCoordinate(joints[end].type),
                "only reduced hinges and sliders can be coupled");
    }
    require(joint != coupling.leader, "the joint is coupled to itself");
    const auto [low, high] = coupling.range;
    require(std::isfinite(coupling.ratio), "the coupling's ratio must be finite");
    require(low <= high && low < HUGE_VAL && high > -HUGE_VAL, "the coupling's lower limit is above its upper one");
    std::vector<Joint> coupled = joints;
    coupled[joint].coupling = coupling;
    std::vector<Inertia> inertias;
    inertias.reserve(bodies.size());
    for (const Body& body : bodies) inertias.push_back({body.mass, body.inertia});
    Forest forest;
    forest.find(coupled, inertias);
    require(forest.couples(coupled, joint), "coupled joints must be in one tree, or in trees with fixed bases");
    joints = std::move(coupled);
}

void Model::setSpheres(int joint, const SpherePair& spheres) {
    checkPresent(*this, joint);
    checkHasSpheres(*this, joint);
    placeSpheres(*this, spheres, joints[joint]);
}

SpherePair Model::spheresOf(int joint) const {
    checkHasSpheres(*this, joint);
    const Joint& pair = joints[joint];
    return {toBody(bodyFrameOf(*this, pair.a), pair.anchorA), toBody(bodyFrameOf(*this, pair.b), pair.anchorB),
            pair.radiusA, pair.radiusB, pair.rolling};
}

}  // namespace jostle
