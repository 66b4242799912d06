#include "engine/rod/world/impulses.h"

#include "engine/base/hot.h"
#include "engine/base/parallel.h"
#include "engine/rod/world/exact_impulses.h"
#include "engine/solver/sweep/contact_law.h"

namespace jostle::rod {
namespace {

/// A rod does not give along its length, nor a planar one across its plane, so a response may be singular. Steps are
/// taken as if it had this share of its trace added. That slows them, and leaves the answer as it is.
constexpr double kRidge = 1e-6;

/// An island too large for Newton may have this many times the sweeps, unless it has more constraints than the second.
constexpr int kMostSweepFactor = 10, kMostForMoreSweeps = 400;

constexpr int kLeastNewtonSteps = 3, kSlidingSteps = 3;

/// An open contact goes to Newton if it is within this many residuals of closing.
constexpr double kNearResiduals = 30;

/// Most contacts are open. Unless one is within this many residuals of closing, only every so many sweeps look at it.
constexpr double kBusyResiduals = 3;
constexpr int kWholeSweepEvery = 4;

constexpr double kProjectionReach = 4;   ///< In deepest overlaps.
constexpr double kLeastOverlap = 1e-10;  ///< [m]

void prepare(const ImpulseProblem& problem, sweep::Friction law, Constraint& constraint) {
    Mat3& response = constraint.response = problem.responseOf(constraint, constraint);
    const double trace = response.column[0].x + response.column[1].y + response.column[2].z;
    if (!(trace > 0)) {
        constraint.impulse = {};
        return;
    }
    Mat3 share;  // Of the trace, so that its determinant cannot underflow.
    for (int k = 0; k < 3; ++k) share.column[k] = response.column[k] / trace + kRidge * kIdentity.column[k];
    const Mat3 inverse = symmetricInverse(share);
    for (int k = 0; k < 3; ++k) constraint.mass.column[k] = inverse.column[k] / trace;
    const Vec3* c = share.column;
    constraint.steps =
        sweep::makeResponse(law, trace * Vec3{c[0].x, c[1].y, c[2].z}, trace * c[0].y, trace * c[0].z, trace * c[1].z);
}

/// The normal impulse first, and then the friction that leaves the least energy within its new limit. A rod gives far
/// more across than along, so a projected step would hardly move along it.
Vec3 slidingStep(const Constraint& constraint, const Vec3& speed) {
    const Vec3& impulse = constraint.impulse;
    const double push = sweep::normalStep(impulse.x, speed.x, constraint.steps.normalMass);
    const double limit = constraint.friction * (impulse.x + push);
    if (!(limit > 0)) return {push, -impulse.y, -impulse.z};
    const Vec3* w = constraint.response.column;
    const double ridge = kRidge * (w[0].x + w[1].y + w[2].z), yy = w[1].y + ridge, zz = w[2].z + ridge, yz = w[1].z;
    const double slipY = speed.y + w[0].y * push, slipZ = speed.z + w[0].z * push;
    const double freeY = yy * impulse.y + yz * impulse.z - slipY, freeZ = yz * impulse.y + zz * impulse.z - slipZ;
    // Newton on the slip for a unit of impulse, from the value that is right if nothing is to change.
    double give = std::sqrt(square(slipY) + square(slipZ)) / limit;
    for (int step = 0;; ++step) {
        const double a = yy + give, b = zz + give, scale = 1 / (a * b - yz * yz);
        const double y = scale * (b * freeY - yz * freeZ), z = scale * (a * freeZ - yz * freeY);
        const double size = std::sqrt(y * y + z * z);
        if (step == kSlidingSteps || std::abs(size - limit) < 1e-3 * limit || size == 0) {
            const double share = size > limit || (give > 0 && size > 0) ? limit / size : 1;
            return {push, share * y - impulse.y, share * z - impulse.z};
        }
        const double slope = scale * (b * y * y - 2 * yz * y * z + a * z * z);
        give = std::max(0.0, give + size * size / slope * (size / limit - 1));
    }
}

/// A contact that can stick does so in one step, however unevenly it gives.
Vec3 stepOf(const Constraint& constraint, const Vec3& speed, bool baseline) {
    const Vec3 stick = -(constraint.mass * speed), &impulse = constraint.impulse;
    if (!constraint.cone) return stick;
    if (baseline)
        return sweep::contactStep<sweep::Friction::TwoAxis>(impulse, speed, constraint.steps, constraint.friction);
    const Vec3 held = impulse + stick;
    if (held.x > 0 && square(held.y) + square(held.z) <= square(constraint.friction * held.x)) return stick;
    return slidingStep(constraint, speed);
}

}  // namespace

Vec3 ImpulseProblem::speedOf(const Constraint& constraint, std::span<const double> of) const {
    Vec3 x, y, z;  // Three sums, so that no addition waits for the one before.
    for (const Term& term : constraint.used()) {
        const Vec3* jacobian = &jacobians[term.first];
        const double* velocity = &of[term.offset];
        for (int i = 0; i < term.count; i += 3) {
            x += velocity[i] * jacobian[i];
            y += velocity[i + 1] * jacobian[i + 1];
            z += velocity[i + 2] * jacobian[i + 2];
        }
    }
    return x + y + z + constraint.driven;
}

void ImpulseProblem::apply(const Constraint& constraint, const Vec3& impulse, std::span<double> to) const {
    const Vec3 given = impulse;
    for (const Term& term : constraint.used()) {
        const Vec3* __restrict jacobian = &jacobians[term.first];
        double* __restrict velocity = &to[term.offset];
        for (int i = 0; i < term.count; ++i) velocity[i] += dot(jacobian[i], given);
    }
}

Mat3 ImpulseProblem::responseOf(const Constraint& a, const Constraint& b) const {
    Mat3 sum{};
    for (const Term& ofA : a.used()) {
        for (const Term& ofB : b.used()) {
            for (int i = 0; ofA.node == ofB.node && i < std::min(ofA.count, ofB.count); ++i) {
                const Vec3 &left = jacobians[ofA.first + i], &right = jacobians[ofB.first + i];
                sum.column[0] += right.x * left;
                sum.column[1] += right.y * left;
                sum.column[2] += right.z * left;
            }
        }
    }
    return sum;
}

class ImpulseSolver::Island {
public:
    Island(ImpulseSolver& solver, ImpulseProblem& problem, const Params& params, int index)
        : solver_(solver),
          problem_(problem),
          params_(params),
          members_(solver.constraints_[index]),
          nodes_(solver.nodes_[index]) {}

