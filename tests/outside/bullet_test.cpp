#include <jostle/bullet/recorder.h>
#include <jostle/bullet/solver.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <filesystem>

using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

namespace {

constexpr btScalar kStep = 1.0F / 60, kG = 9.81F;

btTransform at(const btVector3& position) { return btTransform(btQuaternion::getIdentity(), position); }

/// A Bullet world with z up, under jostle's solver unless it is given another.
class Rig {
public:
    explicit Rig(btConstraintSolver* other = nullptr)
        : world(&dispatcher_, &broadphase_, other != nullptr ? other : &solver, &configuration_) {
        world.setGravity({0, 0, -kG});
    }

    template <class Shape, class... Arguments>
    btRigidBody& add(btScalar mass, const btVector3& position, Arguments... arguments) {
        btCollisionShape& shape = *shapes_.emplace_back(std::make_unique<Shape>(arguments...));
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &shape);
        if (mass > 0) shape.calculateLocalInertia(mass, info.m_localInertia);
        info.m_startWorldTransform = at(position);
        info.m_friction = btSqrt(0.5F);  // A pair's is the product.
        btRigidBody& body = *bodies_.emplace_back(std::make_unique<btRigidBody>(info));
        body.setActivationState(DISABLE_DEACTIVATION);
        world.addRigidBody(&body);
        return body;
    }

    btRigidBody& cube(btScalar mass, const btVector3& position, btScalar edge = 0.2F) {
        return add<btBoxShape>(mass, position, btVector3(edge, edge, edge) / 2);
    }
    btRigidBody& floor() { return add<btBoxShape>(0, {0, 0, -1}, btVector3(30, 30, 1)); }

    template <class Constraint, class... Arguments>
    Constraint& join(Arguments&&... arguments) {
        auto constraint = std::make_unique<Constraint>(arguments...);
        Constraint& made = *constraint;
        world.addConstraint(constraints_.emplace_back(std::move(constraint)).get(), true);
        return made;
    }

    void run(int steps) {
        for (int i = 0; i < steps; ++i) {
            world.stepSimulation(kStep, 0);
            if (!solver.lastError().empty()) FAIL(solver.lastError());
        }
    }

    /// Upward, of all contacts with the body.
    btScalar supportOf(const btRigidBody& body) {
        btScalar impulse = 0;
        for (int i = 0; i < dispatcher_.getNumManifolds(); ++i) {
            const btPersistentManifold& manifold = *dispatcher_.getManifoldByIndexInternal(i);
            const btScalar side = manifold.getBody0() == &body ? 1.0F : manifold.getBody1() == &body ? -1.0F : 0.0F;
            for (int k = 0; k < manifold.getNumContacts(); ++k) {
                impulse += side * manifold.getContactPoint(k).m_appliedImpulse *
                           manifold.getContactPoint(k).m_normalWorldOnB.z();
            }
        }
        return impulse / kStep;
    }

    jostle::BulletSolver solver;

private:
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    std::vector<std::unique_ptr<btCollisionShape>> shapes_;
    std::vector<std::unique_ptr<btRigidBody>> bodies_;
    std::vector<std::unique_ptr<btTypedConstraint>> constraints_;

public:
    btDiscreteDynamicsWorld world;
};

btRigidBody& ground() { return btTypedConstraint::getFixedBody(); }
const btVector3& placeOf(const btRigidBody& body) { return body.getCenterOfMassPosition(); }

}  // namespace

TEST_CASE("A stack stands under a hundred times its weight, and Bullet's contacts tell the forces") {
    Rig rig;
    const btRigidBody& floor = rig.floor();
    for (int i = 0; i < 3; ++i) rig.cube(1, {0.002F * btScalar(i), 0, 0.1F + 0.2F * btScalar(i)});
    const btRigidBody& top = rig.cube(100, {0, 0.003F, 0.75F}, 0.3F);
    rig.run(300);
    CHECK_THAT(placeOf(top).z(), WithinAbs(0.75, 1e-4));
    CHECK_THAT(placeOf(top).x(), WithinAbs(0, 1e-3));
    CHECK_THAT(rig.supportOf(floor), WithinRel(-103 * kG, 1e-3F));
}

TEST_CASE("A column that is built all but touching never drops") {
    Rig rig;
    rig.floor();
    btRigidBody* top = nullptr;
    for (int i = 0; i < 20; ++i) {
        top = &rig.cube(20, {0.01F * btScalar(i % 2), 0, 0.25F + 0.50001F * btScalar(i)}, 0.5F);
        top->getWorldTransform().setRotation(btQuaternion({0, 0, 1}, 0.04F * btScalar(i % 3)));
    }
    btScalar lowest = 10;
    for (int step = 0; step < 300; ++step) {
        rig.run(1);
        lowest = btMin(lowest, placeOf(*top).z());
    }
    CHECK(lowest > 9.749);
    CHECK(top->getLinearVelocity().length() < 1e-3);
}

