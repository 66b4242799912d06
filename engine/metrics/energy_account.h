#pragma once

#include <span>
#include <vector>

#include "engine/base/disjoint_sets.h"
#include "engine/metrics/metrics.h"
#include "engine/step_figures.h"

namespace jostle {

/// A ledger that holds only the world's present energy.
EnergyLedger openLedger(const Simulation& simulation);

/// Books steps in a ledger. It keeps scratch memory only.
class EnergyAccountant {
public:
    /// Books the last step, and the edits before it. `overlaps` has each contact's pair's depth as it began, or 0.
    /// Neither it nor `contacts` is read if the simulation has figures.
    void book(const Simulation& simulation, const StepReport& report, std::span<const ContactRecord> contacts,
              std::span<const double> overlaps, EnergyLedger& ledger);

private:
    struct Flows;

    // Both also find the bodies that contacts loaded.
    ContactTally takeTally(const Model& model, const StepFigures& figures);
    ContactTally makeTally(const Simulation& simulation, const StepReport& report,
                           std::span<const ContactRecord> contacts, std::span<const double> overlaps);

    void bookJoints(const Simulation& simulation, Flows& flows);
    void findTouchingMechanisms(const Model& model);

    std::vector<bool> loaded_, touching_;
    DisjointSets mechanisms_;
};

}  // namespace jostle
