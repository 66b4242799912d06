#pragma once

#include "engine/rod/world/rod_contacts.h"
#include "engine/rod/world/rod_state.h"

namespace jostle {

/// Measures where rods touch, for the metrics: always on their true curves. It keeps scratch memory only.
class RodGauge {
public:
    /// All within `margin`. The result lasts until the next call.
    std::span<const rod::Meeting> find(const Model& model, std::span<const Pose> poses, const RodState& rods,
                                       double margin);

private:
    std::vector<std::vector<rod::Arc>> arcs_;
    std::vector<rod::RodView> views_;
    std::vector<Twist> rest_;
    rod::MeetingFinder finder_;
    std::vector<rod::Meeting> meetings_;
};

}  // namespace jostle
