#include "engine/exact/solve.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>

#include "tests/exact/generated.h"

using namespace jostle;
using Catch::Matchers::ContainsSubstring;
using exact::Method;
using exact::Problem;
using exact::Solution;

namespace {

constexpr std::array kMethods{Method::Auto, Method::GaussSeidel, Method::Newton, Method::Admm, Method::InteriorPoint};

/// The solver's own figure, and that of separate algebra, which rounds differently.
void checkSolved(const Problem& problem, const Solution& solution) {
    CHECK(solution.converged());
    CHECK(solution.error <= 1e-8);
    CHECK(std::abs(test::fclibError(problem, solution.impulses) - solution.error) < 1e-10);
}

/// 2 kg on a plane, which would move at `velocity` without it. The normal is x.
Problem particle(double friction, const std::array<double, 3>& velocity) {
    Problem problem;
    problem.form = exact::Form::Global;
    problem.friction = {friction};
    problem.offset = {0, 0, 0};
    problem.mass = {3, 3, {{0, 0, 2}, {1, 1, 2}, {2, 2, 2}}};
    problem.jacobian = {3, 3, {{0, 0, 1}, {1, 1, 1}, {2, 2, 1}}};
    problem.momentum = {2 * velocity[0], 2 * velocity[1], 2 * velocity[2]};
    return problem;
}

/// Makes a row hold one of the velocities at `target`, as far as its bounds allow.
void addDrive(Problem& problem, int velocity, double target, exact::Bounds bounds) {
    problem.jacobian.entries.push_back({velocity, problem.jacobian.columns++, 1});
    problem.offset.push_back(-target);
    problem.bounds.push_back(bounds);
}

bool near(const std::vector<double>& a, const std::vector<double>& b, double tolerance) {
    return std::ranges::equal(a, b, [&](double x, double y) { return std::abs(x - y) <= tolerance; });
}

}  // namespace

TEST_CASE("exact methods: a sliding particle slows along its own line, and does not lift off") {
    for (const Method method : kMethods) {
        INFO(name(method));
        const Solution solution = solve(particle(0.5, {-1, 3, 4}), {.method = method});
        CHECK(solution.converged());
        CHECK(near(solution.impulses, {2, -0.6, -0.8}, 1e-6));
        CHECK(near(solution.globalVelocities, {0, 2.7, 3.6}, 1e-6));
    }
}

TEST_CASE("exact methods: equalities hold, and bounded rows stop at their bounds") {
    Problem problem = particle(0.5, {-1, 0, 0});
    addDrive(problem, 1, 3, {-HUGE_VAL, HUGE_VAL});
    addDrive(problem, 0, 0.5, {-0.4, 0.4});  // Too weak to lift it.
    addDrive(problem, 1, 4, {-HUGE_VAL, HUGE_VAL});
    problem.compliance = {0, 0, 0, 0, 0, 0.5};  // The last gives way by 1 m/s, which takes 2 N s.
    for (const Method method : kMethods) {
        INFO(name(method));
        for (const Problem& form : {problem, test::localForm(problem)}) {
            const Solution solution = solve(form, {.method = method});
            checkSolved(form, solution);
            CHECK(near(solution.impulses, {1.6, -0.8, 0, 4.8, 0.4, 2}, 1e-6));
        }
    }
}

TEST_CASE("exact methods: each solves a wall and an elastic block, in both forms") {
    for (const Problem& global : {test::brickWall({.size = 3, .friction = 0.4, .agitation = 0.3}),
                                  test::elasticBlock({.size = 3, .massRatio = 10, .agitation = 1})}) {
        for (const Problem& problem : {global, test::localForm(global)}) {
            for (const Method method : kMethods) {
                INFO(name(method));
                checkSolved(problem, solve(problem, {.method = method}));
            }
        }
    }
}

TEST_CASE("exact methods: auto solves generated problems of every kind") {
    unsigned seed = 0;
    for (const double friction : {0.0, 0.1, 0.5, 1.2}) {
        for (const double massRatio : {1.0, 1e3}) {
            for (const double agitation : {0.0, 0.3, 3.0}) {
                CAPTURE(friction, massRatio, agitation);
                for (const Problem& problem : {test::spherePile({2, friction, massRatio, agitation, ++seed}),
                                               test::brickWall({4, friction, massRatio, agitation, ++seed}),
                                               test::elasticBlock({3, friction, massRatio, agitation, ++seed})}) {
                    CAPTURE(problem.contactCount());
                    checkSolved(problem, solve(problem));
                }
            }
        }
    }
}

