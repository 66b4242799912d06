#include "render/batches.h"

#include <algorithm>
#include <numbers>

#include "render/scenery.h"

namespace jostle::render {
namespace {

/// Lifts a globe off a body of its own size.
constexpr double kGlobeClearance = 1.006;

/// What all pieces of a body share.
BodyInstance finishOf(const Picture& picture, BodyIndex index) {
    const Body& body = picture.model->bodies[index];
    const bool highlighted = std::ranges::find(picture.highlighted, index) != picture.highlighted.end();
    BodyInstance finish;
    finish.highlight = highlighted ? 1 : 0;
    finish.color = (*picture.colors)[index];
    if (picture.look.muted && !highlighted) finish.color = 0.22F * finish.color + Vec3f{0.32F, 0.34F, 0.38F};
    if (!picture.asleep.empty() && picture.asleep[index])
        finish.color = 0.4F * finish.color + Vec3f{0.12F, 0.14F, 0.2F};
    if (body.kinematic) {
        finish.stripes =
            static_cast<float>(std::max(0.22 * middleWidth(body.shape), 0.14 * norm(body.shape.halfExtents)));
    }
    return finish;
}

BodyInstance placed(BodyInstance instance, const ShapeView& shape, const Vec3& fromEye, const Quat& orientation) {
    instance.position = cast<float>(fromEye);
    instance.radius = static_cast<float>(shape.radius);
    instance.turnAxis = cast<float>(orientation.v);
    instance.turnCosine = static_cast<float>(orientation.w);
    instance.halfExtents = cast<float>(shape.halfExtents);
    return instance;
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
    const auto level = [&](double radius) {
        return std::min(levelFor(kRoundSegments, tolerance / radius), kRoundSegments.size() - 1);
    };
    if (shape.type == ShapeType::Cylinder) return batches.cylinders[level(shape.halfExtents.x)];
    if (shape.geometry == nullptr) return batches.rounds[level(shape.radius)];
    const auto [place, isNew] = batches.facetPlaces.try_emplace(shape.geometry, batches.facets.size());
    if (isNew) batches.facets.push_back({&shape, {}});
    return batches.facets[place->second].instances;
}

void sortNearestFirst(Batch& batch) {
    std::ranges::sort(batch, {}, [](const BodyInstance& body) { return squaredNorm(body.position); });
}

Batch sortGlobes(const Picture& picture) {
    Batch globes;
    for (const Globe& globe : picture.globes) {
        BodyInstance finish;
        finish.color = globe.color;
        globes.push_back(placed(finish, Shape::sphere(kGlobeClearance * globe.radius),
                                globe.pose.position - picture.camera.eye(), globe.pose.orientation));
    }
    sortNearestFirst(globes);
    std::ranges::reverse(globes);
    return globes;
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
        const BodyInstance finish = finishOf(picture, i);
        forEachPiece(body, picture.poses[i], [&](const Shape& piece, const Pose& origin) {
            const Ball bound = boundingBall(piece, origin);
            const BodyInstance instance = placed(finish, piece, bound.centre - eye, origin.orientation);
            if (picture.look.glassWalls && isWall(body, piece, origin)) {
                sorted.glass.push_back(instance);
                return;
            }
            const Vec3 local = axes.transposedTimes(bound.centre - eye);
            const double tolerance = toleratedAngle * norm(local);
            if (picture.look.shadows) batchFor(sorted.casters, piece, 3 * tolerance).push_back(instance);
            const auto within = [&](double across, double slope) {
                return std::abs(across) + slope * local.z < bound.radius * (1 + slope);
            };
            if (within(local.x, slopeX) && within(local.y, slopeY)) {
                batchFor(sorted.seen, piece, tolerance).push_back(instance);
                sorted.cover.include(camera, local, bound.radius);
            }
        });
    }
    // The depth test then spares the shading of most of a pile.
    sortNearestFirst(sorted.seen.boxes);
    std::ranges::for_each(sorted.seen.rounds, sortNearestFirst);
    std::ranges::for_each(sorted.seen.cylinders, sortNearestFirst);
    std::ranges::for_each(sorted.seen.discs, sortNearestFirst);
    for (FacetBatch& batch : sorted.seen.facets) sortNearestFirst(batch.instances);
    sorted.globes = sortGlobes(picture);
    for (const BodyInstance& globe : sorted.globes) {
        sorted.cover.include(camera, axes.transposedTimes(cast<double>(globe.position)), globe.radius);
    }
    return sorted;
}

}  // namespace jostle::render
