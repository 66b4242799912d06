#include "engine/metrics/followed.h"

namespace jostle {

FollowedSample sampleOf(const FrameRecord& frame, const Followed& /*followed*/) { return {frame.step, frame.time}; }

}  // namespace jostle
