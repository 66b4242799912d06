#pragma once

#include "engine/exact/solve.h"
#include "engine/solver/newton_stage.h"
#include "engine/solver/pass.h"
#include "engine/solver/solve_tap.h"

namespace jostle {

/// An island's rows in double precision, for the exact methods. The contacts of lone bodies are made afresh, because
/// rounding to floats leaves redundant ones at odds with each other.
class ExactIsland {
public:
    ExactIsland(const SweptIsland& island, const Pass& pass);

    struct Outcome {
        double residual = 0;  ///< Of the answer that was kept [m/s].
        int iterations = 0;
        std::vector<float> curve;  ///< [m/s]
    };

    /// Goes on from the answer in the packed arrays, and replaces it by a better one.
    Outcome solve(const Params& params, const SolveTap* tap);

    [[nodiscard]] IslandProblem release() && { return std::move(island_); }

private:
    /// A link whose speeds are not linear in the velocities.
    struct Curved {
        const sweep::Link* link;
        int firstRow;
    };

    void addContacts(const Layout::Cluster& cluster, const Pass& pass);
    void addLink(int place);
    void addEntries(int segment, int row, const Vec3& linear, const Vec3& angular);
    void describeNodes();

    /// v = H r
    [[nodiscard]] std::vector<double> changes() const;

    /// Puts the links' arcs at the present impulses into the offsets. Returns the most that one has moved [m/s].
    double followArcs();
    void store() const;

    const SweptIsland& swept_;
    int firstSegment_;
    IslandProblem island_;
    std::vector<float*> packedImpulses_;  ///< By triple; its rows are kLanes apart.
    std::vector<Curved> curved_;
};

}  // namespace jostle
