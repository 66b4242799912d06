// The floor, seen from above. Points and directions on it are vectors with z = 0.
#pragma once

#include "engine/math/scalar.h"
#include "engine/math/vector.h"

namespace jostle::crowd {

template <class T>
JOSTLE_INLINE Vector3<T> level(const Vector3<T>& a) {
    return {a.x, a.y, 0};
}

template <class T>
JOSTLE_INLINE Vector3<T> leftOf(const Vector3<T>& a) {
    return {-a.y, a.x, 0};
}

/// `a`, shortened to `most` if it is longer.
template <class T>
JOSTLE_INLINE Vector3<T> limited(const Vector3<T>& a, T most) {
    const T length = norm(a);
    return length > most ? most / length * a : a;
}

/// Square cells, row after row. The outermost also hold all that lies beyond them.
struct Grid {
    float left = 0, bottom = 0, cell = 1;  ///< [m]
    int columns = 1, rows = 1;

    [[nodiscard]] JOSTLE_INLINE int size() const { return columns * rows; }
    [[nodiscard]] JOSTLE_INLINE int columnOf(float x) const { return indexOf(x - left, columns); }
    [[nodiscard]] JOSTLE_INLINE int rowOf(float y) const { return indexOf(y - bottom, rows); }
    [[nodiscard]] JOSTLE_INLINE int cellOf(const Vec3f& p) const { return rowOf(p.y) * columns + columnOf(p.x); }
    [[nodiscard]] JOSTLE_INLINE Vec3f centerOf(int column, int row) const {
        return {left + (static_cast<float>(column) + 0.5F) * cell, bottom + (static_cast<float>(row) + 0.5F) * cell, 0};
    }

    /// Calls visit(first, last) for the run of cells in each row that holds all within `reach` of `p`.
    template <class Visit>
    JOSTLE_INLINE void forRunsNear(const Vec3f& p, float reach, const Visit& visit) const {
        const int first = columnOf(p.x - reach), last = columnOf(p.x + reach), top = rowOf(p.y + reach);
        for (int row = rowOf(p.y - reach); row <= top; ++row) visit(row * columns + first, row * columns + last);
    }

    /// Between the values at the cells' centres. It needs two rows and two columns.
    template <class Value>
    JOSTLE_INLINE Value interpolate(const Value* values, const Vec3f& p) const {
        const int column = indexOf(p.x - left - cell / 2, columns - 1),
                  row = indexOf(p.y - bottom - cell / 2, rows - 1);
        const Vec3f offset = (p - centerOf(column, row)) / cell;
        const float u = clamped(offset.x, 0.0F, 1.0F), v = clamped(offset.y, 0.0F, 1.0F);
        const Value *low = values + row * columns + column, *high = low + columns;
        return (1 - v) * ((1 - u) * low[0] + u * low[1]) + v * ((1 - u) * high[0] + u * high[1]);
    }

    /// One that holds the rectangle. It has a line at x = 0, and a row of centres at y = 0.
    static Grid over(const Vec3& low, const Vec3& high, double cell) {
        const int before = static_cast<int>(-low.x / cell) + 1, below = static_cast<int>(-low.y / cell) + 1;
        return {static_cast<float>(-before * cell), static_cast<float>(-(below + 0.5) * cell), static_cast<float>(cell),
                before + static_cast<int>(high.x / cell) + 1, below + static_cast<int>(high.y / cell) + 2};
    }

private:
    [[nodiscard]] JOSTLE_INLINE int indexOf(float offset, int count) const {
        return static_cast<int>(clamped(offset / cell, 0.0F, static_cast<float>(count - 1)));
    }
};

}  // namespace jostle::crowd
