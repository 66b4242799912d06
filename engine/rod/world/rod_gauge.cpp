#include "engine/rod/world/rod_gauge.h"

namespace jostle {

std::span<const rod::Meeting> RodGauge::find(const Model& model, std::span<const Pose> poses, const RodState& rods,
                                             double margin) {
    if (!model.rods) return {};
    arcs_.resize(model.rods->all.size());
    views_.clear();
    for (const Rod& rod : model.rods->all) {
        std::vector<rod::Arc>& arcs = arcs_[views_.size()];
        rod::layArcs(rod.filament, rod.clampAt(poses), rod.knotsIn(rods.curvatures), arcs);
        views_.push_back({arcs, {}});
    }
    rest_.resize(poses.size());
    finder_.find({model, poses, rest_, views_, rods.contacts, 0, margin}, meetings_);
    return meetings_;
}

}  // namespace jostle
