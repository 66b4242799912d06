#pragma once

#include <functional>
#include <optional>

#include "engine/recording/recording.h"

namespace jostle {

class Device;

/// Where a recording first differs from its simulation.
struct Mismatch {
    std::int64_t step = 0;
    std::string field;  ///< Such as "hash" or "contacts.force.z".
};

/// Simulates a recording again from its scene and its inputs, and compares all that its frames hold but their timings.
/// A null device is the CPU. `progress` is given each frame's number. Throws InputError for a damaged frame.
std::optional<Mismatch> verifyRecording(Recording& recording, std::shared_ptr<const Device> device = {},
                                        const std::function<void(std::int64_t)>& progress = {});

}  // namespace jostle
