#include "engine/exact/frame.h"

#include <algorithm>
#include <mutex>

#include "engine/base/parallel.h"
#include "engine/math/scalar.h"
#include "engine/model/inertia.h"
#include "engine/simulation.h"
#include "engine/solver/solve_tap.h"

namespace jostle::exact {
namespace {

/// A row that has no give gets this share of its own response, so that it can be eliminated.
constexpr double kLeastGive = 1e-9;

/// A check has one step to solve, and can be cancelled.
constexpr int kRoundsOfCheck = 6;

using Column = std::vector<SparseMatrix::Entry>;

/// H by columns, for the true velocities, and w to match.
std::vector<Column> unscaledColumns(IslandProblem& island) {
    Problem& problem = island.problem;
    std::vector<Column> columns(problem.rowCount());
    for (const auto& [row, column, value] : problem.jacobian.entries) {
        columns[column].push_back({row, column, value * island.rootMass[row]});
        problem.offset[column] -= columns[column].back().value * island.freeVelocity[row];
    }
    return columns;
}

void append(IslandProblem island, FrameProblem& frame) {
    Problem& whole = frame.problem;
    const Problem& part = island.problem;
    const int first = whole.mass.rows, contactRows = 3 * part.contactCount();
    for (int i = 0; i < part.mass.rows; ++i) {
        const double mass = square(island.rootMass[i]);
        whole.mass.entries.push_back({first + i, first + i, mass});
        whole.momentum.push_back(mass * island.freeVelocity[i]);
    }
    whole.mass.rows += part.mass.rows;

    const std::vector<Column> columns = unscaledColumns(island);
    for (int row = 0; row < contactRows; ++row) {
        for (const auto& entry : columns[row]) {
            whole.jacobian.entries.push_back({first + entry.row, sizeOf(whole.offset), entry.value});
        }
        whole.offset.push_back(part.offset[row]);
    }
    whole.friction.insert(whole.friction.end(), part.friction.begin(), part.friction.end());

    for (int row = contactRows; row < part.rowCount(); ++row) {
        const Column& g = columns[row];
        if (g.empty()) continue;
        if (!part.bounds[row - contactRows].isEquality()) {
            for (const auto& entry : g) whole.momentum[first + entry.row] += entry.value * island.impulses[row];
            ++frame.frozenRows;
            continue;
        }
        // g'v + w + c r = 0 gives r, and so M + g g' / c and f - g w / c.
        double response = 0;
        for (const auto& entry : g) response += square(entry.value / island.rootMass[entry.row]);
        const double stiffness = 1 / std::max(part.compliance[row], kLeastGive * response);
        for (const auto& entry : g) {
            whole.momentum[first + entry.row] -= stiffness * entry.value * part.offset[row];
            for (const auto& other : g) {
                whole.mass.entries.push_back(
                    {first + entry.row, first + other.row, stiffness * (entry.value * other.value)});
            }
        }
        ++frame.eliminatedRows;
    }
}

}  // namespace

std::string FrameProblem::description() const {
    std::string text =
        "Each rigid body has three velocities in the world frame, and then three about its principal axes.";
    if (reduced) text += " A robot has changes of its joints' speeds, scaled to a unit mass matrix.";
    if (eliminatedRows > 0)
        text += " " + std::to_string(eliminatedRows) + " rows of joints are eliminated into M and f.";
    if (frozenRows > 0) {
        text += " " + std::to_string(frozenRows) +
                " bounded rows (limits, motors, resistances) are frozen at their solved impulses, in f.";
    }
    return text;
}

FrameProblem problemOfStep(const Simulation& before) {
    Simulation copy = before.checkpoint();
    Params params = copy.params();
    if (params.solver == SolverKind::Baseline) params.solver = SolverKind::Optimizer;
    params.rescueSubsteps = 1;
    copy.setParams(params);

    std::vector<IslandProblem> islands;
    std::mutex mutex;
    SolveTap tap;
    tap.takeIsland = [&](IslandProblem island) {
        const std::scoped_lock lock(mutex);
        islands.push_back(std::move(island));
    };
    copy.step(&tap);
    std::ranges::sort(islands, {}, &IslandProblem::firstNode);

    FrameProblem frame;
    frame.reduced = std::ranges::any_of(copy.model().joints, &Joint::reduced);
    for (IslandProblem& island : islands) append(std::move(island), frame);
    Problem& problem = frame.problem;
    problem.form = Form::Global;
    problem.mass.columns = problem.jacobian.rows = problem.mass.rows;
    problem.jacobian.columns = problem.rowCount();
    return frame;
}

std::optional<int> StepCheck::worst() const {
    const auto found = std::ranges::max_element(errors);
    return found != errors.end() && *found > 0 ? std::optional(static_cast<int>(found - errors.begin())) : std::nullopt;
}

StepCheck checkStep(const Simulation& before, const std::function<bool()>& cancelled) {
    Simulation own = before.checkpoint(), referee = own;
    Params params = before.params();
    params.solver = SolverKind::Exact;
    params.exactRounds = std::max(params.exactRounds, kRoundsOfCheck);
    referee.setParams(params);
    SolveTap tap;
    tap.cancelled = cancelled;
    own.step(&tap);
    const SolveReport report = referee.step(&tap).solve;

    StepCheck check{std::vector<double>(own.velocities().size()), report.residual, report.unsolvedIslands == 0};
    for (BodyIndex i = 0; i < sizeOf(check.errors); ++i) {
        const Body& body = own.model().bodies[i];
        if (!body.moves()) continue;
        const Twist &is = own.velocities()[i], &ought = referee.velocities()[i];
        const double radius = Inertia{body.mass, body.inertia}.radiusOfGyration();
        check.errors[i] =
            std::sqrt(squaredNorm(is.linear - ought.linear) + square(radius) * squaredNorm(is.angular - ought.angular));
    }
    return check;
}

}  // namespace jostle::exact
