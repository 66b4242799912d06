#include "engine/exact/methods.h"

namespace jostle::exact {
namespace {

constexpr double kFirstPenalty = 0.1, kLeastPenalty = 1e-8, kMostPenalty = 1e4;

/// The penalty is looked at ever less often, so that it settles. It moves if it is out of balance by this factor.
constexpr int kFirstReview = 10;
constexpr double kReviewSpacing = 1.3, kImbalance = 2, kLargestMove = 10;

/// Splits the impulse into one that obeys the dynamics and one that lies in the cones. The multiplier that joins them
/// tends to the velocity with De Saxcé's term.
class Admm {
public:
    Admm(System& system, Triples& r) : system_(system), inside_(r), free_(r.size()) {
        system.velocities(r, u_);
        multiplier_ = u_;
        for (int i = 0; i < system.size(); ++i) {
            multiplier_[i].x += system.law(i).friction * offAxis(u_[i]);
            multiplier_[i] -= system.law(i).residual(r[i], u_[i]);
        }
    }

    bool setPenalty(double penalty) {
        penalty_ = penalty;
        return system_.factor(std::vector(system_.size(), 1 / penalty * kIdentity));
    }

    /// It solves for the change of the impulse, so that the factor's rounding fades as that does.
    void iterate() {
        for (int i = 0; i < system_.size(); ++i) {
            const Vec3 deSaxce{system_.law(i).friction * offAxis(multiplier_[i]), 0, 0};
            free_[i] = (multiplier_[i] - deSaxce - u_[i]) / penalty_;
        }
        system_.solve(free_);
        apart_ = moved_ = 0;
        for (int i = 0; i < system_.size(); ++i) {
            const Vec3 free = inside_[i] + free_[i];
            const Vec3 inside = system_.law(i).project(free - multiplier_[i] / penalty_);
            multiplier_[i] += penalty_ * (inside - free);
            apart_ += squaredNorm(inside - free);
            moved_ += squaredNorm(inside - inside_[i]);
            inside_[i] = inside;
        }
        system_.velocities(inside_, u_);
    }

    /// Balances the two residuals, each beside the size of its own kind. False if the new matrix is singular.
    bool reviewPenalty() {
        const double primal = std::sqrt(apart_) / length(inside_);
        const double dual = penalty_ * std::sqrt(moved_) / std::max(length(multiplier_), length(system_.offset()));
        const double move = std::clamp(std::sqrt(primal / dual), 1 / kLargestMove, kLargestMove);
        if (!(move > kImbalance || move < 1 / kImbalance)) return true;
        return setPenalty(std::clamp(move * penalty_, kLeastPenalty, kMostPenalty));
    }

    [[nodiscard]] const Triples& velocities() const { return u_; }

private:
    System& system_;
    Triples& inside_;
    Triples free_, multiplier_, u_;
    double penalty_ = 0, apart_ = 0, moved_ = 0;
};

}  // namespace

void admm(System& system, Progress& progress, Triples& r, int iterations) {
    if (progress.finished()) return;
    Admm method(system, r);
    if (!method.setPenalty(kFirstPenalty)) return;
    double review = kFirstReview;
    for (int done = 1; done <= iterations && !progress.finished(); ++done) {
        method.iterate();
        if (progress.report(Method::Admm, r, method.velocities()) == HUGE_VAL) return;
        if (done < review) continue;
        review = std::max(review + kFirstReview, kReviewSpacing * review);
        if (!method.reviewPenalty()) return;
    }
}

}  // namespace jostle::exact