    Effort solve(double budget) {
        for (const int i : members_) {
            const Constraint& constraint = problem_.constraints[i];
            if (constraint.impulse != Vec3{}) problem_.apply(constraint, constraint.impulse, problem_.velocities);
        }
        sweep(baseline() ? params_.baselineSweeps : params_.sweeps);
        if (params_.solver == SolverKind::Exact) {
            const ExactResult result = solveExactly(problem_, members_, params_.exactTolerance, 0, params_.exactRounds);
            return {effort_.sweeps, result.iterations, static_cast<int>(!result.converged), result.error};
        }
        if (baseline() || effort_.residual <= params_.newtonThreshold) return effort_;
        if (!tryNewton(budget) && sizeOf(members_) <= kMostForMoreSweeps) {
            double work = 0;
            for (const int i : members_) {
                for (const Term& term : problem_.constraints[i].used()) work += term.count / 3.0;
            }
            sweep(static_cast<int>(std::min<double>(budget / work, kMostSweepFactor * params_.sweeps)));
        }
        return effort_;
    }

    JOSTLE_HOT bool project(std::span<double> displacements) {
        const auto isOut = [&](int i) {
            const Constraint& constraint = problem_.constraints[i];
            return (constraint.cone ? -constraint.error.x : norm(constraint.error)) > kLeastOverlap;
        };
        if (std::ranges::none_of(members_, isOut)) return false;
        std::vector<Vec3>& pushes = solver_.impulsesBefore_;
        double moved = 0;  // About the most that anything will be.
        for (const int i : members_) {
            pushes[i] = {};
            const Constraint& constraint = problem_.constraints[i];
            moved =
                std::max(moved, kProjectionReach * (constraint.cone ? -constraint.error.x : norm(constraint.error)));
        }
        for (int pass = 0; pass < params_.projectionSweeps; ++pass) {
            double worst = 0;
            for (const int i : members_) {
                const Constraint& constraint = problem_.constraints[i];
                if (constraint.cone && pushes[i].x == 0 && constraint.error.x > moved) continue;
                const Vec3 error = constraint.error + (problem_.speedOf(constraint, displacements) - constraint.driven);
                const Vec3 step = constraint.cone
                                      ? Vec3{sweep::normalStep(pushes[i].x, error.x, constraint.steps.normalMass), 0, 0}
                                      : -(constraint.mass * error);
                if (step == Vec3{}) continue;
                pushes[i] += step;
                problem_.apply(constraint, step, displacements);
                worst = std::max(worst, squaredNorm(constraint.response * step));
            }
            if (worst < square(kLeastOverlap)) break;
        }
        return true;
    }

private:
    [[nodiscard]] bool baseline() const { return params_.solver == SolverKind::Baseline; }

