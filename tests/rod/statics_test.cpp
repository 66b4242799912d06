#include <catch2/generators/catch_generators.hpp>

#include "engine/rod/held_shape.h"
#include "engine/rod/statics.h"
#include "engine/rod/study/master_curves.h"
#include "tests/engine/worlds.h"
#include "tests/rod/rods.h"

using namespace jostle;
using namespace jostle::rod;
using namespace jostle::test;

namespace {

Vec3 restingTip(const Filament& filament, const Quat& clamp) {
    std::vector<Vec3> curvatures = filament.natural;
    REQUIRE(settle(filament, clamp, kDown, curvatures));
    std::vector<Arc> arcs;
    return layArcs(filament, {{}, clamp}, curvatures, arcs).position;
}

/// As a hand draws it: unevenly, and to the nearest pixel of half a millimetre.
std::vector<Vec3> drawnCurve(bool flat) {
    Random random(4);
    std::vector<Vec3> points;
    double t = 0;
    while (t < 1) {
        const Vec3 exact{0.3 * t + 0.02 * std::sin(7 * t), flat ? 0 : 0.03 * std::sin(5 * t),
                         0.5 + 0.05 * std::cos(7 * t) - 0.1 * t};
        points.push_back(Vec3{std::round(2000 * exact.x), std::round(2000 * exact.y), std::round(2000 * exact.z)} /
                         2000.0);
        t += random.between(0.001, 0.01);
    }
    return points;
}

}  // namespace

TEST_CASE("A light cantilever sags by gamma / 8, about either axis of an ellipse") {
    Filament filament = unitRod(1e-3, 0, 0.3, GENERATE(Element::Helix, Element::Clothoid), 40);
    filament.radiusY *= 3;
    CHECK_THAT(-restingTip(filament, {}).z, WithinRel(1e-3 / 8, 1e-3));
    CHECK_THAT(-restingTip(filament, fromRotationVector({kPi / 2, 0, 0})).z, WithinRel(1e-3 / 8 / 9, 1e-3));
}

TEST_CASE("An upright rod stands up to Greenhill's weight") {
    const Filament filament = unitRod(1, 0, 0.3, Element::Clothoid, 8);
    CHECK_THAT(1 / stiffnessNeeded(filament, conjugate(hangingClamp()), kDown, filament.natural),
               WithinRel(7.8373, 1e-4));
    CHECK(stiffnessNeeded(filament, hangingClamp(), kDown, filament.natural) < 1e-6);
    // One that is heavier falls over, though it starts in balance.
    const Vec3 tip = restingTip(unitRod(9, 0, 0.3, Element::Helix, 20), conjugate(hangingClamp()));
    CHECK(std::hypot(tip.x, tip.y) > 0.3);
}

TEST_CASE("The three-point bend begins as beam theory has it") {
    const CurveValue small = threePointBend(1e-3);
    CHECK_THAT(small.y / small.x, WithinRel(48, 1e-4));
}

TEST_CASE("The cantilever's master curve is the reference's") {
    for (const auto& row : rodTable("cantilever.csv")) {
        CAPTURE(row[0]);
        CHECK_THAT(cantileverAspect(row[0]), WithinRel(row[3], 1e-3));
    }
}

TEST_CASE("The stick-slip master curve is the reference's") {
    for (const auto& row : rodTable("stick_slip.csv")) {
        const CurveValue threshold = stickSlipThreshold(row[4] * kPi / 180);
        CHECK_THAT(threshold.x, WithinRel(row[0], 1e-5));
        CHECK_THAT(threshold.y, WithinRel(row[1], 1e-5));
    }
}

TEST_CASE("A curled rod leaves its plane where the reference says") {
    for (const auto& row : rodTable("bend_twist_boundary.csv")) {
        CAPTURE(row[0], row[1]);
        const auto range = bendTwistRange(row[1], row[0]);
        REQUIRE(range);
        CHECK_THAT(range->high, WithinRel(row[2], 0.02));
        CHECK_THAT(range->low, WithinRel(row[3], 0.02));
    }
    CHECK_FALSE(bendTwistRange(5.4, 0.5));
}

TEST_CASE("A drawn curve stays as it is, once its natural curvature is found") {
    const bool planar = GENERATE(false, true);
    Filament filament = wire(1, 0.0005, 2e9, GENERATE(0.0, 0.01), 14, GENERATE(Element::Helix, Element::Clothoid));
    filament.planar = planar;
    const Model model;
    const HeldShape held = holdCurve(filament, drawnCurve(planar), model.gravity);
    CHECK(held.error < 0.005 * held.length);
    Filament finer = filament;
    finer.elements *= 2;
    CHECK(fitCurve(finer, drawnCurve(planar)).error < 1e-3);  // Two pixels.
    CHECK(held.stiffnessNeeded < 1);

    Rod rod = rodIn(model, filament, held.clamp);
    rod.initial = held.curvatures;
    Simulation world = withRods(model, {rod});
    const Vec3 start = tipOf(world);
    double moved = 0;
    runFor(world, 10, [&] { moved = std::max(moved, norm(tipOf(world) - start)); });
    CHECK(moved < 1e-9 * held.length);

    rod.filament.natural = held.curvatures;  // Without the inverse statics, it sags.
    Simulation plain = withRods(model, {rod});
    runFor(plain, 0.2);
    CHECK(norm(tipOf(plain) - start) > 0.02 * held.length);
}

TEST_CASE("An unstable curve falls when it is nudged, and stands with the stiffness that it is said to need") {
    const std::vector<Vec3> crook{{0, 0, 0}, {0, 0, 0.1}, {0.01, 0, 0.2}, {0.04, 0, 0.28}, {0.1, 0, 0.32}};
    Model model;
    Filament filament = wire(1, 0.0005, 1e8, 0.02, 10);
    const double needed = holdCurve(filament, crook, model.gravity).stiffnessNeeded * filament.young;
    REQUIRE(needed > 2 * filament.young);
    for (const double share : {0.9, 1.1}) {
        filament.young = share * needed;
        const HeldShape held = holdCurve(filament, crook, model.gravity);
        CHECK_THAT(held.stiffnessNeeded, WithinRel(1 / share, 1e-5));
        Rod rod = rodIn(model, filament, held.clamp);
        rod.initial = held.curvatures;
        rod.initial[0] += {0, 0.02, 0.02};
        Simulation world = withRods(model, {rod});
        runFor(world, 6);
        CHECK((norm(tipOf(world) - crook.back()) > 0.01) == (share < 1));
    }
}

TEST_CASE("What is no curve is refused") {
    Filament filament = wire(1, 0.0005, 1e9, 0, 8);
    const std::vector<Vec3> one{{1, 2, 3}}, same(5, {1, 2, 3}), lost{{0, 0, 0}, {HUGE_VAL, 0, 0}};
    for (const auto& points : {one, same, lost}) CHECK_THROWS_AS(fitCurve(filament, points), std::invalid_argument);
    const std::vector<Vec3> line{{0, 0, 0}, {0, 0, -2}};
    CHECK_THAT(fitCurve(filament, line).length, WithinRel(2, 1e-12));
    filament.young = 1;
    CHECK_THROWS_AS(holdCurve(filament, drawnCurve(true), kDown), std::invalid_argument);
}