TEST_CASE("Round shapes roll at their known speeds, and do not sink") {
    Rig rig;
    rig.floor();
    const bool wheel = GENERATE(false, true);
    btRigidBody& body = wheel ? rig.add<btCylinderShape>(1, {-5, 0, 0.3F}, btVector3(0.3F, 0.2F, 0.3F))
                              : rig.add<btSphereShape>(1, {-5, 0, 0.3F}, 0.3F);
    rig.run(30);
    body.setLinearVelocity({3, 0, 0});
    rig.run(60);
    // Bullet's points on a cylinder are approximate.
    CHECK_THAT(body.getLinearVelocity().x(), WithinRel(wheel ? 2.0 : 15.0 / 7, wheel ? 0.05 : 0.005));
    CHECK_THAT(placeOf(body).z(), WithinAbs(0.3, wheel ? 2e-3 : 1e-4));
}

TEST_CASE("Forces, a body's own gravity, restitution and kinematic bodies mean what they do in Bullet") {
    Rig rig;
    btRigidBody& belt = rig.floor();
    btRigidBody& crate = rig.cube(2, {0, 0, 0.1F});
    SECTION("a push beyond friction") {
        rig.run(10);
        for (int i = 0; i < 60; ++i) {
            crate.applyCentralForce({0.6F * 2 * kG, 0, 0});
            rig.run(1);
        }
        CHECK_THAT(crate.getLinearVelocity().x(), WithinRel(0.1F * kG, 0.002F));
        CHECK_THAT(placeOf(crate).z(), WithinAbs(0.1, 1e-4));
    }
    SECTION("a balloon") {
        btRigidBody& balloon = rig.cube(1, {5, 0, 5});
        balloon.setGravity({0, 0, 1});
        rig.run(60);
        CHECK_THAT(balloon.getLinearVelocity().z(), WithinRel(1.0, 1e-4));
    }
    SECTION("a bounce") {
        btRigidBody& ball = rig.add<btSphereShape>(1, {3, 0, 0.5F}, 0.2F);
        ball.setGravity({0, 0, 0});
        ball.setLinearVelocity({0, 0, -2});
        ball.setRestitution(0.6F);
        belt.setRestitution(1);
        rig.run(20);
        CHECK_THAT(ball.getLinearVelocity().z(), WithinRel(1.2, 1e-3));
    }
    SECTION("a moving floor") {
        belt.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
        for (int i = 1; i <= 60; ++i) {
            belt.setWorldTransform(at({kStep * btScalar(i), 0, -1}));
            rig.run(1);
        }
        CHECK_THAT(crate.getLinearVelocity().x(), WithinRel(1.0, 1e-3));
    }
}

TEST_CASE("Factors of zero keep a body upright and in its plane") {
    Rig rig;
    rig.floor();
    btRigidBody& walker = rig.add<btCapsuleShapeZ>(70, {0, 0, 0.8F}, 0.3F, 1.0F);
    walker.setAngularFactor(0);
    walker.setLinearFactor({1, 0, 1});
    walker.setLinearVelocity({2, 0, 0});
    rig.add<btSphereShape>(50, {0.3F, -1, 1.2F}, 0.2F).setLinearVelocity({0, 5, 0});
    rig.run(90);
    CHECK(placeOf(walker).y() == 0);
    CHECK(walker.getOrientation().w() == 1);
    CHECK_THAT(placeOf(walker).z(), WithinAbs(0.8, 1e-3));
    CHECK(walker.getLinearVelocity().length() < 1e-3);
}

TEST_CASE("Bodies fall asleep, and wake when they are struck") {
    Rig rig;
    rig.floor();
    btRigidBody& crate = rig.cube(1, {0, 0, 0.1F});
    crate.forceActivationState(ACTIVE_TAG);
    rig.run(200);
    REQUIRE_FALSE(crate.isActive());
    rig.add<btSphereShape>(5, {-0.5F, 0, 0.1F}, 0.1F).setLinearVelocity({3, 0, 0});
    rig.run(30);
    CHECK(placeOf(crate).x() > 0.1);
}

