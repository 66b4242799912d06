#include <catch2/generators/catch_generators.hpp>
#include <set>

#include "engine/crowd/crowd.h"
#include "engine/query/ray.h"
#include "render/batches.h"
#include "render/body_overlay.h"
#include "render/paving.h"
#include "render/picking.h"
#include "render/shadow_map.h"
#include "tests/render/studio.h"

using namespace jostle;
using namespace jostle::render;

namespace {

constexpr double kHeight = 1.8, kRadius = 0.21;

void addPeople(Model& model, const std::vector<Pose>& poses) {
    auto crowd = std::make_shared<Crowd>();
    for (const Pose& pose : poses) {
        crowd->people.push_back(
            {model.addBody({"", Shape::capsule(kRadius, kHeight - 2 * kRadius), 70, 0, pose, {}, {}})});
    }
    model.crowd = crowd;
}

/// The pixels that differ from the top left one.
std::vector<Pixel> covered(const Image& image) {
    std::vector<Pixel> pixels;
    for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x) {
            const Pixel pixel{x + 0.5, y + 0.5};
            const auto change = [&](int k) { return std::abs(channelAt(image, pixel, k) - channelAt(image, {}, k)); };
            if (change(0) + change(1) + change(2) > 12) pixels.push_back(pixel);
        }
    }
    return pixels;
}

/// Relative luminance, from 0 to 1.
double lightness(const Vec3f& color) {
    return 0.2126 * std::pow(color.x, 2.2) + 0.7152 * std::pow(color.y, 2.2) + 0.0722 * std::pow(color.z, 2.2);
}

}  // namespace

TEST_CASE_METHOD(Studio, "A figure is as tall as its capsule, leans with it, and stays about within it") {
    const Pose pose{{}, fromRotationVector({GENERATE(0.0, 0.1, 1.4), 0, 0})};
    addPeople(model, {pose});
    Picture shot = picture(GENERATE(Quality::Fast, Quality::Best));
    shot.look.grid = false;
    shot.look.crowdColoring = CrowdColoring::Speed;
    shot.camera = {{}, 3.2, 0, 0, kSide, kSide};
    const double heading = GENERATE(0.0, 0.8, kPi / 2);
    shot.gaits = {standing(cast<float>(Vec3{std::cos(heading), std::sin(heading), 0}), kHeight)};
    shot.gaits[0].speed = 1.4F;
    shot.gaits[0].guard = GENERATE(0.0F, 1.0F);

    // Hands and toes stand out of the capsule's rounded outline a little, and a pixel is 1.5 cm.
    const Shape roomy = Shape::cylinder(kRadius + 0.08, kHeight + 0.08);
    const Vec3 axis = rotate(pose.orientation, {0, 0, 1});
    int outside = 0;
    double top = 0, bottom = 0;
    for (const Pixel& pixel : covered(draw(shot))) {
        outside += castRay(shot.camera.rayThrough(pixel), roomy, pose) ? 0 : 1;
        top = std::max(top, dot(shot.camera.unproject(pixel, 3.2), axis));
        bottom = std::min(bottom, dot(shot.camera.unproject(pixel, 3.2), axis));
    }
    CAPTURE(axis.z, heading, shot.gaits[0].guard);
    CHECK(outside == 0);
    CHECK(std::abs(top - kHeight / 2) < 0.04);
    // Toes that point at the eye seem up to 6 cm lower.
    CHECK(std::abs(bottom + kHeight / 2 + 0.03) < 0.05);
}

TEST_CASE_METHOD(Studio, "The legs are drawn where the gait has the feet, and the switch shows the capsule") {
    addPeople(model, {{}});
    Picture shot = picture();
    shot.look.grid = false;
    shot.look.crowdColoring = CrowdColoring::Speed;
    shot.camera = {{}, 3.2, -kPi / 2, 0, kSide, kSide};
    shot.gaits = {{{1, 0, 0}, {Vec3f{0.3F, 0.09F, 0}, Vec3f{-0.3F, -0.09F, 0}}, 2}};
    const auto shows = [&](const Image& image, double x) {
        return greenAt(image, *shot.camera.project({x, 0, 0.2 - kHeight / 2})) > greenAt(image, {}) + 40;
    };
    const Image figure = draw(shot);
    CHECK(shows(figure, 0.27));
    CHECK(shows(figure, -0.22));
    CHECK_FALSE(shows(figure, 0));
    shot.look.collisionShapes = true;
    const Image capsule = draw(shot);
    CHECK(shows(capsule, 0));
    CHECK_FALSE(shows(capsule, 0.27));
}

TEST_CASE_METHOD(Studio, "A figure casts a shadow, and takes the colour of its compression") {
    add(Shape::plane(), 0, {});
    addPeople(model, {{{0, 0, kHeight / 2}, {}}});
    Picture shot = picture();
    shot.camera.target.z = 0.5;
    shot.look.crowdColoring = CrowdColoring::Compression;
    shot.gaits = {standing({0, -1, 0}, kHeight)};
    const Vec3 chest{0, 0, 1.25}, sun = sunAxes().column[2];
    const Pixel onChest = *shot.camera.project(chest), inShade = *shot.camera.project(chest - chest.z / sun.z * sun);
    const Image easy = draw(shot);
    shot.gaits[0].compression = kTopCompression;
    shot.look.shadows = false;
    const Image pressed = draw(shot);
    CHECK(greenAt(easy, inShade) < 0.75 * greenAt(pressed, inShade));
    CHECK(greenAt(easy, onChest) < 0.5 * greenAt(pressed, onChest));
}

