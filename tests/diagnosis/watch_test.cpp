#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/diagnosis/watched.h"
#include "tests/engine/worlds.h"

namespace jostle::test {

TEST_CASE("Scenes in which nothing goes wrong raise no event") {
    const std::string name = GENERATE("tower", "column", "heavy_on_light", "card_house", "incline_stick", "pinch_hold",
                                      "bounce", "cradle", "near_miss", "wheel_roll", "pendulum_energy", "tile_seams");
    CAPTURE(name);
    CHECK_THAT(Watched(loadScene(name)).runTo(2).log(), Catch::Matchers::Equals(""));
}

TEST_CASE("A quiet stack raises no event under either solver") {
    const unsigned seed = GENERATE(range(1U, 7U));
    const SolverKind solver = GENERATE(SolverKind::Baseline, SolverKind::Optimizer);
    CAPTURE(seed, name(solver));
    Random random(seed);
    const double edge = 0.03 * (1U << seed), mass = random.between(0.1, 50);
    Model model = onFloor();
    for (int i = 0; i < 2 + static_cast<int>(seed % 4); ++i) {
        const Vec3 position{random.between(-0.05, 0.05) * edge, random.between(-0.05, 0.05) * edge, (i + 0.5) * edge};
        model.addBody(body(cube(edge), mass * random.between(0.7, 1.4), position));
    }
    Params params = paramsFor(solver);
    // With 10 sweeps the baseline lets three cubes rock, and the events that it then raises are true.
    if (solver == SolverKind::Baseline && model.bodies.size() > 3) params.baselineSweeps = 1000;
    params.sleeping = seed % 3 == 0;
    Watched run(model, params);
    CHECK_THAT(run.runTo(5).log(), Catch::Matchers::Equals(""));
    CHECK(drift(run.simulation) < 0.05 * edge);
}

TEST_CASE("A pile that goes on churning does not flood the timeline, nor drown a fault beside it") {
    Model model = onFloor();
    addSwarm(model, 4, 1, {0, 0, 0.9});
    const BodyIndex boom = model.addBody(body(Shape::box({1, 0.1, 0.1}), 5, {30.5, 0, 2}));
    JointDrive drive;
    drive.motor = {MotorMode::Position, {}, 100};
    model.addJoint({JointType::Hinge, kWorld, boom, {30, 0, 2}, {}, {0, 1, 0}, drive});
    for (const Vec3& side : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, -1, 0}}) {
        model.addBody(body(Shape::box({side.x == 0 ? 4.0 : 2.0, side.x == 0 ? 2.0 : 4.0, 6}), 0, 1.85 * side));
    }
    Params params = paramsFor(SolverKind::Baseline);
    params.continuous = params.warmStart = false;
    params.baselineSweeps = 2;
    Watched run(model, params);
    for (int second = 1; second <= 10; ++second) {
        run.runTo(second).take(Edit{SetGravity{{second % 2 == 0 ? 12.0 : -12.0, 0, -kGravity}}});
    }
    drive.motor.maxEffort = 5;
    run.take(Edit{SetJointDrive{0, drive}});
    run.runTo(11);
    INFO(run.log());
    std::size_t heldBack = 0;
    for (const Event& event : run.events)
        heldBack += cites(event, "more like it") ? std::stoul(event.evidence.back()) : 0;
    CHECK(heldBack > 10 * run.events.size());
    CHECK(std::ranges::count_if(run.events, [](const Event& event) { return event.time > 1; }) < 3 * 10);
    CHECK(run.first(EventKind::SaturatedMotor).body == boom);
}

TEST_CASE("A checkpoint raises the same events as the run that it was taken from") {
    Params params = paramsFor(SolverKind::Baseline);
    params.continuous = false;
    Watched run(busyWorld(3), params);
    Watched copy = run.runTo(GENERATE(0.05, 0.3, 0.7));
    copy.simulation = run.simulation.checkpoint();
    copy.observer = run.observer.checkpoint();
    const std::size_t before = run.events.size();
    CHECK(run.runTo(3).log() == copy.runTo(3).log());
    CHECK(run.events.size() > before);
}

TEST_CASE("Bodies may come and go under the watch") {
    Watched run(onFloor(), {});
    run.runTo(0.1);
    for (int i = 0; i < 3; ++i) run.take(Edit{AddBody{body(cube(0.2), 1, {0, 0, 0.1 + 0.2 * i})}});
    CHECK_THAT(run.runTo(1).log(), Catch::Matchers::Equals(""));
    run.take(Edit{RemoveBody{3}});
    run.runTo(1.5).take(Edit{MoveBody{2, {{50, 0, 0.1}, {}}}});
    run.runTo(2).take(Edit{SetMass{2, 100}});
    CHECK_THAT(run.runTo(3).log(), Catch::Matchers::Equals(""));
}

}  // namespace jostle::test
