#include "engine/arm/inverse_kinematics.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "engine/math/cholesky.h"
#include "engine/math/scalar.h"

namespace jostle {
namespace {

/// A shift and a turn.
using Vector6 = std::array<double, 6>;

double dotOf(const Vector6& a, const Vector6& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }
double sizeOfError(const Vector6& error) { return std::sqrt(dotOf(error, error)); }

/// Rounding can leave less of a pivot than this share, where the damping has all but vanished.
constexpr double kLeastIkPivot = 1e-15;

// Errors are in units of the arm's reach, and steps in radians or their like.
constexpr double kTurnWeight = 0.3, kSlightTurnWeight = 0.003;
constexpr double kSolved = 1e-7, kStalled = 1e-9;
constexpr double kLongestStep = 0.4;
constexpr int kMostSteps = 60, kPostureSteps = 20;
constexpr double kPostureGain = 0.5, kLongestPostureStep = 0.15;

/// The share of a joint's range, at each end, that the preferred posture keeps out of.
constexpr double kPostureInset = 0.15;

class Descent {
public:
    Descent(Linkage& linkage, const Pose& target, double turnWeight)
        : linkage_(linkage), chain_(linkage.chain()), target_(target), turnWeight_(turnWeight) {}

    IkSolution solve(JointValues positions, Posture posture) {
        for (const int i : chain_)
            positions[i] = clamped(positions[i], linkage_.limits(i).low, linkage_.limits(i).high);
        Vector6 error = errorAt(positions);
        const int postureSteps = posture == Posture::Settle ? kPostureSteps : 0;
        double caution = 0.5;
        std::vector<Twist> jacobian = linkage_.jacobian();
        for (int k = 0; k < postureSteps + kMostSteps; ++k) {
            const bool settling = k < postureSteps;
            const double size = sizeOfError(error);
            if (!settling && size < kSolved) break;

            // Damping that grows with the error is safe at singularities, and vanishes at a solution (Sugihara 2011).
            const double damping = caution * square(size) + (settling ? 1e-4 : 1e-12);
            const double pull = settling ? kLongestPostureStep : k == 0 ? std::min(kLongestPostureStep, 2 * size) : 0;
            JointValues trial = stepped(positions, jacobian, error, damping, pull);
            const Vector6 trialError = errorAt(trial);
            if (!settling && sizeOfError(trialError) > size) {
                caution *= 4;
                continue;
            }
            caution = std::max(0.01, caution * (settling ? 1 : 0.5));
            positions = std::move(trial);
            error = trialError;
            if (!settling && size - sizeOfError(error) < kStalled * size) break;
            jacobian = linkage_.jacobian();
        }
        return {linkage_.geared(std::move(positions)), norm(Vec3{error[0], error[1], error[2]}) * linkage_.arm().reach,
                norm(Vec3{error[3], error[4], error[5]}) / turnWeight_};
    }

private:
    [[nodiscard]] Vector6 weighted(const Twist& twist, double scale = 1) const {
        const Vec3 a = scale * (twist.linear / linkage_.arm().reach), b = scale * (turnWeight_ * twist.angular);
        return {a.x, a.y, a.z, b.x, b.y, b.z};
    }

    Vector6 errorAt(const JointValues& positions) {
        const Pose tool = linkage_.toolAt(positions);
        return weighted(
            {target_.position - tool.position, toRotationVector(target_.orientation * conjugate(tool.orientation))});
    }

    /// The first joint and the last aim the arm and turn the tool, so they have no position to prefer.
    [[nodiscard]] JointValues towardsPosture(const JointValues& positions, double longest) const {
        JointValues step(chain_.size());
        double length = 0;
        for (int k = 1; k + 1 < sizeOf(chain_); ++k) {
            const int i = chain_[k];
            const auto& [low, high] = linkage_.limits(i);
            const double inset = high - low < HUGE_VAL ? kPostureInset * (high - low) : 0;
            const double preferred = clamped(linkage_.axis(i).home, low + inset, high - inset);
            step[k] = kPostureGain * (preferred - positions[i]) / linkage_.axis(i).scale;
            length = std::max(length, std::fabs(step[k]));
        }
        for (double& x : step) x *= length > longest ? longest / length : 1;
        return step;
    }

