// A frictional contact problem: find impulses r and velocities u that obey Signorini's and Coulomb's laws.
#pragma once

#include <cstdint>
#include <vector>

namespace jostle::exact {

/// Entries come in any order, and those at one place add up.
struct SparseMatrix {
    struct Entry {
        int row, column;
        double value;
    };
    int rows = 0, columns = 0;
    std::vector<Entry> entries;
};

/// A row that is no part of a contact. Its velocity is zero between the bounds of its impulse, at least zero at the
/// lower one and at most zero at the upper one. With both infinite it is an equality.
struct Bounds {
    double low, high;

    [[nodiscard]] bool isEquality() const;
};

enum class Form : std::uint8_t {
    Local,   ///< u = W r + q
    Global,  ///< M v = H r + f and u = H'v + w + compliance r
};

/// Each contact has three rows (normal, tangent, tangent), and the bounded rows follow them all. No matrix need be
/// symmetric, and W may be singular.
struct Problem {
    Form form = Form::Local;
    std::vector<double> friction;  ///< By contact.
    std::vector<Bounds> bounds;

    SparseMatrix delassus;       ///< W; local form only.
    std::vector<double> offset;  ///< q, or w in the global form.

    SparseMatrix mass, jacobian;     ///< M and H. M is factored in runs of six rows, with pivoting inside each run.
    std::vector<double> momentum;    ///< f
    std::vector<double> compliance;  ///< By row, or empty.

    [[nodiscard]] int contactCount() const { return static_cast<int>(friction.size()); }
    [[nodiscard]] int rowCount() const { return 3 * contactCount() + static_cast<int>(bounds.size()); }
};

/// Throws std::invalid_argument, with the cause, for sizes that disagree and numbers that make no sense.
void validate(const Problem& problem);

}  // namespace jostle::exact
