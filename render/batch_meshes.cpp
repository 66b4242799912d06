#include "render/batch_meshes.h"

namespace jostle::render {
namespace {

/// The finest first, as those are the nearest.
void drawLevels(std::span<const Mesh> meshes, std::span<const Batch> batches, Form form, const BatchMeshes::Use& use) {
    for (std::size_t level = meshes.size(); level-- > 0;) {
        if (batches[level].empty()) continue;
        use(form);
        meshes[level].draw(batches[level]);
    }
}

}  // namespace

BatchMeshes::BatchMeshes() {
    for (const int segments : kRoundSegments) rounds_.emplace_back(roundMesh(segments));
    for (const int segments : kRoundSegments) cylinders_.emplace_back(cylinderMesh(segments));
    for (const int segments : kDiscSegments) discs_.emplace_back(discMesh(segments));
}

void BatchMeshes::draw(const Batches& batches, const Use& use) {
    if (batches.cutOpen) glDisable(GL_CULL_FACE);
    drawFigures(batches, use);
    glEnable(GL_CULL_FACE);
    drawClosed(batches, use);
    drawLevels(discs_, batches.discs, Form::Disc, use);
    glDisable(GL_CULL_FACE);
    drawMeshes(batches, use, false);
    drawRods(batches, use);
    glEnable(GL_CULL_FACE);
}

void BatchMeshes::drawClosed(const Batches& batches, const Use& use) {
    drawLevels({&box_, 1}, {&batches.boxes, 1}, Form::Box, use);
    drawLevels(rounds_, batches.rounds, Form::Round, use);
    drawLevels(cylinders_, batches.cylinders, Form::Cylinder, use);
    drawMeshes(batches, use, true);
}

void BatchMeshes::dropUnused() {
    facets_.dropUnused();
    visuals_.dropUnused();
}

void BatchMeshes::drawFigures(const Batches& batches, const Use& use) {
    for (int level = 0; level < kFigureLevels; ++level) {
        for (int kind = 0; kind < kFigureKinds; ++kind) {
            if (batches.figures[level][kind].empty()) continue;
            use(Form::Figure);
            std::optional<Mesh>& mesh = figures_[level][kind];
            (mesh ? *mesh : mesh.emplace(figureMesh(kind, level))).draw(batches.figures[level][kind]);
        }
    }
}

void BatchMeshes::drawRods(const Batches& batches, const Use& use) {
    for (std::size_t level = 0; level < tubes_.size(); ++level) {
        if (batches.tubes[level].empty()) continue;
        use(Form::Tube);
        std::optional<Mesh>& mesh = tubes_[level];
        (mesh ? *mesh : mesh.emplace(tubeMesh(kTubeSides[level]))).draw(batches.tubes[level]);
    }
    if (batches.fibres.empty()) return;
    use(Form::Fibre);
    (fibre_ ? *fibre_ : fibre_.emplace(fibreMesh())).draw(batches.fibres);
}

void BatchMeshes::drawMeshes(const Batches& batches, const Use& use, bool closed) {
    const Program* program = nullptr;
    for (const VisualBatch& batch : batches.visuals) {
        if (batch.closed != closed) continue;
        if (program == nullptr) program = &use(Form::Visual);
        batch.mesh->draw(batch.instances);
    }
    program = nullptr;
    for (const auto& [shape, instances] : batches.facets) {
        if (shape->isSolid() != closed) continue;
        if (program == nullptr) program = &use(Form::Facets);
        program->set("uSurface", closed ? 0 : 1);
        program->set("uTerrain", shape->type == ShapeType::HeightField ? 1 : 0);
        facets_.meshOf(*shape).draw(instances);
    }
}

}  // namespace jostle::render
