// What a file with good checksums must also obey before the rest of the program sees it: above all, that every index
// names something. Each function throws std::invalid_argument with the cause.
#pragma once

#include "engine/recording/recording.h"

namespace jostle {
struct VisualMesh;
namespace crowd {
struct FloorPlan;
}
}  // namespace jostle

namespace jostle::jrec {

void checkSound(const VisualMesh& mesh);
void checkSound(const crowd::FloorPlan& plan);
void checkSound(const Crowd& crowd);

/// With its model.
void checkSound(const Scene& scene);

/// Of a later version of the model `first`.
void checkSound(const Model& model, const Model& first);

// These are in terms of the frame's model, or a later one.
void checkSound(const FrameFigures& figures, const Model& model);
void checkSound(const Input& input, const Model& model);
void checkSound(const Event& event, const Model& model);

void checkSound(const FrameRecord& frame);

}  // namespace jostle::jrec
