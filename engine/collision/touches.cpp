#include "engine/collision/touches.h"

#include <utility>

#include "engine/collision/reduction.h"
#include "engine/collision/sides.h"

namespace jostle {
namespace {

JOSTLE_PORTABLE void swapSides(ShortList<Patch>& patches) {
    for (Patch& patch : patches) {
        std::swap(patch.pieceA, patch.pieceB);
        for (Touch& touch : std::span(patch.points, patch.count)) touch = touch.swapped();
    }
}

/// There are too few bits for two pieces' indices beside the narrow phase's id, so they are scattered over all of them.
JOSTLE_PORTABLE std::uint32_t featureOf(const Patch& patch, const Touch& touch) {
    return touch.feature + 0x9E3779B1U * static_cast<std::uint32_t>(patch.pieceA) +
           0x85EBCA6BU * static_cast<std::uint32_t>(patch.pieceB);
}

}  // namespace

JOSTLE_OUT_OF_LINE bool findTouches(const TouchQuery& query, TouchRoom& room) {
    const auto& [a, b, margin, corridor, lean, elsewhere] = query;
    ShortList<Patch>& patches = room.patches;
    room.touches.clear();
    patches.clear();
    forPiecePairs(a, b, corridor, [&](const Piece& ofA, const Piece& ofB) {
        const Patch patch = collidePieces(ofA, ofB, query.margin, query.lean);
        if (patch.count > 0) patches.add(patch);
    });
    // Each part may gain a patch with the ground over it.
    const int gain = a.shape.type == ShapeType::HeightField ? partCount(b.shape) : 0, found = patches.size();
    if (patches.refused() == 0 && a.shape.type == ShapeType::HeightField) leaveUpwards(a, b, margin, patches);
    room.patchesWanted = patches.refused() > 0 ? found + patches.refused() + gain : 0;
    if (room.patchesWanted > 0) return false;
    if (a.shape.type == ShapeType::Mesh) leaveOnOneSide(a, b, margin, patches);

    bool mended = false;
    const double slide = norm(corridor.shift);
    if (isComposite(a.shape) || elsewhere != nullptr) mended = mendSeams({a, b, margin, slide, elsewhere}, patches);
    if (b.shape.type == ShapeType::Compound && a.shape.type != ShapeType::Plane) {
        swapSides(patches);
        mended |= mendSeams({b, a, margin, slide, nullptr}, patches);
        swapSides(patches);
    }

    for (const Patch& patch : patches) {
        for (Touch touch : std::span(patch.points, patch.count)) {
            touch.feature = featureOf(patch, touch);
            room.touches.add(touch);
        }
    }
    if (isComposite(a.shape) || isComposite(b.shape)) reduceTouches(room);
    return mended;
}

}  // namespace jostle
