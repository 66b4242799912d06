// What the tests of kinematic bodies, resistance and sleep share.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "tests/engine/worlds.h"

namespace jostle::test {

using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

inline BodySpec kinematic(const Shape& shape, const Vec3& position, const Twist& velocity = {}, const Path& path = {}) {
    BodySpec spec = body(shape, 0, position, velocity);
    spec.kinematic = true;
    spec.path = path;
    return spec;
}

/// A kinematic slab of 2 m by 2 m whose top is at z = 0, as body 0.
inline Model onPlatform(const Twist& velocity, const Path& path = {}) {
    Model model;
    model.addBody(kinematic(Shape::box({2, 2, 0.2}), {0, 0, -0.1}, velocity, path));
    return model;
}

/// Of cubes of 0.2 m and 1 kg. Returns the top one.
inline BodyIndex addColumn(Model& model, const Vec3& foot, int count) {
    for (int i = 0; i < count; ++i) model.addBody(body(cube(0.2), 1, foot + Vec3{0, 0, 0.1 + 0.2 * i}));
    return static_cast<BodyIndex>(model.bodies.size()) - 1;
}

inline Params withSleep(SolverKind solver = SolverKind::Optimizer) {
    Params params = paramsFor(solver);
    params.sleeping = true;
    return params;
}

inline SolverKind eitherSolver() { return GENERATE(SolverKind::Baseline, SolverKind::Optimizer); }

}  // namespace jostle::test
