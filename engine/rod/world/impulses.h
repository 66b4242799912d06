// The rods' contact problem of one substep, in double precision and on scaled velocities, whose mass is the identity.
// It is solved as the rigid bodies' is: by sweeps with conjugate gradients and then Newton, or by the exact methods.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/base/buckets.h"
#include "engine/base/disjoint_sets.h"
#include "engine/model/params.h"
#include "engine/solver/sweep/packed.h"

namespace jostle::rod {

/// How a constraint moves with one rod or body, whose scaled velocities begin at `offset`.
struct Term {
    int node = 0, offset = 0, count = 0;
    int first = 0;  ///< In ImpulseProblem::jacobians.
};

/// A contact, whose rows are the normal and two tangents, or up to three equalities.
struct Constraint {
    std::array<Term, 4> terms{};
    int termCount = 0;
    bool cone = true;
    double friction = 0;
    Vec3 driven;   ///< Its velocity from what no force moves.
    Vec3 allowed;  ///< Added to that, for a gap that may close or an error that should.
    Vec3 impulse;  ///< The first guess, then the answer.

    Vec3 error;  ///< For the projection: the gap, or the offsets, that the velocities will leave [m].

    // The solver's own.
    Mat3 response{}, mass{};
    sweep::Response<double> steps{};
    double squaredError = 0;  ///< [m^2/s^2]

    [[nodiscard]] std::span<const Term> used() const { return std::span(terms).first(termCount); }
};

struct ImpulseProblem {
    std::vector<Constraint> constraints;
    std::vector<Vec3> jacobians;
    std::vector<int> nodeStarts;     ///< Of each rod's and body's velocities, and their end.
    std::vector<double> velocities;  ///< Without the impulses, then with them.

    [[nodiscard]] Vec3 speedOf(const Constraint& constraint, std::span<const double> of) const;
    void apply(const Constraint& constraint, const Vec3& impulse, std::span<double> to) const;

    /// J_a J_b', which is zero unless they share a node.
    [[nodiscard]] Mat3 responseOf(const Constraint& a, const Constraint& b) const;
};

struct Effort {
    int sweeps = 0, newtonSteps = 0, unsolved = 0;
    double residual = 0;  ///< [m/s]
};

/// It keeps scratch memory only.
class ImpulseSolver {
public:
    /// `budget` is the work that may go beyond the usual sweeps, in products of 3x3 blocks.
    Effort solve(ImpulseProblem& problem, const Params& params, double budget);

    /// After that: the least scaled displacements that undo overlaps and offsets, without friction. False if there are
    /// none.
    bool project(ImpulseProblem& problem, const Params& params, std::vector<double>& displacements);

    /// Whether any constraint of the last solve has a term on that node.
    [[nodiscard]] bool touches(int node) const { return touched_[node] != 0; }

private:
    class Island;

    void findIslands(const ImpulseProblem& problem);

    DisjointSets sets_;
    Buckets constraints_, nodes_;
    int islands_ = 0;
    std::vector<int> islandOf_;
    std::vector<char> touched_;
    std::vector<Effort> efforts_;
    std::vector<double> before_, direction_;
    std::vector<Vec3> impulsesBefore_, impulseDirection_;
};

}  // namespace jostle::rod
