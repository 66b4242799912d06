#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <Eigen/Dense>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "engine/solver/newton/factor_pattern.h"
#include "engine/solver/newton/factorisation.h"
#include "tests/engine/worlds.h"

using namespace jostle;
using namespace jostle::newton;
using jostle::test::Random;

namespace {

/// I + sum(J^T G J) on a random graph, as a product and as the kernels' input.
struct System {
    System(unsigned seed, int size) : nodes(size), random(seed) {
        for (int i = 0; i < 4 * nodes; ++i) {
            const int a = i % nodes;
            edges.emplace_back(a, (a + static_cast<int>(random.between(1, nodes))) % nodes);
        }
        pattern.analyse(nodes, edges);
        matrix = pattern.layOut();
        for (const auto& [a, b] : edges) {
            addConstraint(std::min(pattern.rowOf(a), pattern.rowOf(b)), std::max(pattern.rowOf(a), pattern.rowOf(b)));
        }
    }

    void addConstraint(int first, int second) {
        const Vec3 root = random.vector(10);
        Eigen::VectorXd weighted = Eigen::VectorXd::Zero(6 * nodes);
        for (const int row : {first, second}) {
            Jacobian& jacobian = jacobians.emplace_back();
            for (int k = 0; k < 18; ++k) {
                jacobian.rows[k / 6].value[k % 6] = random.between(-1, 1);
                weighted[6 * row + k % 6] += root[k / 6] * jacobian.rows[k / 6].value[k % 6];
            }
        }
        weights.push_back({{root.x * root, root.y * root, root.z * root}});
        roots.push_back(weighted);
        termStart.push_back(termStart.back() + 2);
        places.insert(places.end(),
                      {pattern.placeOf(first, first), pattern.placeOf(first, second), pattern.placeOf(second, second)});
    }

    [[nodiscard]] Eigen::VectorXd times(const Eigen::VectorXd& x) const {
        Eigen::VectorXd product = x;
        for (const Eigen::VectorXd& root : roots) product += root.dot(x) * root;
        return product;
    }

    /// With every G times `sign`. Empty if the factorisation fails.
    Eigen::VectorXd solve(const Kernels& kernels, const Eigen::VectorXd& right, double sign) {
        std::vector<Block6> blocks(matrix.rowStart[nodes]);
        std::vector<Row8> x(nodes);
        std::vector<int> scratch;
        for (int i = 0; i < 6 * nodes; ++i) x[i / 6].value[i % 6] = right[i];
        std::vector<Mat3> signedWeights = weights;
        for (Mat3& weight : signedWeights) {
            for (Vec3& column : weight.column) column = sign * column;
        }
        matrix.blocks = blocks.data();
        const Assembly assembly{static_cast<int>(weights.size()), termStart.data(), jacobians.data(),
                                signedWeights.data(), places.data()};
        if (!assembleAndFactor(kernels, matrix, assembly, scratch)) return {};
        kernels.backSolve(matrix, x.data());
        return Eigen::VectorXd::NullaryExpr(6 * nodes, [&](Eigen::Index i) { return x[i / 6].value[i % 6]; });
    }

    int nodes;
    Random random;
    std::vector<Edge> edges;
    FactorPattern pattern;
    BlockMatrix matrix;
    std::vector<int> termStart{0}, places;
    std::vector<Jacobian> jacobians;
    std::vector<Mat3> weights;
    std::vector<Eigen::VectorXd> roots;  ///< Each G has rank one, so its J^T G J is r r^T.
};

}  // namespace

TEST_CASE("The block factor solves its system, to the same bits on every instruction set") {
    System system(GENERATE(1, 2, 3), 30);
    const Eigen::VectorXd right = Eigen::VectorXd::LinSpaced(6 * system.nodes, -1, 2);
    const Eigen::VectorXd reference = system.solve(kernelsFor(InstructionSet::Scalar), right, 1);
    REQUIRE(reference.size() == right.size());
    CHECK((system.times(reference) - right).norm() < 1e-10);
    for (const InstructionSet set : availableInstructionSets()) {
        CAPTURE(name(set));
        CHECK((system.solve(kernelsFor(set), right, 1) - reference).norm() == 0);
        CHECK(system.solve(kernelsFor(set), right, -1).size() == 0);
    }
}

TEST_CASE("A large block factor solves its system, to the same bits on any number of threads") {
    System system(GENERATE(1, 2), 250);
    REQUIRE(system.pattern.blockCount() > 5000);
    const Eigen::VectorXd right = Eigen::VectorXd::LinSpaced(6 * system.nodes, -1, 2);
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 5);
    const auto solveOn = [&](int threads, double sign) {
        return tbb::task_arena(threads).execute([&] { return system.solve(bestKernels(), right, sign); });
    };
    const Eigen::VectorXd alone = solveOn(1, 1);
    REQUIRE(alone.size() == right.size());
    CHECK((system.times(alone) - right).norm() < 1e-11 * right.norm());
    CHECK((solveOn(5, 1) - alone).norm() == 0);
    CHECK(solveOn(5, -1).size() == 0);
}

TEST_CASE("The ordering leaves a star without fill") {
    std::vector<Edge> edges;
    for (int i = 1; i < 20; ++i) edges.emplace_back(0, i);
    FactorPattern pattern;
    pattern.analyse(20, edges);
    CHECK(pattern.blockCount() == 20 + 19);
}
