#pragma once

#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

#include "render/figure.h"
#include "render/figure_mesh.h"
#include "render/roster.h"
#include "render/sunlight.h"
#include "render/tubes.h"
#include "render/visuals.h"

namespace jostle::render {

/// One body as shaders/body.vert reads it. Positions on the card are counted from the eye, so that single precision
/// is enough however far the scene lies from the origin.
struct BodyInstance {
    Vec3f position;
    float radius = 0;
    Vec3f turnAxis;  ///< The orientation's vector part.
    float turnCosine = 1;
    Vec3f halfExtents;
    float highlight = 0;  ///< 1 or 0. On glass, whether it is tinted.
    Vec3f color;
    float stripes = 0;  ///< Their spacing on a kinematic body [m]. Negative for no markings of any kind.
};

using Batch = std::vector<BodyInstance>;

/// Sides of the meshes at each level of detail.
inline constexpr std::array kRoundSegments{8, 16, 32, 64, 128};
inline constexpr std::array kDiscSegments{6, 10, 20};

/// The pieces that share one hull, mesh or height field.
struct FacetBatch {
    const Shape* shape = nullptr;
    Batch instances;
};

/// The visuals that share one level of one mesh.
struct VisualBatch {
    const Mesh* mesh = nullptr;
    bool closed = false;
    Batch instances;
};

/// Bodies, and the parts of compounds, sorted by the mesh that draws them.
struct Batches {
    Batch boxes;
    std::array<Batch, kRoundSegments.size()> rounds, cylinders;

    /// A small sphere that has no Impostor is a disc that faces the eye and is shaded as a sphere. The disc lies inside
    /// the sphere, so it hides and is hidden just as the sphere would be.
    std::array<Batch, kDiscSegments.size()> discs;

    std::vector<FacetBatch> facets;
    std::unordered_map<const void*, std::size_t> facetPlaces;  ///< By Shape::geometry.

    FacetBatch paving;
    std::vector<VisualBatch> visuals;
    std::array<std::array<std::vector<FigureInstance>, kFigureKinds>, kFigureLevels> figures;
    std::array<std::vector<TubeInstance>, kTubeSides.size()> tubes;
    std::vector<TubeInstance> fibres;

    bool cutOpen = false;  ///< Their insides are seen, so no disc stands for a sphere.

    /// For a hull, a mesh or a height field.
    Batch& facetsOf(const Shape& shape);
};

/// Calls `visit` for each list of bodies' own shapes.
template <class AnyBatches, class Visit>
void forEachBatch(AnyBatches& batches, Visit visit) {
    visit(batches.boxes);
    std::ranges::for_each(batches.rounds, visit);
    std::ranges::for_each(batches.cylinders, visit);
    std::ranges::for_each(batches.discs, visit);
    for (auto& batch : batches.facets) visit(batch.instances);
}

/// A rectangle of the view that grows to hold balls.
struct Cover {
    Pixel low{1e9, 1e9}, high{-1e9, -1e9};

    /// `centre` is along the camera's axes, from the eye.
    void include(const Camera& camera, const Vec3& centre, double radius);

    void include(const Cover& other) {
        low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
        high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
    }

    /// Makes it OpenGL's scissor box, with a pixel to spare, but `border` pixels inside the view.
    /// Returns false, and does nothing, if that leaves none.
    [[nodiscard]] bool scissor(const Camera& camera, double border) const;
};

struct SortedBodies {
    Batches seen;     ///< Solid, whole and in view, the nearest first.
    Batches cut;      ///< Solid, and on both sides of the section.
    Batches veiled;   ///< The farthest first.
    Batches sought;   ///< Once more, in the colour in which they show through others.
    Batches casters;  ///< Of shadows that may be in view.
    SunBox shading;   ///< Round all casters within reach, impostors too.
    Batch glass;
    Batch globes;  ///< The farthest first.
    Cover cover;   ///< Of the bodies seen.
    Cover impostorCover;

    /// Of the veiled bodies.
    Cover veilCover;
    double veilArea = 0;  ///< [px^2]

    /// About how many of those lie behind each other.
    [[nodiscard]] double veilLayers() const;
};

struct SortingRules {
    const Roster& roster;
    const Sunlight& sunlight;
    ImpostorLimits limits{};
    bool culling = true;  ///< What cannot change the picture is left out.
};

/// Leaves in `impostors` the bodies that those stand for. The result is the same on any number of threads.
SortedBodies sortBodies(const Picture& picture, const SortingRules& rules, VisualCache& visuals,
                        std::vector<ImpostorShard>& impostors);

/// With no impostors.
SortedBodies sortBodies(const Picture& picture, const Roster& roster, VisualCache& visuals);

}  // namespace jostle::render
