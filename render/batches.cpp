#include "render/batches.h"

#include <algorithm>
#include <bit>

#include "engine/base/parallel.h"
#include "engine/crowd/crowd.h"
#include "render/sorter.h"

namespace jostle::render {
namespace {

/// Lifts a globe off a body of its own size.
constexpr double kGlobeClearance = 1.006;

void sortNearestFirst(Batch& batch) {
    // Floats that are not negative sort as their bits do, and such keys move faster than whole instances.
    std::vector<std::uint64_t> keys(batch.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        keys[i] = std::uint64_t{std::bit_cast<std::uint32_t>(squaredNorm(batch[i].position))} << 32U | i;
    }
    std::ranges::sort(keys);
    Batch sorted(batch.size());
    forEach(sizeOf(keys), kBodiesInTask, [&](int i) { sorted[i] = batch[static_cast<std::uint32_t>(keys[i])]; });
    batch = std::move(sorted);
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

void append(Batch& batch, const Batch& more) { batch.insert(batch.end(), more.begin(), more.end()); }

/// All that Sorter::addBody() can make.
void append(Batches& batches, const Batches& more) {
    append(batches.boxes, more.boxes);
    for (std::size_t level = 0; level < kRoundSegments.size(); ++level) {
        append(batches.rounds[level], more.rounds[level]);
        append(batches.cylinders[level], more.cylinders[level]);
    }
    for (std::size_t level = 0; level < kDiscSegments.size(); ++level) append(batches.discs[level], more.discs[level]);
    for (const auto& [shape, instances] : more.facets) append(batches.facetsOf(*shape), instances);
    if (more.paving.shape != nullptr) batches.paving = more.paving;
}

void append(SortedBodies& sorted, const SortedBodies& more) {
    for (const auto list : {&SortedBodies::seen, &SortedBodies::cut, &SortedBodies::veiled, &SortedBodies::sought,
                            &SortedBodies::casters}) {
        append(sorted.*list, more.*list);
    }
    append(sorted.glass, more.glass);
    sorted.shading.include(more.shading);
    for (const auto cover : {&SortedBodies::cover, &SortedBodies::impostorCover, &SortedBodies::veilCover}) {
        (sorted.*cover).include(more.*cover);
    }
    sorted.veilArea += more.veilArea;
}

/// Those that are drawn by their own shapes. Each run of bodies has its own Sorter and its own shard.
SortedBodies sortShapes(const Picture& picture, const SortingRules& rules, std::span<const BodyIndex> sought,
                        std::vector<ImpostorShard>& impostors) {
    std::vector<SortedBodies> parts(std::max(chunkCount(sizeOf(picture.poses), kBodiesInTask), 1));
    impostors.resize(parts.size());
    forEach(sizeOf(parts), 1, [&](int part) {
        for (auto& kind : impostors[part].lists) std::ranges::for_each(kind, [](auto& list) { list.clear(); });
        Sorter sorter(picture, rules, sought, parts[part]);
        for (BodyIndex i = part * kBodiesInTask; i < std::min((part + 1) * kBodiesInTask, sizeOf(picture.poses)); ++i) {
            const Role role = rules.roster.roles[i];
            if (role == Role::Visuals || role == Role::Person || role == Role::Unseen) continue;
            if (rules.limits.pixels > 0 && sorter.addImpostor(i, impostors[part])) continue;
            // Links' collision shapes run into each other, and only their colours tell them apart.
            const bool byLink = picture.look.collisionShapes && role == Role::Link;
            sorter.addBody(i, byLink ? paletteColor(i) : (*picture.colors)[i], role);
        }
    });
    for (const SortedBodies& part : std::span(parts).subspan(1)) append(parts.front(), part);
    return std::move(parts.front());
}

}  // namespace

Batch& Batches::facetsOf(const Shape& shape) {
    const auto [place, isNew] = facetPlaces.try_emplace(shape.geometry, facets.size());
    if (isNew) facets.push_back({&shape, {}});
    return facets[place->second].instances;
}

void Cover::include(const Camera& camera, const Vec3& centre, double radius) {
    const double focal = camera.focalLength();
    for (const double depth : {-centre.z - radius, -centre.z + radius}) {
        const double scale = focal / std::max(depth, camera.nearDepth());
        const Pixel middle{camera.width / 2 + scale * centre.x, camera.height / 2 - scale * centre.y};
        low = {std::min(low.x, middle.x - scale * radius), std::min(low.y, middle.y - scale * radius)};
        high = {std::max(high.x, middle.x + scale * radius), std::max(high.y, middle.y + scale * radius)};
    }
}

bool Cover::scissor(const Camera& camera, double border) const {
    const auto inside = [&](double at, double side) {
        return static_cast<GLint>(std::max(std::min(at, side - border), border));
    };
    const GLint left = inside(low.x - 1, camera.width), right = inside(high.x + 2, camera.width);
    const GLint bottom = inside(camera.height - high.y - 1, camera.height),
                top = inside(camera.height - low.y + 2, camera.height);
    if (left >= right || bottom >= top) return false;
    glScissor(left, bottom, right - left, top - bottom);
    return true;
}

double SortedBodies::veilLayers() const {
    if (veilArea == 0) return 1;
    return std::max(1.0, 2 * veilArea / ((veilCover.high.x - veilCover.low.x) * (veilCover.high.y - veilCover.low.y)));
}

SortedBodies sortBodies(const Picture& picture, const Roster& roster, VisualCache& visuals) {
    std::vector<ImpostorShard> none;
    return sortBodies(picture, {roster, Sunlight(picture)}, visuals, none);
}

SortedBodies sortBodies(const Picture& picture, const SortingRules& rules, VisualCache& visuals,
                        std::vector<ImpostorShard>& impostors) {
    const Model& model = *picture.model;
    std::vector<BodyIndex> sought = picture.sought;
    std::ranges::sort(sought);
    SortedBodies sorted = sortShapes(picture, rules, sought, impostors);
    Sorter sorter(picture, rules, sought, sorted);
    forEachVisual(model, rules.roster.roles, [&](const Visual& visual) { sorter.addVisual(visual, visuals); });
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
    sorted.cover.include(sorted.impostorCover);
    sorted.globes = sortGlobes(picture);
    const Camera& camera = picture.camera;
    for (const BodyInstance& globe : sorted.globes) {
        sorted.cover.include(camera, camera.axes().transposedTimes(cast<double>(globe.position)), globe.radius);
    }
    return sorted;
}

}  // namespace jostle::render
