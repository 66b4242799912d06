// One row whose impulse x lies between two bounds, for Newton's method. With its speed u it must meet
//     u = zLow - zHigh,   0 <= zLow  _|_  x - low >= 0,   0 <= zHigh  _|_  high - x >= 0.
// An equality is a row with no bounds.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace jostle::newton {

class BoxRow {
public:
    BoxRow() = default;
    BoxRow(double low, double high) : sides_{{{low, 1}, {high, -1}}}, frozen_(low == high) {}

    /// Moves x inside, and gives each bound a speed that leaves the product near impulseMargin * speedMargin.
    /// Returns how many bounds the row has.
    int enterInterior(double& x, double speed, double impulseMargin, double speedMargin) {
        if (frozen_) return 0;
        const double width = sides_[1].bound - sides_[0].bound;
        int count = 0;
        for (Side& side : sides_) {
            side.present = std::isfinite(side.bound);
            if (!side.present) continue;
            const double pressing = std::max(0.0, side.sign * speed);
            const double room = std::min(impulseMargin * speedMargin / (pressing + speedMargin), width / 4);
            if (side.slack(x) < room) x = side.bound + side.sign * room;
            side.z = pressing + speedMargin * std::min(1.0, impulseMargin / side.slack(x));
            ++count;
        }
        return count;
    }

    /// Without the interior: freezes the row while it presses on a bound. Returns whether that changed.
    bool chooseState(double x, double speed) {
        const bool before = frozen_;
        frozen_ = sides_[0].bound == sides_[1].bound || std::ranges::any_of(sides_, [&](const Side& side) {
                      return side.slack(x) <= kOnBound * std::abs(x) && side.sign * speed >= 0;
                  });
        return frozen_ != before;
    }

    [[nodiscard]] double clamp(double x) const { return std::clamp(x, sides_[0].bound, sides_[1].bound); }

    /// The sum of slack times speed over its bounds.
    [[nodiscard]] double gap(double x) const {
        return sum([&](const Side& side) { return side.slack(x) * side.z; });
    }

    /// dx = weight * (right - du)
    [[nodiscard]] double weight(double x, double compliance) const {
        return frozen_ ? 0 : 1 / (compliance + sum([&](const Side& side) { return side.z / side.slack(x); }));
    }

    /// Aims at products of `centre`. With `correct`, it allows for the curvature that the step `dx` before showed.
    double right(double x, double speed, double dx, bool correct, double centre) {
        for (Side& side : sides_) side.aim = correct ? centre - side.sign * dx * side.dz : 0;
        return sum([&](const Side& side) { return side.sign * side.aim / side.slack(x); }) - speed;
    }

    /// Finds the bounds' steps, and returns 1 / t for the longest step t that stays inside.
    double follow(double x, double dx) {
        double tightest = 0;
        for (Side& side : sides_) {
            if (!side.present) continue;
            side.dz = (side.aim - side.z * side.sign * dx) / side.slack(x) - side.z;
            tightest = std::max({tightest, -side.sign * dx / side.slack(x), -side.dz / side.z});
        }
        return tightest;
    }

    void advance(double length) {
        for (Side& side : sides_) side.z += length * side.dz;
    }

private:
    /// The sweeps are in float, and leave an impulse within this share of its bound.
    static constexpr double kOnBound = 1e-6;

    struct Side {
        double bound = 0, sign = 0;
        bool present = false;  ///< In the interior-point method.
        double z = 0, dz = 0, aim = 0;

        [[nodiscard]] double slack(double x) const { return sign * (x - bound); }
    };

    template <class Term>
    [[nodiscard]] double sum(const Term& term) const {
        return (sides_[0].present ? term(sides_[0]) : 0) + (sides_[1].present ? term(sides_[1]) : 0);
    }

    std::array<Side, 2> sides_{};
    bool frozen_ = true;
};

}  // namespace jostle::newton
