#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/arm/arm.h"
#include "engine/arm/arm_state.h"
#include "engine/crowd/crowd.h"
#include "engine/crowd/floor_plan.h"
#include "engine/io/scene_reader.h"
#include "engine/model/joint_reading.h"
#include "engine/model/mobility.h"
#include "tests/editing/same_scene.h"
#include "tests/engine/control/rigs.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::ContainsSubstring;

namespace {

/// Upwards, from all of its contacts [N].
double support(const Simulation& simulation, BodyIndex body) {
    std::vector<ContactRecord> contacts;
    simulation.contacts(contacts);
    double force = 0;
    for (const ContactRecord& each : contacts) force += each.a == body || each.b == body ? std::abs(each.force.z) : 0;
    return force;
}

double widestJoint(const Simulation& simulation) {
    double widest = 0;
    for (std::size_t i = 0; i < simulation.jointStates().size(); ++i) {
        const Joint& joint = simulation.model().joints[i];
        if (joint.removed) continue;
        const JointReading reading =
            readJoint(joint, simulation.jointStates()[i], simulation.poses(), simulation.velocities());
        widest = std::max(widest, reading.linearError);
    }
    return widest;
}

Simulation sleepingColumn(SolverKind solver = SolverKind::Optimizer) {
    Model model = onFloor();
    addColumn(model, {}, 2);
    Simulation simulation(model, withSleep(solver));
    run(simulation, 120);
    REQUIRE(simulation.asleep(2));
    return simulation;
}

}  // namespace

TEST_CASE("what slept on a body falls freely once that is deleted or moved away") {
    Simulation simulation = sleepingColumn(eitherSolver());
    simulation.apply(GENERATE(Edit(RemoveBody{1}), Edit(MoveBody{1, {{3, 0, 0.1}, {}}})));
    run(simulation, 6);
    CHECK_THAT(simulation.velocities()[2].linear.z, WithinAbs(-kGravity * 0.1, 1e-3));
    run(simulation, 60);
    CHECK_THAT(simulation.poses()[2].position.z, WithinAbs(0.1, 2e-3));
    CHECK_THAT(support(simulation, 2), WithinRel(kGravity, 0.01));
}

TEST_CASE("the floor carries a new mass at once, and nothing jumps") {
    Simulation simulation = sleepingColumn();
    const double mass = GENERATE(0.01, 50.0);
    simulation.apply(SetMass{2, mass});
    run(simulation, 1);
    CHECK_THAT(support(simulation, 0), WithinRel((1 + mass) * kGravity, 1e-3));
    CHECK(norm(simulation.velocities()[2].linear) < 1e-4);
    CHECK_THAT(simulation.model().bodies[2].inertia.x, WithinRel(mass * 0.2 * 0.2 / 6, 1e-12));
}

TEST_CASE("a block that is given a slippery material slides down its slope by Coulomb's law") {
    const double slope = 0.3;
    const Quat tilt = fromRotationVector({0, slope, 0});
    Model model = onFloor(0.8, 0, {{}, tilt});
    model.addBody(body(cube(0.2), 1, rotate(tilt, {0, 0, 0.1}), {}, tilt));
    Simulation simulation(model, withSleep());
    run(simulation, 90);
    REQUIRE(simulation.asleep(1));
    simulation.apply(SetBodyMaterial{1, {"ice", 0.0125}});
    run(simulation, 30);
    CHECK_THAT(norm(simulation.velocities()[1].linear),
               WithinRel(0.5 * kGravity * (std::sin(slope) - 0.1 * std::cos(slope)), 1e-3));
}

TEST_CASE("a deleted body is as if it had never been, and comes back with its motion") {
    Model model = emptySpace();
    model.addBody(body(cube(0.2), 2, {}, {{1, 0, 0}, {0, 0, 3}}));
    model.addBody(body(Shape::sphere(0.1), 1, {1, 0, 0}, {{-1, 0, 0}, {}}));
    Simulation simulation(model, paramsFor(eitherSolver()));
    run(simulation, 6);
    simulation.apply(Grab{0, {}, {0, 5, 0}});
    simulation.apply(RemoveBody{0});
    run(simulation, 120);
    CHECK(simulation.velocities()[1].linear == Vec3{-1, 0, 0});
    CHECK_THAT(totalsOf(simulation).energy, WithinRel(0.5, 1e-12));

    simulation.apply(RestoreBody{0});
    run(simulation, 6);
    CHECK(norm(simulation.poses()[0].position - Vec3{0.2, 0, 0}) < 1e-9);
    CHECK_THAT(simulation.velocities()[0].angular.z, WithinRel(3, 1e-9));
}

TEST_CASE("a chain falls apart at a deleted link, and is whole when that comes back") {
    Model model;
    const BodyIndex weight = addChain(model, {0, 0, 5}, 4, 3);
    const bool reduced = GENERATE(false, true);
    for (Joint& joint : model.joints) joint.reduced = reduced;
    Simulation simulation(model);
    run(simulation, 10);
    simulation.apply(RemoveBody{2});
    CHECK(degreesOfFreedom(simulation.model()) == 2 * 3 + 6 + 3);

    const auto fall = [&] {
        const auto speeds = simulation.velocities();
        return (speeds[3].linear.z + 3 * speeds[weight].linear.z) / 4;
    };
    const double before = fall();
    run(simulation, 30);
    CHECK_THAT(fall() - before, WithinRel(-kGravity / 2, 1e-3));

    simulation.apply(RestoreBody{2});
    CHECK(widestJoint(simulation) < 1e-9);
    Simulation fresh(model);
    run(simulation, 30);
    run(fresh, 30);
    CHECK(norm(simulation.poses()[weight].position - fresh.poses()[weight].position) < 1e-6);
}

