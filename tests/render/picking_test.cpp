#include "render/picking.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <random>

#include "render/scenery.h"

using namespace jostle;
using namespace jostle::render;

namespace {

/// From a point outside to the surface, or at most 0 inside: a method that shares nothing with castRay().
double distanceTo(const Shape& shape, const Vec3& point_B) {
    if (shape.type == ShapeType::Plane) return point_B.z;
    Vec3 beyond = absolute(point_B) - shape.halfExtents;
    for (int axis = 0; axis < 3; ++axis) beyond[axis] = std::max(beyond[axis], 0.0);
    return norm(beyond) - shape.radius;
}

std::optional<double> march(const Ray& ray, const Shape& shape, const Pose& pose) {
    double along = 0;
    while (along < 1e4) {
        const double free = distanceTo(shape, toBody(pose, ray.at(along)));
        if (free < 1e-10) return along;
        along += free;
    }
    return std::nullopt;
}

}  // namespace

TEST_CASE("A ray meets each shape where marching along it does") {
    std::mt19937 random(2);
    std::normal_distribution<double> normal;
    const auto vector = [&] { return Vec3{normal(random), normal(random), normal(random)}; };
    for (const Shape& shape : {Shape::plane(), Shape::sphere(0.8), Shape::box({1, 2, 0.5}), Shape::capsule(0.4, 1.5)}) {
        int hits = 0;
        for (int trial = 0; trial < 300; ++trial) {
            const Pose pose{vector(), fromRotationVector(vector())};
            const Vec3 origin = pose.position + 4.0 * normalized(vector());
            const Ray ray{origin, normalized(pose.position + 0.6 * vector() - origin)};
            const auto found = castRay(ray, shape, pose);
            const auto expected = distanceTo(shape, toBody(pose, origin)) > 0 ? march(ray, shape, pose) : std::nullopt;
            REQUIRE(found.has_value() == expected.has_value());
            if (!found) continue;
            ++hits;
            CHECK(std::abs(*found - *expected) < 1e-6);
        }
        CHECK(hits > 50);
    }
}

TEST_CASE("Rays along an axis hit boxes and capsules") {
    const Ray down{{0, 0, 5}, {0, 0, -1}};
    CHECK(castRay(down, Shape::box({1, 1, 1}), {}) == 4.5);
    CHECK(castRay(down, Shape::capsule(0.5, 2), {}) == 3.5);
    CHECK_FALSE(castRay({{2, 0, 5}, {0, 0, -1}}, Shape::box({1, 1, 1}), {}));
}

TEST_CASE("A click takes the nearest body, through a glass wall but not through a table") {
    Model model;
    const auto add = [&](const Shape& shape, double mass, const Vec3& position) {
        return model.addBody({"", shape, mass, 0, {position, {}}, {}, {}});
    };
    add(Shape::sphere(0.2), 1, {0, 1, 0});
    const BodyIndex near = add(Shape::sphere(0.2), 1, {0, 0, 0});
    const BodyIndex wall = add(Shape::box({3, 0.5, 3}), 0, {0, -1, 0});
    const BodyIndex table = add(Shape::box({3, 3, 0.1}), 0, {0, 0, 2});
    std::vector<Pose> poses(model.info.size());
    std::ranges::transform(model.info, poses.begin(), &BodyInfo::initialPose);

    const Ray sideways{{0, -5, 0}, {0, 1, 0}};
    CHECK(pickBody(sideways, model, poses, true).value().body == near);
    CHECK(pickBody(sideways, model, poses, false).value().body == wall);
    CHECK(pickBody({{0, 0, 5}, {0, 0, -1}}, model, poses, true).value().body == table);
    CHECK_FALSE(pickBody({{9, 0, 5}, {0, 0, -1}}, model, poses, true));
}

TEST_CASE("A click takes the nearest contact, and one in plain sight before a buried one") {
    const Camera camera{{}, 5, 0, 0.2, 400, 400};
    std::vector<ContactRecord> contacts(2);
    contacts[0].position = camera.unproject({201, 200}, 8);
    contacts[1].position = camera.unproject({205, 200}, 4);
    CHECK(pickContact(camera, {200, 200}, contacts, 9, 100) == &contacts.front());
    CHECK(pickContact(camera, {200, 200}, contacts, 9, 6) == &contacts.back());
    CHECK(pickContact(camera, {200, 220}, contacts, 9, 100) == nullptr);
}
