#include "engine/exact/progress.h"

#include <limits>

#include "engine/base/processor_time.h"

namespace jostle::exact {
namespace {

/// A curve's points are at least this share of their iteration apart.
constexpr double kCurveSpacing = 0.01;

}  // namespace

Progress::Progress(System& system, const Settings& settings, const Triples& start, double began)
    : system_(system), settings_(settings), began_(began), best_(start) {
    Triples u = system.offset();
    for (int i = 0; i < system.size(); ++i) u[i] = unscaledVelocity(i, u[i]);
    divisor_ = settings.measure == Measure::Fclib ? 1 + std::sqrt(length(u)) : std::sqrt(std::max(1, system.size()));
    system.velocities(start, u);
    report(settings.method, start, u, 0);
}

Vec3 Progress::unscaledVelocity(int triple, const Vec3& u) const {
    const Vec3& scale = system_.scale(triple);
    return {u.x / scale.x, u.y / scale.y, u.z / scale.z};
}

double Progress::errorOf(const Triples& r, const Triples& u) const {
    double sum = 0, swallowed = 0;
    for (int i = 0; i < system_.size(); ++i) {
        if (settings_.measure == Measure::Fclib) {
            const Vec3 impulse = scaled(system_.scale(i), r[i]);
            sum += squaredNorm(system_.unscaledLaw(i).residual(impulse, unscaledVelocity(i, u[i])));
            swallowed += squaredNorm(impulse);
        } else {
            sum += squaredNorm(unscaledVelocity(i, system_.law(i).residual(r[i], u[i])));
            swallowed += squaredNorm(unscaledVelocity(i, r[i]));
        }
    }
    // Beyond some size an impulse swallows the velocity beside it, and a diverging method would seem to have converged.
    constexpr double kRounding = std::numeric_limits<double>::epsilon() / 2;
    const double error = std::sqrt(std::max(sum, kRounding * kRounding * swallowed)) / divisor_;
    return std::isfinite(error) ? error : HUGE_VAL;
}

int Progress::iterationsLeft() const {
    return (settings_.iterations > 0 ? settings_.iterations : std::numeric_limits<int>::max()) - iterations_;
}

double Progress::report(Method method, const Triples& r, const Triples& u, int iterations) {
    const double error = errorOf(r, u);
    iterations_ += iterations;
    if (error < bestError_) {
        bestError_ = error;
        best_ = r;
    }
    cancelled_ = cancelled_ || (settings_.cancelled && settings_.cancelled()) ||
                 (settings_.seconds < HUGE_VAL && processorTime() - began_ > settings_.seconds);
    if (settings_.keepsCurve && (curve_.empty() || finished() || method != curve_.back().method ||
                                 iterations_ - curve_.back().iteration >= kCurveSpacing * iterations_)) {
        curve_.push_back({iterations_, processorTime() - began_, error, method});
    }
    return error;
}

Solution Progress::solution() {
    Solution result;
    result.globalVelocities = system_.globalVelocities(best_);
    Triples r = best_, u;
    system_.velocities(r, u);
    for (int i = 0; i < system_.size(); ++i) {
        r[i] = scaled(system_.scale(i), r[i]);
        u[i] = unscaledVelocity(i, u[i]);
    }
    result.impulses = toRows(r, system_.problem().rowCount());
    result.velocities = toRows(u, system_.problem().rowCount());
    result.error = bestError_;
    result.ending = converged() ? Ending::Converged : cancelled_ ? Ending::Cancelled : Ending::GaveUp;
    result.iterations = iterations_;
    result.seconds = processorTime() - began_;
    result.curve = curve_;
    return result;
}

}  // namespace jostle::exact
