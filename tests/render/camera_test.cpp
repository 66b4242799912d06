#include "render/camera.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <numbers>
#include <random>
#include <vector>

using namespace jostle;
using namespace jostle::render;

namespace {

double apart(const Pixel& a, const Pixel& b) { return std::hypot(a.x - b.x, a.y - b.y); }

const Camera kCamera{{1, 2, 3}, 4, 0.7, 0.4, 800, 500};

}  // namespace

TEST_CASE("The camera sees 40 degrees across the shorter side, with z up") {
    Camera camera = kCamera;
    camera.lookAt({0, -10, 0}, {0, 0, 0});
    const double edge = 10 * std::tan(20 * std::numbers::pi / 180);
    CHECK(apart(*camera.project({0, 0, edge}), {400, 0}) < 1e-9);
    CHECK(apart(*camera.project({edge, 0, 0}), {650, 250}) < 1e-9);
    std::swap(camera.width, camera.height);
    CHECK(apart(*camera.project({edge, 0, 0}), {500, 400}) < 1e-9);
    CHECK_FALSE(camera.project({0, -11, 0}));
}

TEST_CASE("Rays and unprojected points land on their own pixel") {
    const Pixel pixel{123, 456};
    CHECK(apart(*kCamera.project(kCamera.rayThrough(pixel).at(2.5)), pixel) < 1e-9);
    CHECK(apart(*kCamera.project(kCamera.unproject(pixel, 7)), pixel) < 1e-9);
    CHECK(std::abs(kCamera.depthOf(kCamera.unproject(pixel, 7)) - 7) < 1e-12);
}

TEST_CASE("A pan carries the target along with the pointer, and a zoom keeps its pivot still") {
    Camera camera = kCamera;
    camera.pan(30, -20);
    CHECK(apart(*camera.project(kCamera.target), {430, 230}) < 1e-9);

    const Vec3 pivot = camera.unproject({100, 50}, 3);
    camera.zoom(0.5, pivot);
    CHECK(camera.distance == 2);
    CHECK(apart(*camera.project(pivot), {100, 50}) < 1e-9);
}

TEST_CASE("An orbit keeps its distance and never tips over the pole") {
    Camera camera = kCamera;
    camera.orbit(250, 1e5);
    CHECK(std::abs(norm(camera.eye() - kCamera.target) - kCamera.distance) < 1e-12);
    CHECK(camera.axes().column[1].z > 0);
}

TEST_CASE("Framing shows every ball and fills the view, at any scale and shape") {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> unit(0, 1);
    for (int trial = 0; trial < 200; ++trial) {
        const double size = std::pow(10.0, 5 * unit(random) - 2);
        std::vector<Ball> balls(2 + trial % 7);
        for (Ball& ball : balls) {
            ball = {Vec3{1e4, 0, 0} + size * Vec3{unit(random), unit(random), unit(random)}, 0.05 * size};
        }
        Camera camera{{}, 1, 6 * unit(random), unit(random), 300 + 900 * unit(random), 300 + 900 * unit(random)};
        camera.frame(balls);

        double fill = 0;
        for (const Ball& ball : balls) {
            const Pixel place = camera.project(ball.centre).value();
            const double radius = ball.radius * camera.focalLength() / camera.depthOf(ball.centre);
            const double halfWidth = camera.width / 2, halfHeight = camera.height / 2;
            fill = std::max({fill, (std::abs(place.x - halfWidth) + radius) / halfWidth,
                             (std::abs(place.y - halfHeight) + radius) / halfHeight});
        }
        CHECK(fill < 1);
        CHECK(fill > 0.7);
    }
}
