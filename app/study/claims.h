// The Contact Force Optimizer's published claims, each beside what a suite measured.
#pragma once

#include "app/study/run_result.h"

namespace jostle::app {

inline constexpr double kSignificance = 0.01;

enum class Verdict : std::uint8_t {
    Met,
    Unproven,  ///< The mean meets it, but not at kSignificance.
    NotReproduced,
    NotRun
};

std::string_view name(Verdict verdict);

struct Claim {
    std::string what;
    std::string_view group;
    std::string published, measured = "";  ///< As the page shows them.
    double bound = NAN, value = NAN;       ///< The same as numbers: a level, or a share of the baseline's.
    double p = NAN;                        ///< One-sided. A single run has none.
    Verdict verdict = Verdict::NotRun;
    std::string note = "";
};

std::vector<Claim> judgeClaims(std::span<const RunResult> runs);

}  // namespace jostle::app
