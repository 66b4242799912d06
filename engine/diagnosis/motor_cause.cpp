#include <fmt/format.h>

#include <algorithm>

#include "engine/diagnosis/causes.h"
#include "engine/diagnosis/remedies.h"
#include "engine/model/joint_reading.h"

namespace jostle::diagnosis {
namespace {

constexpr double kMargin = 2;
constexpr double kQuickly = 0.05;  ///< A remedy lets a motor make up its lag in this time [s].

/// What a joint's motor has to do. Efforts are along `axis`, the way in which it strains.
class MotorLoad {
public:
    MotorLoad(const Scrutiny& scene, int index)
        : scene_(scene),
          joint_(scene.model.joints[index]),
          state_(scene.frame.joints[index]),
          reading_(readJoint(joint_, state_, scene.frame.poses, scene.frame.velocities)),
          own_(state_.motorEffort == Vec3{} ? Vec3{1, 0, 0} : normalized(state_.motorEffort)) {
        const Vec3 line = reading_.frameB.position - reading_.frameA.position;
        axis_ = joint_.type == JointType::Distance && line != Vec3{} ? own_.x * normalized(line)
                                                                     : rotate(reading_.frameA.orientation, own_);
        if (!gather(joint_.b, index)) {
            axis_ = -axis_;
            if (!gather(joint_.a, index)) carried_.assign(carried_.size(), false);
        }
        weigh();
    }

    [[nodiscard]] bool linear() const { return joint_.type == JointType::Slider || joint_.type == JointType::Distance; }
    [[nodiscard]] double speed() const { return dot(reading_.speed, own_); }
    [[nodiscard]] const Vec3& position() const { return reading_.position; }

    [[nodiscard]] double acceleration() const {
        const JointReading before = readJoint(joint_, state_, scene_.frame.before, scene_.frame.velocitiesBefore);
        return dot(reading_.speed - before.speed, own_) / scene_.model.dt;
    }

    /// To hold still what it carries, against gravity, its spring and its friction.
    [[nodiscard]] double holding() const {
        const Spring& spring = joint_.drive.spring;
        const double sprung = spring.stiffness * dot(reading_.position - Vec3{spring.rest, 0, 0}, own_);
        return weight + payload + sprung + spring.damping * speed() + joint_.drive.friction;
    }

    /// How far it is from its command: a position or a speed.
    [[nodiscard]] double lag() const {
        const Motor& motor = joint_.drive.motor;
        if (motor.mode == MotorMode::Velocity) return norm(motor.target - reading_.speed);
        return state_.command.given ? std::fabs(state_.command.target - reading_.position.x)
                                    : norm(motor.target - reading_.position);
    }

    [[nodiscard]] bool atStop() const {
        const Limits& limits = joint_.drive.limits;
        const double room = own_.x > 0 ? limits.high - reading_.position.x : reading_.position.x - limits.low;
        return joint_.type != JointType::Ball && room < 1e-3 * (linear() ? reach : 1);
    }

    double weight = 0;       ///< Of the links that it moves.
    double payload = 0;      ///< Of the loose bodies that it lifts.
    double levelWeight = 0;  ///< Of both, if they stood straight out.
    double inertia = 0;      ///< Of the links.
    double reach = 0;        ///< Their size, or their distance from the joint [m].
    double resistance = 0;   ///< Of the body that is most in the way.
    BodyIndex obstacle = kWorld, lifted = kWorld;

private:
    /// Marks the bodies on one side of the joint. False if that side is fixed, or leads round to the other.
    bool gather(BodyIndex root, int index) {
        carried_.assign(scene_.facts.size(), false);
        std::vector<BodyIndex> queue{root};
        for (std::size_t next = 0; next < queue.size(); ++next) {
            const BodyIndex body = queue[next];
            if (!scene_.moves(body) || body == otherThan(root, joint_)) return false;
            if (carried_[body]) continue;
            carried_[body] = true;
            for (int i = 0; i < std::ssize(scene_.model.joints); ++i) {
                const Joint& joint = scene_.model.joints[i];
                if (i != index && !joint.removed && (joint.a == body || joint.b == body))
                    queue.push_back(otherThan(body, joint));
            }
        }
        return true;
    }

    /// The effort that a force at a point asks for.
    [[nodiscard]] double effortAgainst(const Vec3& force, const Vec3& at) const {
        return -dot(linear() ? force : cross(at - reading_.frameB.position, force), axis_);
    }

