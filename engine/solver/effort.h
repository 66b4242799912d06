// How much work each island gets: its substeps, and its budget for Newton.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/model/params.h"
#include "engine/solver/effort_rules.h"
#include "engine/solver/islands.h"
#include "engine/solver/newton/factor_pattern.h"

namespace jostle {

enum class NewtonForm : std::uint8_t {
    None,
    Steady,  ///< One Newton step that keeps every contact's state.
    Joints,  ///< A direct solve of the joints alone, with the contacts' impulses as the sweeps left them.
    Solve,   ///< A whole interior-point solve.
};

/// One island's account for one step. Work is counted in products of two 6x6 blocks, never in time, so that runs
/// repeat.
struct IslandEffort {
    int contacts = 0;  ///< With the rolling resistances, which come and go with them.
    int links = 0;
    int joints = 0;  ///< Among the links.
    bool hasCones = false, hasTree = false;
    bool lopsided = false;  ///< A body touches far more mass than its own. Sweeps cannot carry that.
    double speed = 0;       ///< Root mean square, about the mean of its bodies [m/s].
    double mass = 0;        ///< [kg]
    double scale = 1;       ///< Of the speeds and lengths that count as small; under 1 for an island of small bodies.
    int lastSubsteps = 1, substeps = 1;

    double limit = 0;         ///< The most work that it may owe.
    double routinePrice = 0;  ///< The most that it may spend on a solve whose answer will not last.
    double debt = 0;          ///< At the start of the step.
    double spent = 0;         ///< Since then.
    double factorWork = 0;    ///< Of one factorisation, as far as it is known.

    bool wasStiff = false, stiff = false;  ///< Sweeps alone did not solve it: in the last step, and in this one.
    bool unsettled = false;                ///< See NodeMemory::settled.
    bool starved = false;                  ///< It was stiff and cannot pay for Newton, so it takes substeps.
    bool unsolved = false;                 ///< The exact solver gave up on it.
    int newtonSteps = 0;
    double residual = 0;  ///< The worst of its substeps [m/s].

    [[nodiscard]] int constraints() const { return contacts + links; }
    [[nodiscard]] bool resting() const;
    [[nodiscard]] bool canPayFor(NewtonForm form) const;

    /// What an error of `error` [m/s] calls for, of the things that the island can pay for.
    [[nodiscard]] NewtonForm formFor(const Params& params, double error) const;

    /// Whether the projection's error of `error` [m] calls for Newton, and the island can pay for that out of its
    /// income.
    [[nodiscard]] bool projectsByNewton(const Params& params, double error) const;

    /// Whether sweeps would be wasted on it: it is a stiff mechanism that touches nothing, and can pay for a solve.
    [[nodiscard]] bool goesStraightToNewton(const Params& params) const;

    /// Whether it can pay for a solve that may well be in vain.
    [[nodiscard]] bool hasWorkToSpare(const Params& params) const;

    /// Takes enough substeps for a vibration of so many radians in a step.
    void follow(double phase);

    /// Pays for ordering its matrix, and learns from it what a factorisation takes.
    void chargeAnalysis(const newton::FactorPattern& pattern);
    void chargeJoints(const newton::FactorPattern& pattern, int steps, int factorisations);
    void chargeNewton(int steps, int factorisations, int surcharge = 1);

    /// Shares the account out among the island's nodes.
    void remember(std::span<const int> nodes, std::span<NodeMemory> memory) const;
    /// Adds only what it has spent: for the projection, whose account is a preview of the next step's.
    void rememberWork(std::span<const int> nodes, std::span<NodeMemory> memory) const;
};

void planEffort(const Problem& problem, const Islands& islands, const Params& params,
                std::span<const NodeMemory> memory, std::vector<IslandEffort>& efforts);

}  // namespace jostle
