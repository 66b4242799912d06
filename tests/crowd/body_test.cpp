// One person's drive and balance, and the forces between a few.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <set>

#include "engine/crowd/balance.h"
#include "engine/crowd/crowd_control.h"
#include "engine/crowd/noise.h"
#include "tests/crowd/crowds.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::WithinRel;

TEST_CASE("The drive is level and needs a footing, and it and the torque are bounded") {
    for (int trial = 0; trial < 1000; ++trial) {
        const auto vector = [&](int i) {
            return Vec3{crowd::draw(trial, 3 * i), crowd::draw(trial, 3 * i + 1), crowd::draw(trial, 3 * i + 2)};
        };
        const Vec3 footing = trial % 2 == 0 ? Vec3{} : normalized(vector(0) + Vec3{0, 0, 2.5});
        const crowd::Stance stance{{80, {19, 19, 1.7}},   0.65,
                                   normalized(vector(1)), {20.0 * vector(2), 50.0 * vector(3)},
                                   {0, 0, -9.81},         footing};
        const Wrench load = crowd::loadOn(stance, cast<float>(3.0 * vector(4)), 1.0 / 60);
        REQUIRE(load.force.z == 0);
        REQUIRE((load.force == Vec3{}) == (trial % 2 == 0));
        REQUIRE(norm(load.force) < 80 * 6.000001);
        REQUIRE(norm(load.torque) < 80 * 9.000001);
    }
}

TEST_CASE("Steering and watching leave the people's poses and velocities alone") {
    Simulation simulation = crowdOf({.count = 30});
    runFor(simulation, 1);
    State state;
    state.poses.assign(simulation.poses().begin(), simulation.poses().end());
    state.velocities.assign(simulation.velocities().begin(), simulation.velocities().end());
    startCrowd(simulation.model(), state);
    std::vector<Wrench> loads(state.poses.size());
    steerCrowd(simulation.model(), state, loads);
    for (const Person& person : peopleOf(simulation)) {
        CHECK(state.poses[person.body].position == simulation.poses()[person.body].position);
        CHECK(state.velocities[person.body].linear == simulation.velocities()[person.body].linear);
        CHECK(state.velocities[person.body].angular == simulation.velocities()[person.body].angular);
    }
}

TEST_CASE("A person alone walks at the preferred speed, on the roughest ground and at any time step") {
    Simulation simulation = crowdOf({.layout = CrowdLayout::Streams, .count = 1, .roughness = 0.5});
    const double dt = GENERATE(1.0 / 240, 1.0 / 60, 1.0 / 20);
    CAPTURE(dt);
    simulation.apply(SetTimeStep{dt});
    runFor(simulation, 3);
    const float before = simulation.crowd().walkers[0].walked;
    runFor(simulation, 10);
    CHECK_THAT((simulation.crowd().walkers[0].walked - before) / 10,
               WithinRel(1.34 * peopleOf(simulation)[0].pace, 0.1));
    CHECK(leastUpright(simulation) > 0.99);
}

TEST_CASE("People who stand do not slide down the slopes, or fall asleep") {
    Simulation simulation = crowdOf({.count = 20, .speed = 0, .roughness = 0.5});
    simulation.setParams({.sleeping = true});
    runFor(simulation, 2);
    const std::vector before(simulation.poses().begin(), simulation.poses().end());
    runFor(simulation, 3);
    for (const Person& person : peopleOf(simulation)) {
        CHECK(norm(simulation.poses()[person.body].position - before[person.body].position) < 0.01);
        CHECK_FALSE(simulation.asleep(person.body));
    }
}

TEST_CASE("People who are knocked over get up") {
    Simulation simulation =
        crowdOf({.layout = CrowdLayout::Crush, .count = 30}, GENERATE(SolverKind::Baseline, SolverKind::Optimizer));
    runFor(simulation, 1);
    for (const Person& person : peopleOf(simulation)) {
        if (person.body % 3 == 0) simulation.apply(SetVelocity{person.body, {{0, 0, 1}, {25, 10, 0}}});
    }
    double lowest = 1;
    runFor(simulation, 6, [&](const StepReport& /*report*/) { lowest = std::min(lowest, leastUpright(simulation)); });
    CHECK(lowest < 0.5);
    CHECK(leastUpright(simulation) > 0.99);
}

TEST_CASE("A person gets up from lying flat, and from standing on the head") {
    Scene scene;
    layOutCrowd(scene, {.count = 1, .speed = 0, .roughness = 0});
    const BodyIndex body = scene.model.crowd->people[0].body;
    const double angle = GENERATE(kPi / 2, kPi);
    Pose& pose = scene.model.info[body].initialPose;
    pose = {{-3, 0, pose.position.z - std::sin(angle) * scene.model.bodies[body].shape.halfExtents.z},
            fromRotationVector({angle, 0, 0})};
    Simulation simulation(scene.model);
    runFor(simulation, 3);
    CHECK(leastUpright(simulation) > 0.99);
}

TEST_CASE("The reading's loads are those of the solver's contacts") {
    Simulation simulation = crowdOf({.layout = CrowdLayout::Crush, .count = 40});
    runFor(simulation, 4);
    const Crowd& crowd = *simulation.model().crowd;
    std::vector<ContactRecord> contacts;
    double sideways = 0, compression = 0;
    std::set<std::pair<BodyIndex, BodyIndex>> pairs;
    double counted = 0, read = 0;
    const auto total = [&] {
        double sum = 0;
        for (const Walker& walker : simulation.crowd().walkers) sum += walker.compression;
        return sum;
    };
    const double atStart = total();
    runFor(simulation, 3, [&](const StepReport& /*report*/) {
        simulation.contacts(contacts);
        pairs.clear();
        for (const ContactRecord& contact : contacts) {
            if (contact.a == crowd.ground) continue;
            const int people = int{crowd.personOf(contact.a) >= 0} + int{crowd.personOf(contact.b) >= 0};
            sideways += people * dot(contact.force, contact.normal);
            if (people == 2 && dot(contact.force, contact.normal) > 1) pairs.emplace(contact.a, contact.b);
        }
        compression += total();
        counted += static_cast<double>(pairs.size());
        read += simulation.crowd().reading.loadedContacts;
    });
    CHECK(counted > 20 * 180);
    CHECK_THAT(read, WithinRel(counted, 0.01));
    const double withheld = 0.2 * 60 * (total() - atStart);  // By the smoothing over 0.2 s.
    CHECK_THAT(compression + withheld, WithinRel(sideways / 2, 1e-3));
}

TEST_CASE("A person who is thrown at a wall stays inside, and one who is thrown over it stands outside") {
    Simulation simulation =
        crowdOf({.layout = CrowdLayout::Crush, .count = 1}, GENERATE(SolverKind::Baseline, SolverKind::Optimizer));
    const Person person = peopleOf(simulation)[0];
    simulation.apply(SetVelocity{person.body, {{0, 30, 0}, {}}});
    runFor(simulation, 2);
    CHECK(std::abs(placeOf(simulation, person).y) < 2);

    simulation.apply(SetVelocity{person.body, {{0, 0, 9}, {}}});
    runFor(simulation, 0.5);
    simulation.apply(SetVelocity{person.body, {{0, 6, 3}, {}}});
    runFor(simulation, 5);
    CHECK(placeOf(simulation, person).y > 2);
    CHECK(norm(simulation.velocities()[person.body].linear) < 1e-3);
    CHECK(leastUpright(simulation) > 0.99);
}