TEST_CASE("A chain of every kind of joint swings a weight of a hundred links without opening") {
    const int kind = GENERATE(0, 1, 2, 3, 4);
    Rig rig;
    btRigidBody* above = &ground();
    std::vector<std::pair<btRigidBody*, btRigidBody*>> pairs;
    for (int i = 0; i < 6; ++i) {
        btRigidBody& link = rig.cube(i == 5 ? 100 : 1, {0, 0, -0.1F - 0.2F * btScalar(i)});
        // The frames' z is the world's y.
        const btQuaternion turn({1, 0, 0}, -SIMD_HALF_PI);
        const btTransform onAbove(turn, {0, 0, i == 0 ? 0 : -0.1F}), onLink(turn, {0, 0, 0.1F});
        if (kind == 0) rig.join<btPoint2PointConstraint>(*above, link, onAbove.getOrigin(), onLink.getOrigin());
        if (kind == 1) rig.join<btHingeConstraint>(*above, link, onAbove, onLink);
        if (kind == 2) rig.join<btConeTwistConstraint>(*above, link, onAbove, onLink).setLimit(1, 1, 1);
        if (kind == 3) rig.join<btGeneric6DofConstraint>(*above, link, onAbove, onLink, true);
        if (kind == 4) rig.join<btGeneric6DofSpring2Constraint>(*above, link, onAbove, onLink);
        if (i > 0) pairs.emplace_back(above, &link);
        above = &link;
    }
    above->setLinearVelocity({1, 0, 0});
    btScalar widest = 0, farthest = 0;
    for (int step = 0; step < 240; ++step) {
        rig.run(1);
        farthest = btMin(farthest, placeOf(*above).x());
        for (const auto& [a, b] : pairs) {
            widest = btMax(widest, (a->getWorldTransform() * btVector3(0, 0, -0.1F))
                                       .distance(b->getWorldTransform() * btVector3(0, 0, 0.1F)));
        }
    }
    CAPTURE(kind);
    CHECK(widest < 1e-3);
    CHECK_THAT(farthest, WithinRel(-std::sqrt(1.1 / kG), 0.1));  // Nearly a simple pendulum's v / omega.
}

TEST_CASE("Limits, motors and springs hold the loads that statics gives") {
    Rig rig;
    btRigidBody& bar = rig.add<btBoxShape>(2, {0.5F, 0, 0}, btVector3(0.5F, 0.05F, 0.05F));
    const btVector3 origin(0, 0, 0), end(-0.5F, 0, 0), across(0, 1, 0);
    const auto droop = [&] { return std::atan2(-placeOf(bar).z(), placeOf(bar).x()); };
    btJointFeedback feedback{};
    SECTION("a hinge's limit") {
        auto& hinge = rig.join<btHingeConstraint>(ground(), bar, origin, end, across, across);
        hinge.setLimit(-0.4F, 0.4F);
        hinge.setJointFeedback(&feedback);
        rig.run(180);
        CHECK_THAT(droop(), WithinAbs(0.4, 2e-3));
        CHECK_THAT(feedback.m_appliedForceBodyB.z(), WithinRel(2 * kG, 1e-2F));
        CHECK(feedback.m_appliedTorqueBodyB.length() < 0.05);
        CHECK_THAT(feedback.m_appliedTorqueBodyA.y(), WithinRel(kG * std::cos(0.4F), 1e-2F));
    }
    SECTION("a hinge's motor, strong enough or not") {
        const btScalar torque = GENERATE(20.0F, 0.5F * kG);
        rig.join<btHingeConstraint>(ground(), bar, origin, end, across, across)
            .enableAngularMotor(true, 0, torque * kStep);
        rig.run(1);
        CHECK_THAT(bar.getAngularVelocity().y(), WithinAbs(btMax(0.0F, kG - torque) * kStep / (2 * 1.01 / 3), 2e-3));
    }
    SECTION("a cone's limit") {
        rig.join<btConeTwistConstraint>(ground(), bar, at(origin), at(end)).setLimit(0.5F, 0.5F, 0.1F);
        rig.run(180);
        CHECK_THAT(droop(), WithinAbs(0.5, 5e-3));
    }
    SECTION("a weld") {
        rig.join<btFixedConstraint>(ground(), bar, at(origin), at(end));
        rig.run(60);
        CHECK_THAT(droop(), WithinAbs(0, 1e-4));
    }
    SECTION("a slider's motor and limit") {
        auto& slider = rig.join<btSliderConstraint>(ground(), bar, at(origin), at(end), true);
        slider.setLowerLinLimit(-1);
        slider.setUpperLinLimit(0.6F);
        slider.setPoweredLinMotor(true);
        slider.setMaxLinMotorForce(50);
        slider.setTargetLinMotorVelocity(0.5F);
        rig.run(30);
        CHECK_THAT(bar.getLinearVelocity().x(), WithinRel(0.5, 1e-3));
        rig.run(120);
        CHECK_THAT(placeOf(bar).x(), WithinAbs(1.1, 0.01));
        CHECK_THAT(placeOf(bar).z(), WithinAbs(0, 1e-4));
    }
    SECTION("a spring") {
        auto& spring = rig.join<btGeneric6DofSpring2Constraint>(ground(), bar, at({0.5F, 0, 0}), at(origin));
        spring.setLimit(2, 1, -1);
        spring.enableSpring(2, true);
        spring.setStiffness(2, 100);
        spring.setDamping(2, 20);
        rig.run(240);
        CHECK_THAT(placeOf(bar).z(), WithinRel(-2 * kG / 100, 0.02F));
    }
}

