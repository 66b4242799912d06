#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <stdexcept>
#include <vector>

#include "engine/impact/finite_element_impact.h"

namespace jostle::impact {
namespace {

using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

constexpr Solid kSteel{7850, 210e9, 0.3}, kNylon{1140, 3e9, 0.39}, kRubber{1100, 20e6, 0.48};
const Impact kBallOnFlat{{kSteel, 0.01}, {}, 1};

/// Kuwabara and Kono's model, force = k (x^(3/2) + 3/2 retardation sqrt(x) x'), until the force ends. In units of
/// Hertz's approach and the first speed, k / mass is 5/4.
double reducedRestitution(const Impact& impact) {
    constexpr double kStep = 1e-4;
    const double retardation = impact.a.solid.retardation * impact.speed / hertzImpact(impact).approach;
    double x = 0, v = 1;
    while (x + 1.5 * retardation * v > 0) {
        v -= kStep * 1.25 * std::sqrt(x) * (x + 1.5 * retardation * v);
        x += kStep * v;
    }
    return -v;
}

/// A bed of Kelvin-Voigt springs under the profile x^2 (Popov's reduction of dimensionality), in the same units. Each
/// spring lets go by itself. Kuwabara and Kono's rim pulls as it unloads, which only light damping can ignore.
double beddedRestitution(const Impact& impact) {
    constexpr int kSprings = 200;
    constexpr double kStep = 5e-4, kWidth = 1.0 / kSprings;
    const double viscous = impact.a.solid.retardation * impact.speed / hertzImpact(impact).approach / kStep;
    std::vector<double> pressed(kSprings);
    double x = 0, v = 1, force = 0;
    do {
        x += kStep * v;
        force = 0;
        for (int i = 0; i < kSprings; ++i) {
            const double relaxed = pressed[i] * viscous / (1 + viscous), place = (i + 0.5) * kWidth;
            pressed[i] = std::max(relaxed, x - place * place);
            force += 1.25 * 1.5 * kWidth * (1 + viscous) * (pressed[i] - relaxed);
        }
        v -= kStep * force;
    } while (force > 0);
    return -v;
}

TEST_CASE("Hertz's formulas give the contact time of a steel ball") {
    // CalculiX gives 51.6 us for this ball, which is 0.99 of the theory's.
    CHECK_THAT(hertzImpact(kBallOnFlat).duration, WithinRel(51.6e-6 / 0.99, 0.01));
}

TEST_CASE("Elastic finite-element impacts follow Hertz within 3%") {
    for (const Impact& impact : {kBallOnFlat, Impact{{kSteel, 0.2}, Ball{kSteel, 0.2}, 0.01},
                                 Impact{{kSteel, 0.01}, Ball{kNylon, 0.05}, 1}, Impact{{kRubber, 0.03}, {}, 0.02}}) {
        const Outcome found = simulateImpact(impact), theory = hertzImpact(impact);
        CAPTURE(impact.a.radius, impact.speed);
        CHECK_THAT(found.duration, WithinRel(theory.duration, 0.03));
        CHECK_THAT(found.peakForce, WithinRel(theory.peakForce, 0.03));
        CHECK_THAT(found.approach, WithinRel(theory.approach, 0.03));
        CHECK(found.restitution <= 1);
        CHECK(found.restitution > 0.998);
    }
}

TEST_CASE("Finite-element impacts converge under refinement") {
    Impact damped = kBallOnFlat;
    damped.a.solid.retardation = 3e-6;
    for (const Impact& impact : {kBallOnFlat, damped}) {
        const Outcome coarse = simulateImpact(impact, 1), middle = simulateImpact(impact, 2),
                      fine = simulateImpact(impact, 4);
        for (const auto figure : {&Outcome::duration, &Outcome::peakForce, &Outcome::approach, &Outcome::impulse}) {
            CHECK(std::abs(fine.*figure - middle.*figure) < std::abs(middle.*figure - coarse.*figure) / 2);
            CHECK_THAT(coarse.*figure, WithinRel(fine.*figure, 0.01));
        }
    }
}

TEST_CASE("The gap to Hertz closes as the contact gets small against the ball") {
    const auto error = [](double speed) {
        const Impact impact{{kSteel, 0.01}, {}, speed};
        return std::abs(simulateImpact(impact, 2).approach / hertzImpact(impact).approach - 1);
    };
    CHECK(error(0.001) < 0.003);
    CHECK(error(0.001) < error(1) / 4);
}

TEST_CASE("Viscoelastic restitution follows two reduced models") {
    for (const double retardation : {3e-7, 3e-6, 1e-5}) {
        for (const double speed : {0.01, 0.3, 3.0}) {
            Impact impact{{kSteel, 0.01}, {}, speed};
            impact.a.solid.retardation = retardation;
            CAPTURE(retardation, speed);
            // Both have Hertz's half-space and no waves, so they may differ as the elastic figures do.
            const double found = simulateImpact(impact).restitution;
            CHECK_THAT(found, WithinAbs(beddedRestitution(impact), 0.01));
            if (retardation < 1e-5) CHECK_THAT(found, WithinAbs(reducedRestitution(impact), 0.01));
        }
    }
}

TEST_CASE("Two equal balls bounce as one does on their plane of symmetry") {
    Solid solid = kNylon;
    solid.retardation = 2e-5;
    const Outcome pair = simulateImpact({{solid, 0.02}, Ball{solid, 0.02}, 4}),
                  one = simulateImpact({{solid, 0.02}, {}, 2});
    CHECK_THAT(pair.impulse, WithinRel(one.impulse, 1e-6));
    CHECK_THAT(pair.approach, WithinRel(2 * one.approach, 1e-6));
}

TEST_CASE("Balls that part take no impulse, and senseless ones are refused") {
    CHECK(simulateImpact({{kSteel, 0.01}, {}, -1}).impulse == 0);
    CHECK_THROWS_AS(simulateImpact({{kSteel, 0}, {}, 1}), std::invalid_argument);
    CHECK_THROWS_AS(simulateImpact({{{1000, 1e6, 0.5}, 0.1}, {}, 1}), std::invalid_argument);
}

}  // namespace
}  // namespace jostle::impact
