#include "engine/metrics/metrics.h"

#include <algorithm>
#include <vector>

#include "engine/base/bytes.h"
#include "engine/base/disjoint_sets.h"
#include "engine/collision/overlap_finder.h"
#include "engine/metrics/energy.h"
#include "engine/model/joint_reading.h"
#include "engine/simulation.h"

namespace jostle {
namespace {

constexpr double kTouchingGap = 1e-5;     ///< [m]
constexpr double kAllowedError = 1e-4;    ///< [m]
constexpr double kAllowedAngle = 1e-3;    ///< The same at 10 cm from a joint [rad].
constexpr double kAllowedClosing = 1e-3;  ///< [m/s]
constexpr double kRestRadius = 1e-3;      ///< [m]
constexpr double kRestTime = 1 - 1e-9;    ///< A second, less the rounding in a sum of steps [s].
constexpr double kLiftHeight = 0.01;      ///< [m]

struct Mean {
    double sum = 0, count = 0;

    void add(double sample) {
        sum += sample;
        ++count;
    }
    void add(const Mean& other) {
        sum += other.sum;
        count += other.count;
    }
    [[nodiscard]] double value() const { return count > 0 ? sum / count : 0; }
};

/// The means that both a step and a whole run have.
struct Means {
    Mean depth, violation, restingSpeedSquared, compliance;
};

struct Whereabouts {
    Vec3 start;
    Vec3 restPlace;       ///< The body has been within kRestRadius of it...
    double restTime = 0;  ///< ...for this long [s].
};

struct Overlap {
    std::pair<BodyIndex, BodyIndex> bodies;  ///< The lower index first.
    double depth = 0;                        ///< [m]
};

void measureJoints(const Simulation& simulation, Means& sums, StepMetrics& step) {
    const std::vector<Joint>& joints = simulation.model().joints;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const JointReading reading =
            readJoint(joints[i], simulation.jointStates()[i], simulation.poses(), simulation.velocities());
        sums.violation.add(reading.linearError > kAllowedError || reading.angularError > kAllowedAngle ? 1 : 0);
        const Motor& motor = joints[i].drive.motor;
        if ((motor.mode == MotorMode::Position || motor.mode == MotorMode::Velocity) && motor.maxEffort < HUGE_VAL) {
            sums.compliance.add(simulation.jointStates()[i].saturated ? 0 : 1);
        }
        step.jointErrorMax = std::max(step.jointErrorMax, reading.linearError);
        step.jointAngleErrorMax = std::max(step.jointAngleErrorMax, reading.angularError);
    }
}

}  // namespace

/// What a copy of a meter needs.
struct MeterMemory {
    // As the last call saw them.
    std::vector<Pose> poses;
    std::vector<Twist> velocities;
    std::vector<JointState> joints;
    std::vector<Whereabouts> whereabouts;
    std::vector<Overlap> overlaps;  ///< Sorted by pair.

    Means means;
    RunMetrics run;
    double elapsed = 0;            ///< [s]
    double unexplainedEnergy = 0;  ///< [J]
    double energyScale = 0;        ///< [J]
};

struct Meter::Ledger : MeterMemory {
    OverlapFinder finder;
    std::vector<ContactRecord> ownContacts;
    std::span<const ContactRecord> contacts;
    std::vector<double> depths, contactOverlaps;
    std::vector<bool> loaded, touching;
    DisjointSets mechanisms;

    void admit(const Pose& pose, const Twist& velocity) {
        poses.push_back(pose);
        velocities.push_back(velocity);
        whereabouts.push_back({pose.position, pose.position});
    }

    /// Notes the overlaps among them for the next step's energy.
    std::span<const PairDistance> findTouchingPairs(const Simulation& simulation);
    [[nodiscard]] double overlapOf(const ContactRecord& contact) const;

