#include "render/batches.h"

#include <algorithm>

#include "engine/crowd/crowd.h"
#include "render/sorter.h"

namespace jostle::render {
namespace {

/// Lifts a globe off a body of its own size.
constexpr double kGlobeClearance = 1.006;

void sortNearestFirst(Batch& batch) {
    std::ranges::sort(batch, {}, [](const BodyInstance& body) { return squaredNorm(body.position); });
}

/// Calls `visit` for each list of bodies, which are all but the figures.
template <class Visit>
void forEachBatch(Batches& batches, Visit visit) {
    visit(batches.boxes);
    std::ranges::for_each(batches.rounds, visit);
    std::ranges::for_each(batches.cylinders, visit);
    std::ranges::for_each(batches.discs, visit);
    for (FacetBatch& batch : batches.facets) visit(batch.instances);
}

void sortFarthestFirst(Batch& batch) {
    sortNearestFirst(batch);
    std::ranges::reverse(batch);
}

Batch sortGlobes(const Picture& picture) {
    Batch globes;
    for (const Globe& globe : picture.globes) {
        BodyInstance finish;
        finish.color = globe.color;
        globes.push_back(placed(finish, Shape::sphere(kGlobeClearance * globe.radius),
                                globe.pose.position - picture.camera.eye(), globe.pose.orientation));
    }
    sortFarthestFirst(globes);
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

void Cover::include(const Cover& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
}

double SortedBodies::veilLayers() const {
    if (veilArea == 0) return 1;
    return std::max(1.0, 2 * veilArea / ((veilCover.high.x - veilCover.low.x) * (veilCover.high.y - veilCover.low.y)));
}

SortedBodies sortBodies(const Picture& picture, VisualCache& visuals) {
    const Model& model = *picture.model;
    const std::vector<Role> roles = rolesOf(model, picture.look.collisionShapes);
    SortedBodies sorted;
    sorted.cut.cutOpen = true;
    Sorter sorter(picture, sorted);
    for (BodyIndex i = 0; i < std::ssize(picture.poses); ++i) {
        if (roles[i] == Role::Visuals || roles[i] == Role::Person || roles[i] == Role::Unseen) continue;
        // Links' collision shapes run into each other, and only their colours tell them apart.
        const bool byLink = picture.look.collisionShapes && roles[i] == Role::Link;
        sorter.addBody(i, byLink ? paletteColor(i) : (*picture.colors)[i], roles[i]);
    }
    forEachVisual(model, roles, [&](const Visual& visual) { sorter.addVisual(visual, visuals); });
    if (model.crowd) sorter.addPeople(model.crowd->people);
    if (model.rods) sorter.addRods();

    // The depth test then spares the shading of most of a pile.
    forEachBatch(sorted.seen, sortNearestFirst);
    forEachBatch(sorted.veiled, sortFarthestFirst);
    for (auto& kinds : sorted.seen.figures) {
        for (auto& figures : kinds) {
            std::ranges::sort(figures, {}, [](const FigureInstance& one) { return squaredNorm(one.pose.position); });
        }
    }
    sorted.globes = sortGlobes(picture);
    const Camera& camera = picture.camera;
    for (const BodyInstance& globe : sorted.globes) {
        sorted.cover.include(camera, camera.axes().transposedTimes(cast<double>(globe.position)), globe.radius);
    }
    return sorted;
}

}  // namespace jostle::render
