// Following one body, contact or joint through the frames.
#pragma once

#include <optional>
#include <variant>

#include "engine/diagnosis/frame_record.h"

namespace jostle {

struct JointKey {
    int joint = 0;

    bool operator==(const JointKey&) const = default;
};

using Followed = std::variant<std::monostate, BodyIndex, ContactKey, JointKey>;

/// Its figures in one frame.
struct FollowedSample {
    std::int64_t step = 0;
    double time = 0;
    std::array<float, 12> values{};  ///< What they mean depends on what is followed. Not a number where it has none.
};

FollowedSample sampleOf(const FrameRecord& frame, const Followed& followed);

}  // namespace jostle
