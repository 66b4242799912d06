#pragma once

#include <span>
#include <vector>

#include "engine/solver/newton/factor_pattern.h"
#include "engine/solver/sweep/contact_law.h"

namespace jostle::newton {

/// Where an island lies in the packed arrays.
struct IslandRows {
    struct Cluster {
        int batch, lane;
    };
    int firstSegment = 0, segmentCount = 0;
    std::vector<Cluster> clusters;
    std::vector<int> links;
};

/// A contact or link, in double precision.
struct Constraint {
    bool equality = false;
    double friction = 0;
    Vec3 bias;
    sweep::Response<double> response{};
    float* impulse = nullptr;  ///< In the packed arrays; its rows are kLanes apart.
};

/// An island's constraints as a sparse system in body space: H = I + J^T G J, for any weights G.
/// The Jacobians are the very numbers that the sweeps use, so the sweeps hold whatever Newton finds.
class IslandSystem {
public:
    /// Finds what a factorisation would take. Cheap beside one.
    void analyse(const sweep::Arrays& arrays, const IslandRows& island);
    [[nodiscard]] const FactorPattern& pattern() const { return pattern_; }

    /// Reads the island that was analysed.
    void load(const sweep::Arrays& arrays, const IslandRows& island);

    [[nodiscard]] std::span<const Constraint> constraints() const { return constraints_; }
    [[nodiscard]] int size() const { return matrix_.size; }

    /// J v for one constraint. Vectors over segments are in the factor's order.
    [[nodiscard]] Vec3 speeds(int constraint, std::span<const Row8> velocities) const;
    /// v += J^T impulse
    void apply(int constraint, const Vec3& impulse, std::span<Row8> velocities) const;

    /// False if rounding left the matrix indefinite.
    bool factor(std::span<const Mat3> weights);
    void solve(std::span<Row8> x) const;

private:
    void addTerm(int segment, const sweep::Six<float> (&rows)[3]);
    void addConstraint(const Constraint& constraint);

    FactorPattern pattern_;
    BlockMatrix matrix_;
    std::vector<Edge> edges_;
    std::vector<Constraint> constraints_;
    std::vector<int> termStart_, termRow_, places_, scratch_;
    std::vector<Jacobian> jacobians_;
    std::vector<Block6> blocks_;
};

}  // namespace jostle::newton
