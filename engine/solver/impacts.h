#pragma once

#include <span>
#include <vector>

#include "engine/base/buckets.h"
#include "engine/solver/layout.h"
#include "engine/solver/motion.h"

namespace jostle {

/// Bounces, pair by pair in order of time, each with the velocities of its own instant. A solve of all contacts at once
/// cannot do this: it would move a Newton's cradle as one body.
class Impacts {
public:
    /// For a substep of `h` seconds. Changes velocities and travel, and returns the kinetic energy lost [J].
    /// `closingSpeed` [m/s] is the least that bounces.
    double resolve(const Bodies& bodies, const Layout& layout, const Layout::NodeTables& tables, double h,
                   double closingSpeed);

private:
    struct Event {
        double time;
        int run;
        int version;  ///< The event is stale once its run has a newer one.
    };

    std::vector<int> bouncy_, versions_;
    std::vector<Event> queue_;
    Buckets runsByNode_;
};

}  // namespace jostle
