// The pipeline through whole scenes, in shuffled order. This file is also built under the address sanitizer.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>
#include <set>

#include "engine/io/scene_reader.h"
#include "engine/io/text_file.h"
#include "gpu/check/trials.h"
#include "tests/gpu/devices.h"

using namespace jostle;
using namespace jostle::test;
namespace fs = std::filesystem;

namespace {

const gpu::HostOptions kShuffled{Order::Shuffled, 7};

/// One line for each expectation that it misses.
std::string missesOf(const Scene& scene, const gpu::CpuShare& share) {
    Simulation simulation = onHost(scene.model, scene.params, kShuffled, share);
    Checker checker(scene.expectations, simulation, scene.duration);
    while (!checker.finished()) {
        if (simulation.step().blownUp) checker.abandon();
        checker.observe(simulation);
    }
    std::string misses;
    for (std::size_t i = 0; i < scene.expectations.size(); ++i) {
        const CheckResult& result = checker.results()[i];
        if (result.verdict == Verdict::Failed)
            misses += "\n" + scene.expectations[i].what + " It is " + std::to_string(result.value);
    }
    return misses;
}

void checkFolder(const fs::path& folder) {
    int run = 0;
    for (const fs::path& file : std::set<fs::path>(fs::recursive_directory_iterator(folder), {})) {
        if (fs::is_directory(file)) continue;
        INFO(file.stem());
        CHECK_THAT(missesOf(readSceneJson(file, readTextFile(file)), {}), Catch::Matchers::Equals(""));
        ++run;
    }
    CHECK(run >= 17);
}

}  // namespace

TEST_CASE("the pitfalls pass on the host back end") { checkFolder(JOSTLE_PITFALLS); }

TEST_CASE("with no help from the CPU, only the two pitfalls that need Newton fail") {
    std::set<std::string> failed;
    for (const fs::path& file : fs::directory_iterator(JOSTLE_PITFALLS)) {
        if (!missesOf(readSceneJson(file, readTextFile(file)), kAlone).empty()) failed.insert(file.stem());
    }
    CHECK(failed == std::set<std::string>{"heavy_landing", "welded_tower"});
}

#ifdef JOSTLE_KINDRED_SCENES
TEST_CASE("the other known answers pass on the host back end") { checkFolder(JOSTLE_KINDRED_SCENES); }
#endif

// The "targets" tests judge the runs in plain order, and these must be the same runs.
TEST_CASE("shuffled work gives the same trajectories in the small benchmark scenes") {
    const char* name = GENERATE("column", "heavy_100", "heavy_on_light", "card_house", "incline_stick", "incline_slide",
                                "cradle", "bounce", "chain", "pyramid_210");
    const Scene scene = loadScene(name);
    Simulation plain = onHost(scene.model), shuffled = onHost(scene.model, {}, kShuffled);
    for (std::int64_t step = 0; step < stepsIn(scene.duration, scene.model.dt); ++step) {
        plain.step();
        shuffled.step();
    }
    INFO(name);
    CHECK(plain.stateHash() == shuffled.stateHash());
}

TEST_CASE("shuffled work gives the same first steps of a crowd and of an arm") {
    const char* name = GENERATE("crowd", "arm");
    const Scene scene = loadScene(name);
    Simulation plain = onHost(scene.model, scene.params), shuffled = onHost(scene.model, scene.params, kShuffled);
    for (int step = 0; step < 20; ++step) {
        REQUIRE(plain.step().device);
        shuffled.step();
    }
    INFO(name);
    CHECK(plain.stateHash() == shuffled.stateHash());
}

TEST_CASE("the host back end passes the card's trials in shuffled order") {
    for (const gpu::Trial& trial : gpu::trials()) {
        INFO(trial.claim);
        CHECK_THAT(trial.run(hostBackend(kShuffled)), Catch::Matchers::Equals(""));
    }
}
