#include <cmath>

#include "tests/engine/solver/mechanism.h"

using namespace jostle;
using namespace jostle::test;

TEST_CASE("Any body that spins freely keeps its angular momentum and energy to rounding") {
    Random random(GENERATE(1, 2, 3, 4));
    const double speed = GENERATE(0.5, 20.0, 500.0);
    const Vec3 size = GENERATE(Vec3{0.1, 0.3, 0.5}, Vec3{0.002, 0.003, 2}, Vec3{1, 0.7, 0.001});
    Model model = emptySpace();
    model.addBody(body(Shape::box(size), 3, {}, {{}, random.vector(speed)}, random.orientation()));
    Simulation simulation(model, paramsFor(GENERATE(SolverKind::Optimizer, SolverKind::Baseline)));
    const Totals before = totalsOf(simulation);
    run(simulation, 120);
    const Totals after = totalsOf(simulation);
    CHECK_THAT(after.energy, WithinRel(before.energy, 1e-10));
    CHECK(norm(after.angularMomentum - before.angularMomentum) < 1e-10 * norm(before.angularMomentum));
}

TEST_CASE("A body spun about its middle axis turns over with the period of the closed form") {
    const Vec3 spin{0.1, 10, 0};
    Model model = emptySpace();
    model.addBody(body(Shape::box({0.5, 0.3, 0.1}), 1, {}, {{}, spin}));
    const auto [a, b, c] = model.bodies[0].inertia;
    Simulation simulation(model);
    std::vector<double> flips;
    for (double before = 1; flips.size() < 3 && simulation.time() < 20;) {
        simulation.step();
        const double after = rotate(simulation.poses()[0].orientation, {0, 1, 0}).y;
        if (before * after < 0) flips.push_back(simulation.time());
        before = after;
    }
    REQUIRE(flips.size() == 3);
    // Jacobi's solution, for a path round the axis of least inertia.
    const double energy2 = a * spin.x * spin.x + b * spin.y * spin.y, momentum2 = squaredNorm(scaled({a, b, c}, spin));
    const double rate = std::sqrt((b - a) * (energy2 * c - momentum2) / (a * b * c));
    const double modulus = std::sqrt((c - b) * (momentum2 - energy2 * a) / ((b - a) * (energy2 * c - momentum2)));
    CHECK_THAT(flips[2] - flips[0], WithinRel(4 * std::comp_ellint_1(modulus) / rate, 0.01));
}

TEST_CASE("A steady spin turns a body by its exact angle, however fast") {
    const Vec3 spin{0, 0, GENERATE(3.0, 700.0)};
    Model model = emptySpace();
    model.addBody(body(Shape::box({0.5, 0.3, 0.1}), 1, {}, {{}, spin}));
    Simulation simulation(model);
    run(simulation, 60);
    const Vec3 x = rotate(simulation.poses()[0].orientation, {1, 0, 0});
    CHECK(norm(x - Vec3{std::cos(spin.z), std::sin(spin.z), 0}) < 1e-7);
}