    double addWeight(BodyIndex body) {
        const Vec3 &at = scene_.frame.poses[body].position, force = scene_.mass(body) * scene_.model.gravity;
        levelWeight += norm(force) * (linear() ? 1 : norm(across(at - reading_.frameB.position, axis_)));
        return effortAgainst(force, at);
    }

    void weigh() {
        for (BodyIndex i = 0; i < std::ssize(carried_); ++i) {
            if (!carried_[i]) continue;
            const Pose& pose = scene_.frame.poses[i];
            const Vec3 arm = across(pose.position - reading_.frameB.position, axis_);
            weight += addWeight(i);
            const Twist unit = linear() ? Twist{axis_, {}} : Twist{cross(axis_, arm), axis_};
            inertia += 2 * kineticEnergy(scene_.model.bodies[i], pose, unit);
            reach = std::max<double>(reach, scene_.facts[i].arm + scene_.facts[i].halfWidth);
        }
        std::vector<BodyIndex> loads;
        forPairs(scene_.frame.contacts, [&](Points points) {
            if (carried_[points[0].a] == carried_[points[0].b]) return;
            const BodyIndex link = carried_[points[0].a] ? points[0].a : points[0].b,
                            other = otherThan(link, points[0]);
            double effort = 0, lift = 0, load = 0;
            for (const ContactRecord& point : points) {
                effort += effortAgainst(forceOn(link, point), point.position);
                lift += dot(forceOn(link, point), scene_.model.gravity);
                load += norm(point.force);
            }
            const bool lifts = scene_.moves(other) && lift > 0.05 * load * norm(scene_.model.gravity);
            if (lifts && std::ranges::count(loads, other) == 0) loads.push_back(other);
            if (effort > resistance) obstacle = other;
            resistance = std::max(resistance, effort);
        });
        for (const BodyIndex body : loads) {
            const double effort = addWeight(body);
            if (effort > std::max(0.0, payload)) lifted = body;
            payload += effort;
        }
    }

