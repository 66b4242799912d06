// Culling and impostors must leave the picture as it was.
#include <catch2/generators/catch_generators.hpp>

#include "engine/io/dice.h"
#include "engine/model/pile.h"
#include "render/picking.h"
#include "render/roles.h"
#include "render/sunlight.h"
#include "tests/render/studio.h"

using namespace jostle;
using namespace jostle::render;

namespace {

constexpr Shortcuts kMeshesOnly{.impostors = false};

/// The mean difference of a channel over the pixels in which either picture differs from `without` [of 255].
double meanDifference(const Image& a, const Image& b, const Image& without) {
    double sum = 0, count = 0;
    for (std::size_t i = 0; i < a.rgb.size(); ++i) {
        sum += std::abs(a.rgb[i] - b.rgb[i]);
        const auto differs = [&](const Image& image) {
            const std::size_t pixel = i - i % 3;
            return !std::equal(&image.rgb[pixel], &image.rgb[pixel] + 3, &without.rgb[pixel]);
        };
        count += differs(a) || differs(b) ? 1 : 0;
    }
    return sum / count;
}

/// Those that are darker or lighter, by a tenth of the scale, than all within one pixel of them in `reference`.
int pixelsAstray(const Image& image, const Image& reference) {
    int astray = 0;
    for (int y = 1; y < kSide - 1; ++y) {
        for (int x = 1; x < kSide - 1; ++x) {
            std::array<int, 9> around{};
            for (int k = 0; k < 9; ++k) {
                const int row = y - 1 + k / 3, column = x - 1 + k % 3;
                around[k] = greenAt(reference, {1.0 * column, 1.0 * row});
            }
            const auto [low, high] = std::ranges::minmax(around);
            const int green = greenAt(image, {1.0 * x, 1.0 * y});
            astray += green < low - 25 || green > high + 25 ? 1 : 0;
        }
    }
    return astray;
}

/// Spheres, boxes, capsules and hulls of many sizes, in the air over a floor.
void scatter(Studio& studio, Dice& dice, int count, double width) {
    const Shape hull = Shape::hullOf(std::vector<Vec3>{{0, 0, 0}, {0.3, 0, 0}, {0, 0.3, 0}, {0, 0, 0.3}});
    for (int i = 0; i < count; ++i) {
        const double size = dice.between(0.05, 0.4);
        const std::array shapes{Shape::sphere(size), Shape::box({size, 1.5 * size, 0.7 * size}),
                                Shape::capsule(size / 2, size), hull};
        studio.add(shapes[i % 4], 1,
                   {scaled(dice.inCube(1), {width, width, 2}) + Vec3{0, 0, 2.5}, fromRotationVector(dice.inCube(2))});
    }
}

}  // namespace

TEST_CASE_METHOD(Studio, "Culling changes no pixel") {
    Dice dice{7};
    add(Shape::plane(), 0, {});
    scatter(*this, dice, 1200, 14);
    const bool impostors = GENERATE(true, false);
    DrawCounts all, kept;
    for (int view = 0; view < 12; ++view) {
        CAPTURE(impostors, view);
        Picture shot = picture(view % 4 == 3 ? Quality::Best : Quality::Fast);
        shot.camera.target = scaled(dice.inCube(1), {14, 14, 0});
        shot.camera.distance = dice.between(3, 14);
        shot.camera.yaw = dice.between(-kPi, kPi);
        shot.camera.pitch = dice.between(0.1, 1.5);
        const Image whole = draw(shot, {false, impostors});
        all.meshes += renderer->counts().meshes + renderer->counts().impostors;
        all.casters += renderer->counts().casters;
        CHECK(pixelsUnequal(draw(shot, {true, impostors}), whole) == 0);
        kept.meshes += renderer->counts().meshes + renderer->counts().impostors;
        kept.casters += renderer->counts().casters;
    }
    CHECK(all.meshes == 12 * 1200);
    CHECK(all.casters == 12 * 1200);
    CHECK(kept.meshes < all.meshes / 5);
    CHECK(kept.casters < all.casters / 3);
}

TEST_CASE_METHOD(Studio, "A body far out of view still casts its shadow into it") {
    add(Shape::plane(), 0, {});
    const Image bare = draw(picture());
    add(GENERATE(Shape::sphere(0.3), Shape::box({0.25, 0.25, 0.25})), 1, {40.0 * sunAxes().column[2], {}});
    CHECK(greenAt(draw(picture()), {80, 80}) < 0.75 * greenAt(bare, {80, 80}));
    CHECK(renderer->counts().impostors == 0);
    CHECK(renderer->counts().casters == 1);
}

