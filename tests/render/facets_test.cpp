#include "render/facets.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "engine/model/mass_properties.h"

using namespace jostle;
using namespace jostle::render;

namespace {

/// Two triangles on a shared edge along y, folded by `angle` [rad].
Shape fold(double angle, bool woundAlike) {
    const std::vector<Vec3> vertices{{0, -1, 0}, {0, 1, 0}, {-1, 0, 0}, {std::cos(angle), 0, std::sin(angle)}};
    const std::vector<TriangleIndices> triangles{{0, 1, 2},
                                                 woundAlike ? TriangleIndices{1, 0, 3} : TriangleIndices{0, 1, 3}};
    return Shape::meshOf(vertices, triangles);
}

/// Each shows once in every triangle that has it.
long creasesIn(const MeshData& mesh) {
    long ends = 0;
    for (const std::uint32_t index : mesh.indices) {
        for (int k = 0; k < 3; ++k) ends += mesh.vertices[index].edges[k] == 1 ? 1 : 0;
    }
    return ends;
}

/// Positive if the triangles face outwards.
double volumeOf(const MeshData& mesh) {
    double volume = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return cast<double>(mesh.vertices[mesh.indices[i + k]].core); };
        volume += dot(corner(0), cross(corner(1), corner(2))) / 6;
    }
    return volume;
}

}  // namespace

TEST_CASE("A gentle fold is shaded smoothly and a sharp one is a crease, however the triangles are wound") {
    const double angle = GENERATE(0.3, 1.2);
    const bool sharp = angle > 1;
    const Shape shape = fold(angle, GENERATE(true, false));
    const MeshData mesh = facetMesh(shape);
    CHECK(creasesIn(mesh) == (sharp ? 6 : 4));
    int onFold = 0;
    for (const MeshVertex& vertex : mesh.vertices) {
        if (std::abs(vertex.core.y) < 0.5) continue;
        ++onFold;
        const double tilt = std::acos(std::abs(vertex.normal.z));
        CHECK((sharp ? std::min(tilt, std::abs(tilt - angle)) : std::abs(tilt - angle / 2)) < 1e-3);  // Floats.
    }
    CHECK(onFold == 4);
}

TEST_CASE("A hull's mesh encloses its volume, and has lines on its edges but not across its faces") {
    std::vector<Vec3> prism;
    prism.reserve(10);
    for (int i = 0; i < 10; ++i)
        prism.push_back({1e4 + std::cos(0.4 * kPi * i), std::sin(0.4 * kPi * i), i < 5 ? 0.0 : 2.0});
    const Shape shape = Shape::hullOf(prism);
    const MeshData mesh = facetMesh(shape);
    CHECK(std::abs(volumeOf(mesh) - massPropertiesOf(shape).volume) < 1e-5);
    CHECK(creasesIn(mesh) == 2 * 15);
}

TEST_CASE("A cylinder's mesh is a closed prism that faces outwards") {
    CHECK(std::abs(volumeOf(cylinderMesh(32)) - 32 * std::sin(2 * kPi / 32)) < 1e-5);
}

TEST_CASE("A large smooth surface shares its vertices") {
    constexpr std::size_t kSide = 180;
    std::vector<double> heights(kSide * kSide);
    for (std::size_t i = 0; i < heights.size(); ++i) heights[i] = 0.1 * std::sin(0.1 * static_cast<double>(i % kSide));
    const MeshData mesh = facetMesh(Shape::heightFieldOf(heights, kSide, 10, 10));
    const std::size_t skirt = 4 * (kSide - 1) * 6;
    CHECK(mesh.indices.size() == 6 * (kSide - 1) * (kSide - 1) + skirt);
    CHECK(mesh.vertices.size() == kSide * kSide + skirt);
}
