// Bullet, single precision, sequential impulses. Defaults: 1 substep, 10 iterations.
// Bullet caps rotation at a quarter of pi per substep; that cannot be switched off.
// WITH_JOSTLE, jostle's optimizer is its solver, and all else is the same.
#include <btBulletDynamicsCommon.h>

#include "bench/peers/runner.h"

#ifdef WITH_JOSTLE
#include <jostle/bullet/solver.h>
using ConstraintSolver = jostle::BulletSolver;
#else
using ConstraintSolver = btSequentialImpulseConstraintSolver;
#endif

namespace {
btVector3 vec(const peer::V3& v) { return btVector3(v[0], v[1], v[2]); }
peer::V3 plain(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

// Bullet's objects are left to the end of the process.
class Engine {
public:
    Engine(const peer::Scene& s, peer::Options& o) : scene_(s), options_(o) {
        if (o.threads != 1) throw std::runtime_error("only one thread is supported");
        if (!o.substeps) o.substeps = 1;
        gCalculateCombinedFrictionCallback = [](auto* a, auto* b) {
            return btSqrt(a->getFriction() * b->getFriction());
        };
        gCalculateCombinedRestitutionCallback = [](auto* a, auto* b) {
            return std::max(a->getRestitution(), b->getRestitution());
        };
        btDefaultCollisionConstructionInfo pools;
        pools.m_defaultMaxPersistentManifoldPoolSize = pools.m_defaultMaxCollisionAlgorithmPoolSize =
            16 * s.bodies.size() + 4096;
        auto* config = new btDefaultCollisionConfiguration(pools);
        world_ = new btDiscreteDynamicsWorld(new btCollisionDispatcher(config), new btDbvtBroadphase,
                                             new ConstraintSolver, config);
        world_->setGravity(vec(s.gravity));
        btContactSolverInfo& solver = world_->getSolverInfo();
        if (o.iterations) solver.m_numIterations = o.iterations;
        o.iterations = solver.m_numIterations;
        const bool boxes = std::any_of(s.bodies.begin(), s.bodies.end(),
                                       [](auto& b) { return !b.fixed && b.shape == peer::Shape::Box; });
        if (o.tight) {
            solver.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
            solver.m_restitutionVelocityThreshold = 0.1f;
            solver.m_erp = 0.6f;
            // No one setting suits both: split impulses help most box stacks and harm piles of spheres.
            if (boxes)
                solver.m_splitImpulsePenetrationThreshold = 0, solver.m_warmstartingFactor = 1;
            else
                solver.m_erp2 = 0.6f;
        }

        for (const peer::Body& b : s.bodies) {
            btTransform pose(btQuaternion(b.q[1], b.q[2], b.q[3], b.q[0]).normalized(), vec(b.p));
            btCollisionShape* shape;
            if (b.shape == peer::Shape::Sphere) {
                shape = new btSphereShape(b.radius);
            } else if (b.shape == peer::Shape::Capsule) {
                shape = new btCapsuleShapeZ(b.radius, b.length);
            } else if (b.shape == peer::Shape::Box) {
                shape = new btBoxShape(vec(b.half));
                if (o.tight) shape->setMargin(std::min(shape->getMargin(), 0.002f));
            } else if (boxes) {  // A box meets Bullet's plane one point per step, so a slab stands in.
                shape = new btBoxShape(btVector3(s.slab(), s.slab(), 1));
                pose.setOrigin(pose * btVector3(0, 0, -1));
            } else {
                shape = new btStaticPlaneShape(btVector3(0, 0, 1), 0);
            }
            btRigidBody::btRigidBodyConstructionInfo c(b.fixed ? 0 : b.mass, nullptr, shape,
                                                       vec(b.fixed ? peer::V3{} : b.inertia));
            c.m_startWorldTransform = pose, c.m_friction = b.friction, c.m_restitution = b.restitution;
            auto* body = bodies_.emplace_back(new btRigidBody(c));
            body->setLinearVelocity(vec(b.v)), body->setAngularVelocity(vec(b.w));
            if (!b.fixed) body->setActivationState(DISABLE_DEACTIVATION);
            world_->addRigidBody(body);
        }
        for (const peer::Joint& j : s.joints) {
            btRigidBody &a = body(j.a), &b = body(j.b);
            world_->addConstraint(new btPoint2PointConstraint(a, b, a.getWorldTransform().invXform(vec(j.anchor)),
                                                              b.getWorldTransform().invXform(vec(j.anchor))),
                                  true);
        }
    }

    void step() {
        for (int i = 0; i < options_.substeps; ++i) world_->stepSimulation(scene_.dt / options_.substeps, 0);
    }

    peer::State state(int i) const {
        const btRigidBody& b = *bodies_[i];
        const btQuaternion q = b.getOrientation();
        return {plain(b.getCenterOfMassPosition()),
                {q.w(), q.x(), q.y(), q.z()},
                plain(b.getLinearVelocity()),
                plain(b.getAngularVelocity())};
    }

private:
    btRigidBody& body(int i) { return i < 0 ? btTypedConstraint::getFixedBody() : *bodies_[i]; }

    const peer::Scene& scene_;
    const peer::Options& options_;
    btDiscreteDynamicsWorld* world_;
    std::vector<btRigidBody*> bodies_;
};
}  // namespace

int main(int argc, char** argv) { return peer::run<Engine>("bullet", argc, argv); }
