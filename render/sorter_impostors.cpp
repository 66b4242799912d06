// The Sorter's part in the small spheres and boxes of which a large scene is made. It reads the Roster, not the model.
#include "render/sorter.h"

namespace jostle::render {
namespace {

/// The largest radii of impostors [px]. A box's mesh is cheap, and it fills little of its point.
constexpr double kLargestSphere = 60, kLargestBox = 10;

}  // namespace

bool Sorter::addImpostor(BodyIndex body, ImpostorShard& shard) {
    const ImpostorShape shape = rules_.roster.impostors[body];
    if (shape.radius == 0 || picture_.presenceOf(body) != Presence::Solid) return false;
    const Pose& pose = picture_.poses[body];
    const Ball bound{pose.position, shape.radius};
    const double height = heightOverSection(bound);
    if (height > bound.radius) return true;
    // Whether a sought body is hidden is told by the depth of its mesh, which a box's must match exactly.
    const bool sought = isSought(body);
    if (height > -bound.radius || (sought && shape.isBox())) return false;

    const Vec3 fromEye = bound.centre - eye_, local = axes_.transposedTimes(fromEye);
    const bool visible = inView(local, bound.radius), seen = visible || !rules_.culling, casts = castsShadow(bound);
    if (!seen && !casts) return true;

    // The outline is an ellipse, a little farther out than the centre. `pixels` is at least half its length.
    const double depth = -local.z, scale = focal_ / (depth * depth - bound.radius * bound.radius);
    const double pixels = scale * bound.radius * norm(local);
    const bool seenFits = depth - bound.radius > picture_.camera.nearDepth() &&
                          pixels <= std::min(rules_.limits.pixels, shape.isBox() ? kLargestBox : kLargestSphere);
    const bool casterFits = bound.radius <= rules_.limits.texels * rules_.sunlight.smallestTexel() &&
                            (!shape.isBox() || focal_ * bound.radius <= kLargestBox * picture_.camera.distance);
    const bool isSeen = seen && seenFits, isCaster = casts && casterFits;
    const Vec3f& color = (*picture_.colors)[body];
    if (isSeen || isCaster) {
        using enum ImpostorShard::Use;
        const auto seenUse = isCaster ? SeenAndCaster : Seen;
        shard.lists[shape.isBox() ? 1 : 0][isSeen ? seenUse : Caster].push_back(
            makeImpostor(shape, fromEye, pose.orientation, toned(color, body), isHighlighted(body)));
    }
    if (isSeen && visible) {
        const Pixel middle{picture_.camera.width / 2 + scale * depth * local.x,
                           picture_.camera.height / 2 - scale * depth * local.y};
        sorted_.impostorCover.include({{middle.x - pixels, middle.y - pixels}, {middle.x + pixels, middle.y + pixels}});
    }
    if (isSeen == seen && isCaster == casts && !sought) return true;

    const Shape& piece = model_.bodies[body].shape;
    const BodyInstance instance = placed(finishOf(body, color), piece, fromEye, pose.orientation);
    const auto put = [&](Batches& to, double tolerance) { batchFor(to, piece, tolerance).push_back(instance); };
    if (casts && !isCaster) addCaster(bound, put);
    if (seen && !isSeen) addSeen(body, bound, put);
    if (sought && isSeen) sorted_.sought.discs.back().push_back(instance);
    return true;
}

}  // namespace jostle::render
