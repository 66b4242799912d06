#include "engine/solver/block_scale.h"

#include <Eigen/Cholesky>
#include <stdexcept>

#include "engine/base/parallel.h"

namespace jostle {

void BlockScale::prepare(const Block& block) {
    size_ = sizeOf(block.velocity);
    acceleration_ = block.force;
    block.applyInverseMass(acceleration_);

    factor_.resize(block.velocity.size() * block.velocity.size());
    Eigen::Map<Eigen::MatrixXd> matrix(factor_.data(), size_, size_);
    matrix.setIdentity();
    for (int i = 0; i < size_; ++i) block.applyInverseMass({matrix.col(i).data(), block.velocity.size()});
    if (Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(matrix).info() != Eigen::Success) {  // In place.
        throw std::invalid_argument("a block's inverse mass is not positive definite");
    }
}

Vec3 BlockScale::scaledJacobian(std::span<const Vec3> jacobian, int row) const {
    Vec3 sum;
    for (int i = row; i < size_; ++i) sum += factor_[row * size_ + i] * jacobian[i];
    return sum;
}

void BlockScale::addScaled(int column, double amount, std::span<double> target) const {
    for (int i = column; i < size_; ++i) target[i] += amount * factor_[column * size_ + i];
}

}  // namespace jostle
