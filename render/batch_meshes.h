#pragma once

#include <functional>

#include "render/batches.h"
#include "render/facets.h"
#include "render/programs.h"

namespace jostle::render {

/// The meshes that draw Batches.
class BatchMeshes {
public:
    /// Puts a program for that form in use, and returns it.
    using Use = std::function<const Program&(Form)>;

    BatchMeshes();

    /// Face culling must be on.
    void draw(const Batches& batches, const Use& use);

    /// Only the meshes that are known to have an inside.
    void drawClosed(const Batches& batches, const Use& use);

    [[nodiscard]] const Mesh& box() const { return box_; }
    [[nodiscard]] const Mesh& fineSphere() const { return rounds_[rounds_.size() - 2]; }
    VisualCache& visuals() { return visuals_; }

    void dropUnused();
    [[nodiscard]] std::size_t held() const { return facets_.size() + visuals_.size(); }

private:
    void drawFigures(const Batches& batches, const Use& use);
    void drawRods(const Batches& batches, const Use& use);
    void drawMeshes(const Batches& batches, const Use& use, bool closed);

    Mesh box_{boxMesh()};
    std::vector<Mesh> rounds_, cylinders_, discs_;
    FacetCache facets_;
    VisualCache visuals_;
    std::array<std::array<std::optional<Mesh>, kFigureKinds>, kFigureLevels> figures_;  ///< Made when first wanted.
    std::array<std::optional<Mesh>, kTubeSides.size()> tubes_;                          ///< Likewise.
    std::optional<Mesh> fibre_;
};

}  // namespace jostle::render
