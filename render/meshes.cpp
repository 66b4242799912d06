#include "render/meshes.h"

#include <numbers>

namespace jostle::render {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

}  // namespace

void addTriangle(MeshData& mesh, int a, int b, int c) {
    for (const int index : {a, b, c}) mesh.indices.push_back(static_cast<std::uint32_t>(index));
}

MeshData boxMesh() {
    MeshData mesh;
    for (int axis = 0; axis < 3; ++axis) {
        for (const float side : {-1.0F, 1.0F}) {
            Vec3f normal, u, v;
            normal[axis] = side;
            u[(axis + 1) % 3] = side;
            v[(axis + 2) % 3] = 1;
            const int first = static_cast<int>(mesh.vertices.size());
            for (const Vec3f& corner : {-u - v, u - v, u + v, v - u}) {
                mesh.vertices.push_back({normal + corner, normal});
            }
            addTriangle(mesh, first, first + 1, first + 2);
            addTriangle(mesh, first, first + 2, first + 3);
        }
    }
    return mesh;
}

MeshData roundMesh(int segments) {
    MeshData mesh;
    const int rings = segments / 2 + 2;  // The equator comes twice, once for each cap.
    for (int ring = 0; ring < rings; ++ring) {
        const bool upper = ring >= rings / 2;
        const double latitude = kTurn * ((ring - (upper ? 1.0 : 0.0)) / segments - 0.25);
        for (int i = 0; i < segments; ++i) {
            const double longitude = kTurn * i / segments, across = std::cos(latitude);
            const Vec3 normal{across * std::cos(longitude), across * std::sin(longitude), std::sin(latitude)};
            mesh.vertices.push_back({{0, 0, upper ? 1.0F : -1.0F}, cast<float>(normal)});
            const int here = ring * segments + i, next = ring * segments + (i + 1) % segments;
            if (ring > 1) addTriangle(mesh, here - segments, next - segments, next);
            if (ring > 0 && ring < rings - 1) addTriangle(mesh, here - segments, next, here);
        }
    }
    return mesh;
}

MeshData cylinderMesh(int segments) {
    MeshData mesh;
    for (int i = 0; i < segments; ++i) {
        const Vec3f out = cast<float>(Vec3{std::cos(kTurn * i / segments), std::sin(kTurn * i / segments), 0});
        const Vec3f up{0, 0, 1}, onEnd{1, 0, 0};
        mesh.vertices.insert(mesh.vertices.end(),
                             {{out - up, out}, {out + up, out}, {out - up, -up, onEnd}, {out + up, up, onEnd}});
        const int here = 4 * i, next = 4 * ((i + 1) % segments);
        addTriangle(mesh, here, next, next + 1);
        addTriangle(mesh, here, next + 1, here + 1);
        if (i == 0 || next == 0) continue;
        addTriangle(mesh, 2, next + 2, here + 2);
        addTriangle(mesh, 3, here + 3, next + 3);
    }
    return mesh;
}

MeshData discMesh(int segments) {
    MeshData mesh;
    const double step = kTurn / segments, radius = std::sqrt(step / std::sin(step));
    for (int i = 0; i < segments; ++i) {
        mesh.vertices.push_back({{}, cast<float>(radius * Vec3{std::cos(i * step), std::sin(i * step), 0})});
        if (i > 1) addTriangle(mesh, 0, i - 1, i);
    }
    return mesh;
}

MeshData coneMesh(int segments) {
    MeshData mesh;
    const auto around = [&](double i) {
        return cast<float>(Vec3{std::cos(kTurn * i / segments), std::sin(kTurn * i / segments), 0});
    };
    for (int i = 0; i < segments; ++i) {
        mesh.vertices.insert(mesh.vertices.end(), {{{0, 0, 1}, around(i)}, {{}, around(i + 0.5)}});
        addTriangle(mesh, 2 * i + 1, 2 * ((i + 1) % segments), 2 * i);
    }
    return mesh;
}

MeshData squareMesh() {
    return {{{{-1, -1, 0}, {}}, {{1, -1, 0}, {}}, {{1, 1, 0}, {}}, {{-1, 1, 0}, {}}}, {0, 1, 2, 0, 2, 3}};
}

Mesh::Mesh(const MeshData& data) : indexCount_(static_cast<GLsizei>(data.indices.size())) {
    glBindVertexArray(array_.id());
    feedAttributes(vertices_, std::as_bytes(std::span(data.vertices)), 0, 3, 3, 0);
    const auto indices = std::as_bytes(std::span(data.indices));
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.id());
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::ssize(indices), indices.data(), GL_STATIC_DRAW);
}

void Mesh::draw(std::span<const std::byte> instances, GLsizei count) const {
    if (count == 0) return;
    glBindVertexArray(array_.id());
    const auto attributes = static_cast<GLuint>(instances.size() / count / (4 * sizeof(float)));
    if (attributes > 0) feedAttributes(instances_, instances, 3, attributes, 4, 1);
    glDrawElementsInstanced(GL_TRIANGLES, indexCount_, GL_UNSIGNED_INT, nullptr, count);
}

}  // namespace jostle::render