    /// Returns the size of what it changed, as an energy. A `whole` one notes which constraints the others need to
    /// visit.
    JOSTLE_HOT double sweepOnce(bool whole) {
        double energy = 0, error = 0;
        if (whole) busy_.clear();
        for (const int i : whole ? members_ : busy_) {
            Constraint& constraint = problem_.constraints[i];
            const Vec3 speed = problem_.speedOf(constraint, problem_.velocities) + constraint.allowed;
            constraint.squaredError = 0;
            const bool idle = constraint.cone && speed.x >= 0 && constraint.impulse == Vec3{};
            if (whole && (!idle || speed.x < kBusyResiduals * effort_.residual)) busy_.push_back(i);
            if (idle) continue;
            const Vec3 step = stepOf(constraint, speed, baseline()), wrong = constraint.response * step;
            constraint.impulse += step;
            problem_.apply(constraint, step, problem_.velocities);
            constraint.squaredError = squaredNorm(wrong);
            energy += dot(wrong, step);
            error += constraint.squaredError;
        }
        effort_.residual = std::sqrt(error / sizeOf(members_));
        ++effort_.sweeps;
        return energy;
    }

    /// As in sweep/acceleration.h.
    JOSTLE_HOT void extrapolate(double beta, double keep) {
        const auto step = [&](auto& x, auto& before, auto& direction) {
            const auto push = beta * direction;
            direction = keep * (push + (x - before));
            before = x += push;
        };
        for (const int i : members_) {
            step(problem_.constraints[i].impulse, solver_.impulsesBefore_[i], solver_.impulseDirection_[i]);
        }
        for (const int node : nodes_) {
            for (int i = problem_.nodeStarts[node]; i < problem_.nodeStarts[node + 1]; ++i) {
                step(problem_.velocities[i], solver_.before_[i], solver_.direction_[i]);
            }
        }
    }

    void sweep(int most) {
        const bool accelerated = !baseline() && params_.acceleration;
        if (accelerated) extrapolate(0, 0);
        double last = 0;
        bool solved = false;
        for (int i = 0; i < most; ++i) {
            const bool whole = solved || baseline() || i < 2 || (most - 1 - i) % kWholeSweepEvery == 0;
            const double energy = sweepOnce(whole);
            solved = !baseline() && effort_.residual <= params_.tolerance;
            if (i + 1 == most || (solved && whole)) break;
            const bool worse = i > 0 && !(energy < last);
            if (accelerated) extrapolate(i == 0 || worse ? 0 : energy / last, worse ? 0 : 1);
            last = energy;
        }
    }

