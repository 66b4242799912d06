#include "engine/exact/problem.h"

#include <cmath>
#include <stdexcept>
#include <string>

#include "engine/base/parallel.h"
#include "engine/base/require.h"

namespace jostle::exact {
namespace {

using std::to_string;

[[noreturn]] void refuse(const std::string& cause) { throw std::invalid_argument(cause); }

void validate(const std::string& name, const SparseMatrix& matrix, int rows, int columns, const std::string& reason) {
    if (matrix.rows != rows || matrix.columns != columns) {
        refuse(name + " is " + to_string(matrix.rows) + " by " + to_string(matrix.columns) + ", but must be " +
               to_string(rows) + " by " + to_string(columns) + " for " + reason);
    }
    for (const auto& [row, column, value] : matrix.entries) {
        const bool inside = row >= 0 && row < rows && column >= 0 && column < columns;
        if (inside && std::isfinite(value)) continue;
        refuse(name + "'s entry in row " + to_string(row) + ", column " + to_string(column) +
               (inside ? " is not finite" : " lies outside the matrix"));
    }
}

void validate(const std::string& name, const std::vector<double>& vector, int size, const std::string& reason) {
    if (sizeOf(vector) != size) {
        refuse(name + " has " + to_string(vector.size()) + " entries, but must have " + to_string(size) + " for " +
               reason);
    }
    for (int i = 0; i < size; ++i) {
        if (!std::isfinite(vector[i])) refuse(name + "[" + to_string(i) + "] is not finite");
    }
}

}  // namespace

bool Bounds::isEquality() const { return low == -HUGE_VAL && high == HUGE_VAL; }

void validate(const Problem& problem) {
    const int rows = problem.rowCount();
    std::string reason = to_string(problem.contactCount()) + " contacts";
    if (!problem.bounds.empty()) reason += " and " + to_string(problem.bounds.size()) + " other rows";

    validate("mu", problem.friction, problem.contactCount(), reason);
    for (int i = 0; i < problem.contactCount(); ++i) {
        if (problem.friction[i] < 0) refuse("mu[" + to_string(i) + "] is negative");
    }
    for (const auto& [low, high] : problem.bounds) {
        require(low <= high && low < HUGE_VAL && high > -HUGE_VAL, "a row's bounds leave it no impulse");
    }
    if (problem.form == Form::Local) {
        validate("W", problem.delassus, rows, rows, reason);
        validate("q", problem.offset, rows, reason);
        return;
    }
    const int velocities = sizeOf(problem.momentum);
    const std::string forMomentum = "the " + to_string(velocities) + " entries of f";
    validate("f", problem.momentum, velocities, reason);
    validate("M", problem.mass, velocities, velocities, forMomentum);
    validate("H", problem.jacobian, velocities, rows, forMomentum + " and " + reason);
    validate("w", problem.offset, rows, reason);
    if (!problem.compliance.empty()) validate("the compliance", problem.compliance, rows, reason);
}

}  // namespace jostle::exact
