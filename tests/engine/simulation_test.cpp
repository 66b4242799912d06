#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <cmath>
#include <stdexcept>

#include "tests/engine/worlds.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

namespace {

Model crateOnFloor() {
    Model model = onFloor();
    model.addBody(body(cube(0.2), 2, {0, 0, 0.1}));
    return model;
}

}  // namespace

TEST_CASE("An empty world steps") {
    Simulation simulation(Model{});
    CHECK(simulation.step().solve.islands == 0);
    CHECK(simulation.steps() == 1);
}

TEST_CASE("An edit makes a new model and leaves the old one to those who hold it") {
    Simulation simulation(crateOnFloor());
    run(simulation, 30);
    const std::shared_ptr<const Model> before = simulation.sharedModel();
    simulation.apply(AddBody{body(cube(0.2), 1, {0, 0, 0.3})});
    simulation.apply(SetTimeStep{0.01});
    run(simulation, 50);
    CHECK(before->bodies.size() == 2);
    CHECK_THAT(simulation.time(), WithinAbs(1, 1e-12));
    CHECK_THAT(simulation.poses()[2].position.z, WithinAbs(0.3, 1e-5));
}

TEST_CASE("Edits of gravity and of a material act at once") {
    Simulation simulation(crateOnFloor());
    run(simulation, 10);
    simulation.apply(SetGravity{{3, 0, -10}});
    simulation.apply(SetMaterial{0, 0.1, 0});
    run(simulation, 60);
    CHECK_THAT(simulation.velocities()[1].linear.x, WithinRel(2, 1e-4));
}

TEST_CASE("A senseless edit is refused and changes nothing") {
    Simulation simulation(crateOnFloor());
    const std::shared_ptr<const Model> before = simulation.sharedModel();
    for (const Edit& edit :
         {Edit{SetTimeStep{0}}, Edit{SetMaterial{1, 0.5, 0}}, Edit{SetMaterial{0, -1, 0}}, Edit{Grab{2, {}, {}}},
          Edit{AddBody{body(cube(1), -1, {})}}, Edit{AddBody{body(Shape::plane(), 1, {})}}}) {
        CHECK_THROWS_AS(simulation.apply(edit), std::invalid_argument);
    }
    CHECK(simulation.sharedModel() == before);
}

TEST_CASE("A grab brings its point to the target, and reports the work that this takes") {
    Model model = crateOnFloor();
    model.gravity = {};
    model.info[1].initialPose.position.z = 1;
    Simulation simulation(model);
    const Grab grab{1, {0.1, 0.1, 0}, {1, 2, 3}};
    simulation.apply(grab);
    double work = 0;
    for (int i = 0; i < 5; ++i) work += simulation.step().userWork;
    CHECK(work > 1);
    CHECK_THAT(totalsOf(simulation).energy, WithinRel(work, 1e-9));
    run(simulation, 180);
    CHECK(norm(toWorld(simulation.poses()[1], grab.anchor_B) - grab.target_W) < 1e-3);
}

TEST_CASE("A grab cannot pull a body through the floor") {
    Simulation simulation(crateOnFloor());
    simulation.apply(Grab{1, {}, {0, 0, -100}});
    run(simulation, 60);
    CHECK(deepestOverlap(simulation) < 1e-5);
    CHECK(drift(simulation) < 1e-4);
}

TEST_CASE("A body that blows up is named") {
    Model model = crateOnFloor();
    model.addBody(body(cube(0.2), 1, {5, 0, 5}));
    model.info[2].initialVelocity.linear.x = GENERATE(1e12, 1e300, std::nan(""));
    CHECK(Simulation(model).step().blownUp == 2);
}

TEST_CASE("Every parameter's default is in its range, and either end of the range runs") {
    for (const ParamInfo& info : paramTable()) {
        CAPTURE(info.key);
        CHECK(info.get(Params{}) == std::clamp(info.get(Params{}), info.min, info.max));
        for (const double value : {info.min, info.max}) {
            Params params =
                paramsFor(info.group == ParamGroup::Baseline ? SolverKind::Baseline : SolverKind::Optimizer);
            if (info.group == ParamGroup::Exact) params.solver = SolverKind::Exact;
            info.set(params, value);
            CHECK(info.get(params) == value);
            Simulation simulation(busyWorld(2), params);
            for (int i = 0; i < 20; ++i) REQUIRE_FALSE(simulation.step().blownUp);
        }
    }
}
