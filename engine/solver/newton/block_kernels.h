// The plain data of a sparse Cholesky factorisation in 6x6 blocks.
#pragma once

#include "engine/math/vector.h"

namespace jostle::newton {

/// Six numbers, padded with zeros to fill a register.
struct alignas(64) Row8 {
    double value[8];
};

struct Block6 {
    Row8 rows[6];
};

/// The upper triangle of a symmetric matrix H, by block rows, with room for its factor U: H = U^T U.
/// Each row starts with its diagonal block. Once it is factored, that block holds the inverse of U's, transposed.
struct BlockMatrix {
    int size = 0;
    const int* rowStart = nullptr;    ///< size + 1 places in `column` and `blocks`.
    const int* column = nullptr;      ///< Rising within a row.
    const int* aboveStart = nullptr;  ///< size + 1 places in `above`.
    const int* above = nullptr;       ///< For each column, the (row, place) of its blocks above the diagonal.
    Block6* blocks = nullptr;
};

/// One segment's part in a constraint's three speeds.
struct Jacobian {
    Row8 rows[3];
};

/// Adds sum(J^T G J) over the constraints to a matrix.
struct Assembly {
    int count = 0;
    const int* termStart =
        nullptr;  ///< count + 1 places in `jacobians`. A constraint's terms are in elimination order.
    const Jacobian* jacobians = nullptr;
    const Mat3* weights = nullptr;  ///< G, symmetric.
    const int* places = nullptr;    ///< The block for every pair s <= t of terms, constraint after constraint.
};

}  // namespace jostle::newton
