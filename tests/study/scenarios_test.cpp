#include "engine/io/builtin/scenarios.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <map>
#include <set>

#include "engine/io/variation.h"
#include "engine/metrics/metrics.h"
#include "engine/simulation.h"

using namespace jostle;
using Catch::Matchers::WithinRel;

TEST_CASE("each family has forty scenarios, which vary in every respect") {
    std::map<std::string_view, std::array<std::set<double>, 6>> seen;
    std::map<std::string_view, int> counts;
    for (const Scenario& s : suiteScenarios()) {
        CHECK(findScenario(s.name) == &s);
        ++counts[s.family];
        const std::array<double, 6> values{1.0 * s.count, s.size, s.massRatio, s.friction, s.restitution, s.speed};
        for (std::size_t i = 0; i < values.size(); ++i) seen[s.family][i].insert(values[i]);
    }
    CHECK(counts == std::map<std::string_view, int>{{"spheres", 40}, {"boxes", 40}, {"chains", 40}});
    for (const auto& [family, columns] : seen) {
        for (const std::set<double>& values : columns) CHECK(values.size() >= 20);
    }
}

TEST_CASE("every scenario is what it says, and starts without overlap or open joints") {
    for (const auto list : {suiteScenarios(), suitePiles()}) {
        for (const Scenario& scenario : list) {
            INFO(scenario.name);
            const Scene scene = loadScene(scenario.name);
            CHECK(scene.duration == (scenario.family == "piles" ? 3 : 60));
            CHECK(scene.params == Params{});
            std::vector<double> masses;
            for (const Body& body : scene.model.bodies) {
                if (body.moves()) masses.push_back(body.mass);
            }
            CHECK(std::ssize(masses) == scenario.count);
            CHECK_THAT(std::ranges::max(masses) / std::ranges::min(masses), WithinRel(scenario.massRatio, 1e-12));

            const Simulation simulation(scene.model);
            const StepMetrics start = Meter(simulation).measure(simulation, {});
            CHECK(start.penetrationMax < 1e-12);
            CHECK(start.jointErrorMax < 1e-12);
        }
    }
}

TEST_CASE("a seed makes a near twin, and seed 0 the scene itself") {
    const auto varied = [](const char* name, int seed) {
        Model model = loadScene(name).model;
        varyBySeed(model, seed);
        return model;
    };
    const Model plain = loadScene("column").model, twin = varied("column", 7);
    for (std::size_t i = 0; i < plain.bodies.size(); ++i) {
        CHECK_THAT(twin.bodies[i].mass, WithinRel(plain.bodies[i].mass, 0.0101));
        const double nudge = norm(twin.info[i].initialVelocity.linear);
        CHECK((plain.bodies[i].moves() ? nudge > 0 && nudge < 1.8e-3 : nudge == 0));
    }
    CHECK(Simulation(varied("column", 0)).stateHash() == Simulation(plain).stateHash());
    CHECK(Simulation(varied("column", 7)).stateHash() == Simulation(twin).stateHash());
    CHECK(Simulation(varied("column", 8)).stateHash() != Simulation(twin).stateHash());
    // A push on one link would tear at its joints.
    CHECK(Simulation(varied("chain", 7)).stateHash() == Simulation(varied("chain", 0)).stateHash());
    CHECK(varied("chain", 7).bodies[3].mass != varied("chain", 0).bodies[3].mass);
}
