// The methods take rows three at a time: a contact, or three bounded rows.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "engine/base/parallel.h"
#include "engine/math/vector.h"

namespace jostle::exact {

/// Impulses or velocities.
using Triples = std::vector<Vec3>;

/// `count` of them, with zeros after the last of the rows.
inline Triples toTriples(std::span<const double> rows, int count) {
    Triples triples(count);
    for (int i = 0; i < sizeOf(rows); ++i) triples[i / 3][i % 3] = rows[i];
    return triples;
}

inline std::vector<double> toRows(const Triples& triples, int count) {
    std::vector<double> rows(count);
    for (int i = 0; i < count; ++i) rows[i] = triples[i / 3][i % 3];
    return rows;
}

inline double length(const Triples& triples) {
    double sum = 0;
    for (const Vec3& triple : triples) sum += squaredNorm(triple);
    return std::sqrt(sum);
}

inline Mat3 diagonal(const Vec3& d) { return {{{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}}; }

inline Mat3 operator+(const Mat3& a, const Mat3& b) {
    return {{a.column[0] + b.column[0], a.column[1] + b.column[1], a.column[2] + b.column[2]}};
}

inline Mat3 operator*(double s, const Mat3& a) { return {{s * a.column[0], s * a.column[1], s * a.column[2]}}; }

inline Mat3 product(const Mat3& a, const Mat3& b) { return {{a * b.column[0], a * b.column[1], a * b.column[2]}}; }

/// a b'
inline Mat3 outer(const Vec3& a, const Vec3& b) { return {{b.x * a, b.y * a, b.z * a}}; }

/// Not finite for a singular matrix.
inline Mat3 inverse(const Mat3& m) {
    const Mat3 rows = symmetricInverse(m);
    return {{rows.transposedTimes({1, 0, 0}), rows.transposedTimes({0, 1, 0}), rows.transposedTimes({0, 0, 1})}};
}

/// A square matrix in 3x3 blocks, row after row.
struct BlockRows {
    struct Block {
        int column;
        Mat3 value;
    };
    std::vector<std::vector<Block>> rows;

    [[nodiscard]] Vec3 rowTimes(int row, const Triples& x) const {
        Vec3 sum;
        for (const Block& block : rows[row]) sum += block.value * x[block.column];
        return sum;
    }
};

}  // namespace jostle::exact
