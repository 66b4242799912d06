#pragma once

namespace jostle {

/// What a run has learned of one pair of presets, over its trained law. Lists of them are sorted by `pair`.
struct BounceMemory {
    int pair = 0;      ///< Its place in Model::trained's table.
    double shift = 0;  ///< Added to the law's restitution at every speed.

    int simulated = 0, taught = 0;  ///< Bounces so far.

    /// Sums over the taught ones of closing^2, and of closing (parting - law closing) [m^2/s^2].
    double taughtWeight = 0, taughtMoment = 0;

    double lastClosing = 0, lastParting = 0;  ///< Of the last of either kind, for display [m/s].
};

}  // namespace jostle
