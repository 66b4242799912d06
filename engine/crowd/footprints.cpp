#include "engine/crowd/footprints.h"

#include "engine/base/parallel.h"
#include "engine/crowd/grid.h"
#include "engine/model/composite.h"
#include "engine/model/revision.h"

namespace jostle::crowd {
namespace {

using Kind = Obstacle::Kind;

/// A body is in the way if it reaches between these heights [m].
constexpr double kAnkle = 0.15, kHead = 2;

void addFootprint(const ShapeView& shape, const Pose& pose, std::vector<Obstacle>& footprints) {
    const Mat3 axes = toMatrix(pose.orientation);
    const Vec3 center = toWorld(pose, shape.center);
    const Bounds bounds = grown(boundsOfBox(center, axes, shape.halfExtents), shape.radius);
    if (bounds.high.z < kAnkle || bounds.low.z > kHead) return;
    if (shape.type == ShapeType::Cylinder && std::abs(axes.column[2].z) > 1 - 1e-6) {
        footprints.push_back({Kind::Foreign, level(center), {}, shape.halfExtents.x});
        return;
    }
    // The rectangle lies along the edge that is longest from above.
    Vec3 along{1e-9, 0, 0};
    for (int i = 0; i < 3; ++i) {
        const Vec3 edge = level(shape.halfExtents[i] * axes.column[i]);
        if (norm(edge) > norm(along)) along = edge;
    }
    along = normalized(along);
    const auto extent = [&](const Vec3& way) { return dot(absolute(axes.transposedTimes(way)), shape.halfExtents); };
    footprints.push_back(
        {Kind::Foreign, level(center), {extent(along), extent(leftOf(along)), 0}, shape.radius, along});
}

}  // namespace

std::vector<Obstacle> footprintsOf(const Model& model, bool ofStatic) {
    std::vector<Obstacle> footprints;
    for (BodyIndex i = 0; i < sizeOf(model.bodies); ++i) {
        const Body& body = model.bodies[i];
        if (body.isStatic() != ofStatic || !body.shape.isSolid() || !body.filter.accepts({})) continue;
        if (isInCrowd(model, i)) continue;
        const Pose origin = body.originPose(model.info[i].initialPose);
        if (body.shape.isConvexSolid()) {
            addFootprint(body.shape, origin, footprints);
            continue;
        }
        const Compound& compound = body.shape.compound();
        for (const CompoundPart& part : std::span(compound.parts, compound.partCount)) {
            addFootprint(part.shape, origin * part.pose, footprints);
        }
    }
    return footprints;
}

}  // namespace jostle::crowd
