#include "engine/metrics/energy_account.h"

#include <algorithm>

#include "engine/metrics/energy.h"
#include "engine/rod/world/rod_model.h"
#include "engine/rod/world/rod_state.h"
#include "engine/simulation.h"

namespace jostle {
namespace {

constexpr double kLiftHeight = 0.01;  ///< [m]

struct Stock : BodyStock {
    double bending = 0;  ///< The rods' part of the potential energy that is elastic [J].
};

Stock stockOf(const Model& model, std::span<const Pose> poses, std::span<const Twist> velocities,
              std::span<const JointState> joints, const RodMotion& rods, const BodyStock* measured) {
    const RodEnergy ofRods = rodEnergy(model, poses, rods);
    Stock stock{{ofRods.kinetic, ofRods.potential, ofRods.mass}, ofRods.elastic};
    if (measured != nullptr) stock += *measured;
    for (std::size_t i = 0; measured == nullptr && i < poses.size(); ++i) {
        if (model.bodies[i].moves()) stock += stockOf(model.bodies[i], poses[i], velocities[i], model.gravity);
    }
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const Joint& joint = model.joints[i];
        if (joint.removed) continue;
        stock.kinetic += joint.armature * squaredNorm(joints[i].speed) / 2;
        if (joint.drive.spring.acts()) stock.potential += readJoint(joint, joints[i], poses, velocities).springEnergy;
    }
    return stock;
}

Stock presentStock(const Simulation& simulation, const BodyStock* measured = nullptr) {
    return stockOf(simulation.model(), simulation.poses(), simulation.velocities(), simulation.jointStates(),
                   simulation.rods(), measured);
}

bool moves(const Model& model, BodyIndex body) { return body != kWorld && model.bodies[body].moves(); }

}  // namespace

/// Of one step [J].
struct EnergyAccountant::Flows {
    double motors = 0, friction = 0, impacts = 0;
};

EnergyLedger openLedger(const Simulation& simulation) {
    const Stock stock = presentStock(simulation);
    return {.kinetic = stock.kinetic, .potential = stock.potential, .atStart = stock.kinetic + stock.potential};
}

ContactTally EnergyAccountant::takeTally(const Model& model, const StepFigures& figures) {
    loaded_.assign(model.joints.empty() ? 0 : model.bodies.size(), false);
    for (std::size_t i = 0; i < model.joints.size(); ++i) {
        const Joint& joint = model.joints[i];
        if (figures.loadedJoints[i] != 0) loaded_[moves(model, joint.b) ? joint.b : joint.a] = true;
    }
    return figures.contacts;
}

ContactTally EnergyAccountant::makeTally(const Simulation& simulation, const StepReport& report,
                                         std::span<const ContactRecord> contacts, std::span<const double> overlaps) {
    const Model& model = simulation.model();
    const auto poses = simulation.startPoses(), now = simulation.poses();
    const auto before = simulation.startVelocities(), after = simulation.velocities();
    ContactTally tally =
        tallyContacts(model, {poses, before, after, model.dt}, contacts, overlaps, report.solve.impactLoss != 0);
    loaded_.assign(now.size(), false);
    for (const ContactRecord& contact : contacts) {
        if (contact.force != Vec3{}) loaded_[contact.a] = loaded_[contact.b] = true;
    }
    for (std::size_t i = 0; i < now.size(); ++i) {
        if (!loaded_[i] || !model.bodies[i].moves()) continue;
        tally.timingLoss += timingLoss(model.bodies[i].mass * model.gravity, now[i].position - poses[i].position,
                                       before[i].linear, after[i].linear, model.dt);
    }
    return tally;
}

