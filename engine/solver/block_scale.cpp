#include "engine/solver/block_scale.h"

#include "engine/base/parallel.h"
#include "engine/base/require.h"
#include "engine/math/cholesky.h"

namespace jostle {

void BlockScale::prepare(const Block& block) {
    size_ = sizeOf(block.velocity);
    acceleration_ = block.force;
    block.applyInverseMass(acceleration_);

    factor_.assign(block.velocity.size() * block.velocity.size(), 0);
    for (int i = 0; i < size_; ++i) {
        factor_[i * size_ + i] = 1;
        block.applyInverseMass({&factor_[i * size_], block.velocity.size()});
    }
    factorCholesky(factor_, size_, 0);
    for (int i = 0; i < size_; ++i) {
        require(factor_[i * size_ + i] > 0, "a block's inverse mass is not positive definite");
    }
}

Vec3 BlockScale::scaledJacobian(std::span<const Vec3> jacobian, int row) const {
    Vec3 sum;
    for (int i = row; i < size_; ++i) sum += factor_[i * size_ + row] * jacobian[i];
    return sum;
}

void BlockScale::addScaled(int column, double amount, std::span<double> target) const {
    for (int i = column; i < size_; ++i) target[i] += amount * factor_[i * size_ + column];
}

}  // namespace jostle
