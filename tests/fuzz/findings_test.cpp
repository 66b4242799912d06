// What the fuzzers found, each with the answer that it should get.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/collision/reduction.h"
#include "engine/io/scene.h"
#include "engine/io/text_file.h"
#include "engine/simulation.h"
#include "tests/fuzz/harness.h"

using namespace jostle;
using namespace jostle::fuzz;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("The fuzzers' own seeds are accepted, and refused once they are cut short") {
    const Scratch scratch;
    int count = 0;
    for (const auto& seed : std::filesystem::recursive_directory_iterator(JOSTLE_SOURCE_FOLDER "/tests/fuzz/seeds")) {
        if (!seed.is_regular_file()) continue;
        CAPTURE(seed.path());
        const Reader& reader = readerNamed(seed.path().parent_path().filename().string());
        const std::string bytes = readFile(seed.path());
        CHECK(reader.refusalOf(scratch, bytes).empty());
        CHECK_FALSE(reader.refusalOf(scratch, bytes.substr(0, 3)).empty());
        ++count;
    }
    CHECK(count > 0);
}

TEST_CASE("A visual mesh that is stretched into a line is refused with its file, line and link") {
    const Scratch scratch;
    const std::string robot = R"(<robot name="r">
        <link name="needle"><visual><geometry>
        <mesh filename="corner.obj" scale="0.1 1e12 0.1"/></geometry></visual></link></robot>)";
    const auto namesTheLink = ContainsSubstring(R"(input.urdf:2: the shapes of link "needle" make no solid)");
    CHECK_THAT(readerNamed("urdf").refusalOf(scratch, robot), namesTheLink);
    CHECK_THAT(readerNamed("scene").refusalOf(scratch, R"({"bodies": [], "robots": [{"file": "input.urdf"}]})"),
               namesTheLink);
}

TEST_CASE("A rod that is wound into a knot blows up, and is named") {
    const Scratch scratch;
    const std::string rods = readFile(JOSTLE_SOURCE_FOLDER "/tests/fuzz/seeds/scene/rods.json");
    const Scene scene = loadScene(scratch.write("input.json", rods));
    Simulation simulation(scene.model, scene.params);
    simulation.take(SetGravity{{1e9, 0, -9.81}});
    std::optional<BodyIndex> blownUp = simulation.step().blownUp;
    if (!blownUp) blownUp = simulation.step().blownUp;
    REQUIRE(blownUp);
    CHECK(scene.model.info[*blownUp].rod >= 0);
}

TEST_CASE("Touches whose normal has overflowed are reduced like any others") {
    for (const double up : {1.0, static_cast<double>(NAN)}) {
        std::vector<std::byte> memory(4 * TouchRoom::kBytesPerPatch);
        TouchRoom room(memory);
        for (int i = 0; i < 2; ++i) room.touches.add({.coreA = {}, .coreB = {}, .normal = {0, 0, up}});
        reduceTouches(room);
        CHECK(room.spare.empty());
        if (up == 1) CHECK(room.touches.size() == 1);
    }
}
