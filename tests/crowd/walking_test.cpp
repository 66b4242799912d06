// The crowd against experiments with people, and against its own promises.
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "engine/crowd/floor_plan.h"
#include "engine/metrics/metrics.h"
#include "tests/crowd/crowds.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

namespace {

/// The share of people whose nearest neighbour in their own file of a ring is of their group. At random it is a half.
double shareInLanes(const Simulation& simulation) {
    int alike = 0;
    for (const Person& person : peopleOf(simulation)) {
        const Vec3 place = placeOf(simulation, person);
        const auto distance = [&](const Person& other) {
            const Vec3 there = placeOf(simulation, other);
            return &other != &person && std::abs(norm(there) - norm(place)) < 0.3 ? norm(there - place) : HUGE_VAL;
        };
        alike += static_cast<int>(std::ranges::min_element(peopleOf(simulation), {}, distance)->group == person.group);
    }
    return alike / static_cast<double>(peopleOf(simulation).size());
}

}  // namespace

TEST_CASE("A corridor's speed follows Weidmann's curve") {
    const double density = GENERATE(0.5, 1.0, 1.5, 2.0, 3.0, 4.0);
    CAPTURE(density);
    Simulation simulation = crowdOf(
        {.layout = CrowdLayout::Corridor, .count = 70, .seed = static_cast<int>(2 * density), .density = density});
    runFor(simulation, 8);
    double speed = 0, readSpeed = 0, readDensity = 0;
    constexpr double kSteps = 600;
    runFor(simulation, 10, [&](const StepReport& /*report*/) {
        for (const Person& person : peopleOf(simulation)) {
            const Vec3 along = crowd::leftOf(normalized(placeOf(simulation, person)));
            speed += dot(simulation.velocities()[person.body].linear, along) / 70 / kSteps;
        }
        readSpeed += simulation.crowd().reading.meanSpeed / kSteps;
        readDensity += simulation.crowd().reading.density / kSteps;
    });
    CHECK_THAT(speed, WithinAbs(1.34 * (1 - std::exp(-1.913 * (1 / density - 1 / 5.4))), 0.2));
    CHECK_THAT(readSpeed, WithinAbs(speed, 0.02));
    CHECK_THAT(readDensity, WithinRel(density, 0.2));  // The gauge sees one place, through which clumps pass.
}

TEST_CASE("A door passes 1.2 to 1.9 people a second for each metre of its width") {
    const auto [width, seed] = GENERATE(std::pair(1.2, 1), std::pair(1.8, 2));
    CAPTURE(width);
    Simulation simulation = crowdOf({.count = 130, .seed = seed, .doorWidth = width});
    runFor(simulation, 4);
    const int before = simulation.crowd().reading.passed;
    std::vector poses(simulation.poses().begin(), simulation.poses().end());
    int passed = 0;
    runFor(simulation, 20, [&](const StepReport& /*report*/) {
        for (const Person& person : peopleOf(simulation)) {
            const Vec3 now = placeOf(simulation, person);
            if (std::abs(now.y) < 2) passed += int{now.x >= 0} - int{poses[person.body].position.x >= 0};
        }
        std::ranges::copy(simulation.poses(), poses.begin());
    });
    CHECK_THAT(passed / 20.0 / width, WithinAbs(1.55, 0.35));
    CHECK(simulation.crowd().reading.passed - before == passed);
    CHECK_THAT(simulation.crowd().reading.flow, WithinRel(passed / 20.0, 0.4));
}

TEST_CASE("Opposing streams form lanes and keep walking") {
    Simulation simulation = crowdOf({.layout = CrowdLayout::Streams, .count = 110, .seed = GENERATE(0, 1)});
    CHECK(shareInLanes(simulation) < 0.65);
    runFor(simulation, 25);
    CHECK(shareInLanes(simulation) > 0.85);
    CHECK(simulation.crowd().reading.meanSpeed > 0.9);
}

TEST_CASE("The default crowd loads its contacts, and the optimizer keeps them apart") {
    const auto penetration = [](SolverKind solver) {
        Simulation simulation = crowdOf({}, solver);
        runFor(simulation, 6);
        Meter meter(simulation);
        double loaded = 0;
        runFor(simulation, 4, [&](const StepReport& report) {
            meter.measure(simulation, report);
            loaded += simulation.crowd().reading.loadedContacts / 240.0;
        });
        CHECK(loaded > 100);
        if (solver == SolverKind::Optimizer) CHECK(std::abs(meter.summary().energyDrift) < 0.014);
        return meter.summary().penetrationMean;
    };
    const double optimizer = penetration(SolverKind::Optimizer);
    CHECK(optimizer < 94e-6);
    CHECK(optimizer < 0.32 * penetration(SolverKind::Baseline));
}

TEST_CASE("Nobody enters a wall or falls in the hardest settings") {
    const CrowdLayout layout = GENERATE(from_range(kLayouts));
    const SolverKind solver = GENERATE(SolverKind::Baseline, SolverKind::Optimizer);
    CAPTURE(layout, solver);
    Simulation simulation = crowdOf({layout, 60, static_cast<int>(solver), 5, 3, 0.8, 0.5}, solver);
    double clearance = HUGE_VAL, upright = 1;
    runFor(simulation, 6, [&](const StepReport& /*report*/) {
        upright = std::min(upright, leastUpright(simulation));
        for (const Person& person : peopleOf(simulation)) {
            for (const crowd::Obstacle& obstacle : simulation.model().crowd->plan->obstacles) {
                clearance = std::min(clearance, obstacle.nearestTo(placeOf(simulation, person)).distance);
            }
        }
    });
    CHECK(clearance > 0.16);  // The slimmest person's radius, less 1 cm. A step is at most 7 cm.
    CHECK(upright > 0.98);
}

TEST_CASE("A crowd repeats on any number of threads, and from a copy") {
    Simulation start = crowdOf({.layout = CrowdLayout::Crossing, .count = 400});
    runFor(start, 0.25);
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 3);
    const auto hashOn = [](int threads, Simulation& simulation) {
        tbb::task_arena(threads).execute([&] { runFor(simulation, 0.25); });
        return simulation.stateHash();
    };
    Simulation copy = start;
    CHECK(hashOn(3, copy) == hashOn(1, start));
}
