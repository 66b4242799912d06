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
    const sweep::Link* rows = nullptr;  ///< Null for a cone.
    std::span<const sweep::Term> arcs;  ///< The terms of a link that follows arcs.
    double friction = 0;
    Vec3 bias;
    sweep::Response<double> response{};
    int rowCount = 3;                ///< 1 for a contact without friction rows.
    float* packedImpulse = nullptr;  ///< Its rows are kLanes apart.

    [[nodiscard]] bool isCone() const { return rows == nullptr; }
    [[nodiscard]] float& row(std::ptrdiff_t k) const { return packedImpulse[k * sweep::kLanes]; }
    [[nodiscard]] Vec3 impulse() const { return rowCount == 1 ? Vec3{row(0), 0, 0} : Vec3{row(0), row(1), row(2)}; }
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

    /// Writes an answer back to the packed arrays.
    void store(std::span<const Vec3> impulses, std::span<const Row8> velocities);

    [[nodiscard]] std::span<const Constraint> constraints() const { return constraints_; }
    /// Whether a row that is not part of a cone can move between bounds.
    [[nodiscard]] bool hasBounds() const;
    /// What the packed impulses do.
    [[nodiscard]] std::span<const Row8> velocities() const { return velocities_; }
    [[nodiscard]] int size() const { return matrix_.size; }

    /// J v for one constraint. Vectors over segments are in the factor's order.
    [[nodiscard]] Vec3 speeds(int constraint, std::span<const Row8> velocities) const;
    /// The same with the bias and the arcs of a joint's anchors: the speeds that the constraint acts on.
    [[nodiscard]] Vec3 fullSpeeds(int constraint, std::span<const Row8> velocities) const;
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
    int firstSegment_ = 0;
    sweep::Segment* packedVelocities_ = nullptr;  ///< The island's first.
    std::vector<Row8> velocities_;
    std::vector<Edge> edges_;
    std::vector<Constraint> constraints_;
    std::vector<int> termStart_, termRow_, places_, scratch_;
    std::vector<Jacobian> jacobians_;
    std::vector<Block6> blocks_;
};

}  // namespace jostle::newton
