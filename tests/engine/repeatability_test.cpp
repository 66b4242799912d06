#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "engine/solver/sweep/device.h"
#include "tests/engine/worlds.h"

using namespace jostle;
using namespace jostle::test;

TEST_CASE("Trajectories are the same on 1, 2 and 5 threads") {
    // Large enough that every stage splits its work, the colours of one island included.
    const Simulation start(busyWorld(20), paramsFor(GENERATE(SolverKind::Baseline, SolverKind::Optimizer)));
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 5);
    const auto hashOn = [&](int threads) {
        return tbb::task_arena(threads).execute([&] { return hashAfter(start, 10); });
    };
    const std::uint64_t alone = hashOn(1);
    CHECK(alone != start.stateHash());
    CHECK(hashOn(2) == alone);
    CHECK(hashOn(5) == alone);
}

TEST_CASE("Every instruction set gives the scalar reference's trajectory") {
    Simulation start(busyWorld(5));
    const auto hashOn = [&](InstructionSet set) {
        start.setSweeper(makeCpuDevice(set));
        return hashAfter(start, 60);
    };
    const std::uint64_t reference = hashOn(InstructionSet::Scalar);
    for (const InstructionSet set : availableInstructionSets()) {
        CAPTURE(name(set));
        CHECK(hashOn(set) == reference);
    }
}

TEST_CASE("Scratch memory never changes a result") {
    // One simulation keeps its workspace, and the other gets a new one before every step.
    Simulation kept(busyWorld(4)), renewed = kept;
    for (int step = 0; step < 150; ++step) {
        renewed = Simulation(renewed);
        for (Simulation* simulation : {&kept, &renewed}) {
            if (step == 30) simulation->apply(AddBody{body(Shape::sphere(0.1), 3, {0, -2, 0.3}, {{0, 9, 0}, {}})});
            if (step == 50) simulation->apply(Grab{67, {0.1, 0, 0}, {20, 1, 1}});
            if (step == 70) simulation->setParams(paramsFor(SolverKind::Baseline));
            if (step == 80) simulation->setParams({});
            if (step == 90) simulation->apply(Grab{70, {0.05, 0, 0}, {-20, 3, 2}});
            if (step == 110) simulation->apply(Release{});
            simulation->step();
        }
        REQUIRE(kept.stateHash() == renewed.stateHash());
    }
}
