#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "engine/arm/inverse_kinematics.h"
#include "engine/arm/route.h"
#include "engine/arm/trajectory.h"
#include "engine/model/body_frames.h"
#include "engine/query/world_query.h"
#include "tests/arm/cell.h"

namespace jostle::test {
namespace {

using Catch::Matchers::WithinAbs;

struct Rig {
    explicit Rig(Scene given) : scene(std::move(given)) {
        for (const ArmAxis& axis : linkage.arm().axes) home.push_back(axis.home);
    }

    Scene scene;
    std::vector<Pose> poses = initialPoses(scene.model);
    Linkage linkage{scene.model, *scene.model.arms[0], poses};
    JointValues home;
    std::uint64_t seed = 1;
};

bool withinLimits(const Linkage& linkage, const JointValues& positions) {
    for (int i = 0; i < linkage.size(); ++i) {
        if (positions[i] < linkage.limits(i).low || positions[i] > linkage.limits(i).high) return false;
    }
    return true;
}

}  // namespace

TEST_CASE("inverse kinematics finds poses that the arm can take") {
    Rig rig(cell());
    for (int i = 0; i < 200; ++i) {
        const JointValues there = randomPositions(rig.linkage, rig.home, 0.8, rig.seed);
        const Pose target = rig.linkage.toolAt(there);
        const IkSolution solution =
            solvePose(rig.linkage, target, rig.home, i % 2 == 0 ? Posture::Drift : Posture::Settle);
        const Pose tool = rig.linkage.toolAt(solution.positions);
        CAPTURE(i);
        CHECK(withinLimits(rig.linkage, solution.positions));
        CHECK(norm(tool.position - target.position) < 1e-6);
        CHECK(norm(toRotationVector(tool.orientation * conjugate(target.orientation))) < 1e-5);
    }
}

TEST_CASE("a target out of reach leaves the arm stretched towards it") {
    Rig rig(cell());
    const Vec3 shoulder{0, 0, 0.75 + 0.34};
    const double length = 0.4 + 0.38 + 0.235;
    for (const Vec3& offset : {Vec3{1.2, 0.3, 0}, Vec3{1, -2, 1.5}, Vec3{30, 10, 5}}) {
        const Pose target{shoulder + offset, rig.linkage.toolAt(rig.home).orientation};
        const IkSolution solution = comeNear(rig.linkage, target, rig.home);
        CHECK_FALSE(solution.hasPosition());
        CHECK(withinLimits(rig.linkage, solution.positions));
        CHECK_THAT(solution.distance, WithinAbs(norm(offset) - length, 0.002));
    }
}

TEST_CASE("the spare joint brings the elbow back to the starting posture") {
    Rig rig(cell());
    const Pose target = rig.linkage.toolAt(rig.home);
    JointValues swung = rig.home;
    swung[0] = -0.6;
    swung[2] = 0.6;
    CHECK(std::fabs(solvePose(rig.linkage, target, swung, Posture::Drift).positions[2]) > 0.3);
    CHECK(std::fabs(solvePose(rig.linkage, target, swung, Posture::Settle).positions[2]) < 0.01);
}

TEST_CASE("a load adds the efforts of a point mass") {
    Rig rig(robotScene(link("a", "base", "continuous", "0 0 0", "0 1 0") +
                       link("b", "a", "prismatic", "0 0 0.2", "0 0 1", R"(<limit lower="0" upper="1" effort="99"/>)")));
    const double angle = 0.7, radius = 0.5, spin = 2, slide = 0.3, spinUp = 1.5, mass = 3;
    const JointMotion motion{{angle, radius - 0.2}, {spin, slide}, {spinUp, 0}};
    const JointValues bare = rig.linkage.efforts(motion);
    rig.linkage.carry(mass, {});
    const JointValues loaded = rig.linkage.efforts(motion);
    // In polar coordinates, with the angle from the vertical.
    CHECK_THAT(loaded[0] - bare[0],
               WithinAbs(mass * radius * (radius * spinUp + 2 * slide * spin - 9.81 * std::sin(angle)), 1e-4));
    CHECK_THAT(loaded[1] - bare[1], WithinAbs(mass * (9.81 * std::cos(angle) - radius * spin * spin), 1e-4));
}

TEST_CASE("a trajectory is slowed until weak motors can follow it") {
    Rig rig(cell(R"([{"op": "add", "path": "/robots/0/joints", "value":
        {"shoulder_pan": {"motor": {"type": "position", "target": 0, "max_effort": 1.6}}}}])"));
    JointValues there = rig.home;
    there[0] = 1.5;
    Trajectory trajectory = trajectoryAlong(rig.linkage, {{rig.home}, {there}}, {2, 1}, 1);
    const auto largestEffort = [&] {
        double largest = 0;
        for (int i = 0; i <= 500; ++i) {
            const JointMotion motion = motionAt(trajectory, durationOf(trajectory) * i / 500);
            largest = std::max(largest, std::fabs(rig.linkage.efforts(motion)[0]));
        }
        return largest;
    };
    REQUIRE(largestEffort() > 1.6);
    fitToLimits(rig.linkage, trajectory);
    CHECK_THAT(largestEffort(), WithinAbs(0.75 * 1.6, 0.02));
    CHECK(motionAt(trajectory, 0).positions == rig.home);
    CHECK(motionAt(trajectory, 99).speeds == JointValues(rig.home.size()));
    CHECK_THAT(motionAt(trajectory, 99).positions[0], WithinAbs(1.5, 1e-12));
}

TEST_CASE("a route goes round what is too tall to lift over") {
    Rig rig(cell(R"([{"op": "add", "path": "/bodies/-", "value": {"name": "pillar", "static": true,
        "position": [0.55, 0, 1.75], "shape": {"type": "box", "size": [0.2, 0.1, 2]}}}])"));
    JointValues from = rig.home, to = rig.home;
    from[1] = to[1] = 0.4;
    from[0] = 0.7;
    to[0] = -0.7;
    Clearance clearance(rig.linkage, {0.02, 0.02, 0.004}, {});
    REQUIRE_FALSE(clearance.isClear(from, to));
    auto way = findRoute(rig.linkage, clearance, from, to, rig.seed);
    REQUIRE(way);
    way->push_back(to);

    const WorldQuery query(rig.scene.model, rig.poses);
    const QueryFilter others{~0U, [&](BodyIndex body) { return !rig.linkage.owns(body); }};
    std::size_t hits = 0;
    for (const JointValues& corner : *way) {
        for (int i = 0; i < 200; ++i) {
            rig.linkage.place(between(from, corner, i / 200.0));
            for (BodyIndex body = rig.linkage.robot().firstBody + 1; rig.linkage.owns(body); ++body) {
                const Body& own = rig.scene.model.bodies[body];
                hits += query.overlaps(own.shape, own.originPose(rig.linkage.poseOf(body)), others).size();
            }
        }
        from = corner;
    }
    CHECK(hits == 0);
}

}  // namespace jostle::test
