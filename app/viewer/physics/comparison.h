#pragma once

#include "app/viewer/physics/snapshot.h"

namespace jostle::app {

/// Follows how the two branches of a fork part.
class Comparison {
public:
    /// They are alike up to that frame.
    Comparison(std::int64_t step, double time);

    /// Takes the frames in order, and passes over any but the next.
    void compare(const FrameRecord& a, const FrameRecord& b);

    /// A change has come at that frame. If it lies before the fork, the fork moves there.
    void forgetAfter(std::int64_t step, double time);

    [[nodiscard]] std::int64_t forkStep() const { return info_.step; }
    [[nodiscard]] std::int64_t lastStep() const { return lastStep_; }

    /// With what differs between these two.
    [[nodiscard]] ForkInfo info(const FrameRecord& a, const FrameRecord& b) const;

private:
    ForkInfo info_;
    std::int64_t lastStep_;
};

}  // namespace jostle::app