TEST_CASE_METHOD(Studio, "An impostor looks like its mesh, with its marks, its shadow and its highlight") {
    // Near the size at which each kind changes to its mesh, and smaller. There a highlight's rim is too thin to
    // compare.
    const auto [shape, pixels, highlighted] = GENERATE(table<ShapeType, double, bool>({{ShapeType::Sphere, 50, false},
                                                                                       {ShapeType::Sphere, 50, true},
                                                                                       {ShapeType::Sphere, 8, false},
                                                                                       {ShapeType::Box, 9.3, false},
                                                                                       {ShapeType::Box, 9.3, true},
                                                                                       {ShapeType::Box, 6, false}}));
    const Quality quality = GENERATE(Quality::Fast, Quality::Best);
    CAPTURE(shape, pixels, quality, highlighted);
    const double radius = pixels * picture().camera.metresPerPixel();
    const auto shoot = [&](const std::optional<Shape>& body, const Shortcuts& shortcuts) {
        clear();
        add(Shape::plane(), 0, {{0, 0, -radius}, {}});
        if (body) add(*body, 1, {{0.013, 0.021, 0}, fromRotationVector({0.9, 0.3, 0.4})});
        Picture shot = picture(quality);
        shot.colors = std::make_shared<std::vector<Vec3f>>(2, Vec3f{0.9F, 0.6F, 0.3F});
        if (highlighted) shot.highlighted = {1};
        return draw(shot, shortcuts);
    };
    const Shape box = Shape::box(2 * radius * normalized(Vec3{1, 1.3, 0.8}));
    const bool round = shape == ShapeType::Sphere;
    // A capsule of no length is always a mesh.
    const Image mesh = shoot(round ? Shape::capsule(radius, 0) : box, kMeshesOnly);
    const Image impostor = shoot(round ? Shape::sphere(radius) : box, {});
    REQUIRE(renderer->counts().impostors == 1);
    REQUIRE(renderer->counts().meshes == 0);
    CHECK(pixelsAstray(impostor, mesh) == 0);
    // A mesh's outline lies up to 0.4 px inside the true one, which counts for more the smaller the body is. Where
    // that outline is white, it is all that the mean would measure.
    if (!highlighted) CHECK(meanDifference(mesh, impostor, shoot(std::nullopt, {})) < 1 + 40 / pixels);
}

TEST_CASE_METHOD(Studio,
                 "Impostors that cut each other, a mesh and the edge of the view are seen where rays meet them") {
    Dice dice{static_cast<std::uint32_t>(GENERATE(1, 2))};
    add(Shape::box({2, 2, 0.5}), 1, {{}, fromRotationVector({0.2, 0.1, 0})});
    for (int i = 0; i < 150; ++i) {
        add(i % 3 == 0 ? Shape::sphere(dice.between(0.1, 0.5)) : Shape::box({0.2, 0.15, 0.22}), 1,
            {scaled(dice.inCube(1), {2.2, 2.2, 0.3}), fromRotationVector(dice.inCube(2))});
    }
    Picture shot = picture(GENERATE(Quality::Fast, Quality::Best));
    shot.look.shadows = shot.look.grid = false;
    std::vector<Vec3f> colors(model.bodies.size());
    for (std::size_t i = 0; i < colors.size(); ++i) colors[i][static_cast<int>(i / 3 % 3)] = 1;
    shot.colors = std::make_shared<std::vector<Vec3f>>(colors);
    const Image image = draw(shot);
    CHECK(renderer->counts().impostors > 80);

    const auto bodyAt = [&](double x, double y) {
        const auto hit = pickBody(shot.camera.rayThrough({x, y}), model, shot.poses, shot.look);
        return hit ? hit->body : -1;
    };
    int inside = 0, wrong = 0;
    for (int y = 0; y < kSide; y += 3) {
        for (int x = 0; x < kSide; x += 3) {
            // Pixels on an outline may count either way.
            const BodyIndex body = bodyAt(x + 0.5, y + 0.5);
            const auto isOther = [&](Pixel to) { return bodyAt(x + to.x, y + to.y) != body; };
            if (body < 0 || std::ranges::any_of(std::array<Pixel, 4>{{{-1, -1}, {2, -1}, {2, 2}, {-1, 2}}}, isOther))
                continue;
            const auto channel = [&](int k) { return channelAt(image, {1.0 * x, 1.0 * y}, (body / 3 + k) % 3); };
            ++inside;
            wrong += channel(0) > std::max(channel(1), channel(2)) + 20 ? 0 : 1;
        }
    }
    CHECK(inside > 500);
    CHECK(wrong == 0);
}

