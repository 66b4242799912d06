#include <jostle/optimizer.h>

#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <random>
#include <span>

using namespace jostle;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

namespace {

constexpr double kRadius = 0.1, kGravity = 9.81, kDt = 1.0 / 60;

JostleBody ballAt(const Vec3& position, double mass = 1) {
    const double moment = 0.4 * mass * kRadius * kRadius;
    return {0, mass, {moment, moment, moment}, {position, {}}};
}

/// A host's collision detection: the first ball is over the floor, and each other over the one before.
void touchColumn(Frame& frame) {
    frame.contacts.clear();
    for (int i = 0; i < std::ssize(frame.bodies); ++i) {
        const auto [x, y, z] = frame.bodies[i].pose.position;
        const double below = i == 0 ? 0 : frame.bodies[i - 1].pose.position.z + kRadius;
        frame.contacts.push_back(
            {100U + i, i - 1, i, {x, y, below}, {x, y, z - kRadius}, {0, 0, 1}, 0.5, 0, i == 0 ? 0 : kRadius, kRadius});
    }
}

Frame columnOf(int count) {
    Frame frame;
    for (int i = 0; i < count; ++i) {
        frame.bodies.push_back(ballAt({0, 0, (2 * i + 1) * kRadius}, i + 1 == count ? 100 : 1));
        frame.bodies.back().id = i + 1;
    }
    touchColumn(frame);
    return frame;
}

JostleResult follow(const JostleResult& result, Frame& frame) {
    for (std::size_t i = 0; i < frame.bodies.size(); ++i) {
        frame.bodies[i].pose = result.bodies[i].pose;
        frame.bodies[i].velocity = result.bodies[i].velocity;
    }
    return result;
}

void turnRound(JostleContact& contact) {
    std::swap(contact.a, contact.b);
    std::swap(contact.pointA, contact.pointB);
    std::swap(contact.radiusA, contact.radiusB);
    contact.normal = {-contact.normal.x, -contact.normal.y, -contact.normal.z};
}

Quat turned(const Vec3& by, const Quat& q) {
    const double angle = std::hypot(by.x, by.y, by.z), s = angle > 0 ? std::sin(angle / 2) / angle : 0;
    const double w = std::cos(angle / 2), x = s * by.x, y = s * by.y, z = s * by.z;
    return {w * q.w - x * q.x - y * q.y - z * q.z, w * q.x + x * q.w + y * q.z - z * q.y,
            w * q.y - x * q.z + y * q.w + z * q.x, w * q.z + x * q.y - y * q.x + z * q.w};
}

}  // namespace

TEST_CASE("Each contact of a column bears what is above it, in any order and either way round") {
    Frame frame = columnOf(8);
    std::mt19937 random(1);
    Optimizer optimizer;
    for (int step = 0; step < 30; ++step) {
        touchColumn(frame);
        std::ranges::shuffle(frame.contacts, random);
        for (JostleContact& contact : frame.contacts) {
            if (random() % 2 == 0) turnRound(contact);
        }
        const JostleResult result = follow(optimizer.solve(frame), frame);
        for (std::size_t i = 0; step == 29 && i < frame.contacts.size(); ++i) {
            const double above = 107.0 - static_cast<double>(frame.contacts[i].id - 100);
            CHECK_THAT(result.contacts[i].impulse.z,
                       WithinRel(frame.contacts[i].normal.z * above * kGravity * kDt, 1e-4));
        }
    }
    CHECK_THAT(frame.bodies.back().pose.position.z, WithinAbs(1.5, 2e-5));
}

TEST_CASE("Warm starts follow the host's ids, and not its order") {
    Frame frame = columnOf(8);
    Optimizer optimizer;
    for (int step = 0; step < 10; ++step) optimizer.solve(frame);
    // One sweep cannot carry the weight down the column, so only a warm start holds it.
    optimizer.setParameter("sweeps", 1);
    optimizer.setParameter("newton_steps", 0);
    std::ranges::reverse(frame.bodies);
    std::ranges::reverse(frame.contacts);
    for (JostleContact& contact : frame.contacts) {
        for (int* body : {&contact.a, &contact.b}) *body = *body == JOSTLE_WORLD ? JOSTLE_WORLD : 7 - *body;
        turnRound(contact);
    }
    const auto fall = [&] { return -optimizer.solve(frame).bodies[0].velocity.linear.z; };
    CHECK_THAT(fall(), WithinAbs(0, 1e-5));
    for (JostleContact& contact : frame.contacts) contact.id += 50;
    CHECK_THAT(fall(), WithinAbs(0, 1e-5));  // Each pair's force was handed on.
    SECTION("new bodies") {
        for (JostleBody& body : frame.bodies) body.id += 50;
    }
    SECTION("forgetting") { optimizer.forget(); }
    CHECK(fall() > 0.5 * kGravity * kDt);
}

