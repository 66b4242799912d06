// Records a Bullet world, under whichever solver, for jostle's debugger. docs/plugin.md is its manual.
#pragma once

#include <jostle/bullet/shapes.h>
#include <jostle/recorder.h>

#include <functional>
#include <unordered_map>

namespace jostle::v1 {

/// Call beginStep() before each step of the world, and endStep() after it. They throw Error.
class BulletRecorder {
public:
    /// `nameOf` may name the bodies. Objects that have no contact response, or no outline, are left out.
    BulletRecorder(const std::string& path, btDynamicsWorld& world, double timeStep,
                   std::function<std::string(const btCollisionObject&)> nameOf = {})
        : world_(world),
          timeStep_(timeStep),
          nameOf_(std::move(nameOf)),
          recorder_(path,
                    "Bullet " + std::to_string(BT_BULLET_VERSION / 100) + "." + std::to_string(BT_BULLET_VERSION % 100),
                    timeStep, upright(world.getGravity())) {}

    /// Notes the bodies that have come and gone.
    void beginStep() {
        ++steps_;
        for (int i = 0; i < world_.getNumCollisionObjects(); ++i) {
            const btCollisionObject& object = *world_.getCollisionObjectArray()[i];
            if (!object.hasContactResponse()) continue;
            Known& known = known_[&object];
            if (known.shape != object.getCollisionShape()) {
                if (known.id) recorder_.removeBody(*known.id);
                known = admit(object);
                if (known.id) excludeJoined(object);
            }
            known.seenAt = steps_;
        }
        for (auto entry = known_.begin(); entry != known_.end();) {
            const bool gone = entry->second.seenAt != steps_;
            if (gone && entry->second.id) recorder_.removeBody(*entry->second.id);
            entry = gone ? known_.erase(entry) : std::next(entry);
        }
    }

    void endStep() {
        for (int i = 0; i < world_.getNumCollisionObjects(); ++i) {
            const btCollisionObject& object = *world_.getCollisionObjectArray()[i];
            const Known* known = find(&object);
            if (known != nullptr) recorder_.moveBody(*known->id, poseOf(object, *known), velocityOf(object));
        }
        btDispatcher& dispatcher = *world_.getDispatcher();
        for (int i = 0; i < dispatcher.getNumManifolds(); ++i) addManifold(*dispatcher.getManifoldByIndexInternal(i));
        recorder_.endStep();
    }

    void finish() { recorder_.finish(); }

private:
    struct Known {
        const btCollisionShape* shape = nullptr;
        std::optional<BodyId> id;
        btTransform place = btTransform::getIdentity();
        std::int64_t seenAt = 0;
    };

    /// The debugger has z up. A world whose gravity is mostly along y is turned to that.
    static btTransform turnFor(const btVector3& gravity) {
        if (gravity.closestAxis() != 1 || gravity.isZero()) return btTransform::getIdentity();
        return btTransform(btMatrix3x3(1, 0, 0, 0, 0, -1, 0, 1, 0));
    }

    [[nodiscard]] Vec3 upright(const btVector3& vector) const { return bullet_detail::fromBullet(turn_ * vector); }

    [[nodiscard]] Pose poseOf(const btCollisionObject& object, const Known& known) const {
        return bullet_detail::fromBullet(turn_ * object.getWorldTransform() * known.place);
    }

    [[nodiscard]] Velocity velocityOf(const btCollisionObject& object) const {
        const auto [linear, angular] = bullet_detail::velocityOf(object);
        return {upright(bullet_detail::toBullet(linear)), upright(bullet_detail::toBullet(angular))};
    }

    [[nodiscard]] const Known* find(const btCollisionObject* object) const {
        const auto entry = known_.find(object);
        return entry != known_.end() && entry->second.id ? &entry->second : nullptr;
    }

    Known admit(const btCollisionObject& object) {
        Known known;
        known.shape = object.getCollisionShape();
        bullet_detail::PlacedShape outline;
        try {
            outline = bullet_detail::shapeOf(*known.shape);
        } catch (const Error&) {
            return known;
        }
        known.place = outline.place;
        BodyDesc desc{outline.shape, poseOf(object, known),
                      object.isStaticObject() ? BodyKind::Static : BodyKind::Kinematic};
        desc.velocity = velocityOf(object);
        // Bullet multiplies two bodies' frictions, where jostle takes the root of that.
        desc.friction = object.getFriction() * object.getFriction();
        desc.restitution = btClamped(object.getRestitution() * object.getRestitution(), btScalar(0), btScalar(1));
        if (const btBroadphaseProxy* proxy = object.getBroadphaseHandle()) {
            desc.groups = static_cast<std::uint32_t>(proxy->m_collisionFilterGroup);
            desc.mask = static_cast<std::uint32_t>(proxy->m_collisionFilterMask);
        }
        if (nameOf_) desc.name = nameOf_(object);
        if (const btRigidBody* body = bullet_detail::asDynamic(object); body != nullptr && outline.solid) {
            desc.kind = BodyKind::Dynamic;
            desc.mass = 1 / body->getInvMass();
            desc.centerOfMass = Vec3{};
            const btVector3 moments = body->getLocalInertia();
            const btMatrix3x3& axes = known.place.getBasis();
            const btMatrix3x3 tensor = axes.transpose().scaled(moments) * axes;
            // Otherwise no real body has it, as when Bullet's is to be kept from turning, and the shape's stands in.
            if (moments[moments.minAxis()] > 0 && 2 * moments[moments.maxAxis()] <= moments.dot({1, 1, 1})) {
                desc.inertia = {{bullet_detail::fromBullet(tensor[0]), bullet_detail::fromBullet(tensor[1]),
                                 bullet_detail::fromBullet(tensor[2])}};
            }
        }
        known.id = recorder_.addBody(desc);
        return known;
    }

    /// Bullet lists with a body the constraints across which it does not collide.
    void excludeJoined(const btCollisionObject& object) {
        auto* body = const_cast<btRigidBody*>(btRigidBody::upcast(&object));
        for (int i = 0; body != nullptr && i < body->getNumConstraintRefs(); ++i) {
            const btTypedConstraint& constraint = *body->getConstraintRef(i);
            const Known *a = find(&constraint.getRigidBodyA()), *b = find(&constraint.getRigidBodyB());
            if (a != nullptr && b != nullptr) recorder_.excludePair(*a->id, *b->id);
        }
    }

    void addManifold(const btPersistentManifold& manifold) {
        const Known *a = find(manifold.getBody1()), *b = find(manifold.getBody0());
        for (int i = 0; a != nullptr && b != nullptr && i < manifold.getNumContacts(); ++i) {
            const btManifoldPoint& point = manifold.getContactPoint(i);
            const btVector3 impulse = point.m_appliedImpulse * point.m_normalWorldOnB +
                                      point.m_appliedImpulseLateral1 * point.m_lateralFrictionDir1 +
                                      point.m_appliedImpulseLateral2 * point.m_lateralFrictionDir2;
            recorder_.addContact({*a->id, *b->id, i, upright((point.m_positionWorldOnA + point.m_positionWorldOnB) / 2),
                                  upright(point.m_normalWorldOnB), point.getDistance(),
                                  upright(impulse / static_cast<btScalar>(timeStep_)), point.m_combinedFriction});
        }
    }

    btDynamicsWorld& world_;
    btTransform turn_ = turnFor(world_.getGravity());
    double timeStep_;
    std::function<std::string(const btCollisionObject&)> nameOf_;
    Recorder recorder_;
    std::unordered_map<const btCollisionObject*, Known> known_;
    std::int64_t steps_ = 0;
};

}  // namespace jostle::v1
