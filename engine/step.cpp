#include "engine/step.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/arm/arm_control.h"
#include "engine/collision/hold_back.h"
#include "engine/control/grab.h"
#include "engine/control/paths.h"
#include "engine/control/resistance.h"
#include "engine/control/waking.h"
#include "engine/crowd/crowd_control.h"
#include "engine/rod/world/rod_model.h"

namespace jostle {
namespace {

/// The stages of one step.
struct Stepper {
    const Model& model;
    const Params& params;
    State& state;
    Workspace& work;
    StageClock clock{};
    StepReport report{};
    std::span<const Wrench> loads{};  ///< For the solver.

    /// Makes sure that the contacts are up to date, and that none has a sleeper in it.
    void prepareContacts() {
        do {
            if (!state.contactsStale) continue;
            collide(work.spareContacts);
            work.continues = false;
        } while (wakeTouched(model, state));
    }

    void solve(SweepDevice* device, SolveTap* tap) {
        bool first = true;
        const auto collideAgain = [&](Problem& problem) {
            problem.contacts = {};
            problem.resistances = {};
            problem.outcomes = {};
            // Bodies that are everywhere or nowhere would each touch all the others.
            report.blownUp = findBlownUp(state);
            if (report.blownUp && first) work.last.forgetSolve();
            if (report.blownUp) return;
            landOnPaths(model, state);
            if (first && params.continuous) {
                holdBackTunnellers(model, work.last.startPoses, work.last.startVelocities, state.poses,
                                   state.velocities);
            }
            collide(std::exchange(first, false) ? work.last.contacts : work.spareContacts);
            problem.contacts = state.contacts;
            problem.resistances = state.resistances;
        };
        const SolveOptions options{device,
                                   collideAgain,
                                   std::exchange(work.continues, false),
                                   &work.last.solve,
                                   &state.prior.weights(),
                                   &work.last.lessons,
                                   tap};
        work.last.lessons.clear();
        work.last.outcomes.assign(state.contacts.size(), {});
        Problem posed = withBounceLaws(problem());
        work.bounceImpulses.assign(work.blows != nullptr ? state.contacts.size() : 0, {});
        posed.bounceImpulses = work.bounceImpulses;
        report.solve = work.solver.solve(posed, params, state.memory, options, clock);
        if (!report.blownUp) report.blownUp = findBlownUp(state);
        if (!report.blownUp) noteBlows();
        work.continues = !report.blownUp;
        if (params.learning && params.prior == PriorMode::On && !report.blownUp) state.prior.learn(work.last.lessons);
    }

    void noteBlows() {
        for (int i = 0; i < sizeOf(work.bounceImpulses); ++i) {
            if (work.bounceImpulses[i] == Vec3{}) continue;
            const Contact& contact = work.last.contacts[i];
            work.blows->emplace_back(ContactKey{contact.a, contact.b, contact.point}, work.bounceImpulses[i]);
        }
    }

    Problem withBounceLaws(Problem plain) {
        if (!usesPresets(model)) return plain;
        work.seenBounces.resize(state.contacts.size());
        plain.laws = {&model, state.bounces, work.seenBounces};
        return plain;
    }

    void control() {
        controlArms(model, state);
        const std::span<const Wrench> pushes = std::exchange(work.pushes, {});
        work.loads.assign(model.crowd || !pushes.empty() ? model.bodies.size() : 0, {});
        if (model.crowd) steerCrowd(model, state, work.loads);
        for (BodyIndex i = 0; i < sizeOf(pushes); ++i) {
            work.loads[i] = {work.loads[i].force + pushes[i].force, work.loads[i].torque + pushes[i].torque};
        }
        loads = work.loads;
    }

    void advanceRods() {
        work.last.startRods = state.rods;  // NOLINT(cppcoreguidelines-slicing)
        loads = work.rods.advance(model, params, state, loads, report.rods, clock);
    }

    void finishRods() {
        work.rods.finish(state);
        report.blownUp = findBlownUp(state);
        work.continues = work.continues && !report.blownUp;
    }

    [[nodiscard]] double workOfLoads() const {
        double power = 0;
        for (BodyIndex i = 0; i < sizeOf(work.loads); ++i) {
            power += powerOf(work.loads[i], work.last.startVelocities[i]) + powerOf(work.loads[i], state.velocities[i]);
        }
        return power * model.dt / 2;
    }

