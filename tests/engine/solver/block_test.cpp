// The solver's own entry, on a block that is not a rigid body.
#include <Eigen/Dense>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "engine/solver/solver.h"
#include "tests/engine/worlds.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::WithinAbs;

namespace {

constexpr int kSize = 7;
constexpr double kStep = 0.01;
using Vector = Eigen::Matrix<double, kSize, 1>;
using Matrix = Eigen::Matrix<double, kSize, kSize>;

/// Seven velocities, all coupled, as a robot arm's are.
class DenseBlock final : public Block {
public:
    explicit DenseBlock(Random& random) : Block(kSize) {
        const Matrix root = Matrix::NullaryExpr([&] { return random.between(-1, 1); });
        mass = root * root.transpose() + 0.1 * Matrix::Identity();
        for (double& value : velocity) value = random.between(-1, 1);
        for (double& value : force) value = random.between(-10, 10);
    }

    void applyInverseMass(std::span<double> x) const override {
        Vector::Map(x.data()) = mass.llt().solve(Vector::Map(x.data())).eval();
    }

    Matrix mass;
};

BlockContact::End endOnBlock(Random& random) {
    BlockContact::End end;
    end.block = 0;
    for (int i = 0; i < kSize; ++i) end.jacobian.push_back(random.vector(1));
    return end;
}

/// A block that touches the world twice, a ball once and itself once.
struct Rig {
    explicit Rig(unsigned seed, double friction) : random(seed), block(random) {
        for (int i = 0; i < 4; ++i) {
            contacts.push_back({{}, endOnBlock(random), normalized(random.vector(1)), 0, friction, {}});
        }
        contacts[2].a.body = 0;
        contacts[2].a.anchor = 0.1 * contacts[2].normal;
        contacts[3].a = endOnBlock(random);
    }

    SolveReport solve(const Params& params) {
        const std::array<Block*, 1> blocks{&block};
        const Problem problem{kStep, {}, {&ball, 1}, {&pose, 1}, {&twist, 1}, {}, {}, {}, blocks, contacts};
        std::array<NodeMemory, 2> memory{};
        StageClock clock;
        return Solver().solve(problem, params, memory, {}, clock);
    }

    [[nodiscard]] Vec3 velocityOf(const BlockContact::End& end) const {
        Vec3 velocity = end.body == 0 ? pointVelocity(twist, end.anchor) : Vec3{};
        for (std::size_t i = 0; i < end.jacobian.size(); ++i) velocity += block.velocity[i] * end.jacobian[i];
        return velocity;
    }

    [[nodiscard]] Vector contactForceOnBlock() const {
        Vector sum = Vector::Zero();
        for (const BlockContact& contact : contacts) {
            for (int i = 0; i < kSize; ++i) {
                sum[i] +=
                    dot(contact.b.jacobian[i] - (contact.a.block == 0 ? contact.a.jacobian[i] : Vec3{}), contact.force);
            }
        }
        return sum;
    }

    Random random;
    DenseBlock block;
    Inertia ball{2, {0.008, 0.008, 0.008}};
    Pose pose;
    Twist twist;
    std::vector<BlockContact> contacts;
};

}  // namespace

TEST_CASE("Contacts on a block with 7 velocities meet Newton's, Signorini's and Coulomb's laws") {
    const double friction = GENERATE(0.0, 0.3);
    const bool byNewton = GENERATE(false, true);
    Params params;
    params.sweeps = byNewton ? 1 : 1000;
    params.newtonSteps = byNewton ? 100 : 0;
    params.newtonThreshold = 1e-7;
    params.tolerance = 1e-7;
    int loaded = 0, newtonSteps = 0;
    for (unsigned seed = 0; seed < 20; ++seed) {
        CAPTURE(friction, byNewton, seed);
        Rig rig(seed, friction);
        const Vector before = Vector::Map(rig.block.velocity.data());
        newtonSteps += rig.solve(params).newtonSteps;

        // The sweeps are in float, on speeds and impulses near 1.
        const Vector force = Vector::Map(rig.block.force.data()) + rig.contactForceOnBlock();
        CHECK((rig.block.mass * (Vector::Map(rig.block.velocity.data()) - before) - kStep * force).norm() < 1e-4);
        CHECK(norm(rig.ball.mass * rig.twist.linear + kStep * rig.contacts[2].force) < 1e-4);
        for (const BlockContact& contact : rig.contacts) {
            const Vec3 velocity = rig.velocityOf(contact.b) - rig.velocityOf(contact.a),
                       impulse = kStep * contact.force;
            const double opening = dot(velocity, contact.normal), push = dot(impulse, contact.normal);
            const Vec3 slip = velocity - opening * contact.normal, drag = impulse - push * contact.normal;
            CHECK(opening > -1e-4);
            CHECK(push > -1e-6);
            CHECK(push * opening < 1e-4);
            CHECK(norm(drag) < friction * push + 1e-5);
            CHECK_THAT(dot(drag, slip), WithinAbs(-friction * push * norm(slip), 1e-4));  // Greatest dissipation.
            loaded += static_cast<int>(push > 1e-3);
        }
    }
    CHECK(loaded > 20);
    CHECK((newtonSteps > 0) == byNewton);
}

TEST_CASE("Substeps and the projection take a block out of overlap") {
    Rig rig(1, 0.5);
    rig.contacts.resize(2);
    for (BlockContact& contact : rig.contacts) contact.gap = -0.02;
    Params params;
    params.substeps = GENERATE(1, 4);
    rig.solve(params);
    for (const BlockContact& contact : rig.contacts) {
        double gap = -0.02;
        for (int i = 0; i < kSize; ++i) gap += rig.block.displacement[i] * dot(contact.normal, contact.b.jacobian[i]);
        CHECK(gap > -params.deadBand);
        CHECK_THAT(contact.gap, WithinAbs(gap, 1e-12));
    }
}
