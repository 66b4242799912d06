#include "engine/collision/sides.h"

#include <optional>
#include "engine/base/portable_algorithms.h"

namespace jostle {
namespace {

/// An overlap of this share of a part's width is no longer that of a contact under load.
constexpr double kDeepShare = 0.25;

/// Nor is a thin part of a compound pulled through a mesh for less than this [m].
constexpr double kLeastDeep = 0.003;

/// Normals with less than this cosine push against each other.
constexpr double kOpposed = -0.5;

JOSTLE_PORTABLE double widthAlong(const Piece& piece, const Vec3& axis) {
    return piece.reachAlong(axis) + piece.reachAlong(-axis);
}

/// If a part is deep in the mesh and would leave it away from the rest of its body: the other way.
JOSTLE_PORTABLE std::optional<Vec3> wayToTheRest(const Collider& solid, const ShortList<Patch>& patches) {
    const Vec3 middle = solid.position + solid.rotation * solid.shape.center;
    for (const Patch& patch : patches) {
        const Touch& touch = patch.nearest();
        if (touch.gap < -kLeastDeep && dot(touch.normal, middle - touch.onA()) < 0 &&
            -touch.gap > kDeepShare * widthAlong(pieceOf(solid, patch.pieceB), touch.normal)) {
            return -touch.normal;
        }
    }
    return {};
}

JOSTLE_PORTABLE const Patch& deepestOf(const ShortList<Patch>& patches) {
    const Patch* deepest = patches.begin();
    for (const Patch& patch : patches) deepest = patch.nearest().gap < deepest->nearest().gap ? &patch : deepest;
    return *deepest;
}

/// Whether another patch pushes the deepest's part the other way, and the two leave it far too little room.
template <class Counts>
JOSTLE_PORTABLE bool isWedged(const Collider& solid, const ShortList<Patch>& patches, const Counts& counts) {
    if (patches.empty() || deepestOf(patches).nearest().gap >= 0) return false;
    const Patch& deepest = deepestOf(patches);
    const Touch& touch = deepest.nearest();
    const double deep = kDeepShare * widthAlong(pieceOf(solid, deepest.pieceB), touch.normal);
    return anyOf(patches, [&](const Patch& patch) {
        const Touch& other = patch.nearest();
        return patch.pieceB == deepest.pieceB && -(touch.gap + other.gap) > deep &&
               dot(touch.normal, other.normal) < kOpposed && counts(touch, other);
    });
}

/// If a part's middle is between two faces, as in a closed slab: the way through the nearer.
JOSTLE_PORTABLE std::optional<Vec3> wayThroughSlab(const Collider& solid, const ShortList<Patch>& patches) {
    const auto facing = [](const Touch& a, const Touch& b) { return dot(a.normal, b.onA() - a.onA()) > kFlush; };
    if (!isWedged(solid, patches, facing)) return {};
    return -deepestOf(patches).nearest().normal;
}

/// From deep in a surface, the shortest way off each triangle may be across its edge and so into the next.
JOSTLE_PORTABLE void leaveByFaces(const Collider& surface, const Collider& solid, double margin,
                                  ShortList<Patch>& patches) {
    if (!isWedged(solid, patches, [](const Touch&, const Touch&) { return true; })) return;
    for (Patch& patch : patches) {
        const Piece triangle = pieceOf(surface, patch.pieceA), part = pieceOf(solid, patch.pieceB);
        if (triangle.hasFaceAlong(patch.nearest().normal)) continue;
        patch = patch.nearest().gap < 0 ? collideWithFace(triangle, part.middle() - triangle.middle(), part, margin)
                                        : Patch{};
    }
    patches.removeIf([](const Patch& patch) { return patch.count == 0; });
}

}  // namespace

JOSTLE_OUT_OF_LINE void leaveUpwards(const Collider& field, const Collider& solid, double margin,
                                     ShortList<Patch>& patches) {
    leaveByFaces(field, solid, margin, patches);
    for (Patch& patch : patches) {
        const Piece triangle = pieceOf(field, patch.pieceA);
        const Vec3 up = triangle.normal();
        const auto underneath = [&](const Touch& touch) { return dot(touch.normal, up) < -0.99; };
        if (patch.nearest().gap < 0 && underneath(patch.nearest())) {
            patch = collideWithFace(triangle, up, pieceOf(solid, patch.pieceB), margin);
            continue;
        }
        patch.keepIf([&](const Touch& touch) {
            return dot(touch.normal, up) >= 0 || (touch.gap > -kAxisPreference && !underneath(touch));
        });
    }
    for (int i = 0; i < partCount(solid.shape); ++i) {
        const Piece part = pieceOf(solid, i);
        Piece ground;
        if (!findGroundOver(field, part, ground)) continue;
        patches.removeIf([&](const Patch& patch) { return patch.pieceB == i; });
        patches.add(collidePieces(ground, part, margin));
    }
}

JOSTLE_OUT_OF_LINE void leaveOnOneSide(const Collider& mesh, const Collider& solid, double margin,
                                       ShortList<Patch>& patches) {
    leaveByFaces(mesh, solid, margin, patches);
    std::optional<Vec3> way = partCount(solid.shape) > 1 ? wayToTheRest(solid, patches) : std::optional<Vec3>();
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
