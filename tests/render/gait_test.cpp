#include "render/gait.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <random>

#include "engine/crowd/crowd.h"
#include "engine/crowd/crowd_state.h"
#include "render/figure.h"
#include "render/figure_mesh.h"

using namespace jostle;
using namespace jostle::render;

namespace {

/// One person, who is moved by hand.
struct Stroll {
    static constexpr double kHeight = 1.8, kRadius = 0.21;

    Stroll() {
        auto crowd = std::make_shared<Crowd>();
        crowd->people.push_back({model.addBody({"", capsule, 70, 0, pose, {}, {}})});
        model.crowd = crowd;
        gaits.follow(model, steps, {&pose, 1}, {&walker, 1});
    }

    Gait step(const Vec3& velocity) {
        pose.position += model.dt * velocity;
        gaits.follow(model, ++steps, {&pose, 1}, {&walker, 1});
        return gaits.at(1).front();
    }

    Shape capsule = Shape::capsule(kRadius, kHeight - 2 * kRadius);
    Model model;
    Pose pose{{1000, -2000, kHeight / 2}, {}};
    Walker walker;
    Gaits gaits;
    std::int64_t steps = 0;
};

Quat fromTurn(const Vec3f& turn) { return normalized(Quat{1, cast<double>(turn)}); }

/// Where a point of the sole, `ahead` of the ankle, comes to lie. It turns the joints as shaders/figure.vert does.
Vec3 onSole(const FigurePose& figure, int side, double ahead, const Vec3& eye) {
    const Vec3 bone{0, 0, (kAnkleHeight - kHipHeight) / 2};
    Vec3 point = bone + rotate(fromTurn({0, figure.ankles[side], 0}), {ahead, 0, -kAnkleHeight});
    point = bone + rotate(fromTurn({0, figure.legs[side].bend, 0}), point);
    point = rotate(fromTurn(figure.legs[side].swing), point) + Vec3{0, (1 - 2 * side) * figure.girth * kHipSide, 0};
    const Pose hips{eye + cast<double>(figure.position), {figure.turnCosine, cast<double>(figure.turnAxis)}};
    return toWorld(hips, static_cast<double>(figure.scale) * point);
}

}  // namespace

TEST_CASE_METHOD(Stroll, "A foot that is down stays where it is, through turns, stops and shoves") {
    std::mt19937 random(GENERATE(1, 2, 3));
    std::uniform_real_distribution<double> share(-1, 1);
    Vec3 velocity, wanted;
    Gait before = step({});
    double farthestSlip = 0;
    int stances = 0, flights = 0;
    for (int i = 0; i < 3600; ++i) {
        if (i % 90 == 0) wanted = i % 450 == 0 ? Vec3{} : Vec3{share(random), share(random), 0};
        if (i % 200 == 0) velocity += 0.4 * Vec3{share(random), share(random), 0};
        velocity += 0.04 * (wanted - velocity);
        if (norm(velocity) > 0.2) walker.facing = normalized(walker.facing + 0.1F * cast<float>(velocity));
        const Gait now = step(velocity), halfway = gaits.at(0.5).front();
        flights += now.feet[0].z > 0 && now.feet[1].z > 0 ? 1 : 0;
        for (int side = 0; side < 2; ++side) {
            if (before.feet[side].z > 0 || now.feet[side].z > 0) continue;
            ++stances;
            const auto slip = [&](const Gait& gait, double part) {
                return norm(cast<double>(gait.feet[side] - before.feet[side]) + part * model.dt * velocity);
            };
            farthestSlip = std::max({farthestSlip, slip(now, 1), slip(halfway, 0.5)});
        }
        before = now;
    }
    CHECK(farthestSlip < 1e-6);  // Single precision.
    CHECK(stances > 3600);
    CHECK(stances < 6000);
    CHECK(flights == 0);
}

TEST_CASE_METHOD(Stroll, "People take about two steps a second, left and right in turn, and stand once they stop") {
    int taken = 0, last = -1;
    Gait before = step({});
    for (int i = 0; i < 1200; ++i) {
        const Gait now = step({1.34, 0, 0});
        for (int side = 0; side < 2; ++side) {
            if (before.feet[side].z > 0 || now.feet[side].z == 0) continue;
            ++taken;
            CHECK(std::exchange(last, side) != side);
        }
        before = now;
    }
    CHECK(taken / 20.0 > 1.7);
    CHECK(taken / 20.0 < 2.1);
    CHECK(std::abs(before.speed - 1.34) < 1e-3);

    for (int i = 0; i < 120; ++i) before = step({});
    for (int i = 0; i < 120; ++i) REQUIRE(step({}).feet == before.feet);
    for (const Vec3f& foot : before.feet) CHECK(norm(foot) < kRadius);
}

TEST_CASE_METHOD(Stroll, "The feet come along with someone who is put elsewhere") {
    for (int i = 0; i < 40; ++i) step({1, 0, 0});
    pose.position.y += 30;
    CHECK(step({}).feet == standing(walker.facing, kHeight).feet);
}

TEST_CASE_METHOD(Stroll, "The posed legs keep a sole still on the ground, on a slope and while leaning") {
    const double slope = GENERATE(0.0, 0.12, -0.12), speed = GENERATE(0.4, 1.34);
    const Shape ramp = Shape::heightFieldOf({-20 * slope, 20 * slope, -20 * slope, 20 * slope}, 2, 40, 40);
    const Vec3 origin{pose.position.x, pose.position.y, 0};
    const std::array grounds{Ground{&ramp, {origin, {}}}};
    const auto clearance = [&](const Vec3& point) { return point.z - slope * (point.x - origin.x); };
    pose.orientation = fromRotationVector({0, GENERATE(0.0, 0.08), 0});

    std::array<std::array<Vec3, 2>, 2> last{};
    Gait before;
    double farthestSlip = 0, farthestOff = 0;
    for (int i = 0; i < 300; ++i) {
        const Gait gait = step({speed, 0, slope * speed});
        const FigurePose figure = poseFigure(capsule, pose, gait, grounds, origin);
        for (int side = 0; side < 2; ++side) {
            const std::array ends{onSole(figure, side, kBallAhead, origin), onSole(figure, side, -kHeelBehind, origin)};
            if (i > 60 && gait.feet[side].z == 0 && before.feet[side].z == 0) {
                // A foot rolls from the heel to the ball, so one of the two is still.
                farthestSlip =
                    std::max(farthestSlip, std::min(norm(ends[0] - last[side][0]), norm(ends[1] - last[side][1])));
                farthestOff = std::max(farthestOff, std::abs(std::min(clearance(ends[0]), clearance(ends[1]))));
            }
            last[side] = ends;
        }
        before = gait;
    }
    CHECK(farthestSlip < 0.001);  // The body goes 7 to 22 mm in that time.
    CHECK(farthestOff < 0.003);
}