    const Scrutiny& scene_;
    const Joint& joint_;
    const JointState& state_;
    JointReading reading_;
    Vec3 own_, axis_;  ///< In the joint's frame, and in the world on the carried side.
    std::vector<bool> carried_;
};

std::string jointName(const Scrutiny& scene, int joint, BodyIndex body) {
    const std::string& name = scene.model.jointNames[joint];
    return name.empty() ? "the motor of " + scene.name(body) : name;
}

/// A limit that lets it follow its command, wherever that may take the load.
double amplyFor(const Scrutiny& scene, int index, const MotorLoad& load) {
    const Motor& motor = scene.model.joints[index].drive.motor;
    const MotorCommand& command = scene.frame.joints[index].command;
    const double steady = std::max({std::fabs(load.holding()), load.levelWeight, std::fabs(command.feedForward)});
    if (command.given) return kMargin * steady;
    double catchingUp = load.inertia * load.lag() / kQuickly;
    if (motor.mode == MotorMode::Position) {
        catchingUp = motor.stiffness > 0 ? motor.stiffness * load.lag()
                                         : load.inertia * std::min(load.lag() / kQuickly, motor.maxSpeed) / kQuickly;
    }
    // A wheel has a whole vehicle to move, which shows only in how slowly it gains speed.
    const bool gains = motor.mode == MotorMode::Velocity && load.acceleration() > 0;
    const double measured = gains ? motor.maxEffort * std::min(20.0, load.lag() / (load.acceleration() * kQuickly)) : 0;
    return std::max(kMargin * steady + catchingUp, measured);
}

/// It also raises the mechanism's other motors that would be next.
Remedy raiseLimits(const Scrutiny& scene, const Event& event, std::string_view unit) {
    const SolveDetails& solve = scene.frame.solve;
    Remedy remedy;
    for (int i = 0; i < std::ssize(scene.model.joints); ++i) {
        const Joint& joint = scene.model.joints[i];
        JointDrive drive = joint.drive;
        const bool servo = drive.motor.mode == MotorMode::Position || drive.motor.mode == MotorMode::Velocity;
        const bool near = solve.islandAt(joint.a, joint.b) == solve.islandAt(event.body);
        if (i != event.joint && (joint.removed || !servo || !near)) continue;
        const MotorLoad load(scene, i);
        const bool strained = scene.frame.joints[i].saturated && load.resistance < 0.5 * drive.motor.maxEffort;
        if (i != event.joint && !strained && load.levelWeight < 0.75 * drive.motor.maxEffort) continue;
        drive.motor.maxEffort = roundedUp(std::max(amplyFor(scene, i, load), kMargin * drive.motor.maxEffort));
        if (i == event.joint) remedy.text = "Raise the limit to " + figure(drive.motor.maxEffort, unit);
        remedy.inputs.emplace_back(Edit{SetJointDrive{i, drive}});
    }
    if (remedy.inputs.size() > 1) remedy.text += fmt::format(", and {} more", remedy.inputs.size() - 1);
    return remedy;
}

bool squeezes(const Scrutiny& scene, BodyIndex object) {
    return scene.moves(object) && std::ranges::any_of(scene.loadedPairsOf(object),
                                                      [&](Points points) { return isGripped(scene, object, points); });
}

void blameBlock(const Scrutiny& scene, const MotorLoad& load, std::int64_t began, std::string_view unit, Event& event) {
    const bool stop = load.atStop();
    event.cause = "blocked";
    event.explanation =
        stop ? "The motor is told to go beyond the joint's own limit."
             : fmt::format("The motor pushes against {}, which does not give.", scene.name(load.obstacle));
    if (!stop) {
        event.other = load.obstacle;
        event.evidence.push_back(
            fmt::format("{} resists with {}", scene.name(load.obstacle), figure(load.resistance, unit)));
    }
    if (!stop && squeezes(scene, load.obstacle)) {
        event.cause = "gripping";
        event.explanation =
            fmt::format("The motor squeezes {}, so its limit is what sets the grip force. That may be as intended.",
                        scene.name(load.obstacle));
        return;
    }
    if (scene.frame.joints[event.joint].command.given) return;
    JointDrive drive = scene.model.joints[event.joint].drive;
    drive.motor.target = drive.motor.mode == MotorMode::Position ? load.position() : Vec3{};
    event.forkStep = std::max(scene.changedAt, began);
    event.remedies.push_back({"Tell it to stay where it is", {Edit{SetJointDrive{event.joint, drive}}}});
}

}  // namespace

Event explainSaturation(const Scrutiny& scene, const Finding& finding) {
    Event event = scene.eventOf(finding);
    const std::vector<Joint>& joints = scene.model.joints;
    while (scene.model.info[event.body].carrier) {
        const auto next = std::ranges::find(joints, event.body, &Joint::a);
        if (next == joints.end() || next->b <= event.body) break;
        event.body = next->b;
    }
    const Motor& motor = joints[event.joint].drive.motor;
    const MotorLoad load(scene, event.joint);
    const std::string_view unit = load.linear() ? "N" : "N·m", effort = load.linear() ? "force" : "torque";
    const std::string name = jointName(scene, event.joint, event.body), limit = figure(motor.maxEffort, unit);
    event.summary = fmt::format("{} is at its {} limit", name, effort);

    const double holding = load.holding();
    const bool stalled = std::fabs(load.speed()) < 0.05 * (load.linear() ? load.reach : 1);
    if (holding > 0.9 * motor.maxEffort) {
        event.cause = "torque_limit";
        event.explanation = fmt::format("The {} limit of {} is too low for its load.", effort, name);
        event.evidence.push_back(
            fmt::format("it needs {} to hold the load, and may use {}", figure(holding, unit), limit));
        if (load.lifted != kWorld) {
            event.evidence.push_back(
                fmt::format("{} of that is for {}", figure(load.payload, unit), scene.name(load.lifted)));
        }
        event.remedies.push_back(raiseLimits(scene, event, unit));
    } else if (stalled && (load.atStop() || load.resistance > 0.5 * (motor.maxEffort - holding))) {
        event.evidence.push_back("it stands still at its limit of " + limit);
        blameBlock(scene, load, finding.began, unit, event);
    } else if (!blameGrab(scene, event)) {
        event.cause = "torque_limit";
        event.explanation =
            fmt::format("The {} limit of {} is too low to move its load as fast as it is told.", effort, name);
        event.evidence.push_back(fmt::format("it may use {}, of which holding the load takes {}", limit,
                                             figure(std::max(0.0, holding), unit)));
        event.remedies.push_back(raiseLimits(scene, event, unit));
    }
    const bool bySpeed = motor.mode == MotorMode::Velocity;
    event.evidence.push_back(
        fmt::format("after {} at the limit it is {} from its command", figure(finding.amount, "s"),
                    figure(load.lag(), load.linear() ? (bySpeed ? "m/s" : "m") : (bySpeed ? "rad/s" : "rad"))));
    return event;
}

}  // namespace jostle::diagnosis
