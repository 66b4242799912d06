#include <catch2/catch_test_macros.hpp>
#include <filesystem>

#include "engine/collision/overlap_finder.h"
#include "engine/io/scene.h"
#include "tests/io/same_model.h"

using namespace jostle;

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
    OverlapFinder overlaps;
    for (const BuiltinScene& builtin : builtinScenes()) {
        INFO(builtin.name);
        const Scene scene = loadScene(std::string(builtin.name));
        CHECK(scene.name == builtin.name);
        CHECK_FALSE(scene.description.empty());
        CHECK(scene.camera.has_value());
        CHECK(scene.params == Params{});

        std::vector<Pose> poses(scene.model.info.size());
        std::ranges::transform(scene.model.info, poses.begin(), &BodyInfo::initialPose);
        double depth = 0;
        for (const PairDistance& pair : overlaps.find(scene.model, poses, 0)) depth = std::max(depth, -pair.gap);
        CHECK((depth > 1e-9) == (builtin.name == "deep_overlap"));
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
