#include "render/batches.h"

#include <algorithm>
#include <numbers>

#include "render/scenery.h"

namespace jostle::render {
namespace {

BodyInstance instanceOf(const Picture& picture, BodyIndex body, const Vec3& eye) {
    const Shape& shape = picture.model->bodies[body].shape;
    const Pose& pose = picture.poses[body];
    const bool highlighted = std::ranges::find(picture.highlighted, body) != picture.highlighted.end();
    Vec3f color = (*picture.colors)[body];
    if (picture.look.muted && !highlighted) color = 0.22F * color + Vec3f{0.32F, 0.34F, 0.38F};
    return {cast<float>(pose.position - eye),
            static_cast<float>(shape.radius),
            cast<float>(pose.orientation.v),
            static_cast<float>(pose.orientation.w),
            cast<float>(shape.halfExtents),
            highlighted ? 1.0F : 0.0F,
            color};
}

/// The first level whose polygon strays from the circle by less than the tolerance, or else the count of levels.
/// `relativeTolerance` is that distance over the radius.
std::size_t levelFor(std::span<const int> segments, double relativeTolerance) {
    const auto fine = [&](int n) { return std::numbers::pi * std::numbers::pi / (2 * n * n) < relativeTolerance; };
    return static_cast<std::size_t>(std::ranges::find_if(segments, fine) - segments.begin());
}

Batch& batchFor(Batches& batches, const Shape& shape, double tolerance) {
    if (shape.type == ShapeType::Box) return batches.boxes;
    if (shape.type == ShapeType::Sphere) {
        // A disc straddles the circle, so it strays half as far as a mesh does.
        const std::size_t level = levelFor(kDiscSegments, 2 * tolerance / shape.radius);
        if (level < batches.discs.size()) return batches.discs[level];
    }
    return batches.rounds[std::min(levelFor(kRoundSegments, tolerance / shape.radius), batches.rounds.size() - 1)];
}

void sortNearestFirst(Batch& batch) {
    std::ranges::sort(batch, {}, [](const BodyInstance& body) { return squaredNorm(body.position); });
}

}  // namespace

void Cover::include(const Camera& camera, const Vec3& centre, double radius) {
    for (const double depth : {-centre.z - radius, -centre.z + radius}) {
        const double scale = camera.focalLength() / std::max(depth, camera.nearDepth());
        const Pixel middle{camera.width / 2 + scale * centre.x, camera.height / 2 - scale * centre.y};
        low = {std::min(low.x, middle.x - scale * radius), std::min(low.y, middle.y - scale * radius)};
        high = {std::max(high.x, middle.x + scale * radius), std::max(high.y, middle.y + scale * radius)};
    }
}

SortedBodies sortBodies(const Picture& picture) {
    const Camera& camera = picture.camera;
    const Vec3 eye = camera.eye();
    const Mat3 axes = camera.axes();
    const double focal = camera.focalLength();
    const double slopeX = camera.width / 2 / focal, slopeY = camera.height / 2 / focal;
    const double toleratedAngle = (picture.look.quality == Quality::Best ? 0.15 : 0.4) / focal;

    SortedBodies sorted;
    for (BodyIndex i = 0; i < std::ssize(picture.poses); ++i) {
        const Body& body = picture.model->bodies[i];
        if (body.shape.type == ShapeType::Plane) continue;
        const BodyInstance instance = instanceOf(picture, i, eye);
        if (picture.look.glassWalls && isWall(body, picture.poses[i])) {
            sorted.glass.push_back(instance);
            continue;
        }
        const Vec3 local = axes.transposedTimes(picture.poses[i].position - eye);
        const double tolerance = toleratedAngle * norm(local), bound = boundingRadius(body.shape);
        if (picture.look.shadows) batchFor(sorted.casters, body.shape, 3 * tolerance).push_back(instance);
        const auto within = [&](double across, double slope) {
            return std::abs(across) + slope * local.z < bound * (1 + slope);
        };
        if (within(local.x, slopeX) && within(local.y, slopeY)) {
            batchFor(sorted.seen, body.shape, tolerance).push_back(instance);
            sorted.cover.include(camera, local, bound);
        }
    }
    // The depth test then spares the shading of most of a pile.
    sortNearestFirst(sorted.seen.boxes);
    std::ranges::for_each(sorted.seen.rounds, sortNearestFirst);
    std::ranges::for_each(sorted.seen.discs, sortNearestFirst);
    return sorted;
}

}  // namespace jostle::render
