#include "render/renderer.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <numbers>

#include "render/picking.h"
#include "render/scenery.h"
#include "render/shadow_map.h"
#include "tests/render/studio.h"

using namespace jostle;
using namespace jostle::render;

namespace {

Shape wedge() { return Shape::hullOf(std::vector<Vec3>{{0, 0, 0}, {1.5, 0, 0}, {0, 1.2, 0}, {0, 0, 1}, {0, 1.2, 1}}); }

/// A roof of two triangles, which are wound opposite ways.
Shape roof() {
    return Shape::meshOf(std::vector<Vec3>{{0, -1, 0.5}, {0, 1, 0.5}, {-1.2, 0, 0}, {1.2, 0, 0}},
                         std::vector<TriangleIndices>{{0, 1, 2}, {0, 1, 3}});
}

Shape mallet() {
    return Shape::compoundOf(
        std::vector<CompoundPart>{{Shape::cylinder(0.3, 1), {{0.8, 0, 0}, fromRotationVector({1, 0, 0})}},
                                  {wedge(), {{-1, 0, 0}, fromRotationVector({0, 0.4, 0})}}});
}

}  // namespace

TEST_CASE_METHOD(Studio, "A sphere covers its true outline at every level of detail") {
    const double radius = GENERATE(0.15, 0.4, 1.5);
    add(Shape::sphere(radius), 1, {});
    const Picture shot = picture(GENERATE(Quality::Fast, Quality::Best));
    const double drawn = std::sqrt(redPixels(draw(shot)) / std::numbers::pi);
    // Half a pixel: those on the outline may count either way.
    CHECK(std::abs(drawn - shot.camera.focalLength() * std::tan(std::asin(radius / 5))) < 0.5);
}

TEST_CASE_METHOD(Studio, "Each shape is drawn where rays meet it") {
    const Shape shape = GENERATE(Shape::cylinder(0.8, 1.2), wedge(), roof(), mallet());
    add(shape, shape.isSolid() ? 1 : 0, {{0.1, 0, 0}, fromRotationVector({GENERATE(0.3, 3.0), 0.2, 0.1})});
    Picture shot = picture();
    shot.look.shadows = false;
    const Image image = draw(shot);
    const auto hits = [&](double x, double y) {
        return pickBody(shot.camera.rayThrough({x + 0.5, y + 0.5}), *shot.model, shot.poses, {.glassWalls = false})
            .has_value();
    };
    int inside = 0, wrong = 0;
    for (int y = 0; y < kSide; y += 2) {
        for (int x = 0; x < kSide; x += 2) {
            // Pixels on the outline may count either way.
            const bool hit = hits(x, y);
            if (hit != hits(x - 2, y) || hit != hits(x + 2, y) || hit != hits(x, y - 2) || hit != hits(x, y + 2))
                continue;
            const Pixel pixel{1.0 * x, 1.0 * y};
            inside += hit ? 1 : 0;
            wrong += hit != (channelAt(image, pixel, 0) > channelAt(image, pixel, 2) + 40) ? 1 : 0;
        }
    }
    CHECK(inside > 200);
    CHECK(wrong == 0);
}

TEST_CASE_METHOD(Studio, "A cylinder looks different after any part of a turn") {
    add(Shape::cylinder(1, 1), 1, {});
    Picture shot = picture();
    const Image before = draw(shot);
    shot.poses.edit()[0].orientation = fromRotationVector({0, 0, GENERATE(kPi / 2, kPi)});
    CHECK(pixelsChanged(before, draw(shot)) > 40);
}

TEST_CASE_METHOD(Studio, "A kinematic body has stripes, and a sleeping one is dim") {
    BodySpec box{"", Shape::box({1.5, 1.5, 1.5}), 0, 0, {}, {}, {}};
    add(box);
    Picture shot = picture();
    const Image plain = draw(shot);
    shot.asleep = {true};
    CHECK(channelAt(draw(shot), {80, 90}, 0) < 0.65 * channelAt(plain, {80, 90}, 0));
    clear();
    box.kinematic = true;
    add(box);
    const double share = 1.0 * pixelsChanged(plain, draw(picture())) / redPixels(plain);
    CHECK(std::abs(share - 0.5) < 0.1);
}

TEST_CASE_METHOD(Studio, "Shared geometry is uploaded once, and freed with its scene") {
    {
        const Shape shared = wedge();
        for (const double x : {-1.0, 0.0, 1.0}) add(shared, 1, {{x, 0, 0}, {}});
    }
    add(roof(), 0, {});
    for (int again = 0; again < 2; ++again) draw(picture());
    CHECK(renderer->meshesHeld() == 2);
    clear();
    draw(picture());
    CHECK(renderer->meshesHeld() == 0);
}

