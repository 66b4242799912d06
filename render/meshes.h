#pragma once

#include <span>
#include <vector>

#include "render/gl.h"

namespace jostle::render {

/// Like a Shape, a mesh is a core grown by a radius: a vertex lies at core * halfExtents + normal * radius.
/// So one mesh serves capsules of all proportions.
struct MeshVertex {
    Vec3f core, normal;
    Vec3f edges{};  ///< Tells where lines are drawn: see facets.cpp. On a cylinder, x is 1 on the ends.
};

struct MeshData {
    std::vector<MeshVertex> vertices;
    std::vector<std::uint32_t> indices;  ///< Triangles, anticlockwise from outside.
};

void addTriangle(MeshData& mesh, int a, int b, int c);

MeshData boxMesh();

/// A capsule with `segments` sides, a multiple of 4. With no length it is a sphere.
MeshData roundMesh(int segments);

/// Its core is the whole cylinder, of radius 1 and length 2.
MeshData cylinderMesh(int segments);

/// A flat polygon with the area of the unit circle, in the x and y of `normal`.
MeshData discMesh(int segments);

/// Open, with its apex at a core z of 0 and its rim at 1. `normal` points from the axis to the rim.
MeshData coneMesh(int segments);

/// From -1 to 1 in x and y.
MeshData squareMesh();

/// Drawn many times over in one call. Attributes 0 to 2 are the vertex's; an instance's vec4s start at 3.
class Mesh {
public:
    explicit Mesh(const MeshData& data);

    /// Once, for a program that reads no instance.
    void draw() const { draw({}, 1); }

    template <class Instance>
    void draw(const std::vector<Instance>& instances) const {
        static_assert(sizeof(Instance) % (4 * sizeof(float)) == 0);
        draw(std::as_bytes(std::span(instances)), static_cast<GLsizei>(instances.size()));
    }

private:
    void draw(std::span<const std::byte> instances, GLsizei count) const;

    GlObject array_{GlKind::VertexArray};
    GlObject vertices_{GlKind::Buffer}, indices_{GlKind::Buffer}, instances_{GlKind::Buffer};
    GLsizei indexCount_;
};

}  // namespace jostle::render
