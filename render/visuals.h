// A robot's visual meshes, at the detail that a view needs.
#pragma once

#include <map>
#include <memory>

#include "engine/model/robot.h"
#include "render/camera.h"
#include "render/meshes.h"

namespace jostle::render {

/// Merges the vertices in each cube of a grid, `cell` metres wide. Flat faces stay in their planes, creases stay
/// sharp, and no vertex moves farther than across its cube. With a `cell` of 0 it is the mesh as it stands.
/// Each vertex's `core` is its position from `centre`.
MeshData simplified(const VisualMesh& mesh, const Vec3& centre, double cell);

/// One mesh on the card. Each level of detail is made when it is first wanted.
class VisualLevels {
public:
    explicit VisualLevels(const std::shared_ptr<const VisualMesh>& source);

    /// In the mesh's frame. The levels count their vertices from its centre.
    [[nodiscard]] const Ball& bound() const { return bound_; }

    /// Whether it is wound right and has no large hole, so that its triangles' backs need not be drawn.
    [[nodiscard]] bool closed() const { return closed_; }

    /// The coarsest level whose cubes are no wider than `cell` [m]. Call it only while the source lives.
    const Mesh& within(double cell);

    [[nodiscard]] bool expired() const { return source_.expired(); }

private:
    std::weak_ptr<const VisualMesh> source_;
    Ball bound_;
    bool closed_ = false;
    std::map<int, Mesh> levels_;  ///< By how often the bound's radius is halved for a cube.
};

/// Keeps each mesh on the card for as long as any robot has it.
class VisualCache {
public:
    VisualLevels& levelsOf(const std::shared_ptr<const VisualMesh>& mesh);

    /// Call it before each picture: a new mesh may lie where one that has gone did.
    void dropUnused();

    [[nodiscard]] std::size_t size() const { return entries_.size(); }

private:
    std::map<const VisualMesh*, VisualLevels> entries_;
};

}  // namespace jostle::render
