#include "engine/step.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/control/grab.h"

namespace jostle {
namespace {

constexpr double kBlownUp = 1e9;

/// Replaces the state's contacts with those at its present poses. The old ones go to `old`.
void collide(const Model& model, const Params& params, State& state, Workspace& work, std::vector<Contact>& old,
             StageClock& clock) {
    old.swap(state.contacts);
    work.contactFinder.find(model, state.poses, state.velocities, params.margin, old, state.contacts, clock);
    state.contactsStale = false;
}

Problem problemOf(const Model& model, State& state, Workspace& work) {
    work.inertias.resize(model.bodies.size());
    std::ranges::transform(model.bodies, work.inertias.begin(),
                           [](const Body& body) { return Inertia{body.mass, body.inertia}; });
    return {model.dt,       model.gravity, work.inertias, state.poses, state.velocities,
            state.contacts, model.joints,  state.joints,  {},          {}};
}

std::optional<BodyIndex> findBlownUp(const State& state) {
    for (BodyIndex i = 0; i < sizeOf(state.poses); ++i) {
        const Twist& velocity = state.velocities[i];
        const double size2 = squaredNorm(state.poses[i].position) + squaredNorm(state.poses[i].orientation.v) +
                             squaredNorm(velocity.linear) + squaredNorm(velocity.angular);
        if (!(size2 < kBlownUp * kBlownUp)) return i;
    }
    return std::nullopt;
}

}  // namespace

StepReport step(const Model& model, const Params& params, SweepDevice* device, State& state, Workspace& work) {
    StageClock clock;
    StepReport report;
    if (!work.continues) report.blownUp = findBlownUp(state);
    if (report.blownUp) return report;
    work.startVelocities = state.velocities;
    if (state.grab) {
        const BodyIndex body = state.grab->body;
        report.userWork =
            pull(*state.grab, model.bodies[body], state.poses[body], model.gravity, model.dt, state.velocities[body]);
    }
    if (state.contactsStale) collide(model, params, state, work, work.spareContacts, clock);
    work.startPoses = state.poses;

    SolveOptions options{device, {}, std::exchange(work.continues, false)};
    bool first = true;
    options.collideAgain = [&](Problem& problem) {
        problem.contacts = {};
        // Bodies that are everywhere or nowhere would each touch all the others.
        report.blownUp = findBlownUp(state);
        if (report.blownUp) return;
        collide(model, params, state, work, std::exchange(first, false) ? work.solvedContacts : work.spareContacts,
                clock);
        problem.contacts = state.contacts;
    };
    report.solve = work.solver.solve(problemOf(model, state, work), params, state.memory, options, clock);
    if (!report.blownUp) report.blownUp = findBlownUp(state);
    work.continues = !report.blownUp;
    ++state.steps;
    work.accelerations.resize(model.joints.empty() ? 0 : state.velocities.size());
    for (int i = 0; i < sizeOf(work.accelerations); ++i) {
        const Twist &before = work.startVelocities[i], &after = state.velocities[i];
        work.accelerations[i] = {(after.linear - before.linear) / model.dt,
                                 (after.angular - before.angular) / model.dt};
    }

    clock.lap(Stage::Integration);
    report.stageMs = clock.ms();
    report.totalMs = std::accumulate(report.stageMs.begin(), report.stageMs.end(), 0.0);
    return report;
}

}  // namespace jostle