TEST_CASE("Among a pair's points, a force stays with its id, or else goes to the nearest") {
    Frame frame{.bodies = {{0, 1, {0.1, 0.1, 0.1}}}};
    frame.contacts = {{1, JOSTLE_WORLD, 0, {-0.1, 0, 0}, {-0.1, 0, 0}, {0, 0, 1}},
                      {2, JOSTLE_WORLD, 0, {0.9, 0, 0}, {0.9, 0, 0}, {0, 0, 1}}};
    Optimizer optimizer;
    CHECK_THAT(optimizer.solve(frame).contacts[0].impulse.z, WithinRel(0.9 * kGravity * kDt, 1e-4));
    const bool traded = GENERATE(false, true);
    frame.contacts[0].id = traded ? 2 : 8;
    frame.contacts[1].id = traded ? 1 : 9;
    CHECK((optimizer.solve(frame).sweeps > 1) == traded);
}

TEST_CASE("The impulses and the pose correction bring a host's own integrator to the solved state") {
    Frame frame;
    frame.bodies.push_back(
        {0, 3, {0.02, 0.03, 0.04}, {{0, 0, 0.1}, {}}, {{1, 0, -0.5}, {2, 5, 1}}, {1, 2, 3}, {0.1, 0, 0.2}});
    frame.contacts.push_back({0, JOSTLE_WORLD, 0, {0.05, 0, 0}, {0.05, 0, -0.002}, {0, 0, 1}, 0.4});
    Optimizer optimizer;
    optimizer.setParameter("substeps", GENERATE(1, 4));
    const JostleResult& result = optimizer.solve(frame);
    const JostleBodyResult& body = result.bodies[0];
    CHECK_THAT(body.impulse.x, WithinAbs(result.contacts[0].impulse.x, 1e-5));
    CHECK_THAT(body.impulse.z, WithinAbs(result.contacts[0].impulse.z, 1e-5));
    const double vz = -0.5 + kDt * (-kGravity + 1) + body.impulse.z / 3;
    const Vec3 w{2 + (kDt * 0.1 + body.angularImpulse.x) / 0.02, 5 + body.angularImpulse.y / 0.03,
                 1 + (kDt * 0.2 + body.angularImpulse.z) / 0.04};
    CHECK_THAT(body.velocity.linear.z, WithinAbs(vz, 1e-12));
    CHECK_THAT(body.velocity.angular.y, WithinAbs(w.y, 1e-12));
    CHECK_THAT(body.pose.position.z, WithinAbs(0.1 + kDt * vz + body.shift.z, 1e-12));
    const Quat q = turned(body.turn, turned({kDt * w.x, kDt * w.y, kDt * w.z}, {}));
    CHECK_THAT(body.pose.orientation.x, WithinAbs(q.x, 1e-9));
    CHECK_THAT(body.pose.orientation.y, WithinAbs(q.y, 1e-9));
    CHECK(body.shift.z > 1e-3);
}

TEST_CASE("A thrown ball comes to roll at five sevenths of its speed, and resistance then slows it") {
    const double resistance = GENERATE(0.0, 0.002);
    Frame frame{.bodies = {ballAt({0, 0, kRadius})}};
    frame.bodies[0].velocity.linear.x = 3.5;
    Optimizer optimizer;
    for (int step = 0; step < 120; ++step) {
        touchColumn(frame);
        frame.contacts[0].rollingResistance = step < 60 ? 0 : resistance;
        follow(optimizer.solve(frame), frame);
    }
    CHECK_THAT(frame.bodies[0].velocity.linear.x, WithinAbs(2.5 - 5.0 / 7 * kGravity * resistance / kRadius, 1e-3));
    CHECK_THAT(frame.bodies[0].pose.position.z, WithinAbs(kRadius, 1e-5));
}

TEST_CASE("A contact's impulse includes its bounce") {
    Frame frame{.gravity = {}, .bodies = {ballAt({0, 0, kRadius + 0.01}, 2)}};
    frame.bodies[0].velocity.linear.z = -3;
    touchColumn(frame);
    frame.contacts[0].restitution = 0.5;
    Optimizer optimizer;
    const JostleResult& result = optimizer.solve(frame);
    CHECK_THAT(result.bodies[0].velocity.linear.z, WithinRel(1.5, 1e-6));
    CHECK_THAT(result.contacts[0].impulse.z, WithinRel(9.0, 1e-6));
}

