// Between Bullet's types and jostle's. The adapter is all in headers, so that it is compiled with your Bullet's flags.
#pragma once

#include <btBulletDynamicsCommon.h>
#include <jostle/common.h>

namespace jostle::v1::bullet_detail {

inline Vec3 fromBullet(const btVector3& a) { return {a.x(), a.y(), a.z()}; }

inline Pose fromBullet(const btTransform& transform) {
    const btQuaternion q = transform.getRotation();
    return {fromBullet(transform.getOrigin()), {q.w(), q.x(), q.y(), q.z()}};
}

inline btVector3 toBullet(const Vec3& a) {
    return {static_cast<btScalar>(a.x), static_cast<btScalar>(a.y), static_cast<btScalar>(a.z)};
}

inline btTransform toBullet(const Pose& pose) {
    const auto& [w, x, y, z] = pose.orientation;
    return btTransform(
        {static_cast<btScalar>(x), static_cast<btScalar>(y), static_cast<btScalar>(z), static_cast<btScalar>(w)},
        toBullet(pose.position));
}

/// Null unless forces move it.
inline const btRigidBody* asDynamic(const btCollisionObject& object) {
    const btRigidBody* body = btRigidBody::upcast(&object);
    return body != nullptr && body->getInvMass() > 0 && !body->isStaticOrKinematicObject() ? body : nullptr;
}

inline Velocity velocityOf(const btCollisionObject& object) {
    const btRigidBody* body = btRigidBody::upcast(&object);
    if (body == nullptr || (!body->isKinematicObject() && asDynamic(object) == nullptr)) return {};
    return {fromBullet(body->getLinearVelocity()), fromBullet(body->getAngularVelocity())};
}

/// An id for one of the things that belong to a Bullet object. No address needs the top 16 bits.
inline std::uint64_t idOf(const void* owner, std::uint64_t part = 0) {
    return reinterpret_cast<std::uintptr_t>(owner) ^ (part << 48U);
}

}  // namespace jostle::v1::bullet_detail
