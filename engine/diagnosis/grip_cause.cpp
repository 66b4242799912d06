#include <fmt/format.h>

#include <algorithm>

#include "engine/arm/arm.h"
#include "engine/diagnosis/causes.h"
#include "engine/diagnosis/remedies.h"
#include "engine/model/joint_reading.h"

namespace jostle::diagnosis {
namespace {

/// A remedy gives this many times what would just hold, as the load may go on rising.
constexpr double kMargin = 2;

/// No real pad has more, so more is offered only where nothing else can be.
constexpr double kMostFriction = 3;

/// Contacts whose normals are this near to one line squeeze along it.
constexpr double kOpposedCosine = 0.45;

struct Jaw {
    BodyIndex body = 0;
    Vec3 push;  ///< The sum of its normal forces on the object [N].
};

struct Grip {
    std::vector<Jaw> jaws;
    Vec3 axis, centre;
    double squeeze = 0;                    ///< The sum of all normal forces [N].
    double mostForce = 0, mostTorque = 0;  ///< That friction can give, across the axis and about it.
    Vec3 otherForce;                       ///< Of the object's other contacts.
    BodyIndex pusher = kWorld;             ///< That which gives most of it.
};

std::optional<Grip> findGrip(const Scrutiny& scene, BodyIndex body, Points first) {
    Grip grip;
    grip.axis = normalInto(body, *std::ranges::max_element(first, {}, loadOf));
    std::vector<ContactRecord> held;
    Vec3 net;
    double hardest = 0;
    for (const Points points : scene.loadedPairsOf(body)) {
        Jaw jaw{otherThan(body, points[0]), {}};
        Vec3 force;
        for (const ContactRecord& point : points) {
            if (std::fabs(dot(point.normal, grip.axis)) < kOpposedCosine) {
                force += forceOn(body, point);
                continue;
            }
            held.push_back(point);
            jaw.push += loadOf(point) * normalInto(body, point);
            grip.squeeze += loadOf(point);
            grip.mostForce += point.friction * loadOf(point);
            grip.centre += loadOf(point) * point.position;
        }
        if (jaw.push != Vec3{}) grip.jaws.push_back(jaw);
        net += jaw.push;
        grip.otherForce += force;
        if (norm(force) > hardest) grip.pusher = jaw.body;
        hardest = std::max(hardest, norm(force));
    }
    // A box in a stack is squeezed too, but no mechanism grips it.
    const auto isDriven = [&](const Jaw& jaw) { return scene.facts[jaw.body].linked; };
    if (grip.jaws.size() < 2 || norm(net) > 0.8 * grip.squeeze || std::ranges::none_of(grip.jaws, isDriven)) {
        return std::nullopt;
    }
    // Nor is it a grip if a paddle presses it into a heap.
    const auto isLoose = [&](const Jaw& jaw) {
        return scene.moves(jaw.body) && !isDriven(jaw) && norm(jaw.push) > 0.2 * grip.squeeze;
    };
    if (std::ranges::count_if(grip.jaws, isDriven) < 2 && std::ranges::any_of(grip.jaws, isLoose)) return std::nullopt;
    grip.centre = grip.centre / grip.squeeze;
    for (const ContactRecord& point : held) {
        grip.mostTorque += point.friction * loadOf(point) * norm(across(point.position - grip.centre, grip.axis));
    }
    return grip;
}

/// The same drive, pressing `factor` times as hard; nothing if it does not press at all.
std::optional<JointDrive> pressingHarder(const Joint& joint, const JointState& state, double factor) {
    JointDrive drive = joint.drive;
    Motor& motor = drive.motor;
    if (motor.mode == MotorMode::Off && drive.spring.stiffness == 0) return std::nullopt;
    drive.spring.stiffness *= factor;
    if (motor.mode == MotorMode::Torque) motor.target = factor * motor.target;
    motor.stiffness *= factor;
    motor.damping *= factor;
    const double effort = factor * norm(state.motorEffort);
    const bool limited = state.saturated && motor.mode != MotorMode::Torque;
    motor.maxEffort = limited ? factor * motor.maxEffort : std::max(motor.maxEffort, 1.2 * effort);
    return drive;
}

/// The nearest driven joint on the way from a jaw to its base.
int driveOf(const Scrutiny& scene, BodyIndex jaw) {
    const std::vector<Joint>& joints = scene.model.joints;
    const auto drives = [](const Joint& joint) {
        return joint.drive.motor.mode != MotorMode::Off || joint.drive.spring.stiffness > 0;
    };
    for (std::size_t hops = 0; hops < joints.size() && scene.moves(jaw); ++hops) {
        auto joint = std::ranges::find_if(joints, [&](const Joint& it) { return !it.removed && it.b == jaw; });
        if (joint == joints.end()) joint = std::ranges::find(joints, jaw, &Joint::a);
        if (joint == joints.end() || joint->removed) break;
        if (joint->coupling.leader >= 0) return joint->coupling.leader;
        if (drives(*joint)) return static_cast<int>(joint - joints.begin());
        if (joint->type != JointType::Fixed) break;
        jaw = otherThan(jaw, *joint);
    }
    return -1;
}

/// False if the jaws are no arm's fingers.
bool offerGripForce(const Scrutiny& scene, const Grip& grip, double shortfall, Event& event) {
    for (int i = 0; i < std::ssize(scene.model.arms); ++i) {
        const Arm& arm = *scene.model.arms[i];
        const auto isFinger = [&](const Jaw& jaw) { return std::ranges::count(arm.gripper.fingers, jaw.body) > 0; };
        if (!arm.hasGripper || std::ranges::count_if(grip.jaws, isFinger) < 2) continue;
        const double needed = shortfall * grip.squeeze / 2, strongest = strongestGrip(scene.model, arm);
        const double force = std::min(roundedUp(kMargin * needed), strongest);
        if (force > 1.2 * std::max(needed, arm.gripper.force)) {
            event.remedies.push_back({"Grip with " + figure(force, "N"), {Edit{SetGripForce{i, force}}}});
        } else if (force == strongest) {
            event.evidence.push_back("the fingers' effort limit allows at most " + figure(strongest, "N"));
        }
        return true;
    }
    return false;
}

void offerSqueeze(const Scrutiny& scene, const Grip& grip, double shortfall, Event& event) {
    const auto count = static_cast<double>(grip.jaws.size());
    const double each = roundedUp(kMargin * shortfall * grip.squeeze / count), more = each - grip.squeeze / count;
    Remedy squeeze{"Grip with " + figure(each, "N"), {}};
    std::vector<int> changed;
    for (const Jaw& jaw : grip.jaws) {
        const int joint = driveOf(scene, jaw.body);
        if (joint < 0 || std::ranges::count(changed, joint) > 0) continue;
        const auto drive =
            pressingHarder(scene.model.joints[joint], scene.frame.joints[joint], 1 + more / norm(jaw.push));
        if (drive) squeeze.inputs.emplace_back(Edit{SetJointDrive{joint, *drive}});
        changed.push_back(joint);
    }
    if (!squeeze.inputs.empty()) {
        event.remedies.push_back(squeeze);
        return;
    }
    for (const Jaw& jaw : grip.jaws) {
        const double pressing = dot(scene.model.gravity, normalized(jaw.push));
        if (!scene.moves(jaw.body) || pressing < 0.1 * norm(scene.model.gravity) || pressing == 0) continue;
        const double mass = roundedUp(scene.mass(jaw.body) + more / pressing);
        event.remedies.push_back({fmt::format("Press harder: make {} {}", scene.name(jaw.body), figure(mass, "kg")),
                                  {Edit{SetMass{jaw.body, mass}}}});
        return;
    }
}

}  // namespace

bool isGripped(const Scrutiny& scene, BodyIndex body, Points points) {
    return findGrip(scene, body, points).has_value();
}

bool blameGrip(const Scrutiny& scene, const Finding& finding, Event& event) {
    const std::optional<Grip> found = findGrip(scene, finding.body, finding.points);
    if (!found) return false;
    const Grip& grip = *found;
    const BodyIndex body = finding.body;
    const std::string name = scene.name(body);

    // What friction must give for the object to go with the jaw.
    const Vec3& centreOfMass = scene.frame.before[body].position;
    const Vec3 acceleration =
        (scene.velocityAfter(finding.other, centreOfMass) - scene.velocityBefore(finding.other, centreOfMass)) /
        scene.model.dt;
    const Vec3 carrying = across(scene.mass(body) * (acceleration - scene.model.gravity), grip.axis);
    const double carried = norm(carrying), pushed = norm(across(carrying - grip.otherForce, grip.axis));
    const double force = std::max(carried, pushed);
    const double torque = std::fabs(dot(cross(centreOfMass - grip.centre, carrying), grip.axis));

    // Sliding and twisting share the friction, roughly as the two axes of an ellipse. Both are in units of mostForce.
    const double twist = grip.mostTorque > 1e-3 * grip.mostForce * scene.facts[body].size
                             ? torque * grip.mostForce / grip.mostTorque
                             : 0;
    const double demand = std::sqrt(square(force) + square(twist));
    const IslandReport* island = scene.islandOf(body);
    if (demand < 0.7 * grip.mostForce && island != nullptr && island->capped && scene.isBaseline()) {
        blameSolver(scene, event);
        event.cause = "solver_error";
        event.explanation = "This is the solver's error, not physics: the grip is strong enough. " + event.explanation;
        event.evidence.insert(event.evidence.begin(), fmt::format("not converged: it needs {} of friction, and has {}",
                                                                  figure(demand, "N"), figure(grip.mostForce, "N")));
        return true;
    }

    const double friction = grip.mostForce / grip.squeeze, needed = std::max(demand / grip.squeeze, friction);
    const double each = grip.squeeze / static_cast<double>(grip.jaws.size());
    const double weight = scene.mass(body) * norm(across(scene.model.gravity, grip.axis));
    event.summary = fmt::format("{} slips in the grip", name);
    event.cause = "weak_grip";
    if (pushed > 1.2 * carried) {
        event.explanation = fmt::format("The grip is too weak to hold {} against {}.", name, scene.name(grip.pusher));
    } else if (twist > force) {
        event.explanation =
            fmt::format("The grip is too weak for the twist: it holds {} {} from the line through its centre of mass.",
                        name, figure(torque / carried, "m"));
    } else if (weight < grip.mostForce && force > 1.02 * weight) {
        event.explanation =
            fmt::format("The grip can hold {} at rest, but is too weak for it while the hand accelerates.", name);
    } else {
        event.explanation = fmt::format("The grip is too weak for the weight of {}.", name);
    }
    event.evidence.push_back(
        fmt::format("it needs {} of friction, and has {}", figure(force, "N"), figure(grip.mostForce, "N")));
    if (twist > 0.3 * force) {
        event.evidence.push_back(fmt::format("it needs {} against twisting, and has {}", figure(torque, "N·m"),
                                             figure(grip.mostTorque, "N·m")));
    }
    event.evidence.push_back(fmt::format("weight {}; the hand accelerates at {}", figure(weight, "N"),
                                         quantity(norm(acceleration), "m/s²", true, 2)));
    event.evidence.push_back(
        fmt::format("each jaw presses with {}", figure(each, "N")) +
        (friction > 0 ? fmt::format(", where {} would hold", figure(each * needed / friction, "N")) : ""));
    event.evidence.push_back(fmt::format("friction {}, where {} would hold", figure(friction), figure(needed)));

    if (friction > 0 && !offerGripForce(scene, grip, needed / friction, event)) {
        offerSqueeze(scene, grip, needed / friction, event);
    }
    if (!event.remedies.empty() && kMargin * needed > kMostFriction) return true;
    std::vector<BodyIndex> jaws(grip.jaws.size());
    std::ranges::transform(grip.jaws, jaws.begin(), &Jaw::body);
    event.remedies.push_back(raiseFriction(scene, body, jaws, kMargin * needed));
    return true;
}

}  // namespace jostle::diagnosis
