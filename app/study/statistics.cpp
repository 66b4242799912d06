#include "app/study/statistics.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <numeric>

namespace jostle::app {
namespace {

/// Boost's default of long double only costs build time here.
using Policy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using StudentsT = boost::math::students_t_distribution<double, Policy>;

double shareBelow(double t, int freedom) {
    if (freedom < 1 || std::isnan(t)) return NAN;
    if (std::isinf(t)) return t < 0 ? 0 : 1;
    return cdf(StudentsT(freedom), t);
}

double halfInterval(const Estimate& estimate) {
    return estimate.freedom < 1 ? NAN : quantile(StudentsT(estimate.freedom), 0.975) * estimate.standardError;
}

/// The sum of the products of their deviations from their means.
double comoment(std::span<const double> x, std::span<const double> y) {
    const double meanX = meanOf(x), meanY = meanOf(y);
    double sum = 0;
    for (std::size_t i = 0; i < x.size(); ++i) sum += (x[i] - meanX) * (y[i] - meanY);
    return sum;
}

}  // namespace

// Summed about the first, so that equal values give exactly that value, and no spread.
double meanOf(std::span<const double> sample) {
    if (sample.empty()) return NAN;
    double sum = 0;
    for (const double value : sample) sum += value - sample[0];
    return sample[0] + sum / static_cast<double>(sample.size());
}

double deviationOf(std::span<const double> sample) {
    return sample.size() < 2 ? NAN : std::sqrt(comoment(sample, sample) / static_cast<double>(sample.size() - 1));
}

double percentileOf(std::vector<double> sample, std::size_t rank) {
    if (sample.empty()) return NAN;
    const auto place = sample.begin() + static_cast<long>(std::min(sample.size() * rank / 100, sample.size() - 1));
    std::ranges::nth_element(sample, place);
    return *place;
}

double Estimate::low() const { return value - halfInterval(*this); }

double Estimate::high() const { return value + halfInterval(*this); }

double Estimate::pTwoSided() const { return 2 * shareBelow(-std::abs(t()), freedom); }

double Estimate::pBelow(double bound) const { return shareBelow((value - bound) / standardError, freedom); }

Estimate estimateMean(std::span<const double> sample) {
    const auto count = static_cast<int>(sample.size());
    return {meanOf(sample), deviationOf(sample) / std::sqrt(count), std::max(0, count - 1)};
}

Estimate estimateSlope(std::span<const double> x, std::span<const double> y) {
    const int freedom = static_cast<int>(x.size()) - 2;
    const double spread = comoment(x, x), slope = comoment(x, y) / spread;
    if (freedom < 1) return {slope};
    const double unexplained = std::max(0.0, comoment(y, y) - slope * slope * spread);
    return {slope, std::sqrt(unexplained / freedom / spread), freedom};
}

}  // namespace jostle::app
