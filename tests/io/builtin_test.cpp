#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <filesystem>
#include <set>

#include "engine/collision/overlap_finder.h"
#include "engine/io/scene.h"
#include "engine/model/pile.h"
#include "tests/io/same_model.h"

using namespace jostle;

namespace {

bool startsInOverlap(const Model& model) {
    std::vector<Pose> poses(model.info.size());
    std::ranges::transform(model.info, poses.begin(), &BodyInfo::initialPose);
    OverlapFinder overlaps;
    return std::ranges::any_of(overlaps.find(model, poses, 0), [](const PairDistance& p) { return p.gap < -1e-9; });
}

}  // namespace

TEST_CASE("each benchmark scene is built in, bit for bit as its script writes it") {
    int compared = 0;
    for (const auto& file : std::filesystem::directory_iterator(JOSTLE_SCRIPTED_SCENES)) {
        INFO(file.path());
        const Scene scripted = loadScene(file.path()), builtIn = loadScene(file.path().stem());
        CHECK(scripted.warnings.empty());
        CHECK(test::sameModel(builtIn.model, scripted.model));
        CHECK(builtIn.duration == scripted.duration);
        ++compared;
    }
    CHECK(compared == 16);
}

TEST_CASE("built-in scenes are described, use the default parameters and start without overlap") {
    for (const BuiltinScene& builtin : builtinScenes()) {
        if (builtin.huge) continue;
        INFO(builtin.name);
        const Scene scene = loadScene(std::string(builtin.name));
        CHECK(scene.name == builtin.name);
        CHECK_FALSE(scene.description.empty());
        CHECK(scene.camera.has_value());
        CHECK(scene.params == Params{});
        CHECK(scene.model.bodies.size() < 100'000);
        CHECK(startsInOverlap(scene.model) == (builtin.name == "deep_overlap"));
    }
}

TEST_CASE("a pile has the bodies asked for, apart, in its bin and no more than 16 deep") {
    const int count = GENERATE(1, 17, 1024, 3001);
    const ShapeType shape = GENERATE(ShapeType::Sphere, ShapeType::Box);
    CAPTURE(count, shape);
    const Model pile = makePile(count, shape);
    REQUIRE(std::ssize(pile.bodies) == kPileStatics + count);
    CHECK(std::ranges::count_if(pile.bodies, [&](const Body& b) { return b.moves() && b.shape.type == shape; }) ==
          count);
    CHECK_FALSE(startsInOverlap(pile));
    CHECK(test::sameModel(pile, makePile(count, shape)));

    const double wall = pile.info[kPileStatics - 1].initialPose.position.y;
    std::set<double> heights;
    for (const BodyInfo& body : std::span(pile.info).subspan(kPileStatics)) {
        const Vec3 place = absolute(body.initialPose.position);
        REQUIRE(std::max(place.x, place.y) < wall);
        heights.insert(place.z);
    }
    CHECK(heights.size() <= 16);
    if (count > 1000) CHECK(heights.size() == 16);
}

TEST_CASE("a pile of nothing, or of another shape, is refused") {
    CHECK_THROWS_AS(makePile(0, ShapeType::Sphere), std::invalid_argument);
    CHECK_THROWS_AS(makePile(10, ShapeType::Capsule), std::invalid_argument);
}

TEST_CASE("the scenes of 100,000 bodies have that many") {
    for (const std::string name : {"spheres_100k", "boxes_100k"}) {
        CHECK(std::ranges::find(builtinScenes(), name, &BuiltinScene::name)->huge);
        const Scene scene = loadScene(name);
        CHECK(std::ranges::count_if(scene.model.bodies, &Body::moves) == 100'000);
        CHECK(scene.camera.has_value());
    }
}

TEST_CASE("the example scene files load without warnings") {
    int loaded = 0;
    for (const auto& file : std::filesystem::directory_iterator(JOSTLE_EXAMPLE_SCENES)) {
        INFO(file.path());
        CHECK(loadScene(file.path()).warnings.empty());
        ++loaded;
    }
    CHECK(loaded > 0);
}