TEST_CASE_METHOD(Studio, "An impostor is seen to turn, and shows through a wall only where that hides it") {
    add(Shape::sphere(GENERATE(0.2, 1.0)), 1, {});
    Picture shot = picture(GENERATE(Quality::Fast, Quality::Best));
    const Image plain = draw(shot);
    REQUIRE(renderer->counts().impostors == 1);
    shot.sought = {0};
    CHECK(pixelsChanged(plain, draw(shot)) == 0);
    shot.poses.edit()[0].orientation = fromRotationVector({0, 0, kPi / 2});
    CHECK(pixelsChanged(plain, draw(shot)) > redPixels(plain) / 5);

    add(Shape::box({3, 0.1, 3}), 1, {{0.5, -1.5, 0.8}, {}});
    shot = picture(shot.look.quality);
    shot.colors = std::make_shared<std::vector<Vec3f>>(std::vector<Vec3f>{{1, 0, 0}, {0, 0.5F, 0.3F}});
    CHECK(redPixels(draw(shot)) == 0);
    shot.sought = {0};
    CHECK(redPixels(draw(shot)) > 0.9 * redPixels(plain));
}

TEST_CASE_METHOD(Studio, "Bodies that are sorted by several tasks look as they do when one sorts them") {
    const auto shoot = [&](int apart) {
        clear();
        Dice dice{3};
        add(Shape::plane(), 0, {});
        for (int group = 0; group < 3; ++group) {
            scatter(*this, dice, 40, 2);
            add(Shape::cylinder(0.2, 0.3), 1, {dice.inCube(1), {}});
            add(Shape::box({2, 0.1, 1}), 0, {dice.inCube(1), {}});
            for (int i = 0; i < apart; ++i) model.addCarrier("", {});
        }
        Picture shot = picture();
        shot.camera.target.z = 2;
        shot.camera.distance = 10;
        shot.section = Section{{1, 0, 0}, {1, 0, 0}};
        shot.presence.assign(model.bodies.size(), Presence::Solid);
        const int last = 1 + 2 * (42 + apart);
        std::fill_n(shot.presence.begin() + last, 10, Presence::Veiled);
        shot.sought = {last + 13, 1, last + 12};
        return draw(shot);
    };
    const Image together = shoot(0);
    CHECK(redPixels(together) > 1000);
    CHECK(pixelsUnequal(shoot(kBodiesInTask), together) == 0);
}

TEST_CASE("A click finds the nearest body of a large pile") {
    const Model pile = makePile(3 * kBodiesInTask, GENERATE(ShapeType::Sphere, ShapeType::Box));
    std::vector<Pose> poses(pile.info.size());
    std::ranges::transform(pile.info, poses.begin(), &BodyInfo::initialPose);
    Dice dice{5};
    for (int click = 0; click < 8; ++click) {
        const Vec3 eye = dice.inCube(3) + Vec3{0, 0, 8};
        const Ray ray{eye, normalized(dice.inCube(1.5) - eye)};
        BodyHit nearest{0, HUGE_VAL};
        for (BodyIndex i = kPileStatics; i < std::ssize(poses); ++i) {
            const auto hit = castRay(ray, pile.bodies[i].shape, poses[i]);
            if (hit && hit->distance < nearest.distance) nearest = {i, hit->distance};
        }
        CHECK(pickBody(ray, pile, poses, {}).value().body == nearest.body);
    }
}

TEST_CASE("Copies share their poses until one is changed") {
    const PoseList first{Pose{{1, 0, 0}, {}}};
    PoseList second = first;
    CHECK(second.sharedWith(first));
    second.edit()[0].position.x = 2;
    CHECK(first[0].position.x == 1);

    second = first;
    second.rewrite(1)[0].position.x = 3;
    CHECK(first[0].position.x == 1);
    const Pose* memory = second.begin();
    CHECK(second.rewrite(1).data() == memory);
}
