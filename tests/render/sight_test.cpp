#include "render/sight.h"

#include <catch2/generators/catch_generators.hpp>
#include <numbers>

#include "engine/simulation.h"
#include "render/ghost.h"
#include "render/pen.h"
#include "render/picking.h"
#include "tests/render/studio.h"

using namespace jostle;
using namespace jostle::render;

namespace {

constexpr Pixel kMiddle{kSide / 2.0, kSide / 2.0};
const Vec3f kGreen{0, 1, 0};

Picture withSight(Picture picture, const Sight& sight) {
    picture.presence = sight.presence;
    picture.section = sight.section;
    return picture;
}

std::optional<BodyHit> pickAt(const Picture& picture, const Pixel& pixel) {
    return pickBody(picture.camera.rayThrough(pixel), *picture.model, picture.poses, picture.look,
                    {picture.section, picture.presence});
}

bool isGreen(const Image& image, const Pixel& pixel) { return greenAt(image, pixel) > channelAt(image, pixel, 0) + 30; }

}  // namespace

TEST_CASE_METHOD(Studio, "A section leaves of a sphere the disc that Pythagoras gives, closed and clickable") {
    const double behind = GENERATE(0.3, 0.6, 0.8);
    add(Shape::sphere(1), 1, {});
    Picture shot = picture(GENERATE(Quality::Fast, Quality::Best));
    const Vec3 toEye = shot.camera.axes().column[2];
    shot.section = {-behind * toEye, toEye};
    const Image image = draw(shot);
    const double expected = shot.camera.focalLength() * std::sqrt(1 - behind * behind) / (5 + behind);
    // Its dark outline, a pixel wide, may count either way.
    CHECK(std::abs(std::sqrt(redPixels(image) / std::numbers::pi) - expected) < 1);
    CHECK(std::abs(pickAt(shot, kMiddle).value().distance - (5 + behind)) < 1e-9);
    CHECK(pickAt(shot, {kMiddle.x + expected - 1, kMiddle.y}));
    CHECK_FALSE(pickAt(shot, {kMiddle.x + expected + 1, kMiddle.y}));
}

TEST_CASE_METHOD(Studio, "In a cut heap, each pixel shows the body that a click there selects") {
    const std::array shapes{Shape::box({0.7, 0.6, 0.5}), Shape::sphere(0.45), Shape::cylinder(0.35, 0.5)};
    for (int i = 0; i < 27; ++i) {
        const int row = i / 3 % 3, layer = i / 9;
        add(shapes[(i + row) % 3], 1,
            {1.1 * Vec3{i % 3 - 1.0, row - 1.0, layer - 1.0}, fromRotationVector({0.3 * i, 1, 0})});
    }
    Picture shot = picture();
    shot.look.shadows = false;
    for (int i = 0; i < 27; ++i) shot.tints.emplace_back(i % 2 == 0 ? kGreen : Vec3f{1, 0, 0});
    shot.section = {{0.1, 0, 0}, normalized(GENERATE(Vec3{0, -1, 0}, Vec3{0.2, 0.1, 1}, Vec3{0, 1, 0}))};
    const Image image = draw(shot);
    const auto bodyAt = [&](int x, int y) { return pickAt(shot, {x + 0.5, y + 0.5}).value_or(BodyHit{-1}).body; };
    int inside = 0, wrong = 0;
    for (int y = 2; y < kSide; y += 5) {
        for (int x = 2; x < kSide; x += 5) {
            const BodyIndex body = bodyAt(x, y);
            if (body != bodyAt(x - 2, y) || body != bodyAt(x + 2, y) || body != bodyAt(x, y - 2) ||
                body != bodyAt(x, y + 2))
                continue;
            inside += body >= 0 ? 1 : 0;
            wrong += isGreen(image, {1.0 * x, 1.0 * y}) != (body >= 0 && body % 2 == 0) ? 1 : 0;
        }
    }
    CHECK(inside > 150);
    CHECK(wrong == 0);
}

