#include "gpu/check/varied_world.h"

#include <array>

#include "engine/crowd/noise.h"

namespace jostle::gpu {
namespace {

constexpr int kBouncy = 1, kResisting = 2;

BodyIndex put(Model& model, const Shape& shape, double mass, const Vec3& position, const Twist& velocity = {},
              int material = 0) {
    return model.addBody({"", shape, mass, material, {position, {}}, velocity, {}});
}

Vec3 drawn(int key) { return {crowd::draw(key, 0), crowd::draw(key, 1), crowd::draw(key, 2)}; }

/// Tiles, a height field and a mesh in a row along y, and a heap of every solid that drops on each.
void addHeaps(Model& model) {
    for (const double x : {-0.5, 0.5}) put(model, Shape::box({1, 2, 0.2}), 0, {x, 0, 0.1});
    std::vector<double> heights(49);
    for (int i = 0; i < 49; ++i) heights[i] = 0.2 + 0.03 * crowd::draw(1, i);
    put(model, Shape::heightFieldOf(heights, 7, 2, 2), 0, {0, 3, 0});
    const std::array<Vec3, 5> corners{{{-1, -1, 0.3}, {1, -1, 0.3}, {1, 1, 0.3}, {-1, 1, 0.3}, {0, 0, 0.1}}};
    const std::array<TriangleIndices, 4> funnel{{{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}};
    put(model, Shape::meshOf(corners, funnel), 0, {0, 6, 0});

    std::array<Vec3, 30> points;
    for (int i = 0; i < 30; ++i) points[i] = 0.1 * normalized(drawn(i));
    const std::array<CompoundPart, 2> parts{
        {{Shape::box({0.2, 0.06, 0.06}), {}}, {Shape::sphere(0.05), {{0.08, 0, 0.04}, {}}}}};
    const std::array solids{Shape::sphere(0.08),        Shape::box({0.15, 0.12, 0.1}),
                            Shape::capsule(0.05, 0.12), Shape::cylinder(0.08, 0.1),
                            Shape::hullOf(points),      Shape::hullOf(std::span(points).first(8)),
                            Shape::compoundOf(parts)};
    for (int i = 0; i < 54; ++i) {
        const Vec3 cell = cast<double>(Vector3<int>{i % 3 - 1, i / 3 % 3 - 1, i / 9 % 2});
        const int heap = i / 18;
        put(model, solids[i % solids.size()], 1 + i % 3, Vec3{0, 3.0 * heap, 0.45} + 0.28 * cell,
            {-0.6 * cell, 3.0 * drawn(100 + i)}, i % 5 % 3);
    }
}

void addMachines(Model& model) {
    BodyIndex last = kWorld;
    for (int i = 0; i < 4; ++i) {
        const BodyIndex link = put(model, Shape::box({0.2, 0.03, 0.03}), 0.5, {5.1 + 0.2 * i, 0, 0.6});
        model.addBallJoint(std::exchange(last, link), link, {5 + 0.2 * i, 0, 0.6});
    }
    const BodyIndex boom = put(model, Shape::box({1, 0.1, 0.1}), 5, {5.5, 3, 1});
    const BodyIndex trolley = put(model, Shape::box({0.15, 0.15, 0.15}), 1, {5.8, 3, 1});
    const BodyIndex ball = put(model, Shape::sphere(0.1), 3, {5.8, 3, 0.1});
    model.addJoint({JointType::Hinge,
                    kWorld,
                    boom,
                    {5, 3, 0},
                    {},
                    {0, 0, 1},
                    {{-1, 0.8}, HUGE_VAL, {}, 1, {MotorMode::Velocity, {3, 0, 0}, 40}}});
    model.addJoint(
        {JointType::Slider, boom, trolley, {}, {}, {1, 0, 0}, {{-0.2, 0.1}, HUGE_VAL, {100, 1, 0}, 0.5, {}}});
    model.addJoint(
        {JointType::Distance, trolley, ball, {5.8, 3, 1}, {5.8, 3, 0.1}, {0, 0, 1}, {{0, 0.92}, HUGE_VAL, {}, 0, {}}});
    model.addJoint({.type = JointType::Hinge,
                    .b = put(model, Shape::box({0.5, 0.1, 0.1}), 1, {5.25, 6, 0.3}),
                    .anchor = {5, 6, 0.3},
                    .axis = {0, 1, 0},
                    .reduced = true});

    BodySpec pusher{"", Shape::box({0.2, 1, 0.2}), 0, 0, {{-5.3, 0, 0.11}, {}}, {}, {}};
    pusher.kinematic = true;
    pusher.path.keyframes = {{2, {{-4, 0, 0.11}, fromRotationVector({0, 0, 0.3})}}};
    model.addBody(pusher);
    put(model, Shape::box({0.2, 0.2, 0.2}), 1, {-5, 0, 0.1});
}

}  // namespace

Model variedWorld() {
    Model model;
    model.materials.push_back({"bouncy", 0.4, 0.5});
    model.materials.push_back({"resisting", 0.7, 0, 0.01, 0.005});
    model.materialPairs.push_back({kResisting, kBouncy, 0.1, 0.2});
    put(model, Shape::plane(), 0, {});
    addHeaps(model);
    addMachines(model);
    for (int i = 0; i < 4; ++i)
        put(model, Shape::box({0.2, 0.2, 0.2}), i < 3 ? 1 : 300, {-5 + 0.004 * i, 3, 0.1 + 0.2 * i});
    return model;
}

}  // namespace jostle::gpu
