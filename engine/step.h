#pragma once

#include <vector>

#include "engine/collision/contact_finder.h"
#include "engine/control/sleep_watch.h"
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
    State backup;  ///< To go back to if a device fails.

    /// The last step ended on these very parameters and this State, unless its contacts are stale.
    bool continues = false;

    LastStep last;

    /// If not null, it gains what the step's bounces deal, which a contact's force leaves out: on b [N s].
    std::vector<std::pair<ContactKey, Vec3>>* blows = nullptr;
    std::vector<Vec3> bounceImpulses;
};

/// Advances by the model's dt. `device` and `tap` may be null. If it throws, `state` is left part of the way.
StepReport step(const Model& model, const Params& params, SweepDevice* device, State& state, Workspace& work,
                SolveTap* tap = nullptr);

}  // namespace jostle
