// jostle's optimizer as Bullet's constraint solver. docs/plugin.md is its manual.
#pragma once

#include <jostle/bullet/constraints.h>
#include <jostle/bullet/manifolds.h>

namespace jostle::v1 {

/// Give it to a btDiscreteDynamicsWorld in place of a btSequentialImpulseConstraintSolver. One serves one world.
class BulletSolver : public btConstraintSolver {
public:
    /// Bullet's poses mostly have single precision, which at 10 m is 1 um. The optimizer is not to chase that.
    BulletSolver() {
        optimizer_.setParameter("dead_band", bullet_detail::kSlop / 2);
        optimizer_.setParameter("tolerance", 3e-6);
        optimizer_.setParameter("cluster_size", MANIFOLD_CACHE_SIZE);  // Cheaper in small worlds.
    }

    /// For its parameters and threads.
    Optimizer& optimizer() { return optimizer_; }

    /// Empty, unless the optimizer refused the last step, as for a body that is not finite. Bullet's own solver then
    /// took that step, and this says why.
    [[nodiscard]] const std::string& lastError() const { return lastError_; }

    void prepareSolve(int /*numBodies*/, int /*numManifolds*/) override { gathering_ = true; }

    /// Bullet hands over its islands in batches. They are solved together once all are there.
    btScalar solveGroup(btCollisionObject** bodies, int bodyCount, btPersistentManifold** manifolds, int manifoldCount,
                        btTypedConstraint** constraints, int constraintCount, const btContactSolverInfo& info,
                        btIDebugDraw* drawer, btDispatcher* dispatcher) override {
        givenBodies_.insert(givenBodies_.end(), bodies, bodies + bodyCount);
        manifolds_.insert(manifolds_.end(), manifolds, manifolds + manifoldCount);
        constraints_.insert(constraints_.end(), constraints, constraints + constraintCount);
        dispatcher_ = dispatcher;
        if (!gathering_) allSolved(info, drawer);
        return 0;
    }

    void allSolved(const btContactSolverInfo& info, btIDebugDraw* drawer) override {
        gathering_ = false;
        lastError_.clear();
        try {
            gather(info);
            deliver(optimizer_.solve(frame_));
        } catch (const Error& error) {
            lastError_ = error.what();
            fallback_.solveGroup(givenBodies_.data(), static_cast<int>(givenBodies_.size()), manifolds_.data(),
                                 static_cast<int>(manifolds_.size()), constraints_.data(),
                                 static_cast<int>(constraints_.size()), info, drawer, dispatcher_);
        }
        givenBodies_.clear();
        manifolds_.clear();
        constraints_.clear();
    }

    void reset() override { optimizer_.forget(); }

    /// Bullet casts its own solvers by their type, so this is none of theirs.
    [[nodiscard]] btConstraintSolverType getSolverType() const override { return {}; }

private:
    void gather(const btContactSolverInfo& info) {
        frame_.timeStep = info.m_timeStep;
        frame_.bodies.clear();
        frame_.contacts.clear();
        frame_.joints.clear();
        frame_.rows.clear();
        objects_.clear();
        points_.clear();
        parts_.clear();
        // Bullet's gravity is each body's own. The optimizer is told of the first one's, and of the rest as forces.
        for (const btCollisionObject* object : givenBodies_) {
            const btRigidBody* body = bullet_detail::asDynamic(*object);
            if (body == nullptr) continue;
            frame_.gravity = bullet_detail::fromBullet(body->getGravity());
            break;
        }
        for (btCollisionObject* object : givenBodies_) placeOf(*object);
        for (btPersistentManifold* manifold : manifolds_) addManifold(*manifold);
        steadyPoints_.forgetUnseen();
        for (btTypedConstraint* constraint : constraints_) {
            if (!constraint->isEnabled()) continue;
            const int a = placeOf(constraint->getRigidBodyA()), b = placeOf(constraint->getRigidBodyB());
            if (a != b) parts_.push_back(bullet_detail::addConstraint(*constraint, a, b, info, scratch_, frame_));
        }
        for (btCollisionObject* object : objects_) object->setCompanionId(-1);
    }

    /// In the frame, to which it is added if it is new.
    int placeOf(btCollisionObject& object) {
        using namespace bullet_detail;
        if (&object == fixedBody_) return JOSTLE_WORLD;
        const int known = object.getCompanionId(), place = static_cast<int>(objects_.size());
        if (known >= 0 && known < place && objects_[known] == &object) return known;
        object.setCompanionId(place);
        objects_.push_back(&object);
        JostleBody& own = frame_.bodies.emplace_back();
        own.id = idOf(&object);
        own.pose = fromBullet(object.getWorldTransform());
        own.velocity = velocityOf(object);
        const btRigidBody* body = asDynamic(object);
        if (body == nullptr || !body->isActive()) return place;

        const btScalar mass = 1 / body->getInvMass();
        const btVector3& inverse = body->getInvInertiaDiagLocal();
        // An axis with no inverse inertia is locked, and then any moment will do.
        const auto moment = [&](int axis) { return inverse[axis] > 0 ? 1.0 / inverse[axis] : mass; };
        own.mass = mass;
        own.inertia = {moment(0), moment(1), moment(2)};
        own.force = fromBullet(body->getTotalForce() - mass * toBullet(frame_.gravity));
        own.torque = fromBullet(body->getTotalTorque());
        lockAxes(*body, place);
        return place;
    }

