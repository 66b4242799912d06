#include "engine/io/expectation.h"

#include <catch2/catch_test_macros.hpp>

#include "engine/simulation.h"

using namespace jostle;

namespace {

/// It leaves (1, 2, 3) at 1 m/s along x.
Simulation drifter() {
    Model model;
    model.gravity = {};
    model.dt = 0.25;
    model.addBody({"ball", Shape::sphere(1), 1, 0, {{1, 2, 3}, {}}, {{1, 0, 0}, {}}, {}});
    return Simulation(model);
}

/// The verdict on x at 1, 1.25, 1.5, 1.75 and, after the end, 2.
std::vector<Verdict> verdicts(Moment at, double low, double high) {
    Simulation simulation = drifter();
    Checker checker({{"", 0, Quantity::X, at, low, high}}, simulation, 0.75);
    std::vector<Verdict> seen;
    while (seen.size() < 5) {
        seen.push_back(checker.results()[0].verdict);
        simulation.step();
        checker.observe(simulation);
    }
    return seen;
}

}  // namespace

TEST_CASE("a verdict is final only when no later state can change it") {
    using enum Verdict;
    CHECK(verdicts(Moment::End, 1.4, 1.8) == std::vector{Pending, Pending, Passing, Passed, Passed});
    CHECK(verdicts(Moment::End, 1.1, 1.3) == std::vector{Pending, Passing, Pending, Failed, Failed});
    CHECK(verdicts(Moment::Max, 1.1, 1.3) == std::vector{Pending, Passing, Failed, Failed, Failed});
    CHECK(verdicts(Moment::Max, 1.9, 3) == std::vector{Pending, Pending, Pending, Failed, Failed});
    CHECK(verdicts(Moment::Min, 1, 1) == std::vector{Passing, Passing, Passing, Passed, Passed});
    CHECK(verdicts(Moment::Min, 1.1, 3) == std::vector{Failed, Failed, Failed, Failed, Failed});
}

TEST_CASE("each field has its value") {
    const std::array<double, 12> values{1, 2, 3, 2, 3, 6, 1, 4, 8, 7, 9, 5};
    for (std::size_t i = 0; i < values.size(); ++i) {
        INFO(kQuantityNames[i]);
        CHECK(valueOf(static_cast<Quantity>(i), {1, 5, 7}, {1, 2, 3}, {{2, 3, 6}, {1, 4, 8}}) == values[i]);
    }
}

TEST_CASE("an extreme does not hide a value that was not a number") {
    for (const Moment at : {Moment::End, Moment::Max, Moment::Min}) {
        CHECK(std::isnan(combined(at, combined(at, 1, NAN), 2)));
    }
}