TEST_CASE_METHOD(Studio, "X-ray shows a buried mark and the buried selection, which a click then takes") {
    add(Shape::box({2, 2, 2}), 1, {});
    add(Shape::sphere(0.3), 1, {});
    Picture plain = picture();
    plain.tints = {std::nullopt, kGreen};
    const Vec3 buried{0, 0, 0.6};
    plain.strokes = {dotAt(buried, kGreen, 8)};
    const Pixel mark = *plain.camera.project(buried);
    CHECK_FALSE(isGreen(draw(plain), kMiddle));
    CHECK_FALSE(isGreen(draw(plain), mark));
    CHECK(pickAt(plain, kMiddle).value().body == 0);

    const Picture xray = withSight(plain, sightFor({.xray = true}, plain.camera, model, {}, std::array{1}));
    CHECK(isGreen(draw(xray), kMiddle));
    CHECK(isGreen(draw(xray), mark));
    CHECK(pickAt(xray, kMiddle).value().body == 1);
    CHECK(pickAt(xray, mark).value().body == 0);
}

TEST_CASE("The selection alone keeps what it touches, and only its own contacts") {
    Model model;
    model.addBody({"floor", Shape::plane(), 0, 0, {}, {}, {}});
    for (int i = 0; i < 4; ++i) model.addBody({"", Shape::box({1, 1, 1}), 1, 0, {{0, 0, 0.5 + i}, {}}, {}, {}});
    Simulation simulation(model);
    simulation.step();
    std::vector<ContactRecord> contacts;
    simulation.contacts(contacts);

    const Sight sight = sightFor({.selectedOnly = true}, {}, model, contacts, std::array{2});
    using enum Presence;
    CHECK(sight.presence == std::vector{Solid, Veiled, Solid, Veiled, Hidden});
    CHECK(std::ranges::count_if(contacts, [&](const ContactRecord& c) { return sight.shows(c.a, c.b, c.position); }) ==
          8);
    CHECK(pickBody({{-5, 0, 3.5}, {1, 0, 0}}, model, simulation.poses(), {}, sight) == std::nullopt);
    CHECK(sightFor({.selectedOnly = true}, {}, model, contacts, {}).presence.empty());
}

TEST_CASE_METHOD(Studio, "A deleted body leaves no pixel, and takes no click") {
    const Image empty = draw(picture());
    add(GENERATE(Shape::box({1, 1, 1}), Shape::plane()), 0, {});
    REQUIRE(pixelsChanged(empty, draw(picture())) > 1000);
    REQUIRE(pickAt(picture(), kMiddle));
    Simulation simulation(model);
    simulation.apply(RemoveBody{0});
    model = simulation.model();
    CHECK(pixelsChanged(empty, draw(picture())) == 0);
    CHECK_FALSE(pickAt(picture(), kMiddle));
}

TEST_CASE_METHOD(Studio, "A ghost shows only where the branches differ, and names the body that is farthest off") {
    add(Shape::sphere(0.3), 1, {{0, 0, -0.8}, {}});
    add(Shape::sphere(0.3), 1, {});
    const Picture alone = picture();
    Picture same = alone;
    CHECK_FALSE(addGhost(same, alone, kGreen, 1));
    CHECK(pixelsChanged(draw(alone), draw(same)) == 0);

    Picture other = alone, both = alone;
    other.poses.edit()[1].position.z = 1;
    const Stray stray = addGhost(both, other, kGreen, 1).value();
    CHECK(stray.body == 1);
    CHECK(stray.distance == 1);
    CHECK_FALSE(looksSame(same, both));
    both.marks.clear();
    const Image image = draw(both);
    CHECK(isGreen(image, *both.camera.project({0, 0, 1})));
    CHECK(redPixels(image) == redPixels(draw(alone)));
}

TEST_CASE_METHOD(Studio, "A ghost may have more bodies than the picture, or fewer") {
    add(Shape::sphere(0.3), 1, {{0, 0, -0.8}, {}});
    Picture fewer = picture();
    add(Shape::sphere(0.3), 1, {});
    Picture more = picture();
    const Picture plainFewer = fewer;
    addGhost(fewer, more, kGreen, 1);
    CHECK(isGreen(draw(fewer), kMiddle));
    addGhost(more, plainFewer, kGreen, 1);
    CHECK_FALSE(isGreen(draw(more), kMiddle));
}
