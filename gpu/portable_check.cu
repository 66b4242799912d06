// The formulas that a whole step on the card will need, each in a kernel, so that a change which makes one of them
// host-only fails the build.
#include "engine/collision/convex_pair.cpp"
#include "engine/collision/narrow_phase.h"
#include "engine/crowd/balance.h"
#include "engine/crowd/steering.h"
#include "engine/solver/free_rotation.h"
#include "engine/solver/motion.h"
#include "engine/solver/sweep/linearize.h"

namespace jostle::gpu {

__global__ void collideKernel(const Shape* shapes, const Pose* poses, double margin, Manifold* out) {
    collideShapes(makeCollider(shapes[0], poses[0]), makeCollider(shapes[1], poses[1]), margin, *out);
}

__global__ void nearestKernel(const Collider* colliders, double margin, ManifoldPoint* out) {
    nearestPoint(colliders[0], colliders[1], margin, *out);
}

__global__ void triangleKernel(const Triangle* triangle, const Shape* shape, const RelativePose* pose, double margin,
                               Manifold* out) {
    collideTriangle(*triangle, *shape, *pose, margin, out[0]);
    collideTriangleFace(*triangle, *shape, *pose, margin, out[1]);
}

__global__ void moveKernel(const Inertia* inertia, double h, Pose* pose, Motion* motion) {
    const FreeRotation free = coast(inertia->moments, motion->travel.angular, h, 1e-14);
    place(*pose, *motion, moved(*pose, h * motion->travel.linear, toRotationVector(free.rotation)));
}

__global__ void linearizeKernel(sweep::Scales scales, const sweep::BatchRecords* records, sweep::Batch* batch,
                                sweep::Slot* slots, sweep::Lanes* impulses) {
    const sweep::ScalarLanes access{static_cast<int>(threadIdx.x)};
    sweep::linearizeClusters<3>(access, sweep::Friction::Cone, scales, *records, *batch, slots, impulses);
}

__global__ void steerKernel(const crowd::Surroundings* around, const crowd::Pedestrian* self, const crowd::Wish* wish,
                            Walker* walker, const crowd::Stance* stance, Wrench* out) {
    *out = crowd::loadOn(*stance, crowd::chooseVelocity(*around, *self, *wish, 0.01F, *walker), 0.01);
}

}  // namespace jostle::gpu
