#include "engine/solver/newton/steadying.h"

#include <algorithm>

#include "engine/base/parallel.h"

#include "engine/solver/newton/lorentz_cone.h"

namespace jostle::newton {
namespace {

/// A contact with the mean load would use up its cone to stop this speed [m/s]: rigid, as far as doubles allow.
constexpr double kYieldSpeed = 1e-10;
constexpr int kMostHalvings = 8;

/// The square of the room that the impulse has along each axis.
Mat3 weightOf(const Constraint& constraint, double meanLoad) {
    const Vec3 impulse = constraint.impulse();
    Vec3 room{impulse.x, 0, 0};
    if (constraint.isCone()) {
        room.y = room.z = std::max(0.0, constraint.friction * impulse.x - offAxis(impulse));
    } else {
        const sweep::Link& link = *constraint.rows;
        for (int k = 0; k < 3; ++k) {
            const double toBound = std::max(0.0, std::min(impulse[k] - link.low[k], link.high[k] - impulse[k]));
            room[k] = link.forbids[k] ? std::min(toBound, std::max(norm(impulse), meanLoad)) : 0;
        }
    }
    const double scale = 1 / (kYieldSpeed * meanLoad);
    return {{{scale * square(room.x), 0, 0}, {0, scale * square(room.y), 0}, {0, 0, scale * square(room.z)}}};
}

void add(Row8& sum, const Row8& term) {
    for (int k = 0; k < 6; ++k) sum.value[k] += term.value[k];
}

Vec3 intoCone(const Constraint& constraint, const Vec3& impulse) {
    if (const sweep::Link* link = constraint.rows) {
        const auto within = [&](int k) { return std::clamp<double>(impulse[k], link->low[k], link->high[k]); };
        return {within(0), within(1), within(2)};
    }
    const double normal = std::max(impulse.x, 0.0), limit = constraint.friction * normal, side = offAxis(impulse);
    const double share = side > limit ? limit / side : 1;
    return {normal, share * impulse.y, share * impulse.z};
}

}  // namespace

/// Leaves impulses that take energy out of a motion in `impulses_`, and what they change in `change_`.
/// Returns how often it halved the step: more than kMostHalvings if it found none.
int Steadying::cancel(const IslandSystem& system, std::span<const FreeMotion> free, Row8 FreeMotion::* part) {
    const std::span<const Constraint> constraints = system.constraints();
    motion_.assign(system.velocities().begin(), system.velocities().end());
    for (int i = 0; i < system.size(); ++i) add(motion_[system.pattern().rowOf(i)], free[i].*part);

    // H^-1 leaves of a motion v only what the loaded contacts allow. The impulses that do so are -G J H^-1 v.
    change_ = motion_;
    system.solve(change_);
    steps_.clear();
    for (int i = 0; i < sizeOf(constraints); ++i) steps_.push_back(-(weights_[i] * system.speeds(i, change_)));

    // What the cones cut off lands on single bodies, and can outweigh the gain. A shorter step is cut less.
    double length = 1;
    for (int halvings = 0; halvings <= kMostHalvings; ++halvings, length /= 2) {
        impulses_.clear();
        change_.assign(system.size(), Row8{});
        for (int i = 0; i < sizeOf(constraints); ++i) {
            const Vec3 before = constraints[i].impulse();
            impulses_.push_back(intoCone(constraints[i], before + length * steps_[i]));
            system.apply(i, impulses_[i] - before, change_);
        }
        double energyGain = 0;
        for (int row = 0; row < system.size(); ++row) {
            for (int k = 0; k < 6; ++k) {
                energyGain += change_[row].value[k] * (motion_[row].value[k] + change_[row].value[k] / 2);
            }
        }
        if (energyGain < 0) return halvings;
    }
    return kMostHalvings + 1;
}

int Steadying::correct(IslandSystem& system, std::span<const FreeMotion> free, bool stopMotion) {
    const std::span<const Constraint> constraints = system.constraints();
    double meanLoad = 0;
    for (const Constraint& constraint : constraints) meanLoad += norm(constraint.impulse()) / sizeOf(constraints);
    if (meanLoad == 0) return 0;
    weights_.clear();
    for (const Constraint& constraint : constraints) {
        weights_.push_back(weightOf(constraint, meanLoad));
    }
    if (!system.factor(weights_)) return kMostHalvings + 1;

    const int forecastHalvings = cancel(system, free, &FreeMotion::gain);
    for (int i = 0; i < sizeOf(constraints); ++i) {
        const Vec3f impulse = cast<float>(forecastHalvings <= kMostHalvings ? impulses_[i] : constraints[i].impulse());
        for (int k = 0; k < 3; ++k) forecasts_.push_back({&constraints[i].row(k), impulse[k]});
    }

    if (!stopMotion) return 0;

    const int halvings = cancel(system, free, &FreeMotion::velocity);
    if (halvings > kMostHalvings) return halvings;
    for (int row = 0; row < system.size(); ++row) add(change_[row], system.velocities()[row]);
    system.store(impulses_, change_);
    return std::max(halvings, forecastHalvings);
}

bool Steadying::storeForecasts() {
    const bool any = !forecasts_.empty();
    for (const Forecast& forecast : forecasts_) *forecast.packed = forecast.value;
    forecasts_.clear();
    return any;
}

}  // namespace jostle::newton
