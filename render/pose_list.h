#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/math/pose.h"

namespace jostle::render {

/// Poses that copies share, so that a picture of a million bodies costs nothing to pass on, and is known at once not to
/// have moved.
class PoseList {
public:
    PoseList() = default;
    explicit PoseList(std::vector<Pose> poses) : poses_(std::make_shared<std::vector<Pose>>(std::move(poses))) {}
    PoseList(std::initializer_list<Pose> poses) : PoseList(std::vector(poses)) {}

    [[nodiscard]] std::size_t size() const { return poses_ ? poses_->size() : 0; }
    [[nodiscard]] const Pose* begin() const { return poses_ ? poses_->data() : nullptr; }
    [[nodiscard]] const Pose* end() const { return begin() + size(); }
    const Pose& operator[](std::size_t body) const { return (*poses_)[body]; }

    [[nodiscard]] bool sharedWith(const PoseList& other) const { return poses_ == other.poses_; }

    /// Changes leave the copies as they were.
    std::vector<Pose>& edit() {
        if (poses_.use_count() != 1) *this = PoseList(std::vector(begin(), end()));
        return *poses_;
    }

    /// Likewise, but all `count` must be written.
    std::span<Pose> rewrite(std::size_t count) {
        if (poses_.use_count() != 1) poses_.reset();
        edit().resize(count);
        return *poses_;
    }

private:
    std::shared_ptr<std::vector<Pose>> poses_;
};

}  // namespace jostle::render