TEST_CASE("A row of any length obeys its target, its bounds and its softness, over any substeps") {
    const double length = GENERATE(1.0, 0.05);
    Frame frame{.gravity = {}, .bodies = {{0, 2, {4, 4, 4}}}};
    JostleRow row{0, JOSTLE_WORLD, 0, {}, {}, {0, 0, length}, 3 * length, -kUnlimited, kUnlimited};
    double spin = 3;
    Optimizer optimizer;
    SECTION("rigid") { optimizer.setParameter("substeps", 4); }
    SECTION("bounded") {
        optimizer.setParameter("substeps", 4);
        row.high = 2 / length;
        spin = 0.5;
    }
    SECTION("soft") {
        row.softness = 0.5 * length * length;  // w = 3 - 0.5 (4 w)
        spin = 1;
    }
    frame.rows = {row};
    const JostleResult& result = optimizer.solve(frame);
    CHECK_THAT(result.bodies[0].velocity.angular.z, WithinRel(spin, 1e-3));
    CHECK_THAT(result.rows[0].impulse * length, WithinRel(4 * spin, 1e-3));
}

TEST_CASE("A pendulum on a host's joint has its period") {
    const int type = GENERATE(+JOSTLE_JOINT_BALL, +JOSTLE_JOINT_HINGE, +JOSTLE_JOINT_DISTANCE);
    const bool rod = type == JOSTLE_JOINT_DISTANCE;
    Frame frame{.bodies = {ballAt({0, 0, -1})}};
    frame.bodies[0].velocity = {{0, 0.1, 0}, {rod ? 0 : 0.1, 0, 0}};
    frame.joints.push_back({5, JOSTLE_WORLD, 0, {}, {{0, 0, rod ? 0.0 : 1.0}}, 1, type});
    Optimizer optimizer;
    double time = 0, y = 0;
    while (time == 0 || frame.bodies[0].pose.position.y > 0) {
        time += kDt;
        y = frame.bodies[0].pose.position.y;
        follow(optimizer.solve(frame), frame);
    }
    const double crossing = time - kDt + kDt * y / (y - frame.bodies[0].pose.position.y);
    CHECK_THAT(crossing, WithinRel(std::acos(-1.0) * std::sqrt((rod ? 1 : 1.004) / kGravity), 5e-4));
}

TEST_CASE("On its own threads the optimizer gives the same bits, and needs the frame no longer") {
    Frame frame = columnOf(12), same = frame;
    frame.bodies[3].velocity.linear.z = same.bodies[3].velocity.linear.z = 2;
    Optimizer here, aside;
    aside.setThreads(0);
    for (int step = 0; step < 40; ++step) {
        touchColumn(frame);
        touchColumn(same);
        aside.start(same);
        same.contacts.clear();
        CHECK_THROWS_WITH(aside.solve(same), ContainsSubstring("under way"));
        follow(here.solve(frame), frame);
        follow(aside.wait(), same);
        REQUIRE(frame.bodies.back().pose.position.z == same.bodies.back().pose.position.z);
    }
    CHECK_THROWS_WITH(aside.wait(), ContainsSubstring("no solve"));
    same.timeStep = NAN;
    aside.start(same);
    CHECK_THROWS_WITH(aside.wait(), ContainsSubstring("time step"));
    aside.start(frame);  // It ends while at work.
}

TEST_CASE("A program that was built with shorter structs is understood, and one with longer ones is refused") {
    struct OldContact {
        std::uint64_t id;
        std::int32_t a, b;
        Vec3 pointA, pointB, normal;
    };
    Frame frame = columnOf(3);
    std::vector<OldContact> contacts;
    contacts.reserve(frame.contacts.size());
    for (const JostleContact& c : frame.contacts) contacts.push_back({c.id, c.a, c.b, c.pointA, c.pointB, c.normal});
    std::array sizes{sizeof(JostleBody),
                     sizeof(OldContact),
                     sizeof(JostleJoint),
                     sizeof(JostleRow),
                     offsetof(JostleFrame, joints),
                     sizeof(JostleBodyResult),
                     sizeof(Vec3),
                     sizeof(JostleJointResult),
                     sizeof(JostleRowResult)};
    JostleOptimizer* optimizer = jostleCreateOptimizerForSizes(sizes.data(), sizes.size());
    const JostleFrame old{
        kDt, frame.gravity, frame.bodies.data(), 3, reinterpret_cast<const JostleContact*>(contacts.data()), 3, nullptr,
        77};
    const JostleResult* result = jostleSolve(optimizer, &old);
    REQUIRE(result != nullptr);
    for (int i = 0; i < 3; ++i) {
        CHECK_THAT(reinterpret_cast<const Vec3*>(result->contacts)[i].z, WithinRel((102 - i) * kGravity * kDt, 1e-3));
    }
    jostleDestroyOptimizer(optimizer);
    sizes[0] += 8;
    CHECK(jostleCreateOptimizerForSizes(sizes.data(), sizes.size()) == nullptr);
}

