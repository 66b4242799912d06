#include "engine/collision/sides.h"

#include <algorithm>
#include <optional>

namespace jostle {
namespace {

/// An overlap of this share of a part's width is no longer that of a contact under load.
constexpr double kDeepShare = 0.25;

/// Nor is a thin part of a compound pulled through a mesh for less than this [m].
constexpr double kLeastDeep = 0.003;

/// Normals with less than this cosine push against each other.
constexpr double kOpposed = -0.5;

double widthAlong(const Piece& piece, const Vec3& axis) { return piece.reachAlong(axis) + piece.reachAlong(-axis); }

/// If a part is deep in the mesh and would leave it away from the rest of its body: the other way.
std::optional<Vec3> wayToTheRest(const Collider& solid, const std::vector<Patch>& patches) {
    const Vec3 middle = solid.position + solid.rotation * solid.shape.center;
    for (const Patch& patch : patches) {
        const Touch& touch = patch.nearest();
        if (touch.gap < -kLeastDeep && dot(touch.normal, middle - touch.onA()) < 0 &&
            -touch.gap > kDeepShare * widthAlong(pieceOf(solid, patch.pieceB), touch.normal)) {
            return -touch.normal;
        }
    }
    return std::nullopt;
}

/// If a part's middle is between two faces that leave it no room, as in a closed slab: the way through the nearer.
std::optional<Vec3> wayThroughSlab(const Collider& solid, const std::vector<Patch>& patches) {
    const Patch& deepest = *std::ranges::min_element(patches, {}, [](const Patch& p) { return p.nearest().gap; });
    const Touch& touch = deepest.nearest();
    if (touch.gap >= 0) return std::nullopt;
    const double deep = kDeepShare * widthAlong(pieceOf(solid, deepest.pieceB), touch.normal);
    for (const Patch& patch : patches) {
        const Touch& other = patch.nearest();
        if (patch.pieceB == deepest.pieceB && -(touch.gap + other.gap) > deep &&
            dot(touch.normal, other.normal) < kOpposed && dot(touch.normal, other.onA() - touch.onA()) > kFlush) {
            return -touch.normal;
        }
    }
    return std::nullopt;
}

}  // namespace

void leaveUpwards(const Collider& field, const Collider& solid, double margin, std::vector<Patch>& patches) {
    for (Patch& patch : patches) {
        const Piece triangle = pieceOf(field, patch.pieceA);
        const Vec3 up = triangle.normal();
        if (patch.nearest().gap < 0 && dot(patch.nearest().normal, up) < -0.99) {
            patch = collideWithFace(triangle, up, pieceOf(solid, patch.pieceB), margin);
        } else {
            patch.keepIf([&](const Touch& touch) { return dot(touch.normal, up) > -kApart; });
        }
    }
    for (int i = 0; i < partCount(solid.shape); ++i) {
        const Piece part = pieceOf(solid, i);
        Piece ground;
        if (!findGroundOver(field, part, ground)) continue;
        std::erase_if(patches, [&](const Patch& patch) { return patch.pieceB == i; });
        patches.push_back(collidePieces(ground, part, margin));
    }
}

void leaveOnOneSide(const Collider& mesh, const Collider& solid, double margin, std::vector<Patch>& patches) {
    if (patches.empty()) return;
    std::optional<Vec3> way = partCount(solid.shape) > 1 ? wayToTheRest(solid, patches) : std::nullopt;
    if (!way) way = wayThroughSlab(solid, patches);
    if (!way) return;
    for (Patch& patch : patches) {
        if (dot(patch.nearest().normal, *way) >= kOpposed) continue;
        const Piece triangle = pieceOf(mesh, patch.pieceA);
        const bool across = std::fabs(dot(triangle.normal(), *way)) > -kOpposed;
        patch = across ? collideWithFace(triangle, *way, pieceOf(solid, patch.pieceB), margin) : Patch{};
    }
}

}  // namespace jostle
