// Fast bodies strike what is in their way, where it is, and nothing else.
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "engine/collision/shape_distance.h"
#include "tests/engine/collision/samples.h"
#include "tests/engine/worlds.h"

namespace jostle::test {
namespace {

constexpr double kDt = 1.0 / 60;
constexpr double kScales[] = {0.1, 1, 10};

/// A shot and a target as they pass or meet, at a random instant of the third step.
struct Encounter {
    Dice dice;
    double scale, time;
    Placed shot, target;
    Vec3 normal;  ///< From the target to the shot.
    Vec3 along;   ///< Across the normal.

    Encounter(int seed, double clearance, bool convex)
        : dice(seed), scale(kScales[dice.below(3)]), time(dice.between(2, 3) * kDt) {
        const int kinds = convex ? 5 : 6, kind = dice.below(kinds + 1);
        target = {sampleOf(kind == kinds ? ShapeType::Mesh : kSolids[kind], scale * dice.logBetween(0.05, 1), dice),
                  {dice.inCube(100), dice.orientation()}};
        shot = {sampleOf(kSolids[dice.below(kinds)], scale * dice.logBetween(0.1, 0.3), dice),
                {target.pose.position + 2 * scale * dice.direction(), dice.orientation()}};
        const ShapeDistance apart = *distanceBetween(target.shape, target.pose, shot.shape, shot.pose, 1e6);
        normal = apart.normal;
        shot.pose.position -= (apart.gap - scale * clearance) * normal;
        along = normalized(cross(normal, dice.direction()));
    }

    [[nodiscard]] ShapeDistance distanceAt(const Vec3& shift) const {
        return *distanceBetween(target.shape, target.pose, shot.shape,
                                {shot.pose.position + shift, shot.pose.orientation}, 1e6);
    }

    /// Flies the shot from afar along `way` until it touches. False if it misses, only just hits, or meets a place
    /// at which the normal is in doubt.
    bool landAlong(const Vec3& way) {
        const double size = boundingRadius(shot.shape);
        shot.pose.position =
            target.pose.position - 3 * scale * way + dice.inCube(0.5 * (size + boundingRadius(target.shape)));
        for (int i = 0; i < 60 && distanceAt({}).gap > 1e-4 * size && distanceAt({}).gap < 10 * scale; ++i) {
            shot.pose.position += (distanceAt({}).gap - 5e-5 * size) * way;
        }
        normal = distanceAt({}).normal;
        if (distanceAt({}).gap > 1e-4 * size || dot(normal, way) > -0.3) return false;
        // A face that is within kAxisPreference of the true point may be struck in its place.
        for (int i = 0; i < 8; ++i) {
            if (norm(distanceAt(2e-4 * way + 6e-4 * cross(normal, dice.direction())).normal - normal) > 0.05)
                return false;
        }
        return true;
    }

    /// The body that has `velocity` at the encounter.
    [[nodiscard]] BodySpec launched(const Placed& placed, double mass, const Vec3& velocity,
                                    const Vec3& gravity) const {
        return body(placed.shape, mass, placed.pose.position - time * velocity + time * time / 2 * gravity,
                    {velocity - time * gravity, {}}, placed.pose.orientation);
    }

