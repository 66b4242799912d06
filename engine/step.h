#pragma once

#include <vector>

#include "engine/collision/contact_finder.h"
#include "engine/control/sleep_watch.h"
#include "engine/device_link.h"
#include "engine/model/params.h"
#include "engine/report.h"
#include "engine/rod/world/rod_stage.h"
#include "engine/solver/solver.h"
#include "engine/state.h"

namespace jostle {

/// Memory that steps reuse. Nothing in it can change a result.
struct Workspace {
    ContactFinder contactFinder;
    Solver solver;
    RodStage rods;
    SleepWatch sleepWatch;
    std::vector<Inertia> inertias;
    std::vector<Wrench> loads;
    std::span<const Wrench> pushes;  ///< The caller's loads for the coming step: one for each body, or none.
    std::vector<Contact> spareContacts;
    std::vector<Resistance> spareResistances;
    std::vector<BodyPair> solvedPairs;
    std::vector<Twist> comingVelocities;
    std::vector<SeenBounce> seenBounces;
    DeviceLink link;

    /// The last step ended on these very parameters and this State, unless its contacts are stale.
    bool continues = false;

    LastStep last;

    /// If not null, it gains what the step's bounces deal, which a contact's force leaves out: on b [N s].
    std::vector<std::pair<ContactKey, Vec3>>* blows = nullptr;
    std::vector<Vec3> bounceImpulses;
};

/// The first body that isBlownUp().
std::optional<BodyIndex> findBlownUp(const State& state);

/// For Simulation::sphereContact(), and so only where there are joints.
void noteAccelerations(const Model& model, const State& state, LastStep& last);

/// Advances by the model's dt, on the CPU. `device` and `tap` may be null.
StepReport step(const Model& model, const Params& params, SweepDevice* device, State& state, Workspace& work,
                SolveTap* tap = nullptr);

}  // namespace jostle
