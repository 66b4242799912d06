#pragma once

#include <tuple>
#include <vector>

#include "engine/base/buckets.h"
#include "engine/base/parallel.h"
#include "engine/solver/joints/articulation.h"
#include "engine/solver/strike.h"

namespace jostle {

/// Bounces, pair by pair in order of time, each with the velocities of its own instant. A solve of all contacts at once
/// cannot do this: it would move a Newton's cradle as one body.
class Impacts {
public:
    /// Before a step's first substep.
    void findBouncyRuns(const Problem& problem, const Layout& layout);

    /// For one substep. Changes velocities and travel, and returns the kinetic energy lost [J].
    double resolve(const SolveContext& context, const Layout& layout, PackedGroup& packed, const Pass& pass);

private:
    void gather(const SolveContext& context, const Layout& layout, const ContactRun& struck, Strike& strike) const;
    Strike strikeOf(const SolveContext& context, const Layout& layout, const ContactRun& struck, double h, double time);

    /// A time, a run and its version. The event is stale once the run has a newer one.
    using Event = std::tuple<double, int, int>;

    Collector<int> runCollector_;
    Collector<Event> eventCollector_;
    std::vector<int> bouncy_, versions_;
    std::vector<Event> queue_;
    Buckets runsByNode_;
    Articulation articulation_;
    std::vector<Strike::Point> points_;
};

}  // namespace jostle
