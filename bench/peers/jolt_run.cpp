// Jolt Physics. --substeps sets the collision steps (default 1), --iterations the velocity steps (10).
#include <Jolt/Jolt.h>  // Must come before its other headers.

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <memory>

#include "bench/peers/runner.h"

using namespace JPH;

namespace {
Vec3 vec(const peer::V3& v) { return Vec3(v[0], v[1], v[2]); }
peer::V3 plain(Vec3 v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

// Jolt's capsules lie along y, so their body frame is turned from the scene's.
Quat turn(const peer::Body& b) {
    return b.shape == peer::Shape::Capsule ? Quat::sRotation(Vec3::sAxisX(), JPH_PI / 2) : Quat::sIdentity();
}

Shape* makeShape(const peer::Body& b, bool tight) {
    switch (b.shape) {
        case peer::Shape::Plane: return new PlaneShape(Plane(Vec3::sAxisZ(), 0));
        case peer::Shape::Sphere: return new SphereShape(b.radius);
        case peer::Shape::Capsule: return new CapsuleShape(b.length / 2, b.radius);
        default: break;
    }
    const float least = vec(b.half).ReduceMin();
    return new BoxShape(vec(b.half), tight ? std::min(0.002f, 0.1f * least) : std::min(cDefaultConvexRadius, least));
}

class Engine {
public:
    Engine(const peer::Scene& s, peer::Options& o) : scene_(s), options_(o) {
        if (!o.substeps) o.substeps = 1;
        if (o.threads == 1)
            jobs_ = std::make_unique<JobSystemSingleThreaded>(cMaxPhysicsJobs);
        else
            jobs_ = std::make_unique<JobSystemThreadPool>(cMaxPhysicsJobs, cMaxPhysicsBarriers, o.threads - 1);
        for (int layer : {0, 1}) {
            layers_.MapObjectToBroadPhaseLayer(layer, BroadPhaseLayer(layer)), pairs_.EnableCollision(layer, 1);
        }
        filter_ = std::make_unique<ObjectVsBroadPhaseLayerFilterTable>(layers_, 2, pairs_, 2);
        const uint n = s.bodies.size();
        system_.Init(n, 0, 32 * n + 1024, 16 * n + 1024, layers_, *filter_, pairs_);
        system_.SetGravity(vec(s.gravity));  // Jolt's own friction and restitution rules match the format's.

        PhysicsSettings settings;
        settings.mAllowSleeping = false;
        if (o.iterations) settings.mNumVelocitySteps = o.iterations;
        o.iterations = settings.mNumVelocitySteps;
        if (o.tight) {
            settings.mPenetrationSlop = 1e-4f;
            settings.mBaumgarte = 0.5f;
            settings.mMinVelocityForRestitution = 0.1f;
        }
        system_.SetPhysicsSettings(settings);

        Ref<GroupFilterTable> group = s.joints.empty() ? nullptr : new GroupFilterTable(n);
        BodyInterface& api = system_.GetBodyInterfaceNoLock();
        for (const peer::Body& b : s.bodies) {
            BodyCreationSettings c(makeShape(b, o.tight), vec(b.p),
                                   Quat(b.q[1], b.q[2], b.q[3], b.q[0]).Normalized() * turn(b),
                                   b.fixed ? EMotionType::Static : EMotionType::Dynamic, !b.fixed);
            c.mLinearVelocity = vec(b.v), c.mAngularVelocity = vec(b.w);
            c.mFriction = b.friction, c.mRestitution = b.restitution;
            c.mLinearDamping = c.mAngularDamping = 0;
            c.mMaxLinearVelocity = c.mMaxAngularVelocity = 1e6f;
            c.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
            c.mMassPropertiesOverride.mMass = b.mass;
            if (group) c.mCollisionGroup = CollisionGroup(group, 0, bodies_.size());
            bodies_.push_back(api.CreateBody(c));
            api.AddBody(bodies_.back()->GetID(), b.fixed ? EActivation::DontActivate : EActivation::Activate);
        }
        for (const peer::Joint& j : s.joints) {
            PointConstraintSettings c;
            c.mPoint1 = c.mPoint2 = vec(j.anchor);
            auto body = [&](int i) -> Body& { return i < 0 ? Body::sFixedToWorld : *bodies_[i]; };
            system_.AddConstraint(c.Create(body(j.a), body(j.b)));
            if (j.a >= 0 && j.b >= 0) group->DisableCollision(j.a, j.b);
        }
        system_.OptimizeBroadPhase();
    }

    void step() {
        // In several calls, because one call runs out of jobs with many collision steps.
        for (int left = options_.substeps; left > 0; left -= 16) {
            const int count = std::min(left, 16);
            if (system_.Update(scene_.dt * count / options_.substeps, count, &scratch_, jobs_.get()) !=
                EPhysicsUpdateError::None)
                throw std::runtime_error("contact buffers overflowed");
        }
    }

    peer::State state(int i) const {
        const Body& b = *bodies_[i];
        const Quat q = b.GetRotation() * turn(scene_.bodies[i]).Conjugated();
        return {plain(b.GetPosition()),
                {q.GetW(), q.GetX(), q.GetY(), q.GetZ()},
                plain(b.GetLinearVelocity()),
                plain(b.GetAngularVelocity())};
    }

private:
    const peer::Scene& scene_;
    const peer::Options& options_;
    TempAllocatorImplWithMallocFallback scratch_{512u << 20};
    std::unique_ptr<JobSystem> jobs_;
    BroadPhaseLayerInterfaceTable layers_{2, 2};
    ObjectLayerPairFilterTable pairs_{2};
    std::unique_ptr<ObjectVsBroadPhaseLayerFilterTable> filter_;
    PhysicsSystem system_;
    std::vector<Body*> bodies_;
};
}  // namespace

int main(int argc, char** argv) {
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
    return peer::run<Engine>("jolt", argc, argv);
}