TEST_CASE("exact methods: M is taken as it is, symmetric or not") {
    Problem problem = test::elasticBlock({.size = 3, .massRatio = 3, .agitation = 1});
    std::erase_if(problem.mass.entries, [](const auto& entry) { return entry.row > entry.column; });
    checkSolved(problem, solve(problem));
}

TEST_CASE("exact methods: a solve that is cut short says so, and keeps its best") {
    const Problem problem = test::spherePile({.size = 3, .agitation = 0.3});
    for (const Method method : kMethods) {
        INFO(name(method));
        const Solution capped =
            solve(problem, {.method = method, .tolerance = 0, .iterations = 40, .keepsCurve = true});
        CHECK(capped.ending == exact::Ending::GaveUp);
        CHECK(capped.iterations == 40);
        CHECK(capped.error == std::ranges::min(capped.curve, {}, &exact::CurvePoint::error).error);
        CHECK(capped.error < capped.curve.front().error);
        CHECK(std::abs(test::fclibError(problem, capped.impulses) - capped.error) < 1e-12);

        int asked = 0;
        const Solution cancelled = solve(problem, {.method = method, .cancelled = [&] { return ++asked > 3; }});
        CHECK(cancelled.ending == exact::Ending::Cancelled);
        CHECK(cancelled.iterations <= 3);
    }
}

TEST_CASE("exact methods: a problem with no answer is not called solved") {
    Problem squeezed = particle(0.5, {0, 0, 0});  // Between two walls that close in.
    squeezed.friction.push_back(0.5);
    squeezed.offset = {-1, 0, 0, -1, 0, 0};
    squeezed.jacobian.columns = 6;
    for (int k = 0; k < 3; ++k) squeezed.jacobian.entries.push_back({k, 3 + k, -1});
    for (const Method method : kMethods) {
        INFO(name(method));
        const Solution solution = solve(squeezed, {.method = method, .iterations = 2000});
        CHECK(solution.ending == exact::Ending::GaveUp);
        CHECK(solution.error > 0.1);
        CHECK(std::isfinite(solution.impulses[0]));
    }
}

TEST_CASE("exact methods: an answer as the guess needs no iteration, and solves repeat") {
    const Problem problem = test::brickWall({.size = 4, .agitation = 1});
    const Solution first = solve(problem);
    CHECK(solve(problem).impulses == first.impulses);
    CHECK(solve(problem, {}, first.impulses).iterations == 0);
    CHECK(solve(Problem{}).converged());
}

TEST_CASE("exact methods: the error as a velocity does not depend on the masses") {
    for (const double mass : {1e-9, 1.0, 1e9}) {
        Problem problem = particle(0.5, {-1, 3, 4});
        for (auto& entry : problem.mass.entries) entry.value *= mass;
        for (double& momentum : problem.momentum) momentum *= mass;
        const Solution solution = solve(problem, {.measure = exact::Measure::Velocity});
        CHECK(solution.converged());
        CHECK(near(solution.globalVelocities, {0, 2.7, 3.6}, 1e-7));
    }
}

TEST_CASE("exact methods: nonsense is refused with its cause") {
    const auto changed = [](const auto& change) {
        Problem problem = particle(0.5, {-1, 0, 0});
        change(problem);
        return solve(problem);
    };
    CHECK_THROWS_WITH(changed([](Problem& p) { p.friction[0] = -1; }), ContainsSubstring("mu[0] is negative"));
    CHECK_THROWS_WITH(changed([](Problem& p) { p.momentum[1] = NAN; }), ContainsSubstring("f[1] is not finite"));
    CHECK_THROWS_WITH(changed([](Problem& p) { p.offset.pop_back(); }), ContainsSubstring("w has 2 entries"));
    CHECK_THROWS_WITH(changed([](Problem& p) { p.jacobian.entries[0].row = 3; }), ContainsSubstring("outside"));
    CHECK_THROWS_WITH(changed([](Problem& p) { p.mass.entries[2].value = 0; }), ContainsSubstring("M is singular"));
}
