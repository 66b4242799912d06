#include "app/study/statistics.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <numbers>
#include <random>

#include "app/study/report/html.h"

using namespace jostle::app;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

// The gains in sleep of Student's ten patients (1908), for which the paired test is in every textbook.
TEST_CASE("a paired t-test gives Student's own result") {
    const Estimate gain = estimateMean(std::vector{1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4});
    CHECK_THAT(gain.value, WithinAbs(1.58, 1e-12));
    CHECK_THAT(gain.t(), WithinAbs(4.0621, 1e-4));
    CHECK_THAT(gain.pTwoSided(), WithinAbs(0.002833, 1e-6));
    CHECK_THAT(gain.low(), WithinAbs(0.7001, 1e-4));
    CHECK_THAT(gain.high(), WithinAbs(2.4599, 1e-4));
    CHECK_THAT(gain.pBelow(gain.high()), WithinRel(0.025, 1e-9));
}

TEST_CASE("with two values the t distribution is Cauchy's") {
    CHECK_THAT(estimateMean(std::vector{-4.0, -2.0}).pBelow(0),
               WithinRel(0.5 + std::atan(-3) / std::numbers::pi, 1e-12));
}

TEST_CASE("95% of the intervals hold the true mean and the true slope") {
    constexpr int kTrials = 4000;
    std::mt19937 random(1);
    std::normal_distribution noise;
    const std::vector<double> x{0, 1, 2, 4, 7};
    int means = 0, slopes = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
        std::vector<double> errors, y;
        for (const double place : x) y.push_back(1 + 3 * place + errors.emplace_back(noise(random)));
        const Estimate mean = estimateMean(errors), slope = estimateSlope(x, y);
        means += mean.low() < 0 && mean.high() > 0 ? 1 : 0;
        slopes += slope.low() < 3 && slope.high() > 3 ? 1 : 0;
    }
    // Four standard deviations of the count.
    CHECK_THAT(means, WithinAbs(0.95 * kTrials, 55));
    CHECK_THAT(slopes, WithinAbs(0.95 * kTrials, 55));
}

TEST_CASE("samples that are too small or too even give no false figure") {
    CHECK(std::isnan(estimateMean({}).value));
    CHECK(std::isnan(estimateMean(std::vector{2.0}).low()));
    CHECK(std::isnan(estimateMean(std::vector{2.0}).pBelow(3)));
    CHECK(std::isnan(estimateMean(std::vector{0.0, 0.0, 0.0}).pTwoSided()));
    CHECK(estimateMean(std::vector{0.1, 0.1, 0.1}).pTwoSided() == 0);
    CHECK(estimateMean(std::vector{0.1, 0.1, 0.1}).pBelow(0) == 1);
    CHECK(percentileOf({5, 1, 3}, 50) == 3);
    CHECK(percentileOf({5, 1, 3}, 100) == 5);
}

TEST_CASE("a report's numbers have three digits") {
    CHECK(numberText(0.012345) == "0.0123");
    CHECK(numberText(999.7) == "1,000");
    CHECK(numberText(-1234567) == "−1,234,567");
    CHECK(numberText(2.5e-7) == "2.5e−7");
    CHECK(numberText(3e12) == "3.0e12");
    CHECK(changeText(0.77) == "−23%");
    CHECK(changeText(0.004) == "−99.6%");
    CHECK(changeText(4.2) == "×4.2");
}
