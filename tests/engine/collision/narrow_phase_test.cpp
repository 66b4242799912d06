#include "engine/collision/narrow_phase.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <vector>

#include "engine/collision/overlap_finder.h"
#include "tests/engine/collision/manifold_checks.h"

namespace jostle::test {
namespace {

using enum ShapeType;

/// Boxes have by far the most cases of their own. The reference is slow for cylinders.
int trialsFor(TypePair types, int trials) {
    if (types.first == Cylinder && types.second == Cylinder) return trials / 20;
    return types.first >= Box && types.second != Sphere ? trials : trials / 10;
}

}  // namespace

TEST_CASE("every pair of shapes agrees with slow geometry", "[collision]") {
    const TypePair types = GENERATE(from_range(everyPairOfTypes()));
    // The second range has slivers, and grains on slabs.
    const auto [least, most] = GENERATE(std::pair(0.1, 1.0), std::pair(1e-3, 100.0));
    Dice dice(1);
    for (int trial = 0; trial < trialsFor(types, 2000); ++trial) {
        CAPTURE(types.first, types.second, least, trial);
        const auto [a, b] = nearPair(dice, types, least, most);
        REQUIRE(faultOf(a, b, dice.logBetween(1e-4, 1)) == kNoFault);
    }
}

TEST_CASE("touching, coincident, flush, parallel and crossed shapes agree with slow geometry", "[collision]") {
    const TypePair types = GENERATE(from_range(everyPairOfTypes()));
    Dice dice(2);
    for (int trial = 0; trial < trialsFor(types, 6000); ++trial) {
        CAPTURE(types.first, types.second, trial);
        const auto [a, b] = gridPair(dice, types);
        REQUIRE(faultOf(a, b, trial % 3 == 0 ? 0.6 : 0.004) == kNoFault);
    }
}

TEST_CASE("hulls of many vertices agree with slow geometry", "[collision]") {
    const ShapeType other = GENERATE(Hull, Cylinder, Box, Capsule, Sphere);
    Dice dice(6);
    for (int trial = 0; trial < 20; ++trial) {
        CAPTURE(other, trial);
        const Placed a{dice.hull({1, 0.7, 0.4}, 120), {{}, dice.orientation()}};
        Placed b{other == Hull ? dice.hull({0.3, 1, 0.6}, 60) : dice.shape(other, 0.1, 1), {{}, dice.orientation()}};
        bringToGap(dice, a, b, dice.between(-0.03, 0.01));
        REQUIRE(faultOf(a, b, 0.02) == kNoFault);
    }
}

TEST_CASE("a manifold moves with its pair, even 50 km from the origin", "[collision]") {
    const TypePair types = GENERATE(from_range(everyPairOfTypes()));
    Dice dice(3);
    for (int trial = 0; trial < trialsFor(types, 1000); ++trial) {
        CAPTURE(types.first, types.second, trial);
        const auto [a, b] = nearPair(dice, types, 0.1, 1);
        const Pose by{(trial % 2 == 0 ? 1.0 : 5e4) * dice.direction(), dice.orientation()};
        const std::vector<Touch> here = touches(a, b, 0.05);
        std::vector<Touch> there = touches(moved(a, by), moved(b, by), 0.05);
        for (Touch& p : there) p = {toBody(by, p.onA), toBody(by, p.onB), {}, p.gap, p.feature};
        REQUIRE(mismatch(here, there) < 1e-7);
        REQUIRE(std::ranges::is_permutation(here, there, {}, &Touch::feature, &Touch::feature));
    }
}

TEST_CASE("a pair's points do not depend on which shape comes first", "[collision]") {
    const TypePair types = GENERATE(from_range(everyPairOfTypes()));
    if (types.first == Mesh) return;
    Dice dice(7);
    for (int trial = 0; trial < 100; ++trial) {
        CAPTURE(types.first, types.second, trial);
        const auto [a, b] = nearPair(dice, types, 0.1, 1);
        const Touch ab = nearestTouch(a, b), ba = nearestTouch(b, a);
        REQUIRE(std::abs(ab.gap - ba.gap) < kExact);
        REQUIRE(norm(ab.normal + ba.normal) < 1e-6);
        REQUIRE(norm(ab.onA - ba.onB) + norm(ab.onB - ba.onA) < 1e-6);
        if (types.first == types.second) continue;  // Their speculative points may come from either one's face.
        std::vector<Touch> swapped = touches(b, a, 0.05);
        for (Touch& p : swapped) std::swap(p.onA, p.onB);
        REQUIRE(mismatch(touches(a, b, 0.05), swapped) < 1e-9);
    }
}

TEST_CASE("the overlap finder measures a pair exactly, in either order", "[collision]") {
    const TypePair types = GENERATE(from_range(everyPairOfTypes()));
    const auto [typeA, typeB] = types;
    if (typeA == Mesh) return;
    Dice dice(4);
    OverlapFinder finder;
    const auto measure = [&](const Placed& first, const Placed& second) {
        Model model;
        for (const Placed& body : {first, second}) add(model, body, body.shape.type == Plane ? 0 : 1);
        const auto found = finder.find(model, std::vector{model.info[0].initialPose, model.info[1].initialPose}, 100);
        REQUIRE(found.size() == 1);
        return found[0];
    };
    for (int trial = 0; trial < trialsFor(types, 500); ++trial) {
        CAPTURE(typeA, typeB, trial);
        const auto [a, b] = nearPair(dice, types, 0.1, 1);
        const PairDistance ab = measure(a, b), ba = measure(b, a);
        const double truth = signedDistance(a, b);
        const double tolerance = kExact + (truth > 0 && typeA == Box && typeB == Box ? kAxisPreference : 0);
        REQUIRE(std::abs(ab.gap - truth) < tolerance);
        REQUIRE(std::abs(ba.gap - truth) < tolerance);
        REQUIRE(norm(ab.normal + ba.normal) < 1e-6);
        REQUIRE(norm(ab.position - ba.position) < 1e-6);
    }
}

TEST_CASE("boxes that cross at their edges get points where a face is about to land", "[collision]") {
    // A plank lies askew over the edge of a block, tilted by 0.2 rad, with its raised end above the block.
    const Placed block{Shape::box({1, 1, 1}), {}};
    const Quat tilt =
        fromRotationVector({0, 0.2, 0}) * fromRotationVector({0, 0, 0.3}) * fromRotationVector({0.1, 0, 0});
    Placed plank{GENERATE(&Shape::box, &hullOfBox)({0.6, 0.2, 0.1}), {{0.5, 0, 0.6}, tilt}};
    for (int i = 0; i < 20; ++i) plank.pose.position.z -= signedDistance(block, plank);
    REQUIRE(touches(block, plank, 0.001).size() == 1);

    const std::vector<Touch> points = touches(block, plank, 0.1);
    for (const double side : {-0.1, 0.1}) {
        const Vec3 corner = toWorld(plank.pose, {-0.3, side, -0.05});
        CHECK(std::ranges::any_of(points, [&](const Touch& p) { return norm(p.onB - corner) < 2 * kFlush; }));
    }
}

TEST_CASE("a narrow margin leaves out only the points beyond it", "[collision]") {
    Dice dice(11);
    int several = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        const auto [a, b] = nearPair(dice, {Box, Box}, 0.1, 1);
        const double margin = dice.logBetween(1e-3, 0.1);
        std::vector<Touch> wide = touches(a, b, 10);
        // A face with more than four points gives up some, and not always the farthest. In deep overlap it may
        // then lose others, which claim too much depth.
        if (wide.size() == kMaxPairContacts || std::ranges::min(wide, {}, &Touch::gap).gap < -0.02) continue;
        std::erase_if(wide, [&](const Touch& p) { return p.gap >= margin; });
        several += static_cast<int>(wide.size() > 1);
        CAPTURE(trial);
        REQUIRE(mismatch(wide, touches(a, b, margin)) < 1e-9);
    }
    CHECK(several > 100);
}

}  // namespace jostle::test
