#include "engine/exact/methods.h"

namespace jostle::exact {
namespace {

/// The proximal term starts at this share of the relative error, within these bounds.
constexpr double kFirstShare = 1e-2, kLeastProximal = 1e-10, kMostProximal = 10;

/// Each centre gets up to so many steps, to bring its error down to this share.
constexpr int kInnerSteps = 8;
constexpr double kInnerShare = 0.3;

/// The term eases if that took few steps, and tightens if it failed.
constexpr int kFewSteps = 3;
constexpr double kEase = 5, kTighten = 4;

constexpr int kHalvings = 8;
constexpr double kLeastDescent = 1e-4;

/// Alart and Curnier's function is r - P(r, u): the impulse less the one that a step against the velocity would give.
struct AlartCurnier {
    Vec3 value;
    Mat3 byTrial{};  ///< P's derivative by the trial impulse r - u.

    AlartCurnier(const Law& law, const Vec3& r, const Vec3& u) {
        const Vec3 trial = r - u;
        for (int k = 0; k < 3; ++k) {
            const bool between = trial[k] > law.low[k] && trial[k] < law.high[k];
            value[k] = between ? u[k] : r[k] - std::clamp(trial[k], law.low[k], law.high[k]);
            byTrial.column[k][k] = between ? 1 : 0;
        }
        if (!law.hasCone() || !(trial.x > 0)) return;
        const double limit = law.friction * trial.x, wanted = offAxis(trial);
        if (wanted <= limit) {
            value = u;
            byTrial = kIdentity;
            return;
        }
        const Vec3 along = Vec3{0, trial.y, trial.z} / wanted, across{0, -along.z, along.y};
        value -= limit * along;
        byTrial = outer(Vec3{1, 0, 0} + law.friction * along, {1, 0, 0}) + limit / wanted * outer(across, across);
    }
};

/// Works on the problem with u + proximal (r - centre) in place of u, which has one answer even where W is singular.
class ProximalNewton {
public:
    ProximalNewton(System& system, Triples& r) : system_(system), r_(r), step_(r.size()), gains_(r.size()) {
        system.velocities(r, u_);
    }

    void recentre(double proximal) {
        proximal_ = proximal;
        centre_ = r_;
        answer_.assign(r_.size(), {});
        merit_ = meritAt(0);
    }

    /// False if it finds no way down.
    bool step() {
        for (int i = 0; i < system_.size(); ++i) {
            const auto [value, byTrial] = functionAt(i, 0);
            const Mat3 own = inverse(kIdentity + (proximal_ - 1) * byTrial);
            gains_[i] = product(own, byTrial);
            step_[i] = -(own * value);
        }
        if (!system_.factor(gains_)) return false;
        system_.solveClosely(step_);
        system_.apply(step_, answer_);
        double share = 1;
        for (int i = 0; i <= kHalvings; ++i, share /= 2) {
            const double merit = meritAt(share);
            if (!(merit <= (1 - kLeastDescent * share) * merit_)) continue;
            merit_ = merit;
            for (int k = 0; k < system_.size(); ++k) r_[k] += share * step_[k];
            system_.velocities(r_, u_);
            return true;
        }
        return false;
    }

    [[nodiscard]] double merit() const { return merit_; }
    [[nodiscard]] const Triples& velocities() const { return u_; }

private:
    [[nodiscard]] AlartCurnier functionAt(int i, double share) const {
        const Vec3 r = share == 0 ? r_[i] : r_[i] + share * step_[i];
        return {system_.law(i), r, u_[i] + share * answer_[i] + proximal_ * (r - centre_[i])};
    }

    [[nodiscard]] double meritAt(double share) const {
        double sum = 0;
        for (int i = 0; i < system_.size(); ++i) sum += squaredNorm(functionAt(i, share).value);
        return std::sqrt(sum);
    }

    System& system_;
    Triples& r_;
    Triples u_, centre_, step_, answer_;
    std::vector<Mat3> gains_;
    double proximal_ = 0, merit_ = 0;
};

}  // namespace

void proximalNewton(System& system, Progress& progress, Triples& r, int iterations, double leastFirstProximal) {
    if (progress.finished()) return;
    ProximalNewton method(system, r);
    method.recentre(1);
    const double relativeError = method.merit() / std::max(length(r), method.merit());
    double proximal = std::max(leastFirstProximal, kFirstShare * relativeError);
    for (int done = 0; done < iterations && !progress.finished();) {
        method.recentre(proximal);
        const double start = method.merit();
        int steps = 0;
        for (bool descends = true; descends && steps < kInnerSteps && method.merit() > kInnerShare * start; ++steps) {
            descends = method.step();
            progress.report(Method::Newton, r, method.velocities());
            if (++done == iterations || progress.finished()) return;
        }
        if (steps == 0) return;
        if (method.merit() > kInnerShare * start) {
            if (proximal == kMostProximal) return;
            proximal = std::min(kMostProximal, kTighten * proximal);
        } else if (steps <= kFewSteps) {
            proximal = std::max(kLeastProximal, proximal / kEase);
        }
    }
}

}  // namespace jostle::exact
