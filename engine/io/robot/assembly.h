// A description's links, merged into the rigid parts that become bodies.
#pragma once

#include "engine/io/robot/description.h"
#include "engine/model/piece_tree.h"

namespace jostle::robot {

struct Part {
    std::vector<int> links;  ///< The first gives it its name, its frame and its joints.
    int parent = -1;         ///< -1 if no joint holds it.
    int root = 0;            ///< Of its tree.
    Mass mass{};             ///< As the file has it.

    std::vector<Collision> collisions{};  ///< In its frame.
    std::optional<Shape> outline{};       ///< Its solid collision shapes, or else the hulls of its visuals.
    bool collides = false;                ///< The outline is made of collision shapes.
};

class Assembly {
public:
    /// The description must outlive it.
    explicit Assembly(const Description& description);

    /// Parents first.
    [[nodiscard]] std::span<const Part> parts() const { return parts_; }
    [[nodiscard]] int size() const { return static_cast<int>(parts_.size()); }
    [[nodiscard]] const Link& head(int part) const { return description_.links[parts_[part].links[0]]; }
    [[nodiscard]] int partOf(int link) const { return partOf_[link]; }
    [[nodiscard]] const Pose& poseInPart(int link) const { return poseInPart_[link]; }

    /// Whether forces move it, as the description stands now.
    [[nodiscard]] bool moves(int part) const {
        return parts_[part].parent >= 0 || head(part).mount == Link::Mount::Free;
    }
    [[nodiscard]] bool isLeaf(int part) const;

    /// The last part that both hang from, which may be one of them; -1 if they are in different trees.
    [[nodiscard]] int fork(int a, int b) const;

    /// The root of the tree with the most joints, which a choice of base applies to.
    [[nodiscard]] int mainRoot() const;

    /// Whether the file lets them collide, and no joint joins them.
    [[nodiscard]] bool mayTouch(int a, int b) const;

    /// Of the parts, in the file's frame. `positions` has one for each joint.
    [[nodiscard]] std::vector<Pose> poses(std::span<const double> positions) const;

    /// Where a part would be with all its joints at their references, from the poses of the parts before it.
    [[nodiscard]] Pose restPose(int part, std::span<const Pose> poses) const;

    /// Of its outline, or else of its origin.
    [[nodiscard]] Bounds bounds(int part, const Pose& pose) const;

    /// Whether it has a body that is not there for its own sake: one with no mass and no shape, inside a chain.
    [[nodiscard]] bool isCarrier(int part) const;

private:
    const Description& description_;
    std::vector<Part> parts_;
    std::vector<int> partOf_;
    std::vector<Pose> poseInPart_;
};

/// A link's pose after one more of its joints has moved to `position`. A ball joint stays.
Pose afterJoint(const Pose& pose, const LinkJoint& joint, double position);

/// One solid of several. None if there are none.
std::optional<Shape> solidOf(std::span<const CompoundPart> solids);

}  // namespace jostle::robot
