#include "engine/collision/contact_finder.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <tuple>
#include <vector>

#include "engine/simulation.h"
#include "tests/engine/collision/reference.h"

namespace jostle::test {
namespace {

constexpr double kMargin = 0.002;

/// At the bodies' initial poses and velocities.
std::vector<Contact> contactsOf(const Model& model, const std::vector<Contact>& previous, ContactFinder& finder) {
    std::vector<Pose> poses;
    std::vector<Twist> velocities;
    for (const BodyInfo& info : model.info) {
        poses.push_back(info.initialPose);
        velocities.push_back(info.initialVelocity);
    }
    std::vector<Contact> out;
    StageClock clock;
    finder.find(model, poses, velocities, kMargin, previous, out, clock);
    return out;
}

std::vector<Contact> contactsOf(const Model& model, const std::vector<Contact>& previous = {}) {
    ContactFinder finder;
    return contactsOf(model, previous, finder);
}

bool joins(const std::vector<Contact>& contacts, BodyIndex a, BodyIndex b) {
    return std::ranges::count(contacts, BodyPair{a, b}, pairOf) > 0;
}

bool same(const std::vector<Contact>& these, const std::vector<Contact>& those) {
    const auto fields = [](const Contact& c) {
        return std::tie(c.a, c.b, c.anchorA, c.anchorB, c.normal, c.gap, c.force);
    };
    return std::ranges::equal(these, those, {}, fields, fields);
}

Placed placed(const Model& model, BodyIndex i) { return {model.bodies[i].shape, model.info[i].initialPose}; }

/// All shapes in a jumble round a floor, which is in the middle of the list.
Model jumble(int count, double halfWidth, double speed, unsigned seed) {
    Dice dice(seed);
    Model model;
    for (int i = 0; i < count; ++i) {
        if (i == count / 2) add(model, {Shape::plane(), {{0, 0, -0.9 * halfWidth}, {}}}, 0);
        const Placed body{dice.shape(static_cast<ShapeType>(1 + dice.below(3)), 0.1, 0.4),
                          {dice.inCube(halfWidth), dice.orientation()}};
        const bool moves = dice.below(10) > 0;
        const Vec3 velocity = dice.inCube(moves ? speed * dice.below(2) : 0);
        add(model, body, moves ? dice.logBetween(0.1, 10) : 0, velocity);
    }
    return model;
}

}  // namespace

TEST_CASE("contacts are sorted, lie on their bodies, and miss no pair within the margin", "[collision]") {
    const Model model = jumble(100, 0.7, 0, 8);
    const std::vector<Contact> contacts = contactsOf(model);
    REQUIRE(contacts.size() > 100);
    CHECK(std::ranges::is_sorted(contacts, {}, pairOf));
    for (const Contact& c : contacts) {
        const Placed a = placed(model, c.a), b = placed(model, c.b);
        const Vec3 coreA = toWorld(a.pose, c.anchorA), coreB = toWorld(b.pose, c.anchorB);
        REQUIRE(c.a < c.b);
        REQUIRE(std::ranges::count(contacts, pairOf(c), pairOf) <= kMaxPairContacts);
        REQUIRE(std::abs(signedDistance(a, coreA) + c.radiusA) < 2 * kFlush);
        REQUIRE(std::abs(signedDistance(b, coreB) + c.radiusB) < 2 * kFlush);
        // The normal and the gap are floats.
        REQUIRE(norm(coreB - coreA - (c.gap + c.radiusA + c.radiusB) * cast<double>(c.normal)) < 1e-7);
    }
    // Of two static bodies that overlap, one may hide the other.
    const auto isOnOtherGround = [&](BodyIndex body, BodyIndex ground) {
        return !model.bodies[ground].moves() && std::ranges::any_of(contacts, [&](const Contact& c) {
            const BodyIndex other = c.a + c.b - body;
            return (c.a == body || c.b == body) && other != ground && !model.bodies[other].moves();
        });
    };
    for (BodyIndex a = 0; a < sizeOf(model.bodies); ++a) {
        for (BodyIndex b = a + 1; b < sizeOf(model.bodies); ++b) {
            if (isOnOtherGround(a, b) || isOnOtherGround(b, a)) continue;
            const bool planeLast = model.bodies[b].shape.type == ShapeType::Plane;
            const double gap = signedDistance(placed(model, planeLast ? b : a), placed(model, planeLast ? a : b));
            CAPTURE(a, b, gap);
            if (gap < kMargin) REQUIRE(joins(contacts, a, b) == (model.bodies[a].moves() || model.bodies[b].moves()));
        }
    }
}

TEST_CASE("contacts depend neither on the thread count nor on what the finder did before", "[collision]") {
    const Model model = jumble(3000, 2.5, 10, 9);
    std::vector<Contact> previous = contactsOf(model);
    REQUIRE(previous.size() > 4000);
    for (Contact& contact : previous) contact.force = contact.gap * contact.normal;
    const std::vector<Contact> expected = contactsOf(model, previous);
    CHECK(std::ranges::is_sorted(expected, {}, pairOf));

    const int threads = GENERATE(1, 2, 5);
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(threads).execute([&] {
        ContactFinder used;
        contactsOf(jumble(3000, 2.5, 3, 9 + threads % 2), {}, used);
        CHECK(same(contactsOf(model, previous, used), expected));
    });
}

TEST_CASE("a pair has the geometric mean of its frictions and the larger restitution", "[collision]") {
    Model model;
    model.materials = {{"ice", 0.04, 0.1}, {"rubber", 1, 0.8}};
    add(model, {Shape::sphere(0.5), {}}, 1, {}, 0);
    add(model, {Shape::box({1, 1, 1}), {{1, 0, 0}, {}}}, 1, {}, 1);
    const std::vector<Contact> contacts = contactsOf(model);
    REQUIRE(contacts.size() == 1);
    CHECK(contacts[0].friction == 0.2F);
    CHECK(contacts[0].restitution == 0.8F);
    CHECK(contacts[0].normal == Vec3f{1, 0, 0});
}

TEST_CASE("a pair keeps its load as its points change", "[collision]") {
    Model model;
    add(model, {Shape::plane(), {}}, 0);
    const BodyIndex box = add(model, {Shape::box({1, 1, 1}), {{0, 0, 0.5}, {}}});
    std::vector<Contact> before = contactsOf(model);
    REQUIRE(before.size() == 4);
    const auto loadAt = [](const Vec3& corner) {
        return Vec3f{0, 0, static_cast<float>(4 + 2 * corner.x + 4 * corner.y)};
    };
    for (Contact& contact : before) contact.force = loadAt(contact.anchorB);
    Pose& pose = model.info[box].initialPose;

    SECTION("in a jumble that stands still, each force finds its own point") {
        const Model still = jumble(1000, 1.5, 0, 10);
        std::vector<Contact> loaded = contactsOf(still);
        for (Contact& contact : loaded) contact.force = contact.gap * contact.normal;
        CHECK(same(contactsOf(still, loaded), loaded));
    }
    SECTION("sliding far and turning, each corner keeps its own") {
        pose = {{3, 0, 0.5}, fromRotationVector({0, 0, 2})};
        const std::vector<Contact> after = contactsOf(model, before);
        REQUIRE(after.size() == 4);
        for (const Contact& contact : after) CHECK(norm(contact.force - loadAt(contact.anchorB)) < 1e-6F);
    }
    SECTION("tipping, the two corners that stay take all") {
        pose = {{0, 0, 0.5 * (std::cos(0.1) + std::sin(0.1))}, fromRotationVector({0.1, 0, 0})};
        const std::vector<Contact> after = contactsOf(model, before);
        REQUIRE(after.size() == 2);
        CHECK(after[0].force + after[1].force == Vec3f{0, 0, 16});
    }
    SECTION("a force in another direction is not handed on") {
        for (Contact& contact : before) contact.normal = {1, 0, 0};
        for (const Contact& contact : contactsOf(model, before)) CHECK(contact.force == Vec3f{});
    }
}

TEST_CASE("a body gets a contact with what it can reach within the step, and only with that", "[collision]") {
    const Shape shape = GENERATE(Shape::sphere(0.05), Shape::capsule(0.05, 0.2), Shape::box({0.1, 0.1, 0.1}));
    const auto [speed, reaches] =
        GENERATE(std::pair(0.0, false), std::pair(55.0, false), std::pair(65.0, true), std::pair(3000.0, true));
    Model model;
    add(model, {shape, {{-1.055, 0, 0}, {}}}, 1, {speed, 0, 0});
    add(model, {Shape::box({0.01, 2, 2}), {}}, 0);
    const std::vector<Contact> contacts = contactsOf(model);
    REQUIRE(contacts.empty() != reaches);
    for (const Contact& contact : contacts) CHECK(std::abs(contact.gap - 1) < 1e-6F);
}

TEST_CASE("the tip of a spinning rod gets its contact, but a rod that rolls does not", "[collision]") {
    Model model;
    add(model, {Shape::plane(), {}}, 0);
    const BodyIndex rod =
        add(model, {Shape::capsule(0.05, 1), {{0, 0, 0.1}, fromRotationVector({0, kQuarterTurn, 0})}});
    model.info[rod].initialVelocity.angular = {0, 10, 0};
    CHECK(!contactsOf(model).empty());
    model.info[rod].initialVelocity.angular = {10, 0, 0};
    CHECK(contactsOf(model).empty());
}

TEST_CASE("a blow gives contacts to the bodies that it will drive together", "[collision]") {
    const auto [speed, driven] = GENERATE(std::pair(0.0, false), std::pair(12.0, true));
    Model model;
    add(model, {Shape::sphere(0.25), {{-0.51, 0, 0}, {}}}, 1000, {speed, 0, 0});
    for (int i = 0; i < 2; ++i) add(model, {Shape::box({0.5, 0.5, 0.5}), {{0.52 * i, 0, 0}, {}}}, 20);
    add(model, {Shape::box({0.01, 2, 2}), {{0.795, 0, 0}, {}}}, 0);
    const std::vector<Contact> contacts = contactsOf(model);
    CHECK(joins(contacts, 1, 2) == driven);
    CHECK(joins(contacts, 2, 3) == driven);
}

TEST_CASE("bodies slide over the seams of a tiled floor without a bump", "[collision]") {
    const Shape shape = GENERATE(Shape::sphere(0.1), Shape::capsule(0.1, 0.3), Shape::box({0.2, 0.3, 0.2}));
    const double speed = GENERATE(0.7, 9.0);
    Model model;
    model.materials[0].friction = 0;
    for (int i = 0; i < 12; ++i) add(model, {Shape::box({1, 4, 1}), {{1.0 * i, 0, -0.5}, {}}}, 0);
    const Quat lying = shape.type == ShapeType::Capsule ? fromRotationVector({0, kQuarterTurn, 0}) : Quat{};
    const BodyIndex slider = add(model, {shape, {{0, 0, 0.1}, lying}}, 1, {speed, 0, 0});
    Simulation simulation(model);
    for (int step = 0; step < 60; ++step) {
        simulation.step();
        CAPTURE(shape.type, speed, step);
        REQUIRE(norm(simulation.velocities()[slider].linear - Vec3{speed, 0, 0}) < 1e-3);
    }
}

TEST_CASE("fast balls that miss by a millimetre fly on, and ones that hit by as much do not", "[collision]") {
    const double clearance = GENERATE(1e-3, -1e-3);
    Model model;
    model.gravity = {};
    const BodyIndex ball = add(model, {Shape::sphere(0.05), {{-1.03, 0.1 + clearance, 0}, {}}}, 1, {10, 0, 0});
    add(model, {Shape::sphere(0.05), {}});
    Simulation simulation(model);
    for (int step = 0; step < 12; ++step) simulation.step();
    CHECK((simulation.velocities()[ball].linear == Vec3{10, 0, 0}) == (clearance > 0));
}

}  // namespace jostle::test
