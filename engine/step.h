#pragma once

#include <vector>

#include "engine/collision/contact_finder.h"
#include "engine/model/params.h"
#include "engine/report.h"
#include "engine/solver/solver.h"
#include "engine/state.h"

namespace jostle {

/// Memory that steps reuse. Nothing in it can change a result.
struct Workspace {
    ContactFinder contactFinder;
    Solver solver;
    std::vector<Inertia> inertias;
    std::vector<Contact> spareContacts;
    State backup;  ///< To go back to if a device fails.

    /// The last step ended on this very Model, parameters and State.
    bool continues = false;

    /// What the last step solved, for those who watch.
    std::vector<Contact> solvedContacts;
    std::vector<Pose> startPoses;
    std::vector<Twist> startVelocities, accelerations;  ///< The latter are means, and empty without joints.
};

/// Advances by the model's dt. `device` may be null. If it throws, `state` is left part of the way.
StepReport step(const Model& model, const Params& params, SweepDevice* device, State& state, Workspace& work);

}  // namespace jostle