    void letRestersSleep() {
        LastStep& last = work.last;
        work.solvedPairs.resize(last.contacts.size());
        std::ranges::transform(last.contacts, work.solvedPairs.begin(), pairOf);
        if (!work.sleepWatch.update(model, params, state, last.contacts, report)) return;
        std::size_t kept = 0;  // The sleepers' contacts have left the list.
        for (std::size_t i = 0; kept < last.contacts.size(); ++i) {
            if (work.solvedPairs[i] == pairOf(last.contacts[kept])) last.outcomes[kept++] = last.outcomes[i];
        }
        last.outcomes.resize(kept);
        refreshResistances();
        work.continues = false;
    }

    /// Replaces the state's contacts with those that the coming step needs. The old ones go to `old`.
    void collide(std::vector<Contact>& old) {
        std::span<const Twist> velocities = state.velocities;
        if (!model.paths.empty()) {
            work.comingVelocities = state.velocities;
            steerAlongPaths(model, state, work.comingVelocities);
            velocities = work.comingVelocities;
        }
        old.swap(state.contacts);
        if (state.contactsStale) state.restingPlaces.clear();
        work.contactFinder.find(model, state.poses, velocities, params.margin, old, state.contacts, clock,
                                state.sleep.asleep, params.continuous, &state.restingPlaces);
        refreshResistances();
        state.contactsStale = false;
    }

    void refreshResistances() {
        work.spareResistances.swap(state.resistances);
        findResistances(model, state.contacts, work.spareResistances, state.resistances);
    }

    /// To the solver, a sleeper is a static body that nothing touches.
    Problem problem() {
        work.inertias.resize(model.bodies.size());
        for (BodyIndex i = 0; i < sizeOf(model.bodies); ++i) {
            const Body& body = model.bodies[i];
            work.inertias[i] = sleeps(model, state, i) ? Inertia{} : Inertia{body.mass, body.inertia};
        }
        return {model.dt,          model.gravity, work.inertias,     state.poses, state.velocities,
                state.contacts,    model.joints,  state.joints,      {},          {},
                state.resistances, loads,         work.last.outcomes};
    }
};

}  // namespace

std::optional<BodyIndex> findBlownUp(const State& state) {
    for (BodyIndex i = 0; i < sizeOf(state.poses); ++i) {
        if (isBlownUp(state.poses[i], state.velocities[i])) return i;
    }
    return std::nullopt;
}

void noteAccelerations(const Model& model, const State& state, LastStep& last) {
    last.accelerations.resize(model.joints.empty() ? 0 : state.velocities.size());
    for (int i = 0; i < sizeOf(last.accelerations); ++i) {
        const Twist &before = last.startVelocities[i], &after = state.velocities[i];
        last.accelerations[i] = {(after.linear - before.linear) / model.dt,
                                 (after.angular - before.angular) / model.dt};
    }
}

StepReport step(const Model& model, const Params& params, SweepDevice* device, State& state, Workspace& work,
                SolveTap* tap) {
    Stepper stages{model, params, state, work};
    StepReport& report = stages.report;
    if (!work.continues || state.contactsStale) report.blownUp = findBlownUp(state);
    if (report.blownUp) return report;
    work.last.figures.reset();
    work.last.startPoses = state.poses;
    work.last.startVelocities = state.velocities;
    work.last.startJoints = state.joints;

    steerAlongPaths(model, state, state.velocities);
    stages.control();
    wakeDriven(model, params, state);
    if (model.rods && params.sleeping) wakeForRods(model, state);
    const Twist pulled = pullHeldBody(model, state);
    stages.prepareContacts();
    if (model.rods) stages.advanceRods();
    ++state.steps;  // Before the solve, whose callback makes the contacts of the step after.
    work.seenBounces.clear();
    if (allAsleep(model, state)) {
        work.last.forgetSolve();
    } else {
        stages.solve(device, tap);
    }
    if (model.rods && !report.blownUp) stages.finishRods();
    if (params.learning && !report.blownUp) learnFromBounces(work.seenBounces, state.bounces);
    report.userWork = workOfPull(model, state, pulled, work.last, isHeldBodyLoaded(state, work.last.contacts));
    report.driveWork = stages.workOfLoads();
    if (model.crowd && !report.blownUp) observeCrowd(model, state, work.last);
    if (params.sleeping && !report.blownUp) stages.letRestersSleep();
    noteAccelerations(model, state, work.last);

    stages.clock.lap(Stage::Integration);
    report.stageMs = stages.clock.ms();
    report.totalMs = std::accumulate(report.stageMs.begin(), report.stageMs.end(), 0.0);
    return report;
}

}  // namespace jostle
