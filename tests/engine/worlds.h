// Small worlds for the engine's tests.
#pragma once

#include <algorithm>
#include <random>

#include "engine/collision/overlap_finder.h"
#include "engine/simulation.h"

namespace jostle::test {

inline constexpr double kGravity = 9.81;

inline BodySpec body(const Shape& shape, double mass, const Vec3& position, const Twist& velocity = {},
                     const Quat& orientation = {}) {
    return {"", shape, mass, 0, {position, orientation}, velocity, {}};
}

inline Shape cube(double edge) { return Shape::box({edge, edge, edge}); }

inline Model emptySpace(double friction = 0.5, double restitution = 0) {
    Model model;
    model.gravity = {};
    model.materials[0] = {"", friction, restitution};
    return model;
}

/// The floor is body 0.
inline Model onFloor(double friction = 0.5, double restitution = 0, const Pose& floor = {}) {
    Model model = emptySpace(friction, restitution);
    model.gravity = {0, 0, -kGravity};
    model.addBody(body(Shape::plane(), 0, floor.position, {}, floor.orientation));
    return model;
}

inline Params paramsFor(SolverKind solver) {
    Params params;
    params.solver = solver;
    return params;
}

/// The same numbers from every standard library, unlike std::uniform_real_distribution.
class Random {
public:
    explicit Random(unsigned seed) : engine_(seed) {}

    double between(double low, double high) { return low + (high - low) * static_cast<double>(engine_()) / 0x1p32; }
    Vec3 vector(double size) { return {between(-size, size), between(-size, size), between(-size, size)}; }
    Quat orientation() { return normalized(Quat{between(-1, 1), vector(1)}); }

    /// Fits in a ball of radius 0.2 m.
    Shape shape() {
        const double kind = between(0, 3), radius = between(0.05, 0.1);
        if (kind < 1) return Shape::sphere(radius);
        if (kind < 2) return Shape::capsule(radius, between(0.05, 0.2));
        return Shape::box(Vec3{0.15, 0.15, 0.15} + vector(0.07));
    }

private:
    std::mt19937 engine_;
};

/// Adds a cube of across^3 mixed bodies that rush together.
inline void addSwarm(Model& model, int across, unsigned seed, const Vec3& centre) {
    Random random(seed);
    for (int i = 0; i < across * across * across; ++i) {
        const int x = i % across, y = i / across % across, z = i / (across * across);
        const Vec3 offset = 0.4 * (cast<double>(Vector3<int>{x, y, z}) - (across - 1) / 2.0 * Vec3{1, 1, 1});
        model.addBody({"",
                       random.shape(),
                       random.between(0.5, 5),
                       0,
                       {centre + offset, random.orientation()},
                       {-2.0 * offset, random.vector(3)},
                       {}});
    }
}

/// Adds three light cubes under a heavy one, and returns the heavy one.
inline BodyIndex addHeavyStack(Model& model, const Vec3& foot, double massRatio) {
    for (int i = 0; i < 3; ++i) model.addBody(body(cube(0.2), 1, foot + Vec3{0.004 * i, 0, 0.1 + 0.2 * i}));
    return model.addBody(body(cube(0.3), massRatio, foot + Vec3{0, 0.005, 0.75}));
}

/// Adds a level chain along x, hung from the world at `start`, and returns the weight at its end.
inline BodyIndex addChain(Model& model, const Vec3& start, int links, double massRatio) {
    constexpr double kPitch = 0.15;
    BodyIndex last = kWorld;
    for (int i = 0; i <= links; ++i) {
        const Shape shape = i < links ? Shape::box({kPitch, 0.02, 0.02}) : Shape::sphere(kPitch / 2);
        const BodyIndex next =
            model.addBody(body(shape, i < links ? 0.2 : 0.2 * massRatio, start + Vec3{(i + 0.5) * kPitch, 0, 0}));
        model.addBallJoint(last, next, start + Vec3{i * kPitch, 0, 0});
        last = next;
    }
    return last;
}

/// Adds a motor that swings a boom against its limit, with a sprung slider on it, from which a ball drags on a rope.
inline void addCrane(Model& model, const Vec3& foot) {
    const BodyIndex boom = model.addBody(body(Shape::box({1, 0.1, 0.1}), 5, foot + Vec3{0.5, 0, 1}));
    const BodyIndex trolley = model.addBody(body(cube(0.15), 1, foot + Vec3{0.8, 0, 1}));
    const BodyIndex ball = model.addBody(body(Shape::sphere(0.1), 3, foot + Vec3{0.8, 0, 0.1}));
    const JointDrive slew{{-1, 0.8}, HUGE_VAL, {}, 1, {MotorMode::Velocity, {3, 0, 0}, 40}};
    const JointDrive sprung{{-0.2, 0.1}, HUGE_VAL, {100, 1, 0}, 0.5, {}}, rope{{0, 0.92}, HUGE_VAL, {}, 0, {}};
    model.addJoint({JointType::Hinge, kWorld, boom, foot, {}, {0, 0, 1}, slew});
    model.addJoint({JointType::Slider, boom, trolley, {}, {}, {1, 0, 0}, sprung});
    model.addJoint(
        {JointType::Distance, trolley, ball, foot + Vec3{0.8, 0, 1}, foot + Vec3{0.8, 0, 0.1}, {0, 0, 1}, rope});
}

/// Has work for every part of the solver: a pile that bounces, a stiff stack, a chain that sweeps the floor and a
/// crane.
inline Model busyWorld(int across) {
    Model model = onFloor(0.5, 0.3);
    addSwarm(model, across, 1, {0, 0, 0.2 * across + 0.05});
    addHeavyStack(model, {20, 0, 0}, 500);
    addChain(model, {-20, 0, 0.6}, 6, 20);
    addCrane(model, {0, 20, 0});
    return model;
}

inline void run(Simulation& simulation, int steps) {
    for (int i = 0; i < steps; ++i) simulation.step();
}

inline std::uint64_t hashAfter(Simulation simulation, int steps) {
    run(simulation, steps);
    return simulation.stateHash();
}

struct Totals {
    double energy = 0;
    Vec3 momentum, angularMomentum;  ///< The latter about the origin.
};

inline Totals totalsOf(const Simulation& simulation) {
    Totals totals;
    for (std::size_t i = 0; i < simulation.poses().size(); ++i) {
        const Body& body = simulation.model().bodies[i];
        const auto& [position, orientation] = simulation.poses()[i];
        const auto& [v, w] = simulation.velocities()[i];
        const Vec3 spinMomentum = rotate(orientation, scaled(body.inertia, rotate(conjugate(orientation), w)));
        totals.energy +=
            body.mass * (dot(v, v) / 2 - dot(simulation.model().gravity, position)) + dot(w, spinMomentum) / 2;
        totals.momentum += body.mass * v;
        totals.angularMomentum += body.mass * cross(position, v) + spinMomentum;
    }
    return totals;
}

/// The furthest that any body is from where it began [m].
inline double drift(const Simulation& simulation) {
    double most = 0;
    for (std::size_t i = 0; i < simulation.poses().size(); ++i) {
        most = std::max(most, norm(simulation.poses()[i].position - simulation.model().info[i].initialPose.position));
    }
    return most;
}

inline double deepestOverlap(const Simulation& simulation) {
    OverlapFinder finder;
    double deepest = 0;
    for (const PairDistance& pair : finder.find(simulation.model(), simulation.poses(), 0)) {
        deepest = std::max(deepest, -pair.gap);
    }
    return deepest;
}

}  // namespace jostle::test
