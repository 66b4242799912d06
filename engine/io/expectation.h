// What a scene says should happen in it, and whether it does.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/math/pose.h"
#include "engine/model/body_index.h"

namespace jostle {

class Simulation;

/// Of the body frame's origin, in the world frame. `Moved` is the distance from where it started.
enum class Quantity : std::uint8_t { X, Y, Z, Vx, Vy, Vz, Wx, Wy, Wz, Speed, Spin, Moved };
inline constexpr std::array<std::string_view, 12> kQuantityNames{"x",  "y",  "z",  "vx",    "vy",   "vz",
                                                                 "wx", "wy", "wz", "speed", "spin", "moved"};
inline constexpr std::array<std::string_view, 12> kQuantityUnits{"m",     "m",     "m",     "m/s", "m/s",   "m/s",
                                                                 "rad/s", "rad/s", "rad/s", "m/s", "rad/s", "m"};

/// Which of a run's values counts.
enum class Moment : std::uint8_t { End, Max, Min };
inline constexpr std::array<std::string_view, 3> kMomentNames{"end", "max", "min"};

struct Expectation {
    std::string what;  ///< The reason, for a person; may be empty.
    BodyIndex body = 0;
    Quantity field = Quantity::X;
    Moment at = Moment::End;
    double low = -HUGE_VAL, high = HUGE_VAL;

    /// If it is about a robot's link: that link's name, and its origin in the body frame.
    std::string link{};
    Vec3 point{};
};

enum class Verdict : std::uint8_t {
    Pending,  ///< Out of range, but it may yet come in.
    Passing,  ///< In range, but it may yet leave.
    Passed,
    Failed,  ///< For good: the run is over, or an extreme has gone too far.
};

struct CheckResult {
    double value = 0;  ///< The present one, or the extreme so far. Once it is NaN, it stays so.
    Verdict verdict = Verdict::Pending;
};

/// Follows a simulation state by state. A copy goes on from the same point.
class Checker {
public:
    Checker() = default;

    /// Takes the simulation's present state as the first. The state nearest to time `until` [s] is the last.
    Checker(std::vector<Expectation> expectations, const Simulation& simulation, double until = HUGE_VAL);

    /// Call it after each step, or abandon() if the step blew up. It does nothing once the run is over.
    void observe(const Simulation& simulation);

    /// Ends the run at the last state observed.
    void finish();

    /// Ends a run that blew up. Every check fails, because none has seen all its states.
    void abandon();

    [[nodiscard]] bool finished() const { return finished_; }
    [[nodiscard]] std::span<const Expectation> expectations() const { return expectations_; }

    /// One for each expectation.
    [[nodiscard]] std::span<const CheckResult> results() const { return results_; }
    [[nodiscard]] int count(Verdict verdict) const;

private:
    void judge();

    std::vector<Expectation> expectations_;
    std::vector<CheckResult> results_;
    double until_ = HUGE_VAL;
    bool finished_ = false;
};

/// A quantity of a body frame that started at `start`.
double valueOf(Quantity quantity, const Vec3& start, const Vec3& position, const Twist& velocity);

/// The value that counts after one more state. NaN stays.
double combined(Moment at, double soFar, double present);

/// The whole steps that come nearest to `seconds`; at least one if that is positive.
std::int64_t stepsIn(double seconds, double dt);

}  // namespace jostle