    /// A factor of 0 keeps a body's velocity along or about an axis of the world, as in a game in two dimensions.
    void lockAxes(const btRigidBody& body, int place) {
        using namespace bullet_detail;
        const auto lock = [&](int part, const btVector3& linear, const btVector3& angular) {
            const btScalar speed = linear.dot(body.getLinearVelocity()) + angular.dot(body.getAngularVelocity());
            frame_.rows.push_back({idOf(&body, part),
                                   JOSTLE_WORLD,
                                   place,
                                   fromBullet(linear),
                                   {},
                                   fromBullet(angular),
                                   speed,
                                   -kUnlimited,
                                   kUnlimited});
        };
        const btVector3 none(0, 0, 0);
        for (int axis = 0; axis < 3; ++axis) {
            const btVector3& way = btMatrix3x3::getIdentity()[axis];
            if (body.getLinearFactor()[axis] == 0) lock(axis, way, none);
            if (body.getAngularFactor()[axis] == 0) lock(3 + axis, none, way);
            if (body.getInvInertiaDiagLocal()[axis] <= 0 && !body.getAngularFactor().isZero()) {
                lock(6 + axis, none, body.getWorldTransform().getBasis().getColumn(axis));
            }
        }
    }

    void addManifold(btPersistentManifold& manifold) {
        auto &first = const_cast<btCollisionObject&>(*manifold.getBody1()),
             &second = const_cast<btCollisionObject&>(*manifold.getBody0());
        if (!first.hasContactResponse() || !second.hasContactResponse()) return;
        if (bullet_detail::mayLackPoints(manifold)) bullet_detail::addNearPoints(manifold);
        if (manifold.getNumContacts() == 0) return;
        const int a = placeOf(first), b = placeOf(second);
        bullet_detail::numberPoints(manifold, lastNumber_);
        steadyPoints_.steady(manifold);
        for (int i = 0; i < manifold.getNumContacts(); ++i) {
            btManifoldPoint& point = manifold.getContactPoint(i);
            if (point.getDistance() > manifold.getContactProcessingThreshold()) continue;
            frame_.contacts.push_back(bullet_detail::contactOf(manifold, point, a, b));
            points_.push_back(&point);
        }
    }

    void deliver(const JostleResult& result) {
        for (std::size_t i = 0; i < points_.size(); ++i) bullet_detail::reportTo(*points_[i], result.contacts[i]);
        for (const bullet_detail::ConstraintParts& parts : parts_) bullet_detail::reportTo(parts, frame_, result);
        for (std::size_t i = 0; i < objects_.size(); ++i) {
            if (frame_.bodies[i].mass > 0) move(*btRigidBody::upcast(objects_[i]), result.bodies[i]);
        }
    }

    /// Bullet goes on to move the body by its new velocity. So it is put where that motion ends at the solved pose.
    void move(btRigidBody& body, const JostleBodyResult& result) const {
        using bullet_detail::toBullet;
        const auto dt = static_cast<btScalar>(frame_.timeStep);
        btVector3 linear = toBullet(result.velocity.linear), angular = toBullet(result.velocity.angular);
        btVector3 shift = toBullet(result.shift);
        for (int axis = 0; axis < 3; ++axis) {
            if (body.getAngularFactor()[axis] == 0) angular[axis] = body.getAngularVelocity()[axis];
            if (body.getLinearFactor()[axis] != 0) continue;
            linear[axis] = body.getLinearVelocity()[axis];
            shift[axis] = 0;
        }
        btTransform start = body.getWorldTransform();
        if (!body.getAngularFactor().isZero()) {
            btTransformUtil::integrateTransform(toBullet(result.pose), -linear, -angular, dt, start);
        }
        start.setOrigin(body.getWorldTransform().getOrigin() + shift);
        body.setLinearVelocity(linear);
        body.setAngularVelocity(angular);
        body.setWorldTransform(start);
    }

    Optimizer optimizer_;
    Frame frame_;
    btSequentialImpulseConstraintSolver fallback_;
    const btCollisionObject* fixedBody_ = &btTypedConstraint::getFixedBody();
    std::string lastError_;
    bullet_detail::SteadyPoints steadyPoints_;
    int lastNumber_ = 0;

    // As Bullet gave them.
    bool gathering_ = false;
    std::vector<btCollisionObject*> givenBodies_;
    std::vector<btPersistentManifold*> manifolds_;
    std::vector<btTypedConstraint*> constraints_;
    btDispatcher* dispatcher_ = nullptr;

    // What the frame's entries came from.
    std::vector<btCollisionObject*> objects_;
    std::vector<btManifoldPoint*> points_;
    std::vector<bullet_detail::ConstraintParts> parts_;
    std::vector<bullet_detail::BulletRow> scratch_;
};

}  // namespace jostle::v1
