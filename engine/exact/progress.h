#pragma once

#include "engine/exact/solve.h"
#include "engine/exact/system.h"

namespace jostle::exact {

/// Judges what the methods find, keeps the best of it, and tells them when to stop.
class Progress {
public:
    /// `began` is a processorTime().
    Progress(System& system, const Settings& settings, const Triples& start, double began);

    /// Counts a method's iterations, which have led to `r` and its velocities `u`. Returns the error.
    double report(Method method, const Triples& r, const Triples& u, int iterations = 1);

    [[nodiscard]] bool finished() const { return converged() || cancelled_ || iterationsLeft() <= 0; }
    [[nodiscard]] int iterationsLeft() const;
    [[nodiscard]] const Triples& best() const { return best_; }
    [[nodiscard]] double bestError() const { return bestError_; }

    [[nodiscard]] Solution solution();

private:
    [[nodiscard]] bool converged() const { return bestError_ <= settings_.tolerance; }
    [[nodiscard]] double errorOf(const Triples& r, const Triples& u) const;
    [[nodiscard]] Vec3 unscaledVelocity(int triple, const Vec3& u) const;

    System& system_;
    const Settings& settings_;
    double began_, divisor_ = 1;
    Triples best_;
    double bestError_ = HUGE_VAL;
    int iterations_ = 0;
    bool cancelled_ = false;
    std::vector<CurvePoint> curve_;
};

}  // namespace jostle::exact
