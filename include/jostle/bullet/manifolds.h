// Bullet's contact points for the optimizer.
#pragma once

#include <BulletCollision/CollisionDispatch/btBoxBoxDetector.h>
#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <jostle/bullet/convert.h>
#include <jostle/optimizer.h>

#include <array>
#include <unordered_map>

namespace jostle::v1::bullet_detail {

/// Bodies rest this deep in each other [m], because Bullet finds no points between boxes that only touch.
inline constexpr double kSlop = 2e-5;

/// Whether two boxes may lack points. A stack that is built touching has none, and would begin by falling, one more box
/// in each step. A box that slides loses new points to old ones, which then expire, and it would rock.
inline bool mayLackPoints(const btPersistentManifold& manifold) {
    constexpr btScalar kResting = 0.01F;  // [m/s]
    const btCollisionObject &a = *manifold.getBody0(), &b = *manifold.getBody1();
    const int count = manifold.getNumContacts();
    if (count == MANIFOLD_CACHE_SIZE || a.getCollisionShape()->getShapeType() != BOX_SHAPE_PROXYTYPE ||
        b.getCollisionShape()->getShapeType() != BOX_SHAPE_PROXYTYPE) {
        return false;
    }
    for (int i = 0; i < count; ++i) {
        if (manifold.getContactPoint(i).getLifeTime() <= 1) return true;
    }
    return count == 0 && toBullet(velocityOf(a).linear).distance(toBullet(velocityOf(b).linear)) < kResting;
}

/// Runs Bullet's own test again with one of the boxes a little larger. It never changes the manifold's direction.
inline void addNearPoints(btPersistentManifold& manifold) {
    constexpr btScalar kReach = 2e-4F;  // [m]
    struct Shrinker : btManifoldResult {
        using btManifoldResult::btManifoldResult;
        void addContactPoint(const btVector3& normal, const btVector3& point, btScalar distance) override {
            const btPersistentManifold& known = *getPersistentManifold();
            if (known.getNumContacts() > 0 && normal.dot(known.getContactPoint(0).m_normalWorldOnB) < 0.9F) return;
            const btVector3 way = (normal * m_body0Wrap->getWorldTransform().getBasis()).absolute();
            btManifoldResult::addContactPoint(normal, point, distance + kReach * (way.x() + way.y() + way.z()));
        }
    };
    const btCollisionObject &a = *manifold.getBody0(), &b = *manifold.getBody1();
    const btCollisionObjectWrapper wrapA(nullptr, a.getCollisionShape(), &a, a.getWorldTransform(), -1, -1),
        wrapB(nullptr, b.getCollisionShape(), &b, b.getWorldTransform(), -1, -1);
    Shrinker result(&wrapA, &wrapB);
    result.setPersistentManifold(&manifold);
    btDiscreteCollisionDetectorInterface::ClosestPointInput poses;
    poses.m_transformA = a.getWorldTransform();
    poses.m_transformB = b.getWorldTransform();
    const btBoxShape grown(static_cast<const btBoxShape*>(a.getCollisionShape())->getHalfExtentsWithMargin() +
                           btVector3(kReach, kReach, kReach));
    btBoxBoxDetector(&grown, static_cast<const btBoxShape*>(b.getCollisionShape()))
        .getClosestPoints(poses, result, nullptr);
}

/// Two faces that rest on each other have more corners than a manifold has room for, and Bullet trades one for another
/// in most steps. Each trade would cost a stack a full solve. So while a pair stays put, it gets its old points back.
class SteadyPoints {
public:
    /// Call it in each step, for each manifold that has points.
    void steady(btPersistentManifold& manifold) {
        const int count = manifold.getNumContacts();
        if (count < MANIFOLD_CACHE_SIZE) return;
        const btTransform &a = manifold.getBody0()->getWorldTransform(), &b = manifold.getBody1()->getWorldTransform();
        Held& held = held_[&manifold];
        const bool lasts = held.step == step_ - 1 && held.a == manifold.getBody0() && held.b == manifold.getBody1();
        held.step = step_;
        ++seen_;
        if (lasts && staysPut(held, a, b)) {
            for (int i = 0; i < count; ++i) restore(held.points[i], a, b, manifold.getContactPoint(i));
            return;
        }
        held.a = manifold.getBody0();
        held.b = manifold.getBody1();
        for (int i = 0; i < count; ++i) {
            const btManifoldPoint& point = manifold.getContactPoint(i);
            held.points[i] = {point, a.invXform(b * point.m_localPointB), point.m_normalWorldOnB * b.getBasis()};
        }
    }

    /// Call it after each step.
    void forgetUnseen() {
        for (auto entry = held_.begin(); held_.size() > seen_ && entry != held_.end();) {
            entry = entry->second.step == step_ ? std::next(entry) : held_.erase(entry);
        }
        seen_ = 0;
        ++step_;
    }

private:
    struct Point {
        btManifoldPoint point;
        btVector3 pointB_A;  ///< Where body 1's point was, in body 0's frame.
        btVector3 normal_B;
    };

