#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/crowd/way_finding.h"
#include "engine/io/crowd/crowd_keys.h"
#include "engine/io/scene_reader.h"
#include "tests/crowd/crowds.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::ContainsSubstring;

namespace {

Scene read(const std::string& text) { return readSceneJson("square.json", text); }

/// Follows the way field alone. Returns whether it leads to the finish, and never too near an obstacle for a person.
bool leadsToFinish(const Crowd& crowd, int group, Vec3 place) {
    const crowd::Route& route = crowd.plan->routes[group];
    for (int step = 0; step < 20000; ++step) {
        const Vec3 next = place + 0.05 * cast<double>(crowd.ways->directionAt(group, cast<float>(place)));
        if (route.crossing(place, next) > 0) return true;
        place = next;
        if (crowd.ways->grid().interpolate(crowd.ways->clearances(), cast<float>(place)) < 0.15) break;
    }
    return false;
}

}  // namespace

TEST_CASE("Every layout starts with its count of people, clear of everything and with a way to go") {
    const CrowdLayout layout = GENERATE(from_range(kLayouts));
    const int count = GENERATE(1, 2, 9, 31, 200, 1500);
    CAPTURE(layout, count);
    const Simulation simulation = crowdOf({layout, count, count, count % 2 == 0 ? 5 : 0.25, 1, 0.8, 0.5});
    REQUIRE(std::ssize(peopleOf(simulation)) == count);
    CHECK(deepestOverlap(simulation) < 1e-9);
    for (const Person& person : peopleOf(simulation)) {
        const double mass = simulation.model().bodies[person.body].mass;
        REQUIRE((mass >= 50 && mass <= 100));
        if (count > 200 || layout == CrowdLayout::Crush) continue;
        REQUIRE(leadsToFinish(*simulation.model().crowd, person.group, placeOf(simulation, person)));
    }
}

TEST_CASE("The densest crowds fit, whoever is drawn") {
    for (int seed = 0; seed < 120; ++seed) {
        for (const CrowdLayout layout : {CrowdLayout::Corridor, CrowdLayout::Crush}) {
            CAPTURE(seed, layout);
            CHECK(deepestOverlap(
                      crowdOf({.layout = layout, .count = 1 + 37 * seed % 400, .seed = seed, .density = 5})) < 1e-9);
        }
    }
}

TEST_CASE("A new layout replaces the old one and keeps the scene's own bodies") {
    const std::string ball =
        R"("bodies": [{"name": "ball", "position": [-3, 0, 1], "shape": {"type": "sphere", "radius": 0.6}}])";
    Scene scene = read("{" + ball + R"(, "crowd": {"layout": "streams", "count": 40}})");
    layOutCrowd(scene, {.count = 150, .seed = 3});
    const Scene direct = read("{" + ball + R"(, "crowd": {"Count": 150, "seed": 3}})");
    CHECK(scene.model.info[0].name == "ball");
    CHECK(scene.model.materials.size() == direct.model.materials.size());
    CHECK(Simulation(scene.model).stateHash() == Simulation(direct.model).stateHash());
    CHECK(deepestOverlap(Simulation(scene.model)) < 1e-9);

    CHECK_THROWS_AS(layOutCrowd(scene, {.count = 0}), std::invalid_argument);
    CHECK(scene.model.crowd->people.size() == 150);
}

TEST_CASE("People find their way round a scene's own walls, and past a gap that is too narrow") {
    // Across the hall in front of the door, with 0.4 m between them.
    const Scene scene = read(R"({"crowd": {"count": 12}, "bodies": [
        {"name": "left", "static": true, "position": [-1.5, 1.45, 1], "shape": {"type": "box", "size": [0.3, 2.5, 2]}},
        {"name": "right", "static": true, "position": [-1.5, -1.45, 1], "shape": {"type": "box", "size": [0.3, 2.5, 2]}}
    ]})");
    Simulation simulation(scene.model);
    std::vector<bool> through(12);
    runFor(simulation, 30, [&](const StepReport& /*report*/) {
        for (int i = 0; i < 12; ++i) through[i] = through[i] || placeOf(simulation, peopleOf(simulation)[i]).x > 2;
    });
    CHECK(std::ranges::count(through, true) == 12);
}

TEST_CASE("A bad crowd is refused with its place and cause") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {R"({"count": 0})", "whole number from 1 to 10000"},
        {R"({"count": 2.5})", "whole number"},
        {R"({"door_width": 12})", "0.8 to 4 m"},
        {R"({"speed": "fast"})", "number"},
        {R"({"layout": "botleneck"})", R"(Did you mean "bottleneck"?)"},
        {"[]", "object"},
        {"{}", "no room"},
    }));
    const std::string slab =
        R"("bodies": [{"name": "slab", "static": true, "shape": {"type": "box", "size": [50, 50, 3]}}])";
    CHECK_THROWS_WITH(read("{" + slab + ",\n\"crowd\": " + text + "}"),
                      ContainsSubstring("square.json:2") && ContainsSubstring(cause));
}

TEST_CASE("A crowd's settings are read from text") {
    CrowdSettings settings;
    setCrowdSetting(settings, "Layout", "CRUSH");
    setCrowdSetting(settings, "doorWidth", "+2.5");
    setCrowdSetting(settings, "count", "1e3");
    CHECK(settings == CrowdSettings{.layout = CrowdLayout::Crush, .count = 1000, .doorWidth = 2.5});
    for (const char* bad : {"", "nan", "inf", "1 m/s", "-1"}) {
        CHECK_THROWS_AS(setCrowdSetting(settings, "speed", bad), InputError);
    }
    CHECK_THROWS_WITH(setCrowdSetting(settings, "sped", "1"), ContainsSubstring(R"(Did you mean "speed"?)"));
    CHECK_THAT(read(R"({"bodies": [], "crowd": {"count": 1, "sped": 1}})").warnings.at(0), ContainsSubstring("speed"));
}