// Impulses that share a blow explain its energy only if all are valued alike. So the drives of jointed bodies that bear
// contact forces are valued over the whole step, as those are, and not by the engine's figures for each substep.
void EnergyAccountant::findTouchingMechanisms(const Model& model) {
    if (model.joints.empty()) return;
    mechanisms_.reset(static_cast<int>(model.bodies.size()));
    for (const Joint& joint : model.joints) {
        if (!joint.removed && moves(model, joint.a) && moves(model, joint.b)) mechanisms_.join(joint.a, joint.b);
    }
    touching_.assign(model.bodies.size(), false);
    for (BodyIndex i = 0; i < std::ssize(loaded_); ++i) {
        if (loaded_[i]) touching_[mechanisms_.rootOf(i)] = true;
    }
}

void EnergyAccountant::bookJoints(const Simulation& simulation, Flows& flows) {
    const Model& model = simulation.model();
    const auto poses = simulation.startPoses(), now = simulation.poses();
    const auto velocities = simulation.startVelocities(), velocitiesNow = simulation.velocities();
    findTouchingMechanisms(model);
    for (std::size_t i = 0; i < model.joints.size(); ++i) {
        const Joint& joint = model.joints[i];
        if (joint.removed) continue;
        const JointState& state = simulation.jointStates()[i];
        const double power = kinematicPower(model.bodies, joint, state, poses, velocities) +
                             kinematicPower(model.bodies, joint, state, now, velocitiesNow);
        flows.motors += power * model.dt / 2;
        if (!joint.drive.any() && joint.coupling.leader < 0 && !joint.reduced) continue;
        const BodyIndex body = moves(model, joint.b) ? joint.b : joint.a;
        if (body == kWorld || !touching_[mechanisms_.rootOf(body)] || joint.type == JointType::Distance) {
            flows.motors += state.motorWork;
            flows.friction += state.loss;
            continue;
        }
        const JointReading before = readJoint(joint, simulation.startJointStates()[i], poses, velocities),
                           after = readJoint(joint, state, now, velocitiesNow);
        const double motor = dot(state.motorEffort, before.speed + after.speed) * model.dt / 2;
        const double spring = before.springEnergy - after.springEnergy;
        flows.motors += motor;
        flows.friction += motor + spring - driveWork(joint, state, before, after, model.dt);
    }
}

// Both ends of the step are valued under the present model. What differs from the last step's end is then the edits'.
void EnergyAccountant::book(const Simulation& simulation, const StepReport& report,
                            std::span<const ContactRecord> contacts, std::span<const double> overlaps,
                            EnergyLedger& ledger) {
    const Model& model = simulation.model();
    const StepFigures* figures = simulation.figures();
    const Stock before =
        stockOf(model, simulation.startPoses(), simulation.startVelocities(), simulation.startJointStates(),
                simulation.startRods(), figures != nullptr ? &figures->before : nullptr);
    const Stock after = presentStock(simulation, figures != nullptr ? &figures->after : nullptr);
    const ContactTally tally =
        figures != nullptr ? takeTally(model, *figures) : makeTally(simulation, report, contacts, overlaps);
    const ContactLoss loss = contactLoss(tally, report.solve, model.dt);
    Flows flows{report.driveWork + report.rods.drivenWork + tally.kinematicPower * model.dt,
                report.sleepLoss + report.rods.frictionLoss + loss.friction + report.solve.resistanceLoss,
                report.rods.impactLoss + loss.impact + report.solve.impactLoss + tally.timingLoss};
    bookJoints(simulation, flows);

    ledger.userWork += (before.kinetic - ledger.kinetic) + (before.potential - ledger.potential) + report.userWork;
    ledger.motorWork += flows.motors;
    ledger.frictionLoss += flows.friction;
    ledger.impactLoss += flows.impacts;
    ledger.unexplained += (after.kinetic - before.kinetic) + (after.potential - before.potential) + flows.friction +
                          flows.impacts - flows.motors - report.userWork;
    ledger.kinetic = after.kinetic;
    ledger.potential = after.potential;
    ledger.scale = std::max(
        {ledger.scale, before.kinetic, after.kinetic, after.bending, after.mass * norm(model.gravity) * kLiftHeight});
}

}  // namespace jostle
