#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace jostle {

/// The restitution of a body of one material, a, against one of another, b, at a closing speed v [m/s]:
///     e = w0 + w1 x + w2 x^2 + w3 x^3 + sqrt(v) (w4 s^16 + w5 (1 - s)^16)
/// x is v^(1/4) less its value in the middle of the law's range, and s is a's share of the two masses. The last terms
/// are the waves that a far larger body carries away; they matter for soft materials only.
struct RestitutionLaw {
    static constexpr int kTerms = 6;
    using Terms = std::array<double, kTerms>;

    /// Values of s: for a ball of a on a floor of b, and for two of equal mass.
    static constexpr double kOnFloor = 0, kEqualMasses = 0.5;

    Terms weights{};
    double slowest = 0, fastest = 0;  ///< The speeds that it was fitted to [m/s]. Beyond them it is level.

    /// Square roots round alike everywhere, as other powers do not.
    [[nodiscard]] Terms terms(double speed, double share) const {
        const auto root4 = [](double value) { return std::sqrt(std::sqrt(value)); };
        const auto power16 = [](double value) {
            for (int i = 0; i < 4; ++i) value *= value;
            return value;
        };
        const double v = std::clamp(speed, slowest, fastest), x = root4(v) - (root4(slowest) + root4(fastest)) / 2;
        return {1, x, x * x, x * x * x, std::sqrt(v) * power16(share), std::sqrt(v) * power16(1 - share)};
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