TEST_CASE_METHOD(Studio, "A globe is clear, and shows even inside a larger body") {
    add(Shape::sphere(GENERATE(0.3, 1.5)), 1, {});
    Picture shot = picture();
    const Image bare = draw(shot);
    shot.globes = {{{}, 1, {0, 1, 0}}};
    const Image image = draw(shot);
    CHECK(redPixels(image) > 0.8 * redPixels(bare));
    CHECK(pixelsChanged(bare, image) > 500);
}

TEST_CASE_METHOD(Studio, "A shadow falls where the sun puts it, on a tilted plane too") {
    add(Shape::plane(), 0, {{}, fromRotationVector({GENERATE(0.0, 0.3), 0, 0})});
    const Shape sheet = Shape::meshOf(std::vector<Vec3>{{-0.4, -0.3, 0}, {0, 0.5, 0}, {0.4, -0.3, 0}},
                                      std::vector<TriangleIndices>{{0, 1, 2}});
    const int kind = GENERATE(0, 1, 2);
    add(std::array{Shape::box({0.6, 0.6, 0.6}), Shape::cylinder(0.3, 0.6), sheet}[kind], 0,
        {1.6 * sunAxes().column[2], {}});
    Picture shot = picture(GENERATE(Quality::Fast, Quality::Best));
    const Image shaded = draw(shot);
    shot.look.shadows = false;
    const Image plain = draw(shot);
    const Pixel inside = *shot.camera.project({}), outside = *shot.camera.project({1.2, 0, 0});
    CHECK(greenAt(shaded, inside) < 0.75 * greenAt(plain, inside));
    CHECK(greenAt(shaded, outside) == greenAt(plain, outside));
}

TEST_CASE_METHOD(Studio, "Outlines are anti-aliased at both qualities") {
    add(Shape::box({1.5, 1.5, 1.5}), 1, {{}, fromRotationVector({0.2, 0.1, 0})});
    Picture shot = picture(GENERATE(Quality::Fast, Quality::Best));
    shot.look.grid = false;
    const Image image = draw(shot);
    // The box has no blue, so a pixel with a part of the backdrop's is a blend. The outline is some 300 long.
    const int backdrop = image.rgb[2];
    int blends = 0;
    for (std::size_t i = 2; i < image.rgb.size(); i += 3) {
        blends += image.rgb[i] > backdrop / 8 && image.rgb[i] < backdrop * 7 / 8 ? 1 : 0;
    }
    CHECK(blends > 100);
    CHECK(blends < 700);
}

TEST_CASE_METHOD(Studio, "A wall is glass, and hides nothing") {
    add(Shape::box({1, 1, 1}), 1, {});
    const int bare = redPixels(draw(picture()));
    add(Shape::box({6, 0.2, 6}), 0, {{0, -2, 0}, {}});
    Picture shot = picture();
    CHECK(redPixels(draw(shot)) > 0.98 * bare);
    CHECK(redPixels(draw(shot)) < 1.02 * bare);
    shot.look.glassWalls = false;
    CHECK(redPixels(draw(shot)) > 3 * bare);
}

TEST_CASE_METHOD(Studio, "A scene 1,000 km from the origin looks as it does at the origin") {
    add(Shape::capsule(0.3, 1), 1, {{0.013, 0.021, 0.5}, fromRotationVector({1, 0.3, 0})});
    add(Shape::plane(), 0, {});
    Picture shot = picture();
    shot.look.shadows = false;  // The map's texels are fixed in the world, so they would fall elsewhere.
    const Image near = draw(shot);
    shot.camera.target += {1e6, -1e6, 0};
    shot.poses.edit()[0].position += {1e6, -1e6, 0};
    CHECK(draw(shot).rgb == near.rgb);
    CHECK(redPixels(near) > 500);
}

TEST_CASE_METHOD(Studio, "A view is drawn again only for a change that can be seen") {
    add(Shape::box({1, 1, 1}), 1, {});
    Picture shot = picture();
    View view;
    CHECK(view.update(*renderer, shot));
    const double pixel = shot.camera.metresPerPixel();
    shot.poses.edit()[0].position.x += 0.06 * pixel;
    CHECK_FALSE(view.update(*renderer, shot));
    CHECK_FALSE(view.update(*renderer, shot));
    shot.poses.edit()[0].position.x += 0.06 * pixel;  // Creep adds up.
    CHECK(view.update(*renderer, shot));
    shot.poses.edit()[0].orientation = fromRotationVector({0, 0, 0.05});
    CHECK(view.update(*renderer, shot));
    shot.camera.orbit(1, 0);
    CHECK(view.update(*renderer, shot));
}