    /// Whether the shot stays `least` away for a while before and after, at this velocity relative to the target.
    [[nodiscard]] bool staysClear(const Vec3& velocity, const Vec3& gravity, double least) const {
        for (double t = -time; t < 6 * kDt - time;) {
            const double gap = distanceAt(t * velocity + t * t / 2 * gravity).gap;
            if (gap < least) return false;
            t += gap / (norm(velocity) + 1);
        }
        return true;
    }
};

/// A closed cube of thin walls with an inner half width of `half`: six bodies, a compound or a mesh.
void addCage(Model& model, int kind, double half, Dice& dice) {
    if (kind == 2) {
        model.addBody(body(surfaceOf(boxHull(2 * half * Vec3{1, 1, 1}), dice), 0, {}));
        return;
    }
    std::vector<CompoundPart> walls;
    for (int i = 0; i < 6; ++i) {
        Vec3 size = 2.02 * half * Vec3{1, 1, 1}, position;
        size[i / 2] = 0.01 * half;
        position[i / 2] = (i % 2 == 0 ? 1.005 : -1.005) * half;
        walls.push_back({Shape::box(size), {position, {}}});
        if (kind == 0) model.addBody(body(walls.back().shape, 0, position));
    }
    if (kind == 1) model.addBody(body(Shape::compoundOf(walls), 0, {}));
}

/// Along x, and 2 cm thick.
BodySpec rodOf(int kind, double spin) {
    const Quat lying = fromRotationVector({0, kQuarterTurn, 0});
    const Shape shapes[] = {Shape::capsule(0.01, 0.98), Shape::box({0.02, 0.02, 1}), Shape::box({0.4, 0.02, 1}),
                            Shape::cylinder(0.01, 1)};
    return body(shapes[kind], 1, {}, {{}, {0, 0, spin}}, lying);
}

BodySpec postAt(double radius, double angle) {
    return body(Shape::capsule(0.005, 0.6), 0, {radius * std::cos(angle), radius * std::sin(angle), 0});
}

}  // namespace

TEST_CASE("a body that passes another by a hair flies on untouched", "[fast]") {
    int tried = 0;
    for (const int seed : seeds(300)) {
        Encounter meeting(seed, 5e-4, false);
        Dice& dice = meeting.dice;
        Model model = emptySpace(0.5, 0.5 * dice.below(2));
        model.gravity = kGravity * dice.below(2) * dice.direction();
        const Vec3 velocity = meeting.scale * dice.logBetween(1, 200) * meeting.along;
        const bool moves = meeting.target.shape.isSolid() && dice.below(2) == 0;
        if (!meeting.staysClear(velocity, moves ? Vec3{} : model.gravity, 2.5e-4 * meeting.scale)) continue;
        ++tried;
        const Vec3 common = moves ? norm(velocity) * dice.inCube(1) : Vec3{};
        model.addBody(meeting.launched(meeting.target, moves ? 2 : 0, common, moves ? model.gravity : Vec3{}));
        model.addBody(meeting.launched(meeting.shot, 1, common + velocity, model.gravity));
        Simulation simulation(model);
        run(simulation, 6);
        const Vec3 free = model.info[1].initialVelocity.linear + 6 * kDt * model.gravity;
        CAPTURE(seed, meeting.shot.shape.type, meeting.target.shape.type, meeting.scale, norm(velocity), moves);
        CHECK(norm(simulation.velocities()[1].linear - free) < 1e-9);
    }
    CHECK(tried > 0);
}

TEST_CASE("a body that hits is deflected along the normal at the point of impact", "[fast]") {
    int tried = 0;
    for (const int seed : seeds(600)) {
        Encounter meeting(seed, 0, true);
        Dice& dice = meeting.dice;
        const double restitution = 0.5 * dice.below(3);
        const double speed = meeting.scale * dice.logBetween(10, 200);
        const Vec3 velocity = speed * meeting.along;
        if (!meeting.landAlong(meeting.along)) continue;
        ++tried;
        const bool moves = meeting.target.shape.isSolid() && dice.below(2) == 0;
        const Vec3 common = moves ? speed * dice.inCube(1) : Vec3{};
        Model model = emptySpace(0, restitution);
        // With so much inertia the bodies strike once, as points do.
        for (BodySpec spec : {meeting.launched(meeting.target, moves ? 1 : 0, common, {}),
                              meeting.launched(meeting.shot, 1, common + velocity, {})}) {
            spec.inertia = Mat3{{{1e9, 0, 0}, {0, 1e9, 0}, {0, 0, 1e9}}};
            model.addBody(spec);
        }
        Simulation simulation(model);
        run(simulation, 6);
        const double blow = (1 + restitution) * -dot(velocity, meeting.normal) / (moves ? 2 : 1);
        const Vec3 change = simulation.velocities()[1].linear - (common + velocity);
        CAPTURE(seed, meeting.shot.shape.type, meeting.target.shape.type, meeting.scale, speed, restitution, moves);
        CHECK(norm(change - blow * meeting.normal) < 0.05 * blow);
    }
    CHECK(tried > 0);
}

TEST_CASE("nothing that rattles in a thin cage gets out", "[fast]") {
    for (const int seed : seeds(90)) {
        Dice dice(seed);
        const double scale = kScales[dice.below(3)], half = 0.5 * scale;
        Model model = emptySpace(0.5 * dice.below(2), 0.5 * dice.below(3));
        model.gravity = {0, 0, -kGravity * dice.below(2)};
        addCage(model, seed % 3, half, dice);
        const Twist velocity{scale * dice.logBetween(5, 300) * dice.direction(), dice.inCube(50.0 * dice.below(2))};
        const Shape shape = sampleOf(kSolids[seed / 3 % 6], scale * dice.logBetween(0.02, 0.2), dice);
        const BodyIndex shot = model.addBody(body(shape, 1, dice.inCube(half / 2), velocity, dice.orientation()));
        const Pose frame{dice.inCube(100), dice.orientation()};
        Simulation simulation(placedAt(model, frame),
                              paramsFor(seed % 5 == 0 ? SolverKind::Baseline : SolverKind::Optimizer));
        double farthest = 0;
        for (int step = 0; step < 20; ++step) {
            simulation.step();
            const Vec3 at = absolute(toBody(frame, simulation.poses()[shot].position));
            farthest = std::max({farthest, at.x, at.y, at.z});
        }
        CAPTURE(seed, shape.type, scale, norm(velocity.linear), model.materials[0].restitution);
        CHECK(farthest < half);
    }
}

TEST_CASE("a ball that bounces several times in a step goes as a billiard ball does", "[fast]") {
    for (const int seed : seeds(30)) {
        Dice dice(seed);
        Model model = emptySpace(0, 1);
        addCage(model, seed % 3, 0.52, dice);
        const Vec3 start = dice.inCube(0.4), velocity = dice.between(20, 250) * dice.direction();
        const BodyIndex ball = model.addBody(body(Shape::sphere(0.02), 1, start, {velocity, {}}));
        Simulation simulation(model);
        run(simulation, 10);
        Vec3 folded = start + 10 * kDt * velocity;
        for (int k = 0; k < 3; ++k) folded[k] = std::abs(std::remainder(folded[k] + 0.5, 2)) - 0.5;
        CAPTURE(seed, norm(velocity));
        CHECK(norm(simulation.poses()[ball].position - folded) < 1e-3);
    }
}

TEST_CASE("a ricochet clears the post that it misses, and strikes the one that it does not", "[fast]") {
    for (const int seed : seeds(40)) {
        Dice dice(seed);
        const bool hits = seed % 2 == 0;
        const double slant = dice.between(0.5, 1.1), speed = dice.between(60, 200);
        const Vec3 in{std::sin(slant), 0, -std::cos(slant)}, out{in.x, 0, -in.z}, aside{out.z, 0, -out.x};
        const Vec3 bounce{0, 0, 0.02};
        Model model = emptySpace(0, 1);
        model.addBody(body(Shape::box({4, 4, 0.004}), 0, {0, 0, -0.002}));
        model.addBody(body(Shape::sphere(0.01), 0, bounce + 0.3 * out + (hits ? 0.02 : 0.031) * aside));
        model.addBody(body(Shape::sphere(0.02), 1, bounce - dice.between(0.1, 0.6) * in, {speed * in, {}}));
        Simulation simulation(model);
        simulation.step();
        const Vec3 normal = -(std::sqrt(5.0) * out + 2.0 * aside) / 3.0;
        const Vec3 expected = speed * (hits ? out - 2 * dot(out, normal) * normal : out);
        CAPTURE(seed);
        CHECK(norm(simulation.velocities()[2].linear - expected) < (hits ? 0.01 : 1e-6) * speed);
    }
}

TEST_CASE("a fast kinematic plate drives a small body before it", "[fast]") {
    for (const int seed : seeds(24)) {
        Dice dice(seed);
        Model model = emptySpace(0.5, 0.5 * dice.below(2));
        const Shape plate = seed % 2 == 0 ? Shape::box({0.004, 40, 40}) : surfaceOf(boxHull({0.004, 40, 40}), dice);
        BodySpec pusher = body(plate, 0, {-dice.between(0.1, 3), 0, 0}, {{dice.logBetween(20, 200), 0, 0}, {}});
        pusher.kinematic = true;
        model.addBody(pusher);
        model.addBody(body(sampleOf(kSolids[seed / 2 % 6], 0.05, dice), 1, {}, {}, dice.orientation()));
        Simulation simulation(model);
        run(simulation, 12);
        CAPTURE(seed);
        CHECK(simulation.poses()[1].position.x > simulation.poses()[0].position.x);
    }
}

TEST_CASE("a whirling rod strikes the post within its reach, and only that", "[fast]") {
    for (const int seed : seeds(80)) {
        Dice dice(seed);
        const bool hits = seed % 2 == 0;
        const double spin = dice.logBetween(20, 300), angle = dice.between(0.3, 2), reach = dice.between(0.35, 0.45);
        Model model = emptySpace(0, 1);
        model.addBody(rodOf(seed / 2 % 4, spin));
        model.addBody(postAt(hits ? reach : 0.506, angle));
        Simulation simulation(model);
        run(simulation, static_cast<int>(angle / spin / kDt) + (hits ? 1 : 3));
        const Mat3 axes = toMatrix(model.info[0].initialPose.orientation);
        const double inertia =
            dot(axes.transposedTimes({0, 0, 1}), scaled(model.bodies[0].inertia, axes.transposedTimes({0, 0, 1})));
        const double blow = hits ? 2 * spin * reach / (1 + reach * reach / inertia) : 0;
        CAPTURE(seed, spin, angle, reach);
        CHECK(std::abs(norm(simulation.velocities()[0].linear) - blow) <= 0.01 * blow);
        CHECK(std::abs(simulation.velocities()[0].angular.z - (spin - blow * reach / inertia)) < 0.01 * spin);
    }
}

TEST_CASE("a whirling kinematic paddle sends a ball off along its normal at the blow", "[fast]") {
    for (const int seed : seeds(20)) {
        Dice dice(seed);
        const double spin = dice.logBetween(20, 150), angle = dice.between(0.3, 2), reach = 0.4;
        Model model = emptySpace(0, 1);
        BodySpec paddle = rodOf(2, spin);
        paddle.mass = 0;
        paddle.kinematic = true;
        model.addBody(paddle);
        const Vec3 outward{std::cos(angle), std::sin(angle), 0}, ahead{-outward.y, outward.x, 0};
        model.addBody(body(Shape::sphere(0.02), 1, reach * outward + 0.03 * ahead));
        Simulation simulation(model);
        run(simulation, static_cast<int>(angle / spin / kDt) + 1);
        CAPTURE(seed, spin, angle);
        CHECK(norm(simulation.velocities()[1].linear - 2 * spin * reach * ahead) < 0.01 * spin * reach);
    }
}

TEST_CASE("a rod that does not bounce, free or on a hinge, never sweeps through a post", "[fast]") {
    for (const int seed : seeds(80)) {
        Dice dice(seed);
        const double spin = dice.logBetween(20, 170), angle = dice.between(0.3, 2.8), reach = dice.between(0.1, 0.45);
        Model model = emptySpace(0.5 * dice.below(2), 0);
        model.addBody(rodOf(seed / 2 % 4, spin));
        model.addBody(postAt(reach, angle));
        if (seed % 2 == 0) model.addJoint({JointType::Hinge, kWorld, 0, {}, {0, 0, 1}});
        Simulation simulation(model);
        run(simulation, static_cast<int>(angle / spin / kDt) + 1);
        const Vec3 post = toBody(model.bodies[0].originPose(simulation.poses()[0]), simulation.poses()[1].position);
        CAPTURE(seed, spin, angle, reach, post.y, post.z);
        CHECK(simulation.velocities()[0].angular.z < 0.99 * spin);
        CHECK((post.y > 0 || std::abs(post.z) > 0.5));
    }
}

}  // namespace jostle::test
