#pragma once

#include <array>
#include <cstddef>

namespace jostle::exact {

/// A few numbers, in rising order.
struct Places {
    std::array<double, 32> values{};
    int count = 0;

    void add(double value) { values[count++] = value; }
    [[nodiscard]] const double* begin() const { return values.data(); }
    [[nodiscard]] const double* end() const { return values.data() + count; }
};

/// Coefficients start with the constant.
template <std::size_t N>
double evaluate(const std::array<double, N>& polynomial, double x) {
    double sum = 0;
    for (std::size_t i = N; i-- > 0;) sum = sum * x + polynomial[i];
    return sum;
}

/// The one root between two places at which the signs differ: Newton's method, kept inside the bracket.
template <std::size_t N>
double rootBetween(const std::array<double, N>& polynomial, const std::array<double, N - 1>& slope, double low,
                   double high) {
    const bool rises = evaluate(polynomial, low) < 0;
    double x = (low + high) / 2;
    for (int i = 0; i < 100; ++i) {
        const double value = evaluate(polynomial, x);
        ((value < 0) == rises ? low : high) = x;
        double next = x - value / evaluate(slope, x);
        if (next == x) break;
        if (!(next > low && next < high)) next = (low + high) / 2;
        if (next == low || next == high) break;
        x = next;
    }
    return x;
}

/// A polynomial's roots in [-1, 1], among the ends and the roots of its derivatives. A double root is one of those,
/// whichever way rounding has tipped it.
template <std::size_t N>
Places rootsAndTurns(const std::array<double, N>& polynomial) {
    Places places;
    places.add(-1);
    if constexpr (N == 1) {
        places.add(1);
    } else {
        std::array<double, N - 1> slope{};
        for (std::size_t i = 1; i < N; ++i) slope[i - 1] = static_cast<double>(i) * polynomial[i];
        const Places turns = rootsAndTurns(slope);
        for (int i = 1; i < turns.count; ++i) {
            const double low = turns.values[i - 1], high = turns.values[i];
            if ((evaluate(polynomial, low) < 0) != (evaluate(polynomial, high) < 0)) {
                places.add(rootBetween(polynomial, slope, low, high));
            }
            places.add(high);
        }
    }
    return places;
}

}  // namespace jostle::exact
