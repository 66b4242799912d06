#pragma once

#include <span>
#include <vector>

#include "engine/io/color.h"
#include "engine/model/composite.h"
#include "engine/model/robot.h"
#include "render/camera.h"
#include "render/roles.h"

// What a picture needs to know about a scene, judged from its geometry alone.
namespace jostle::render {

/// Calls `visit(shape, pose)` for the shape, or for each part of a compound, with that shape's pose in the world.
template <class Visit>
void forEachPiece(const Shape& shape, const Pose& origin, Visit visit) {
    if (shape.type != ShapeType::Compound) {
        visit(shape, origin);
        return;
    }
    const Compound& compound = shape.compound();
    for (const CompoundPart& part : std::span(compound.parts, compound.partCount))
        visit(part.shape, origin * part.pose);
}

/// `pose` is the mass frame's, here and below.
template <class Visit>
void forEachPiece(const Body& body, const Pose& pose, Visit visit) {
    forEachPiece(body.shape, body.originPose(pose), visit);
}

/// In the world.
inline Pose visualPose(const Model& model, std::span<const Pose> poses, const Visual& visual) {
    return model.bodies[visual.body].originPose(poses[visual.body]) * visual.pose;
}

/// Holds the shape, however far that lies from its origin.
inline Ball boundingBall(const ShapeView& shape, const Pose& origin) {
    return {toWorld(origin, shape.center), norm(shape.halfExtents) + shape.radius};
}

inline Ball boundingBall(const Body& body, const Pose& pose) { return boundingBall(body.shape, body.originPose(pose)); }

/// In the mesh's frame. It reads every vertex.
Ball boundingBall(const VisualMesh& mesh);

/// Holds a body's visuals, or its shape if it has none.
Ball drawnBall(const Model& model, BodyIndex index, const Pose& pose);

/// Whether a piece of a body is a static, steep and thin box, such as the side of a bin. It would hide what it holds,
/// so it is drawn as glass. No part of a robot is one.
bool isWall(const Body& body, Role role, const ShapeView& piece, const Pose& origin);

/// The width of a shape's bounding box that is neither its least nor its greatest [m].
double middleWidth(const ShapeView& shape);

/// The median width of the moving bodies, or 1 m if there are none; with rods, a tenth of one's length.
/// Markers and arrows are sized by it.
double typicalSize(const Model& model);

/// sRGB. Bodies that follow each other get different ones.
Vec3f paletteColor(BodyIndex body);

/// sRGB. The scene's own colour if it gives one; otherwise much heavier bodies than the rest are dark, and
/// robots pale grey.
std::vector<Vec3f> bodyColors(const Model& model, std::size_t sceneBodies);

/// What a camera should show of the first `poses.size()` bodies: those that move but were not thrown, robots' bases,
/// the ground under them, and the room that their joints and paths let them move through.
std::vector<Ball> subjectOf(const Model& model, std::span<const Pose> poses);

inline Vec3 planeNormal(const Pose& pose) { return rotate(pose.orientation, {0, 0, 1}); }

}  // namespace jostle::render
