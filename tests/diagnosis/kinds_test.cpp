// The other kinds and causes, each planted once.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/diagnosis/watched.h"
#include "tests/engine/worlds.h"

namespace jostle::test {
namespace {

/// The first event of its kind has this culprit and cause, and each of its remedies keeps that kind off that body.
const Event& checkCured(const Watched& run, EventKind kind, BodyIndex body, std::string_view cause) {
    INFO(run.log());
    const Event& event = run.first(kind);
    CHECK(event.body == body);
    CHECK(event.cause == cause);
    CHECK(!event.evidence.empty());
    CHECK(event.forkStep < event.step);
    CHECK(!event.remedies.empty());
    for (const Remedy& remedy : event.remedies) {
        const Watched fork = run.trying(event, remedy);
        INFO(remedy.text << "\n" << fork.log());
        CHECK(std::ranges::none_of(fork.events, [&](const Event& it) { return it.kind == kind && it.body == body; }));
    }
    return event;
}

BodyIndex addKinematic(Model& model, const Shape& shape, const Vec3& position, const Vec3& velocity) {
    BodySpec spec = body(shape, 0, position, {velocity, {}});
    spec.kinematic = true;
    return model.addBody(spec);
}

}  // namespace

TEST_CASE("A body that starts in the floor is found, and so is the energy that the baseline gives it") {
    Model model = onFloor();
    model.addBody(body(cube(0.4), 3, {2, 0, 0.2}));
    const BodyIndex crate = model.addBody(body(cube(0.4), 3, {0, 0, 0.05}));
    Watched run(model, paramsFor(SolverKind::Baseline));
    run.runTo(1);
    CHECK(cites(checkCured(run, EventKind::DeepPenetration, crate, "began_in_overlap"), "overlap 150 mm"));
    checkCured(run, EventKind::EnergyGain, crate, "baumgarte");
}

TEST_CASE("A fast landing without continuous collision sinks in") {
    Model model = onFloor();
    model.gravity = {};
    const BodyIndex ball = model.addBody(body(Shape::sphere(0.1), 1, {0, 0, 1.03}, {{0, 0, -12}, {}}));
    Params params = paramsFor(SolverKind::Baseline);
    params.continuous = false;
    checkCured(Watched(model, params).runTo(0.5), EventKind::DeepPenetration, ball, "continuous_off");
}

TEST_CASE("A ram that forces a ball through a plate flips their normal") {
    Model model = emptySpace();
    const BodyIndex plate = model.addBody(body(Shape::box({1, 1, 0.02}), 0, {}));
    const BodyIndex ball = model.addBody(body(Shape::sphere(0.05), 1, {0, 0, 0.06}));
    addKinematic(model, Shape::box({0.5, 0.5, 0.6}), {0, 0, 0.42}, {0, 0, -0.2});
    Watched run(model, paramsFor(SolverKind::Baseline));
    run.runTo(1);
    checkCured(run, EventKind::DeepPenetration, ball, "crushed");
    CHECK(checkCured(run, EventKind::FlippedNormal, ball, "crushed").other == plate);
}

TEST_CASE("A slope that steepens lets go at the friction angle") {
    Model model = onFloor(0.5);
    const BodyIndex crate = model.addBody(body(Shape::box({0.4, 0.4, 0.1}), 2, {0, 0, 0.05}));
    Watched run(model, paramsFor(GENERATE(SolverKind::Baseline, SolverKind::Optimizer)));
    run.runTo(0.5).take(Edit{SetGravity{{0.48 * kGravity, 0, -kGravity}}});
    CHECK_THAT(run.runTo(1.5).log(), Catch::Matchers::Equals(""));
    run.take(Edit{SetGravity{{0.55 * kGravity, 0, -kGravity}}});
    const Event& event = checkCured(run.runTo(2.5), EventKind::SlipOnset, crate, "steep_slope");
    CHECK(cites(event, "slope 28.8°, against a friction angle of 26.6°"));
    CHECK(run.events.size() == 1);
}

TEST_CASE("A slip with friction to spare is called the solver's error") {
    Scene scene = loadScene("pinch_hold");
    scene.params.solver = SolverKind::Baseline;
    Watched run(scene);
    checkCured(run.runTo(scene.duration), EventKind::SlipOnset, run.body("pen"), "solver_error");
}

TEST_CASE("A push and a grab are told apart") {
    Model model = onFloor();
    const BodyIndex crate = model.addBody(body(Shape::box({0.4, 0.4, 0.1}), 2, {0, 0, 0.05}));
    Watched pulled(model, {});
    pulled.runTo(0.5).take(Edit{Grab{crate, {}, {0.5, 0, 0.05}}});
    CHECK(pulled.runTo(1).first(EventKind::SlipOnset).cause == "user_grab");

    addKinematic(model, cube(0.08), {-0.3, 0, 0.05}, {0.1, 0, 0});
    Watched pushed(model, {});
    checkCured(pushed.runTo(1), EventKind::SlipOnset, crate, "pushed");
}

TEST_CASE("A motor that pushes on a wall is blocked, and not weak") {
    Model model = emptySpace();
    const BodyIndex wall = model.addBody(body(cube(1), 0, {0.8, 0, 0}));
    const BodyIndex ram = model.addBody(body(cube(0.2), 1, {}));
    JointDrive drive;
    drive.motor = {MotorMode::Velocity, {0.5, 0, 0}, 100};
    model.addJoint({JointType::Slider, kWorld, ram, {}, {}, {1, 0, 0}, drive});
    Watched run(model, {});
    CHECK(checkCured(run.runTo(1.5), EventKind::SaturatedMotor, ram, "blocked").other == wall);
    CHECK(run.events.size() == 1);
}

TEST_CASE("A solver that was turned down is told from a hard problem") {
    Scene scene = loadScene("column");
    scene.params = paramsFor(SolverKind::Baseline);
    CHECK(Watched(scene).runTo(1).first(EventKind::IterationCap).cause == "tall_stack");

    scene.params = {};
    scene.params.sweeps = 1;
    scene.params.newtonSteps = 0;
    scene.params.warmStart = false;
    Watched run(scene);
    const Event& event = run.runTo(1).first(EventKind::IterationCap);
    checkCured(run, EventKind::IterationCap, event.body, "few_iterations");
}

TEST_CASE("A value out of range is reported once, and its remedies let the run go on") {
    Model model = emptySpace();
    model.addBody(body(cube(1), 1, {0, 5, 0}));
    const BodyIndex rocket = model.addBody(body(cube(0.1), 1e-3, {}));
    std::string_view cause = "out_of_range";
    if (GENERATE(false, true)) {
        JointDrive drive;
        drive.motor = {MotorMode::Torque, {1e7, 0, 0}};
        model.addJoint({JointType::Slider, kWorld, rocket, {}, {}, {1, 0, 0}, drive});
        cause = "runaway_motor";
    }
    Watched run(model, {});
    if (cause == "out_of_range") run.take(Edit{SetVelocity{rocket, {{9e8, 0, 0}, {}}}});
    checkCured(run.runTo(2), EventKind::NonFinite, rocket, cause);
    CHECK(run.count(EventKind::NonFinite) == 1);
    CHECK(run.observer.observe(run.simulation, run.observer.frame().report).events.empty());
}

TEST_CASE("A value that is no number is named as such") {
    Model model = onFloor();
    const BodyIndex crate = model.addBody(body(cube(0.2), 1, {0, 0, 1}));
    FrameRecord frame = Watched(model, {}).runTo(0.1).observer.frame();
    frame.report.blownUp = crate;
    frame.velocities[crate].linear.x = NAN;
    const std::vector<Event> events = Watch().observe(frame);
    REQUIRE(events.size() == 1);
    CHECK((events[0].kind == EventKind::NonFinite && events[0].body == crate && events[0].cause == "diverged"));
    CHECK(events[0].summary.ends_with("is no longer finite"));
}

}  // namespace jostle::test