    /// step = z + J^T (J J^T + damping)^-1 (error - J z), where z pulls towards the posture. A joint that would pass a
    /// limit stops there, and the others are solved for again.
    [[nodiscard]] JointValues stepped(JointValues positions, const std::vector<Twist>& jacobian, const Vector6& error,
                                      double damping, double pull) const {
        const int n = sizeOf(chain_);
        const auto scaleOf = [&](int k) { return linkage_.axis(chain_[k]).scale; };
        std::vector<Vector6> columns(n);
        for (int k = 0; k < n; ++k) columns[k] = weighted(jacobian[chain_[k]], scaleOf(k));
        JointValues given = towardsPosture(positions, pull), step(n);
        std::vector<bool> stopped(n);
        double longest = kLongestStep;
        for (bool again = true; std::exchange(again, false);) {
            std::array<double, 36> matrix{};
            Vector6 multipliers = error;
            for (int i = 0; i < 6; ++i) {
                matrix[6 * i + i] = damping;
                for (int k = 0; k < n; ++k) {
                    multipliers[i] -= given[k] * columns[k][i];
                    for (int j = 0; j <= i && !stopped[k]; ++j) matrix[6 * i + j] += columns[k][i] * columns[k][j];
                }
            }
            factorCholesky(matrix, 6, kLeastIkPivot);
            solveCholesky(matrix, multipliers);
            longest = kLongestStep;
            for (int k = 0; k < n; ++k) {
                step[k] = given[k] + (stopped[k] ? 0 : dotOf(columns[k], multipliers));
                longest = std::max(longest, std::fabs(step[k]));
            }
            for (int k = 0; k < n; ++k) {
                const Limits& limits = linkage_.limits(chain_[k]);
                const double from = positions[chain_[k]], to = from + kLongestStep / longest * step[k] * scaleOf(k);
                if (stopped[k] || (to >= limits.low && to <= limits.high)) continue;
                given[k] = (clamped(to, limits.low, limits.high) - from) / scaleOf(k);
                stopped[k] = again = true;
            }
        }
        for (int k = 0; k < n; ++k) {
            const Limits& limits = linkage_.limits(chain_[k]);
            double& position = positions[chain_[k]];
            position = clamped(position + kLongestStep / longest * step[k] * scaleOf(k), limits.low, limits.high);
        }
        return positions;
    }

    Linkage& linkage_;
    const std::vector<int>& chain_;
    Pose target_;
    double turnWeight_;
};

}  // namespace

IkSolution solvePose(Linkage& linkage, const Pose& target, JointValues seed, Posture posture) {
    return Descent(linkage, target, kTurnWeight).solve(std::move(seed), posture);
}

JointValues unwound(const Linkage& linkage, JointValues positions, const JointValues& near) {
    for (const int i : linkage.chain()) {
        const bool leads = std::ranges::count(linkage.arm().axes, i, &ArmAxis::leader) > 0;
        if (leads || linkage.model().joints[linkage.robot().joints[i]].type != JointType::Hinge) continue;
        const double nearest = positions[i] - 2 * kPi * std::floor((positions[i] - near[i]) / (2 * kPi) + 0.5);
        if (nearest >= linkage.limits(i).low && nearest <= linkage.limits(i).high) positions[i] = nearest;
    }
    return positions;
}

IkSolution comeNear(Linkage& linkage, const Pose& target, const JointValues& seed) {
    IkSolution both = solvePose(linkage, target, seed, Posture::Drift);
    if (both.hasPose()) return both;
    return Descent(linkage, target, kSlightTurnWeight).solve(std::move(both.positions), Posture::Drift);
}

}  // namespace jostle