    void measureContacts(const Simulation& simulation, Means& sums, StepMetrics& step);
    void measureMotion(const Simulation& simulation, Means& sums);
    void findTouchingMechanisms(const Model& model);
    double jointBalance(const Simulation& simulation, StepMetrics& step);
    void measureEnergy(const Simulation& simulation, const StepReport& report, StepMetrics& step);
};

std::span<const PairDistance> Meter::Ledger::findTouchingPairs(const Simulation& simulation) {
    const auto pairs = finder.find(simulation.model(), simulation.poses(), kTouchingGap);
    overlaps.clear();
    for (const PairDistance& pair : pairs) {
        if (pair.gap < 0) overlaps.push_back({{pair.a, pair.b}, -pair.gap});
    }
    return pairs;
}

double Meter::Ledger::overlapOf(const ContactRecord& contact) const {
    const std::pair<BodyIndex, BodyIndex> bodies{contact.a, contact.b};
    const auto found = std::ranges::lower_bound(overlaps, bodies, {}, &Overlap::bodies);
    return found != overlaps.end() && found->bodies == bodies ? found->depth : 0;
}

void Meter::Ledger::measureContacts(const Simulation& simulation, Means& sums, StepMetrics& step) {
    const Model& model = simulation.model();
    const auto now = simulation.poses();
    depths.assign(model.bodies.size(), 0);
    for (const PairDistance& pair : findTouchingPairs(simulation)) {
        for (const BodyIndex i : {pair.a, pair.b}) depths[i] = std::max(depths[i], -pair.gap);
        const Vec3 velocity = relativeVelocity(now, simulation.velocities(), pair.a, pair.b, pair.position);
        sums.violation.add(-pair.gap > kAllowedError || -dot(velocity, pair.normal) > kAllowedClosing ? 1 : 0);
    }
    for (std::size_t i = 0; i < depths.size(); ++i) {
        if (!model.bodies[i].moves() || model.info[i].carrier) continue;
        sums.depth.add(depths[i]);
        step.penetrationMax = std::max(step.penetrationMax, depths[i]);
    }
}

void Meter::Ledger::measureMotion(const Simulation& simulation, Means& sums) {
    const Model& model = simulation.model();
    const auto now = simulation.poses();
    const auto velocitiesNow = simulation.velocities();
    for (std::size_t i = 0; i < now.size(); ++i) {
        if (!model.bodies[i].moves() || model.info[i].carrier) continue;
        const Vec3& position = now[i].position;
        Whereabouts& body = whereabouts[i];
        run.movedMax = std::max(run.movedMax, norm(position - body.start));
        body.restTime += model.dt;
        if (norm(position - body.restPlace) > kRestRadius) body = {body.start, position, 0};
        // A sleeper is not simulated, so its stillness is no credit to the solver.
        if (body.restTime < kRestTime || simulation.asleep(static_cast<BodyIndex>(i))) continue;
        // A solver may move a body without giving it a velocity, which shakes just as visibly.
        const Vec3 seenVelocity = (position - poses[i].position) / model.dt;
        sums.restingSpeedSquared.add(std::max(squaredNorm(velocitiesNow[i].linear), squaredNorm(seenVelocity)));
    }
}

// Impulses that share a blow explain its energy only if all are valued alike. So the drives of jointed bodies that bear
// contact forces are valued over the whole step, as those are, and not by the engine's figures for each substep.
void Meter::Ledger::findTouchingMechanisms(const Model& model) {
    if (model.joints.empty()) return;
    const auto moves = [&](BodyIndex body) { return body != kWorld && model.bodies[body].moves(); };
    mechanisms.reset(static_cast<int>(model.bodies.size()));
    for (const Joint& joint : model.joints) {
        if (moves(joint.a) && moves(joint.b)) mechanisms.join(joint.a, joint.b);
    }
    touching.assign(model.bodies.size(), false);
    for (BodyIndex i = 0; i < std::ssize(loaded); ++i) {
        if (loaded[i]) touching[mechanisms.rootOf(i)] = true;
    }
}

