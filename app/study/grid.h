// What a sweep's runs say about each setting.
#pragma once

#include "app/study/run_result.h"
#include "app/study/statistics.h"

namespace jostle::app {

/// One combination of a sweep's values, over its seeds.
struct Combination {
    Labels labels;  ///< Without the seed.
    int runs = 0, blownUp = 0;
    std::array<Estimate, kFigureCount> figures{};  ///< Without their signs, over the runs that did not blow up.

    [[nodiscard]] const Estimate& operator[](Figure figure) const { return figures[static_cast<std::size_t>(figure)]; }

    /// As in "sweeps=10 substeps=2".
    [[nodiscard]] std::string text() const;
};

std::vector<Combination> settingsOf(std::span<const RunResult> runs);

/// The settings that no other beats on both this error and step time, from the cheapest on. One that blew up is none.
std::vector<const Combination*> bestTradeOffs(std::span<const Combination> settings, Figure error);

}  // namespace jostle::app
