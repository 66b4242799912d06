#include "engine/collision/shape_distance.h"

#include "engine/collision/piece_pairs.h"

namespace jostle {

JOSTLE_OUT_OF_LINE std::optional<ShapeDistance> distanceBetween(const Collider& a, const Collider& b, double reach) {
    if (!a.shape.isSolid() && !b.shape.isSolid()) return {};
    std::optional<ShapeDistance> least;
    Corridor corridor{{}, larger(reach, 0.0)};
    const auto measure = [&](const auto& ofA, const auto& ofB) {
        Touch touch;
        if (!findNearest(ofA, ofB, corridor.room + kFlush, touch) || touch.gap >= (least ? least->gap : reach)) return;
        least = {touch.gap, touch.normal, touch.onA() + touch.gap / 2 * touch.normal};
        corridor.room = larger(touch.gap, 0.0);
    };
    if (!isComposite(a.shape) && !isComposite(b.shape)) {
        measure(a, b);
        return least;
    }
    forPiecePairs(a, b, corridor, measure);

    const bool fieldFirst = a.shape.type == ShapeType::HeightField;
    const Collider &field = fieldFirst ? a : b, &solid = fieldFirst ? b : a;
    for (int i = 0; field.shape.type == ShapeType::HeightField && i < partCount(solid.shape); ++i) {
        const Piece part = pieceOf(solid, i);
        Piece ground;
        if (findGroundOver(field, part, ground)) measure(fieldFirst ? ground : part, fieldFirst ? part : ground);
    }
    return least;
}

JOSTLE_OUT_OF_LINE std::optional<ShapeDistance> distanceBetween(const ShapeView& a, const Pose& poseA,
                                                                const ShapeView& b, const Pose& poseB, double reach) {
    return distanceBetween(makeCollider(a, poseA), makeCollider(b, poseB), reach);
}

}  // namespace jostle