/// What the joints rightly took from the bodies, less what they gave and what their armatures had before [J].
double Meter::Ledger::jointBalance(const Simulation& simulation, StepMetrics& step) {
    const Model& model = simulation.model();
    const auto now = simulation.poses();
    const auto velocitiesNow = simulation.velocities();
    findTouchingMechanisms(model);
    double taken = 0;
    for (std::size_t i = 0; i < model.joints.size(); ++i) {
        const Joint& joint = model.joints[i];
        const JointState& state = simulation.jointStates()[i];
        const double power = kinematicPower(model.bodies, joint, state, poses, velocities) +
                             kinematicPower(model.bodies, joint, state, now, velocitiesNow);
        step.kineticEnergy += joint.armature * squaredNorm(state.speed) / 2;
        taken -= power * model.dt / 2 + joint.armature * squaredNorm(joints[i].speed) / 2;
        if (!joint.drive.any() && joint.coupling.leader < 0 && !joint.reduced) continue;
        const JointReading before = readJoint(joint, joints[i], poses, velocities),
                           after = readJoint(joint, state, now, velocitiesNow);
        step.potentialEnergy += after.springEnergy;
        const BodyIndex body = joint.b != kWorld && model.bodies[joint.b].moves() ? joint.b : joint.a;
        const bool touches = body != kWorld && touching[mechanisms.rootOf(body)];
        taken += touches && joint.type != JointType::Distance
                     ? -driveWork(joint, state, before, after, model.dt)
                     : state.loss - state.motorWork + after.springEnergy - before.springEnergy;
    }
    return taken;
}

// Both ends of the step are valued under the present model, so that a change of gravity or of a spring is no drift.
void Meter::Ledger::measureEnergy(const Simulation& simulation, const StepReport& report, StepMetrics& step) {
    const Model& model = simulation.model();
    const auto now = simulation.poses();
    const auto velocitiesNow = simulation.velocities();
    loaded.assign(now.size(), false);
    contactOverlaps.clear();
    for (const ContactRecord& contact : contacts) {
        const bool carriesLoad = contact.force != Vec3{};
        if (carriesLoad) loaded[contact.a] = loaded[contact.b] = true;
        contactOverlaps.push_back(carriesLoad ? overlapOf(contact) : 0);
    }
    const double reported = report.solve.impactLoss + report.solve.resistanceLoss;
    const double correction = report.solve.impactLoss == 0
                                  ? 0
                                  : bounceCorrection(model, contacts, poses, velocities, velocitiesNow, reported);
    double losses = contactLoss(contacts, contactOverlaps, poses, velocities, velocitiesNow, model.dt, correction) -
                    kinematicWork(model.bodies, contacts, poses, velocities, velocitiesNow, model.dt) +
                    jointBalance(simulation, step) + reported + report.sleepLoss;
    double kineticBefore = 0, potentialGain = 0, mass = 0;
    for (std::size_t i = 0; i < now.size(); ++i) {
        const Body& body = model.bodies[i];
        if (!body.moves()) continue;
        kineticBefore += kineticEnergy(body, poses[i], velocities[i]);
        step.kineticEnergy += kineticEnergy(body, now[i], velocitiesNow[i]);
        const Vec3 weight = body.mass * model.gravity, moved = now[i].position - poses[i].position;
        step.potentialEnergy -= dot(weight, now[i].position);
        potentialGain -= dot(weight, moved);
        if (loaded[i]) losses += timingLoss(weight, moved, velocities[i].linear, velocitiesNow[i].linear, model.dt);
        mass += body.mass;
    }
    unexplainedEnergy +=
        step.kineticEnergy - kineticBefore + potentialGain + losses - report.userWork - report.driveWork;
    energyScale = std::max({energyScale, kineticBefore, step.kineticEnergy, mass * norm(model.gravity) * kLiftHeight});
    elapsed += model.dt;
    step.energyDrift = energyScale > 0 ? unexplainedEnergy / (energyScale * elapsed) : 0;
}