TEST_CASE("A frame that makes no sense is refused by its entry, and costs no warm start") {
    const Frame good = columnOf(3);
    Optimizer optimizer, untouched;
    for (Optimizer* each : {&optimizer, &untouched}) each->solve(good);
    const auto refused = [&](const char* cause, const auto& spoil) {
        Frame frame = good;
        spoil(frame);
        CHECK_THROWS_WITH(optimizer.solve(frame), ContainsSubstring(cause));
    };
    refused("body 1: its mass", [](Frame& f) { f.bodies[1].mass = -1; });
    refused("body 2: it has a mass", [](Frame& f) { f.bodies[2].inertia.y = 0; });
    refused("body 0", [](Frame& f) { f.bodies[0].velocity.angular.x = NAN; });
    refused("contact 2: it names a body", [](Frame& f) { f.contacts[2].b = 3; });
    refused("contact 1: its two bodies", [](Frame& f) { f.contacts[1].b = 0; });
    refused("contact 0: its normal", [](Frame& f) { f.contacts[0].normal = {}; });
    refused("contact 0: its friction", [](Frame& f) { f.contacts[0].friction = NAN; });
    refused("joint 0: there is no such type", [](Frame& f) { f.joints = {{0, 0, 1, {}, {}, 0, 5}}; });
    refused("row 0: all its vectors", [](Frame& f) { f.rows = {{0, 0, 1}}; });
    refused("row 0: its low bound", [](Frame& f) { f.rows = {{0, 0, 1, {1, 0, 0}, {}, {}, 0, 1, 0}}; });
    refused("blown up", [](Frame& f) { f.bodies[2].force.z = 1e18; });
    CHECK(optimizer.solve(good).contacts[0].impulse.z == untouched.solve(good).contacts[0].impulse.z);

    CHECK(optimizer.solve({}).sweeps == 0);
    CHECK(jostleSolve(nullptr, nullptr) == nullptr);
    CHECK_THAT(jostleLastError(nullptr), ContainsSubstring("null"));
}

TEST_CASE("Whatever contacts, joints and rows a host gives, they keep the momentum of its bodies") {
    std::mt19937 random(GENERATE(1, 2, 3, 4, 5, 6, 7, 8));
    std::uniform_real_distribution<double> any(-1, 1);
    const auto vector = [&](double size) { return Vec3{size * any(random), size * any(random), size * any(random)}; };
    Frame frame{.gravity = {}};
    for (int i = 0; i < 12; ++i) {
        frame.bodies.push_back(ballAt(vector(0.3), 2 + any(random)));
        frame.bodies.back().velocity = {vector(1), vector(3)};
    }
    Optimizer optimizer;
    for (int step = 0; step < 10; ++step) {
        frame.contacts.clear();
        frame.rows.clear();
        for (int i = 0; i < 40; ++i) {
            const int a = static_cast<int>(random() % 12), b = (a + 1 + static_cast<int>(random() % 11)) % 12;
            const Vec3 point = vector(0.3);
            frame.contacts.push_back(
                {random() % 50, a, b, point, point, vector(1), 1 + any(random), i % 9 == 0 ? 0.5 : 0});
            if (i < 3) frame.rows.push_back({0, a, b, vector(1), vector(0.1), vector(0.1), any(random), -0.1, 0.1});
        }
        const JostleResult result = follow(optimizer.solve(frame), frame);
        double sum = 0, size = 0;
        for (const JostleBodyResult& body : std::span(result.bodies, 12)) {
            sum += body.impulse.x;
            size += std::abs(body.impulse.x);
        }
        CHECK_THAT(sum, WithinAbs(0, 1e-4 * (1 + size)));  // Sweeps have single precision.
    }
}
