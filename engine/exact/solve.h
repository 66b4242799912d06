// Solves Signorini contact with Coulomb's round cone to a tolerance, in double precision. See docs/exact.md.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/exact/problem.h"

namespace jostle::exact {

enum class Method : std::uint8_t { Auto, GaussSeidel, Newton, Admm, InteriorPoint };

/// By Method.
inline constexpr std::array<std::string_view, 5> kMethodNames{"auto", "gauss-seidel", "newton", "admm",
                                                              "interior-point"};

inline std::string_view name(Method method) { return kMethodNames[static_cast<std::size_t>(method)]; }

/// Both are sizes of r - proj(r - u - friction |u_T| e_N), which is zero at a solution.
enum class Measure : std::uint8_t {
    Fclib,     ///< Its norm over 1 + sqrt(|q|): FCLIB's MERIT_1. It adds impulses to velocities, whatever the masses.
    Velocity,  ///< Its root mean square by triple, with each impulse taken as the velocity that it causes.
};

struct Settings {
    static constexpr double kUsualTolerance = 1e-8;

    Method method = Method::Auto;
    Measure measure = Measure::Fclib;
    double tolerance = kUsualTolerance;
    int iterations = 0;         ///< At most. With 0, a method goes on for as long as it is of use.
    int rounds = 10;            ///< Of `auto`'s chain, at most. Each is twice as long as the one before.
    double seconds = HUGE_VAL;  ///< Of processor time, after which it counts as cancelled.
    bool keepsCurve = false;
    std::function<bool()> cancelled{};  ///< Asked after every iteration; may be empty.
};

struct CurvePoint {
    int iteration;
    double seconds;  ///< Of the thread's processor time.
    double error;
    Method method;  ///< Never Auto, but at iteration 0.
};

enum class Ending : std::uint8_t { Converged, GaveUp, Cancelled };

/// The best that was found, converged or not.
struct Solution {
    std::vector<double> impulses, velocities;  ///< r and u, by row.
    std::vector<double> globalVelocities;      ///< v; empty for the local form.
    double error = 0;
    Ending ending = Ending::GaveUp;
    int iterations = 0;
    double seconds = 0;             ///< Of the thread's processor time, setting up included.
    std::vector<CurvePoint> curve;  ///< Every early iteration, and fewer of the later ones.

    [[nodiscard]] bool converged() const { return ending == Ending::Converged; }
};

/// Starts from `guess`, or from r = 0 if that is empty. The same input gives the same bits, unless it is cancelled.
/// Throws std::invalid_argument for a problem that makes no sense.
Solution solve(const Problem& problem, const Settings& settings = {}, std::span<const double> guess = {});

}  // namespace jostle::exact
