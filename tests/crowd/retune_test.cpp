#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "engine/collision/shape_distance.h"
#include "engine/metrics/metrics.h"
#include "tests/crowd/crowds.h"
#include "tests/fastest.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::WithinAbs;

namespace {

std::optional<ShapeDistance> distanceOf(const Simulation& simulation, BodyIndex a, BodyIndex b, double reach) {
    const auto& bodies = simulation.model().bodies;
    return distanceBetween(bodies[a].shape, simulation.poses()[a], bodies[b].shape, simulation.poses()[b], reach);
}

}  // namespace

TEST_CASE("New roughness buries nobody, drops nobody and is no energy drift") {
    CrowdSettings settings{.count = 50};
    Simulation simulation = crowdOf(settings);
    runFor(simulation, 3);
    Meter meter(simulation);
    for (const double roughness : {0.5, 0.0, 0.3}) {
        CAPTURE(roughness);
        settings.roughness = roughness;
        simulation.apply(SetCrowd{settings});
        CHECK(deepestOverlap(simulation) < 1e-3);
        for (const Person& person : peopleOf(simulation)) {
            CHECK(distanceOf(simulation, simulation.model().crowd->ground, person.body, 0.01));
        }
        runFor(simulation, 0.5, [&](const StepReport& report) { meter.measure(simulation, report); });
        CHECK(fastest(simulation) < 2);
        CHECK(std::abs(meter.summary().energyDrift) < 0.05);
    }
}

TEST_CASE("The door slides to a new width through the crowd, and crushes nobody") {
    const SolverKind solver = GENERATE(SolverKind::Baseline, SolverKind::Optimizer);
    CrowdSettings settings{.count = 80, .doorWidth = 2.4};
    Simulation simulation = crowdOf(settings, solver);
    const std::vector<BodyIndex> leaves = simulation.model().crowd->leaves;
    runFor(simulation, 3);
    for (const auto& [width, seconds] : {std::pair(0.8, 7), std::pair(1.5, 2)}) {
        settings.doorWidth = width;
        simulation.apply(SetCrowd{settings});
        double speed = 0, compression = 0;
        runFor(simulation, seconds, [&](const StepReport& /*report*/) {
            speed = std::max(speed, fastest(simulation));
            compression = std::max(compression, simulation.crowd().reading.highestCompression);
        });
        CHECK_THAT(distanceOf(simulation, leaves[0], leaves[1], 5).value().gap, WithinAbs(width, 1e-6));
        CHECK(speed < 2);
        CHECK(compression < 1500);
    }
}

TEST_CASE("A new speed acts on the running crowd") {
    CrowdSettings settings{.layout = CrowdLayout::Corridor, .count = 20, .density = 0.25};
    Simulation simulation = crowdOf(settings);
    for (const double speed : {1.0, 0.0, 0.5}) {
        settings.speed = speed;
        simulation.apply(SetCrowd{settings});
        runFor(simulation, 3);
        CHECK_THAT(simulation.crowd().reading.meanSpeed, WithinAbs(speed, 0.1 * speed + 0.01));
    }
}

TEST_CASE("Settings that a running crowd cannot take change nothing") {
    Simulation simulation = crowdOf({.count = 10});
    const auto model = simulation.sharedModel();
    const std::uint64_t hash = simulation.stateHash();
    for (const CrowdSettings& settings : {CrowdSettings{.count = 11, .roughness = 0.3},
                                          {.count = 10, .speed = NAN, .roughness = 0.3},
                                          {.count = 10, .doorWidth = 0.1},
                                          {.count = 10, .roughness = -1}}) {
        CHECK_THROWS_AS(simulation.apply(SetCrowd{settings}), std::invalid_argument);
    }
    CHECK(simulation.sharedModel() == model);
    CHECK(simulation.stateHash() == hash);
}
