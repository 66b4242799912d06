#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "engine/solver/sweep/device.h"
#include "tests/engine/worlds.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::WithinAbs;

namespace {

constexpr double kFriction = 0.5;

Params withFriction(FrictionModel model, int directions = 32) {
    Params params;
    params.friction = model;
    params.frictionDirections = directions;
    return params;
}

struct Slide {
    Vec3 friction;  ///< On a sliding box, as a share of the round cone's, along the contacts' tangents.
    Vec3 heading;   ///< Along the same.
};

Slide slideAt(double angle, const Params& params) {
    const Vec3 heading{std::cos(angle), std::sin(angle), 0};
    Model model = onFloor(kFriction);
    model.addBody(body(Shape::box({0.4, 0.4, 0.05}), 1, {0, 0, 0.025}, {100.0 * heading, {}}));
    Simulation simulation(model, params);
    for (int step = 0; step < 3; ++step) simulation.step();
    std::vector<ContactRecord> contacts;
    simulation.contacts(contacts);
    Vec3 force;
    for (const ContactRecord& contact : contacts) {
        force += contact.force / (kFriction * kGravity);
        CHECK(contact.state == ContactState::Slip);
    }
    const auto along = [&](const Vec3& v) {
        return Vec3{dot(v, contacts.at(0).tangent1), dot(v, contacts.at(0).tangent2), 0};
    };
    return {along(force), along(heading)};
}

}  // namespace

TEST_CASE("Sliding friction takes the direction that dissipates most, of those that the model has") {
    const int count = GENERATE(4, 6, 32);
    Random random(count);
    for (int trial = 0; trial < 20; ++trial) {
        const auto [friction, heading] =
            slideAt(random.between(0, 2 * kPi), withFriction(FrictionModel::Directions, count));
        double most = 0;
        for (int k = 0; k < count; ++k) {
            most =
                std::max(most, -heading.x * std::cos(2 * kPi * k / count) - heading.y * std::sin(2 * kPi * k / count));
        }
        CAPTURE(count, trial);
        CHECK_THAT(-dot(friction, heading), WithinAbs(most, 1e-3));
        CHECK(norm(friction) < 1.001);
    }
}

TEST_CASE("The two-axis box gives each tangent the whole limit, and the cone opposes the slip") {
    const double angle = GENERATE(0.3, 0.8, 2.0, 4.0);
    const Slide box = slideAt(angle, withFriction(FrictionModel::Box)), cone = slideAt(angle, {});
    CHECK(norm(box.friction + Vec3{std::copysign(1, box.heading.x), std::copysign(1, box.heading.y), 0}) < 1e-3);
    CHECK(norm(cone.friction + cone.heading) < 1e-3);
}

TEST_CASE("A heavy stack stands under every friction model, and every instruction set agrees") {
    const Params params = withFriction(GENERATE(FrictionModel::Directions, FrictionModel::Box));
    Model model = onFloor();
    const BodyIndex heavy = addHeavyStack(model, {}, 500);
    addSwarm(model, 2, 1, {5, 0, 0.5});
    std::vector<std::uint64_t> hashes;
    for (const InstructionSet set : availableInstructionSets()) {
        Simulation simulation(model, params);
        simulation.setSweeper(makeCpuDevice(set));
        for (int step = 0; step < 120; ++step) simulation.step();
        CHECK(norm(simulation.poses()[heavy].position - model.info[heavy].initialPose.position) < 1e-4);
        hashes.push_back(simulation.stateHash());
    }
    CHECK(std::ranges::count(hashes, hashes.front()) == std::ssize(hashes));
}