Meter::Meter(const Simulation& simulation) : ledger_(std::make_unique<Ledger>()) {
    for (std::size_t i = 0; i < simulation.poses().size(); ++i) {
        ledger_->admit(simulation.poses()[i], simulation.velocities()[i]);
    }
    ledger_->joints.assign(simulation.jointStates().begin(), simulation.jointStates().end());
    ledger_->findTouchingPairs(simulation);
}

Meter::Meter(const Meter& other) : ledger_(std::make_unique<Ledger>()) {
    static_cast<MeterMemory&>(*ledger_) = *other.ledger_;
}

Meter& Meter::operator=(const Meter& other) { return *this = Meter(other); }
Meter::~Meter() = default;
Meter::Meter(Meter&&) noexcept = default;
Meter& Meter::operator=(Meter&&) noexcept = default;

StepMetrics Meter::measure(const Simulation& simulation, const StepReport& report) {
    if (report.blownUp) return {};
    simulation.contacts(ledger_->ownContacts);
    return measure(simulation, report, ledger_->ownContacts);
}

StepMetrics Meter::measure(const Simulation& simulation, const StepReport& report,
                           std::span<const ContactRecord> contacts) {
    if (report.blownUp) return {};
    Ledger& ledger = *ledger_;
    ledger.contacts = contacts;
    for (const BodyInfo& added : std::span(simulation.model().info).subspan(ledger.poses.size())) {
        ledger.admit(added.initialPose, added.initialVelocity);
    }
    // An edit may have set some.
    std::ranges::copy(simulation.startPoses(), ledger.poses.begin());
    std::ranges::copy(simulation.startVelocities(), ledger.velocities.begin());

    StepMetrics step;
    Means sums;
    ledger.measureEnergy(simulation, report, step);  // While the overlaps are still those before the step.
    ledger.measureContacts(simulation, sums, step);
    measureJoints(simulation, sums, step);
    ledger.measureMotion(simulation, sums);
    step.penetrationMean = sums.depth.value();
    step.violation = sums.violation.value();
    step.jitter = std::sqrt(sums.restingSpeedSquared.value());
    if (sums.compliance.count > 0) step.torqueCompliance = sums.compliance.value();

    ledger.means.compliance.add(sums.compliance);
    ledger.means.depth.add(sums.depth);
    ledger.means.violation.add(sums.violation);
    ledger.means.restingSpeedSquared.add(sums.restingSpeedSquared);
    ledger.run.penetrationMax = std::max(ledger.run.penetrationMax, step.penetrationMax);
    ledger.run.jointErrorMax = std::max(ledger.run.jointErrorMax, step.jointErrorMax);
    ledger.run.jointAngleErrorMax = std::max(ledger.run.jointAngleErrorMax, step.jointAngleErrorMax);
    ledger.run.energyDrift = step.energyDrift;
    std::ranges::copy(simulation.poses(), ledger.poses.begin());
    std::ranges::copy(simulation.velocities(), ledger.velocities.begin());
    std::ranges::copy(simulation.jointStates(), ledger.joints.begin());
    return step;
}

std::size_t Meter::bytes() const {
    return sizeof(Ledger) +
           bytesOf(ledger_->poses, ledger_->velocities, ledger_->joints, ledger_->whereabouts, ledger_->overlaps);
}

RunMetrics Meter::summary() const {
    RunMetrics run = ledger_->run;
    run.penetrationMean = ledger_->means.depth.value();
    run.violation = ledger_->means.violation.value();
    run.jitter = std::sqrt(ledger_->means.restingSpeedSquared.value());
    if (ledger_->means.compliance.count > 0) run.torqueCompliance = ledger_->means.compliance.value();
    return run;
}

}  // namespace jostle
