#include <Eigen/Dense>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "engine/solver/kernels.h"
#include "engine/solver/newton/factor_pattern.h"
#include "tests/engine/worlds.h"

using namespace jostle;
using namespace jostle::newton;
using jostle::test::Random;

namespace {

constexpr int kNodes = 30;

/// I + sum(J^T G J) on a random graph, as a dense matrix and as the kernels' input.
struct System {
    explicit System(unsigned seed) : random(seed) {
        for (int i = 0; i < 2 * kNodes; ++i) {
            const int a = i % kNodes;
            edges.emplace_back(a, (a + static_cast<int>(random.between(1, kNodes))) % kNodes);
        }
        pattern.analyse(kNodes, edges);
        matrix = pattern.layOut();
        for (const auto& [a, b] : edges) {
            addConstraint(std::min(pattern.rowOf(a), pattern.rowOf(b)), std::max(pattern.rowOf(a), pattern.rowOf(b)));
        }
    }

    void addConstraint(int first, int second) {
        Eigen::MatrixXd j = Eigen::MatrixXd::Zero(3, 6 * kNodes);
        for (const int row : {first, second}) {
            Jacobian& jacobian = jacobians.emplace_back();
            for (int k = 0; k < 18; ++k) {
                j(k / 6, 6 * row + k % 6) = jacobian.rows[k / 6].value[k % 6] = random.between(-1, 1);
            }
        }
        const Vec3 root = random.vector(10);
        weights.push_back({{root.x * root, root.y * root, root.z * root}});
        const Eigen::RowVectorXd weighted = Eigen::RowVector3d(root.x, root.y, root.z) * j;
        dense += weighted.transpose() * weighted;
        termStart.push_back(termStart.back() + 2);
        places.insert(places.end(),
                      {pattern.placeOf(first, first), pattern.placeOf(first, second), pattern.placeOf(second, second)});
    }

    /// Empty if the factorisation fails.
    Eigen::VectorXd solve(const Kernels& kernels, const Eigen::VectorXd& right, double diagonal) {
        std::vector<Block6> blocks(matrix.rowStart[kNodes]);
        std::vector<Row8> x(kNodes);
        std::vector<int> scratch(kNodes);
        for (int i = 0; i < 6 * kNodes; ++i) {
            blocks[matrix.rowStart[i / 6]].rows[i % 6].value[i % 6] = diagonal;
            x[i / 6].value[i % 6] = right[i];
        }
        matrix.blocks = blocks.data();
        kernels.addConstraints(matrix, {static_cast<int>(weights.size()), termStart.data(), jacobians.data(),
                                        weights.data(), places.data()});
        if (!kernels.factor(matrix, scratch.data())) return {};
        kernels.backSolve(matrix, x.data());
        return Eigen::VectorXd::NullaryExpr(6 * kNodes, [&](Eigen::Index i) { return x[i / 6].value[i % 6]; });
    }

    Random random;
    std::vector<Edge> edges;
    FactorPattern pattern;
    BlockMatrix matrix;
    std::vector<int> termStart{0}, places;
    std::vector<Jacobian> jacobians;
    std::vector<Mat3> weights;
    Eigen::MatrixXd dense = Eigen::MatrixXd::Identity(6 * kNodes, 6 * kNodes);
};

}  // namespace

TEST_CASE("The block factor solves its system, to the same bits on every instruction set") {
    System system(GENERATE(1, 2, 3));
    const Eigen::VectorXd right = Eigen::VectorXd::LinSpaced(6 * kNodes, -1, 2);
    const Eigen::VectorXd reference = system.solve(kernelsFor(InstructionSet::Scalar), right, 1);
    REQUIRE(reference.size() == right.size());
    CHECK((system.dense * reference - right).norm() < 1e-10);
    for (const InstructionSet set : availableInstructionSets()) {
        CAPTURE(name(set));
        CHECK((system.solve(kernelsFor(set), right, 1) - reference).norm() == 0);
        CHECK(system.solve(kernelsFor(set), right, -1).size() == 0);
    }
}

TEST_CASE("The ordering leaves a star without fill") {
    std::vector<Edge> edges;
    for (int i = 1; i < 20; ++i) edges.emplace_back(0, i);
    FactorPattern pattern;
    pattern.analyse(20, edges);
    CHECK(pattern.blockCount() == 20 + 19);
}
