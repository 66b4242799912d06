#include "engine/impact/finite_element_impact.h"

#include <algorithm>
#include <numeric>

#include "engine/base/parallel.h"
#include "engine/base/require.h"
#include "engine/impact/elastic_ball.h"

namespace jostle::impact {
namespace {

/// In Hertz's duration, before refinement.
constexpr int kSteps = 48;

/// A contact that lasts this many of Hertz's durations has crept to a stop.
constexpr int kMostDurations = 20;

/// The face reaches this far beyond Hertz's contact radius, but not to the smaller ball's equator.
constexpr double kReach = 1.15, kMostReach = 0.9;

void check(const Ball& ball) {
    const Solid& solid = ball.solid;
    require(ball.radius > 0 && solid.density > 0 && solid.young > 0, "radius, density and modulus must be positive");
    require(solid.poisson >= 0 && solid.poisson < 0.5, "Poisson's ratio must be at least 0 and less than 0.5");
    require(solid.retardation >= 0, "a retardation time cannot be negative");
}

/// The two faces, ring against ring: gaps = free gaps + compliance forces >= 0, forces >= 0, and one of them is 0.
class Faces {
public:
    explicit Faces(std::span<const ElasticBall> balls)
        : size_(balls[0].faceSize()), compliance_(size_, std::vector<double>(size_)), forces_(size_) {
        for (const ElasticBall& ball : balls) {
            for (int i = 0; i < size_; ++i) {
                for (int j = 0; j < size_; ++j) compliance_[i][j] += ball.compliance(i, j);
            }
        }
    }

    /// Murty's least-index pivoting, from the last step's rings. It ends because the compliance is positive definite.
    std::span<const double> solve(std::span<const double> freeGaps, double tolerance) {
        for (;;) {
            closeTouching(freeGaps);
            int ring = 0;
            while (ring < size_ && forces_[ring] >= 0 && gapAt(ring, freeGaps) >= -tolerance) ++ring;
            if (ring == size_) return forces_;
            if (std::erase(touching_, ring) == 0) touching_.push_back(ring);
        }
    }

private:
    [[nodiscard]] double gapAt(int ring, std::span<const double> freeGaps) const {
        return std::inner_product(forces_.begin(), forces_.end(), compliance_[ring].begin(), freeGaps[ring]);
    }

    void closeTouching(std::span<const double> freeGaps) {
        SkylineMatrix matrix{std::vector<int>(touching_.size())};
        std::vector<double> solved(touching_.size());
        for (int i = 0; i < sizeOf(touching_); ++i) {
            for (int j = 0; j <= i; ++j) matrix.at(i, j) = compliance_[touching_[i]][touching_[j]];
            solved[i] = -freeGaps[touching_[i]];
        }
        matrix.factor();
        matrix.solve(solved);
        std::ranges::fill(forces_, 0);
        for (int i = 0; i < sizeOf(touching_); ++i) forces_[touching_[i]] = solved[i];
    }

    int size_;
    std::vector<std::vector<double>> compliance_;
    std::vector<double> forces_;
    std::vector<int> touching_;
};

}  // namespace

Outcome simulateImpact(const Impact& impact, int refinement) {
    require(refinement >= 1, "the refinement must be at least 1");
    require(std::isfinite(impact.speed), "the speed must be finite");
    check(impact.a);
    if (impact.b) check(*impact.b);
    if (impact.speed <= 0) return {};

    const Outcome hertz = hertzImpact(impact);
    const double dt = hertz.duration / (kSteps * refinement), tolerance = 1e-9 * hertz.approach;
    const double reach = std::min(kReach * std::sqrt(impact.effectiveRadius() * hertz.approach),
                                  kMostReach * std::min(impact.a.radius, impact.b.value_or(impact.a).radius));
    std::vector<ElasticBall> balls;
    balls.emplace_back(impact.a, meshBall(impact.a.radius, reach, refinement), dt);
    if (impact.b) balls.emplace_back(*impact.b, meshBall(impact.b->radius, reach, refinement), dt);
    Faces faces(balls);

    Outcome outcome;
    std::vector<double> gaps(balls[0].faceSize());
    double lastGap = 0;
    for (int step = 1; step <= kMostDurations * kSteps * refinement; ++step) {
        const double travel = impact.speed * step * dt;
        std::ranges::fill(gaps, -travel);
        for (ElasticBall& ball : balls) ball.predict(gaps);
        const std::span<const double> forces = faces.solve(gaps, tolerance);
        double approach = travel;
        for (ElasticBall& ball : balls) {
            ball.press(forces);
            approach -= ball.displacement();
        }
        const double force = std::accumulate(forces.begin(), forces.end(), 0.0), gap = std::ranges::min(gaps);
        outcome.impulse += force * dt;
        outcome.peakForce = std::max(outcome.peakForce, force);
        outcome.approach = std::max(outcome.approach, approach);
        // Within the last step, they part where the free gap passes through zero.
        outcome.duration = dt * (force > 0 ? step : step - gap / (gap - lastGap));
        if (force == 0) break;
        lastGap = gap;
    }
    outcome.restitution = outcome.impulse / (impact.effectiveMass() * impact.speed) - 1;
    return outcome;
}

}  // namespace jostle::impact
