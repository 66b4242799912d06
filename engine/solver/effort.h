// How much work each island gets: its substeps, and its budget for Newton.
#pragma once

#include <span>
#include <vector>

#include "engine/model/params.h"
#include "engine/solver/islands.h"
#include "engine/solver/newton/factor_pattern.h"

namespace jostle {

/// Work is counted in products of two 6x6 blocks, never in time, so that runs repeat.
struct IslandEffort {
    int constraints = 0;  ///< Contact points and links.
    bool hasCones = false;
    double mass = 0;
    int substeps = 1;

    bool wasStiff = false;  ///< Sweeps alone did not solve it in the last step.
    bool starved = false;   ///< It is stiff and cannot pay for Newton, so it takes substeps.
    double limit = 0;       ///< The most work that it may owe.
    double debt = 0;
    double price = 0;  ///< Of one Newton solve, as last found; 0 if unknown.

    bool stiff = false;  ///< The same as wasStiff, for this step.
    bool solvedByNewton = false;
    double residual = 0;  ///< The worst of its substeps [m/s].

    [[nodiscard]] bool canPay() const { return price <= limit - debt; }
};

void planEffort(const Problem& problem, const Islands& islands, const Params& params,
                std::span<const NodeMemory> memory, std::vector<IslandEffort>& efforts);

/// The work of ordering an island's matrix, and of one Newton step on it.
double analysisWork(const newton::FactorPattern& pattern, const IslandEffort& effort);
double newtonStepWork(const newton::FactorPattern& pattern, const IslandEffort& effort);

/// What a whole Newton solve is expected to take.
double newtonPrice(const newton::FactorPattern& pattern, const IslandEffort& effort);

/// Shares an island's figures out among its nodes.
void remember(const IslandEffort& effort, std::span<const int> nodes, std::span<NodeMemory> memory);

}  // namespace jostle
