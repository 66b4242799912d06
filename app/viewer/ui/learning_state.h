#pragma once

#include <tuple>

#include "engine/report.h"

namespace jostle::app {

/// What the Learning tab keeps from frame to frame.
struct LearningState {
    std::vector<GuessRecord> guesses;                   ///< Of the last frames that it showed, the latest last.
    std::tuple<int, int, std::int64_t> seen{-1, 0, 0};  ///< The run, branch and frame of the latest.
    int corruptions = 0;                                ///< Seeds the next.

    bool allPairs = false;
    int pair = -1;                  ///< The chosen one, by its place in the model's table.
    double drop = 1, bounce = 0.5;  ///< To be taught [m].
};

}  // namespace jostle::app
