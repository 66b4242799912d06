#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace jostle {

/// The restitution of a body of one material, a, against one of another, b, at a closing speed v [m/s]:
///     e = w0 + w1 x + w2 x^2 + w3 x^3 + sqrt(v) (w4 g8(s) + w5 g8(1 - s) + w6 g32(s) + w7 g32(1 - s))
/// x is v^(1/4) less its value in the middle of the law's range, s is a's share of the two masses, and
/// gn(s) = s^n - 2^-n. Those last terms are the waves that a far larger body carries away, and matter for rubber.
struct RestitutionLaw {
    static constexpr int kTerms = 8;
    using Terms = std::array<double, kTerms>;

    /// Values of s: for a ball of a on a floor of b, and for two of equal mass.
    static constexpr double kOnFloor = 0, kEqualMasses = 0.5;

    Terms weights{};
    double slowest = 0, fastest = 0;  ///< The speeds that it was fitted to [m/s]. Beyond them it is level.

    /// Square roots round alike everywhere, as other powers do not.
    [[nodiscard]] Terms terms(double speed, double share) const {
        const auto root4 = [](double value) { return std::sqrt(std::sqrt(value)); };
        const auto squared = [](double value, int times) {
            for (int i = 0; i < times; ++i) value *= value;
            return value;
        };
        const double v = std::clamp(speed, slowest, fastest), x = root4(v) - (root4(slowest) + root4(fastest)) / 2;
        const auto waves = [&](double s, int times) {
            return std::sqrt(v) * (squared(s, times) - squared(kEqualMasses, times));
        };
        return {1, x, x * x, x * x * x, waves(share, 3), waves(1 - share, 3), waves(share, 5), waves(1 - share, 5)};
    }

    [[nodiscard]] double at(double speed, double share) const {
        const Terms values = terms(speed, share);
        double sum = 0;
        for (int i = 0; i < kTerms; ++i) sum += weights[i] * values[i];
        return std::clamp(sum, 0.0, 1.0);
    }

    bool operator==(const RestitutionLaw&) const = default;
};

}  // namespace jostle