    /// On the constraints that bear load or nearly do. False if it cannot be paid for, or did not help.
    bool tryNewton(double budget) {
        std::vector<int> near;
        for (const int i : members_) {
            const Constraint& constraint = problem_.constraints[i];
            const double opening = problem_.speedOf(constraint, problem_.velocities).x + constraint.allowed.x;
            if (!constraint.cone || constraint.impulse.x > 0 || opening < kNearResiduals * effort_.residual)
                near.push_back(i);
        }
        const double count = sizeOf(near);
        const int steps =
            static_cast<int>(std::min<double>(budget / (count * (count * count / 3 + 30)), params_.newtonSteps));
        if (near.empty() || steps < kLeastNewtonSteps) return false;
        const ExactResult result = solveExactly(problem_, near, params_.tolerance, steps, 1);
        effort_.newtonSteps += result.iterations;
        sweep(params_.sweeps);
        return effort_.residual <= params_.newtonThreshold;
    }

    ImpulseSolver& solver_;
    ImpulseProblem& problem_;
    const Params& params_;
    std::span<const int> members_, nodes_;
    std::vector<int> busy_;
    Effort effort_;
};

void ImpulseSolver::findIslands(const ImpulseProblem& problem) {
    const int nodes = sizeOf(problem.nodeStarts) - 1;
    sets_.reset(nodes);
    touched_.assign(nodes, 0);
    for (const Constraint& constraint : problem.constraints) {
        for (const Term& term : constraint.used()) {
            sets_.join(term.node, constraint.terms[0].node);
            touched_[term.node] = 1;
        }
    }
    islands_ = 0;
    islandOf_.assign(nodes, -1);
    for (int node = 0; node < nodes; ++node) {
        const int root = sets_.rootOf(node);
        if (touches(node)) islandOf_[node] = root == node ? islands_++ : islandOf_[root];
    }
    nodes_.fill(islands_, [&](auto add) {
        for (int node = 0; node < nodes; ++node) {
            if (touches(node)) add(islandOf_[node], node);
        }
    });
    constraints_.fill(islands_, [&](auto add) {
        for (int i = 0; i < sizeOf(problem.constraints); ++i) add(islandOf_[problem.constraints[i].terms[0].node], i);
    });
}

Effort ImpulseSolver::solve(ImpulseProblem& problem, const Params& params, double budget) {
    const auto law = params.solver == SolverKind::Baseline ? sweep::Friction::TwoAxis : sweep::Friction::Cone;
    forEach(sizeOf(problem.constraints), 256, [&](int i) { prepare(problem, law, problem.constraints[i]); });
    findIslands(problem);
    if (islands_ == 0) return {};
    before_.assign(problem.velocities.size(), 0);
    direction_.assign(before_.size(), 0);
    impulsesBefore_.assign(problem.constraints.size(), {});
    impulseDirection_.assign(impulsesBefore_.size(), {});
    efforts_.resize(islands_);
    forEach(islands_, 1, [&](int island) {
        const double share = static_cast<double>(constraints_[island].size()) / sizeOf(problem.constraints);
        efforts_[island] = Island(*this, problem, params, island).solve(share * budget);
    });
    Effort sum;
    for (const Effort& effort : efforts_) {
        sum = {std::max(sum.sweeps, effort.sweeps), sum.newtonSteps + effort.newtonSteps,
               sum.unsolved + effort.unsolved, std::max(sum.residual, effort.residual)};
    }
    return sum;
}

bool ImpulseSolver::project(ImpulseProblem& problem, const Params& params, std::vector<double>& displacements) {
    if (islands_ == 0) return false;
    displacements.assign(problem.velocities.size(), 0);
    std::vector<char> moved(islands_);
    forEach(islands_, 1, [&](int island) {
        moved[island] = static_cast<char>(Island(*this, problem, params, island).project(displacements));
    });
    return std::ranges::count(moved, 1) > 0;
}

}  // namespace jostle::rod