    struct Held {
        std::int64_t step = 0;
        const btCollisionObject *a = nullptr, *b = nullptr;
        std::array<Point, MANIFOLD_CACHE_SIZE> points;
    };

    static bool staysPut(const Held& held, const btTransform& a, const btTransform& b) {
        constexpr btScalar kMostDrift = 1e-4F;  // [m]
        for (const Point& old : held.points) {
            if ((a * old.pointB_A).distance2(b * old.point.m_localPointB) > kMostDrift * kMostDrift) return false;
        }
        return true;
    }

    /// What a game's callbacks have put on a point stays with its slot.
    static void restore(const Point& old, const btTransform& a, const btTransform& b, btManifoldPoint& point) {
        point.m_localPointA = old.point.m_localPointA;
        point.m_localPointB = old.point.m_localPointB;
        point.m_index0 = old.point.m_index0;
        point.m_index1 = old.point.m_index1;
        point.m_partId0 = old.point.m_partId0;
        point.m_partId1 = old.point.m_partId1;
        point.m_prevRHS = old.point.m_prevRHS;
        point.m_positionWorldOnA = a * point.m_localPointA;
        point.m_positionWorldOnB = b * point.m_localPointB;
        point.m_normalWorldOnB = b.getBasis() * old.normal_B;
        point.m_distance1 = (point.m_positionWorldOnA - point.m_positionWorldOnB).dot(point.m_normalWorldOnB);
    }

    std::unordered_map<const btPersistentManifold*, Held> held_;
    std::int64_t step_ = 2;
    std::size_t seen_ = 0;
};

/// Numbers the new points, in a member that Bullet carries along while a point lasts. Only its multibody solver reads
/// it.
inline void numberPoints(btPersistentManifold& manifold, int& lastNumber) {
    constexpr int kMost = 0xffff;
    for (int i = 0; i < manifold.getNumContacts(); ++i) {
        btScalar& number = manifold.getContactPoint(i).m_prevRHS;
        if (number >= 1 && number <= kMost) continue;
        lastNumber = lastNumber % kMost + 1;
        number = static_cast<btScalar>(lastNumber);
    }
}

/// How round the object's surface is at the point. `part` is the child that was hit, if it is a compound.
inline double radiusAt(const btCollisionObject& object, int part, const btVector3& point, const btVector3& outward) {
    const btCollisionShape* shape = object.getCollisionShape();
    btVector3 center = object.getWorldTransform().getOrigin();
    if (shape->isCompound()) {
        const auto* compound = static_cast<const btCompoundShape*>(shape);
        if (part < 0 || part >= compound->getNumChildShapes()) return 0;
        center = object.getWorldTransform() * compound->getChildTransform(part).getOrigin();
        shape = compound->getChildShape(part);
    }
    if (!shape->isConvex() || shape->isPolyhedral()) return 0;
    if (shape->getShapeType() == CAPSULE_SHAPE_PROXYTYPE) return static_cast<const btCapsuleShape*>(shape)->getRadius();
    // Exact for a sphere and for a cylinder that rolls.
    return btMax(btScalar(0), outward.dot(point - center));
}

/// Bullet's normal points from its body 1 to its body 0, so `a` and `b` are the places of those.
inline JostleContact contactOf(const btPersistentManifold& manifold, const btManifoldPoint& point, int a, int b) {
    const btVector3 &on = point.m_positionWorldOnB, &normal = point.m_normalWorldOnB;
    const double gap = point.getDistance() + kSlop;
    return {idOf(&manifold, static_cast<std::uint64_t>(point.m_prevRHS)),
            a,
            b,
            fromBullet(on),
            {on.x() + gap * normal.x(), on.y() + gap * normal.y(), on.z() + gap * normal.z()},
            fromBullet(normal),
            btMax(point.m_combinedFriction, btScalar(0)),
            btClamped(point.m_combinedRestitution, btScalar(0), btScalar(1)),
            radiusAt(*manifold.getBody1(), point.m_index1, on, normal),
            radiusAt(*manifold.getBody0(), point.m_index0, point.m_positionWorldOnA, -normal),
            btMax(point.m_combinedRollingFriction, btScalar(0)),
            btMax(point.m_combinedSpinningFriction, btScalar(0))};
}

inline void reportTo(btManifoldPoint& point, const JostleContactResult& result) {
    const btVector3 impulse = toBullet(result.impulse);
    btPlaneSpace1(point.m_normalWorldOnB, point.m_lateralFrictionDir1, point.m_lateralFrictionDir2);
    point.m_appliedImpulse = impulse.dot(point.m_normalWorldOnB);
    point.m_appliedImpulseLateral1 = impulse.dot(point.m_lateralFrictionDir1);
    point.m_appliedImpulseLateral2 = impulse.dot(point.m_lateralFrictionDir2);
}

}  // namespace jostle::v1::bullet_detail
