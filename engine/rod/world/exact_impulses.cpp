#include "engine/rod/world/exact_impulses.h"

#include <map>
#include <utility>

#include "engine/base/parallel.h"
#include "engine/exact/solve.h"

namespace jostle::rod {
namespace {

/// Up to this many constraints, their dense matrix is cheaper than a factor on the velocities.
constexpr int kMostForLocalForm = 128;

/// By member, the row of each of its three in the exact problem; -1 for an equality that nothing can move.
using Rows = std::vector<std::array<int, 3>>;

Rows numberRows(const ImpulseProblem& problem, std::span<const int> members, exact::Problem& out) {
    Rows rows(members.size(), {-1, -1, -1});
    int next = 0;
    for (const bool cones : {true, false}) {
        for (std::size_t m = 0; m < members.size(); ++m) {
            const Constraint& constraint = problem.constraints[members[m]];
            if (constraint.cone != cones) continue;
            if (cones) out.friction.push_back(constraint.friction);
            for (int k = 0; k < 3; ++k) {
                if (!cones && !(constraint.response.column[k][k] > 0)) continue;
                rows[m][k] = next++;
                if (!cones) out.bounds.push_back({-HUGE_VAL, HUGE_VAL});
            }
        }
    }
    return rows;
}

void writeLocalForm(const ImpulseProblem& problem, std::span<const int> members, const Rows& rows,
                    exact::Problem& out) {
    out.delassus.rows = out.delassus.columns = out.rowCount();
    for (std::size_t a = 0; a < members.size(); ++a) {
        for (std::size_t b = 0; b <= a; ++b) {
            const Mat3 block = problem.responseOf(problem.constraints[members[a]], problem.constraints[members[b]]);
            for (int i = 0; i < 9; ++i) {
                const int row = rows[a][i % 3], column = rows[b][i / 3];
                const double value = block.column[i / 3][i % 3];
                if (row < 0 || column < 0 || value == 0) continue;
                out.delassus.entries.push_back({row, column, value});
                if (a != b) out.delassus.entries.push_back({column, row, value});
            }
        }
    }
}

/// Its velocities are the changes that the impulses make.
void writeGlobalForm(const ImpulseProblem& problem, std::span<const int> members, const Rows& rows,
                     exact::Problem& out) {
    std::map<int, int> starts;  // By node. First how many of its velocities take part.
    for (const int member : members) {
        for (const Term& term : problem.constraints[member].used())
            starts[term.node] = std::max(starts[term.node], term.count);
    }
    int size = 0;
    for (auto& [node, start] : starts) size += 6 * chunkCount(std::exchange(start, size), 6);
    out.form = exact::Form::Global;
    out.mass = {size, size, {}};
    for (int i = 0; i < size; ++i) out.mass.entries.push_back({i, i, 1});
    out.momentum.resize(size);
    out.jacobian = {size, out.rowCount(), {}};
    for (std::size_t m = 0; m < members.size(); ++m) {
        for (const Term& term : problem.constraints[members[m]].used()) {
            const int start = starts[term.node];
            for (int i = 0; i < 3 * term.count; ++i) {
                const double value = problem.jacobians[term.first + i / 3][i % 3];
                if (rows[m][i % 3] >= 0) out.jacobian.entries.push_back({start + i / 3, rows[m][i % 3], value});
            }
        }
    }
}

}  // namespace

ExactResult solveExactly(ImpulseProblem& problem, std::span<const int> members, double tolerance, int iterations,
                         int rounds) {
    exact::Problem asked;
    const Rows rows = numberRows(problem, members, asked);
    (sizeOf(members) <= kMostForLocalForm ? writeLocalForm : writeGlobalForm)(problem, members, rows, asked);
    const auto applyAll = [&](double sign) {
        for (const int member : members) {
            problem.apply(problem.constraints[member], sign * problem.constraints[member].impulse, problem.velocities);
        }
    };
    applyAll(-1);
    std::vector<double> guess(asked.rowCount());
    asked.offset.resize(guess.size());
    double sum = 0;
    for (std::size_t m = 0; m < members.size(); ++m) {
        const Constraint& constraint = problem.constraints[members[m]];
        const Vec3 free = problem.speedOf(constraint, problem.velocities) + constraint.allowed;
        sum += squaredNorm(free) + squaredNorm(constraint.impulse);
        for (int k = 0; k < 3; ++k) {
            if (rows[m][k] < 0) continue;
            asked.offset[rows[m][k]] = free[k];
            guess[rows[m][k]] = constraint.impulse[k];
        }
    }
    ExactResult result{0, guess.empty(), 0};
    if (std::isfinite(sum) && !guess.empty()) {  // Otherwise the step has blown up, and will say so.
        const exact::Settings settings{
            .measure = exact::Measure::Velocity, .tolerance = tolerance, .iterations = iterations, .rounds = rounds};
        const exact::Solution solution = exact::solve(asked, settings, guess);
        for (std::size_t m = 0; m < members.size(); ++m) {
            for (int k = 0; k < 3; ++k) {
                if (rows[m][k] >= 0) problem.constraints[members[m]].impulse[k] = solution.impulses[rows[m][k]];
            }
            problem.constraints[members[m]].squaredError = solution.error * solution.error;
        }
        result = {solution.iterations, solution.converged(), solution.error};
    }
    applyAll(1);
    return result;
}

}  // namespace jostle::rod
