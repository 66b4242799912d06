#include "engine/collision/touches.h"

#include <utility>

#include "engine/collision/reduction.h"
#include "engine/collision/sides.h"

namespace jostle {
namespace {

void swapSides(std::vector<Patch>& patches) {
    for (Patch& patch : patches) {
        std::swap(patch.pieceA, patch.pieceB);
        for (Touch& touch : std::span(patch.points, patch.count)) touch = touch.swapped();
    }
}

/// There are too few bits for two pieces' indices beside the narrow phase's id, so they are scattered over all of them.
std::uint32_t featureOf(const Patch& patch, const Touch& touch) {
    return touch.feature + 0x9E3779B1U * static_cast<std::uint32_t>(patch.pieceA) +
           0x85EBCA6BU * static_cast<std::uint32_t>(patch.pieceB);
}

}  // namespace

bool findTouches(const TouchQuery& query, std::vector<Touch>& out) {
    const auto& [a, b, margin, corridor, lean, elsewhere] = query;
    thread_local std::vector<Patch> patches;
    patches.clear();
    forPiecePairs(a, b, corridor, [&](const Piece& ofA, const Piece& ofB) {
        const Patch patch = collidePieces(ofA, ofB, query.margin, query.lean);
        if (patch.count > 0) patches.push_back(patch);
    });
    if (a.shape.type == ShapeType::HeightField) leaveUpwards(a, b, margin, patches);
    if (a.shape.type == ShapeType::Mesh) leaveOnOneSide(a, b, margin, patches);

    bool mended = false;
    const double slide = norm(corridor.shift);
    if (isComposite(a.shape) || !elsewhere.empty()) mended = mendSeams({a, b, margin, slide, elsewhere}, patches);
    if (b.shape.type == ShapeType::Compound && a.shape.type != ShapeType::Plane) {
        swapSides(patches);
        mended |= mendSeams({b, a, margin, slide, {}}, patches);
        swapSides(patches);
    }

    out.clear();
    for (const Patch& patch : patches) {
        for (const Touch& touch : std::span(patch.points, patch.count)) {
            out.emplace_back(touch).feature = featureOf(patch, touch);
        }
    }
    if (isComposite(a.shape) || isComposite(b.shape)) reduceTouches(out);
    return mended;
}

}  // namespace jostle
