#include "engine/learn/prior_fit.h"

#include <Eigen/Cholesky>
#include <functional>

#include "engine/base/require.h"

namespace jostle {

LessonSums::LessonSums(std::span<const double> numbers) {
    require(numbers.size() == sums_.size(), "the sums of lessons have another size");
    std::ranges::copy(numbers, sums_.begin());
}

void LessonSums::add(const Lesson& lesson) {
    std::array<double, kSize> row{};
    std::ranges::copy(lesson.features, row.begin());
    row.back() = lesson.solved;
    for (int i = 0; i < kSize; ++i) {
        for (int j = 0; j < kSize; ++j) sums_[i * kSize + j] += row[i] * row[j];
    }
    ++sums_.back();
}

void LessonSums::add(const LessonSums& other) {
    std::ranges::transform(sums_, other.sums_, sums_.begin(), std::plus());
}

PriorWeights LessonSums::fit() const {
    const Eigen::Map<const Eigen::MatrixXd> sums(sums_.data(), kSize, kSize);
    Eigen::MatrixXd precision = sums.topLeftCorner(kPriorFeatures, kPriorFeatures);
    precision.diagonal().array() += kPriorPrecision;
    const Eigen::VectorXd mean = precision.llt().solve(sums.col(kPriorFeatures).head(kPriorFeatures));
    PriorWeights weights{};
    std::copy_n(mean.data(), kPriorFeatures, weights.begin());
    return weights;
}

double LessonSums::errorOf(const PriorWeights& weights) const {
    const auto factor = [&](int i) { return i < kPriorFeatures ? weights[i] : -1; };
    double error = 0;
    for (int i = 0; i < kSize; ++i) {
        for (int j = 0; j < kSize; ++j) error += factor(i) * sums_[i * kSize + j] * factor(j);
    }
    return std::sqrt(std::max(error, 0.0) / sums_[kSize * kSize - 1]);
}

}  // namespace jostle
