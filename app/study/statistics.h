// Whatever a sample is too small to give is NaN.
#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace jostle::app {

double meanOf(std::span<const double> sample);

/// The sample's standard deviation, over n - 1.
double deviationOf(std::span<const double> sample);

/// The value that `rank` percent of the sample lie below.
double percentileOf(std::vector<double> sample, std::size_t rank);

/// A figure whose error follows Student's t distribution.
struct Estimate {
    double value = NAN, standardError = NAN;
    int freedom = 0;  ///< Degrees of it.

    /// The 95% confidence interval.
    [[nodiscard]] double low() const;
    [[nodiscard]] double high() const;

    /// Against a true value of 0.
    [[nodiscard]] double t() const { return value / standardError; }
    [[nodiscard]] double pTwoSided() const;

    /// One-sided, against a true value of `bound` or more.
    [[nodiscard]] double pBelow(double bound) const;
};

/// Of paired differences, it gives the paired t-test.
Estimate estimateMean(std::span<const double> sample);

/// Of the least-squares line.
Estimate estimateSlope(std::span<const double> x, std::span<const double> y);

}  // namespace jostle::app