TEST_CASE("A gear turns one wheel by another") {
    Rig rig;
    const btVector3 axis(0, 0, 1), center(0, 0, 0);
    btRigidBody &driver = rig.cube(1, {0, 0, 0}), &driven = rig.cube(5, {1, 0, 0});
    rig.join<btHingeConstraint>(driver, center, axis).enableAngularMotor(true, 3, 10);
    rig.join<btHingeConstraint>(driven, center, axis);
    rig.join<btGearConstraint>(driver, driven, axis, axis, 2.0F);
    rig.run(10);
    CHECK_THAT(btFabs(driver.getAngularVelocity().z()), WithinRel(3.0, 1e-3));
    CHECK_THAT(driven.getAngularVelocity().z(), WithinRel(-driver.getAngularVelocity().z() / 2, 1e-3F));
}

TEST_CASE("A joint breaks at its threshold, and not before") {
    const btScalar share = GENERATE(0.9F, 1.1F);
    Rig rig;
    btRigidBody& weight = rig.cube(3, {0, 0, 0});
    auto& hook = rig.join<btPoint2PointConstraint>(weight, btVector3(0, 0, 0.1F));
    hook.setBreakingImpulseThreshold(share * 3 * kG * kStep);
    rig.run(30);
    CHECK(hook.isEnabled() == (share > 1));
    CHECK((placeOf(weight).z() < -1) == (share < 1));
}

TEST_CASE("A step that the optimizer refuses is taken by Bullet's own solver") {
    Rig rig;
    rig.floor();
    const btRigidBody& crate = rig.cube(1, {0, 0, 0.1F});
    rig.cube(1, {5, 0, 5}).setAngularVelocity({2e9F, 0, 0});
    rig.world.stepSimulation(kStep, 0);
    CHECK_FALSE(rig.solver.lastError().empty());
    CHECK(crate.getLinearVelocity().length() < 0.01);
}

TEST_CASE("Every kind of shape is recorded, also as bodies come and go") {
    btSequentialImpulseConstraintSolver own;
    btBoxShape brick({0.2F, 0.1F, 0.1F});
    btTriangleMesh triangles;
    triangles.addTriangle({-1, -1, 0}, {1, -1, 0}, {0, 1, 0});
    Rig rig(&own);
    rig.add<btStaticPlaneShape>(0, {0, 0, 0}, btVector3(0, 0, 1), 0.0F);
    rig.add<btBvhTriangleMeshShape>(0, {9, 0, 1}, &triangles, true);
    rig.add<btCapsuleShapeX>(1, {1, 0, 0.5F}, 0.1F, 0.5F);
    rig.add<btCylinderShape>(1, {2, 0, 0.5F}, btVector3(0.2F, 0.1F, 0.2F));
    rig.add<btConeShapeZ>(1, {3, 0, 0.5F}, 0.2F, 0.4F);
    static_cast<btCompoundShape*>(rig.add<btCompoundShape>(0, {4, 0, 0.5F}).getCollisionShape())
        ->addChildShape(at({0, 0, 0}), &brick);
    rig.add<btEmptyShape>(0, {0, 0, 0});
    const std::string path = "shapes.jrec";
    int admitted = 0;
    jostle::BulletRecorder recorder(path, rig.world, kStep,
                                    [&](const btCollisionObject&) { return std::to_string(++admitted); });
    btRigidBody* guest = nullptr;
    for (int step = 0; step < 60; ++step) {
        if (step == 10) guest = &rig.add<btSphereShape>(1, {0, 0, 0.3F}, 0.1F);
        if (step == 40) rig.world.removeRigidBody(guest);
        recorder.beginStep();
        rig.run(1);
        recorder.endStep();
    }
    recorder.finish();
    CHECK(admitted == 7);
    CHECK(std::filesystem::file_size(path) > 10'000);
}