TEST_CASE("a gear whose leader is deleted turns freely") {
    Model model = emptySpace();
    for (int i = 0; i < 2; ++i) {
        JointSpec hinge{JointType::Hinge,
                        kWorld,
                        model.addBody(body(cube(0.2), 1, {1.0 * i, 0, 0}, {{}, {0, 0, 2}})),
                        {1.0 * i, 0, 0}};
        hinge.reduced = true;
        model.addJoint(hinge);
    }
    model.setCoupling(1, {0, 1});
    Simulation simulation(model);
    run(simulation, 10);
    simulation.apply(RemoveBody{0});
    run(simulation, 10);
    CHECK_THAT(simulation.velocities()[1].angular.z, WithinRel(2, 1e-6));
}

TEST_CASE("a mechanism that is moved goes on as it would have, in its new place") {
    Model model = emptySpace();
    addCrane(model, {});
    Simulation still(model);
    run(still, 10);
    Simulation moved = still;
    const Pose shift{{1, 2, 3}, fromRotationVector({0.3, -0.5, 1})};
    moved.apply(MoveBody{1, shift * placeOf(still, 1)});
    run(still, 15);
    run(moved, 15);
    for (BodyIndex i = 0; i < 3; ++i) {
        CHECK(norm(toWorld(shift, still.poses()[i].position) - moved.poses()[i].position) < 1e-4);
    }
    CHECK(widestJoint(Simulation(moved.model())) < 1e-9);
}

TEST_CASE("a body on a path takes the path along") {
    Simulation simulation(onPlatform({}, {{{1, {{0, 0, 0.9}, {}}}}}));
    run(simulation, 20);
    simulation.apply(MoveBody{0, {placeOf(simulation, 0).position + Vec3{4, 0, 0}, {}}});
    run(simulation, 1);
    CHECK(std::abs(simulation.velocities()[0].linear.x) < 1e-9);
    run(simulation, 60);
    CHECK(norm(simulation.poses()[0].position - Vec3{4, 0, 0.9}) < 1e-9);
}

TEST_CASE("an edit that makes no sense is refused, and changes nothing") {
    Simulation simulation = sleepingColumn();
    simulation.apply(RemoveBody{2});
    const Simulation before = simulation;
    const std::vector<Edit> edits{RemoveBody{2},      RemoveBody{3},
                                  RemoveBody{-1},     RestoreBody{1},
                                  RestoreBody{7},     MoveBody{2, {}},
                                  SetMass{0, 1},      SetMass{1, 0},
                                  SetMass{1, NAN},    SetMass{2, 1},
                                  SetGripForce{0, 1}, MoveBody{1, {{NAN, 0, 0}, {}}},
                                  SetVelocity{2, {}}, SetBodyMaterial{1, {"glue", -1}}};
    for (const Edit& edit : edits) CHECK_THROWS_AS(simulation.apply(edit), std::invalid_argument);
    CHECK(simulation.sharedModel() == before.sharedModel());
    CHECK(hashAfter(simulation, 5) == hashAfter(before, 5));
}

TEST_CASE("an arm keeps its links, moves as a whole, and passes over a deleted object") {
    const Scene scene = loadScene("arm");
    const BodyIndex base = scene.model.robots[0]->firstBody, steel = bodyNamed(scene.model, "steel");
    Simulation simulation(scene.model, scene.params);
    run(simulation, 20);
    CHECK_THROWS_WITH(simulation.apply(RemoveBody{base + 2}), ContainsSubstring("robot's joints need this link"));

    simulation.apply(
        MoveBody{base, {placeOf(simulation, base).position + Vec3{0.03, 0, 0}, fromRotationVector({0, 0, 0.1})}});
    CHECK(widestJoint(simulation) < 1e-9);
    simulation.apply(RemoveBody{steel});
    for (int i = 0; i < 600 && simulation.arm(0).held == kWorld; ++i) simulation.step();
    REQUIRE(simulation.arm(0).held == bodyNamed(scene.model, "brick"));

    simulation.apply(RemoveBody{simulation.arm(0).held});
    for (int i = 0; i < 60; ++i) REQUIRE_FALSE(simulation.step().blownUp);
    CHECK(simulation.arm(0).held == kWorld);
}

TEST_CASE("a crowd keeps its people and walls, and finds its way round a fixed body that is added") {
    const Scene scene = readSceneJson("crowd.json", R"({"crowd": {"count": 12}})");
    Simulation simulation(scene.model);
    const Crowd& crowd = *scene.model.crowd;
    CHECK_THROWS_WITH(simulation.apply(RemoveBody{crowd.people[0].body}), ContainsSubstring("count"));
    CHECK_THROWS_WITH(simulation.apply(MoveBody{crowd.fixtures[0], {}}), ContainsSubstring("layout"));

    const auto obstacles = [&] { return simulation.model().crowd->plan->obstacles.size(); };
    const Vec3 ahead = simulation.poses()[crowd.people[0].body].position + Vec3{0.6, 0, 0};
    simulation.apply(AddBody{body(cube(0.4), 0, ahead)});
    CHECK(obstacles() == crowd.plan->obstacles.size() + 1);
    simulation.apply(RemoveBody{crowd.people.back().body + 1});
    CHECK(obstacles() == crowd.plan->obstacles.size());
}