TEST_CASE("Ten thousand people in one view take fewer triangles than a hundred close by") {
    std::vector<Pose> poses;
    poses.reserve(10000);
    for (int i = 0; i < 10000; ++i) poses.push_back({{i % 100 - 50.0, std::floor(i / 100.0) - 50, 0}, {}});
    Model model;
    addPeople(model, poses);
    Picture picture;
    picture.camera = {{}, 180, -1.15, 0.8, 1200, 700};
    picture.look.quality = Quality::Fast;
    picture.model = std::make_shared<Model>(model);
    picture.poses = PoseList(poses);
    VisualCache visuals;
    const Batches seen = sortBodies(picture, Roster(model, false), visuals).seen;
    std::size_t people = 0, indices = 0;
    for (int level = 0; level < kFigureLevels; ++level) {
        for (int kind = 0; kind < kFigureKinds; ++kind) {
            people += seen.figures[level][kind].size();
            indices += seen.figures[level][kind].size() * figureMesh(kind, level).indices.size();
        }
    }
    CHECK(people == 10000);
    CHECK(indices < 100 * figureMesh(0, 0).indices.size());
}

TEST_CASE("People differ, and each keeps one look") {
    std::set<std::array<float, 4>> looks;
    for (int person = 0; person < 200; ++person) {
        const Outfit own = outfitFor(person, std::nullopt, {}, CrowdColoring::Group);
        looks.insert({own.shirt.x, own.skin.x, own.hair.x, static_cast<float>(figureKind(person))});
        CHECK(outfitFor(person, 1, {}, CrowdColoring::Speed).skin == own.skin);
        CHECK(norm(outfitFor(person, 1, {}, CrowdColoring::Group).shirt - groupColor(1)) < 0.15);
    }
    CHECK(looks.size() > 170);
}

TEST_CASE("A crowd's colours can be read by their lightness alone") {
    for (const CrowdColoring coloring : {CrowdColoring::Speed, CrowdColoring::Compression}) {
        for (int i = 0; i < 20; ++i) {
            CHECK(lightness(scaleColor(coloring, (i + 1) / 20.0)) > lightness(scaleColor(coloring, i / 20.0)));
        }
        CHECK(scaleColor(coloring, 7) == scaleColor(coloring, 1));
        CHECK(scaleColor(coloring, NAN) == scaleColor(coloring, 0));
    }
    // The contrast that accessibility guidelines ask of graphics.
    CHECK((lightness(groupColor(0)) + 0.05) / (lightness(groupColor(1)) + 0.05) > 3);
}

TEST_CASE("Paving covers its whole height field at any stride, and lies on it") {
    std::vector<double> heights(std::size_t{8} * 6);
    for (std::size_t i = 0; i < heights.size(); ++i) heights[i] = 0.1 * std::sin(static_cast<double>(i * i));
    const Shape ground = Shape::heightFieldOf(heights, 8, 7, 5);
    const int stride = GENERATE(1, 2, 3, 7);
    const MeshData mesh = pavingMesh(ground, stride);
    double area = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return cast<double>(mesh.vertices[mesh.indices[i + k]].core); };
        area += cross(corner(1) - corner(0), corner(2) - corner(0)).z / 2;
        if (stride > 1) continue;
        const Vec3 middle = ground.center + (corner(0) + corner(1) + corner(2)) / 3.0;
        CHECK(std::abs(castRay({middle + Vec3{0, 0, 1}, {0, 0, -1}}, ground, {}).value().distance - 1) < 1e-6);
    }
    CHECK(std::abs(area - 35) < 1e-4);
}

TEST_CASE_METHOD(Studio, "A crowd's thin wall is a pane under a rail, and a thick one is solid") {
    add(Shape::box({1, 0.1, 0.5}), 1, {{0, 2, 0.3}, {}});
    const double thickness = GENERATE(0.2, 0.8);
    add(Shape::box({6, thickness, 2}), 0, {});
    auto crowd = std::make_shared<Crowd>();
    crowd->fixtures = {1};
    model.crowd = crowd;
    Picture shot = picture();
    shot.camera = {{0, 0, 0.5}, 4, -kPi / 2, 0, kSide, kSide};
    shot.colors = std::make_shared<std::vector<Vec3f>>(std::vector<Vec3f>{{1, 0, 0}, {0, 0, 0}});
    const Image image = draw(shot);
    const Pixel behind = *shot.camera.project({0, 2, 0.3});
    const bool pane = thickness < 0.5;
    CHECK((channelAt(image, behind, 0) > 120) == pane);
    CHECK((greenAt(image, *shot.camera.project({0.3, 0, 1})) > 120) == pane);
    CHECK(pickBody(shot.camera.rayThrough(behind), model, shot.poses, shot.look).value().body == (pane ? 0 : 1));
}

TEST_CASE_METHOD(Studio, "An arrow points down at a selected person") {
    add(Shape::sphere(1), 1, {});
    addPeople(model, {{}});
    Picture shot = picture();
    markBody(shot, 0, {});
    CHECK(shot.marks.empty());
    markBody(shot, 1, {});
    CHECK(shot.marks.at(0).from.z > shot.marks.at(0).to.z);
    CHECK(shot.marks.at(0).to.z > kHeight / 2);
}
