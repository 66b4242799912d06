#pragma once

#include <span>
#include <vector>

#include "engine/tree/forest.h"

namespace jostle {

/// A tree in one pose: where its bodies are, and how their motion and its coordinates' go together. Twists and wrenches
/// are at each link's centre of mass, in the world frame. With J for the map from speeds u to twists,
///     M du/dt = J^T (applied wrenches - inertialWrenches(u))
class TreeDynamics {
public:
    /// The tree and the joints must outlive it. Reads each joint's position from the bodies' poses.
    void bind(const Tree& tree, std::span<const Joint> joints, std::span<const Pose> poses);

    /// Of a hinge or a slider.
    void setPosition(int link, double position);

    /// Of a root's base. It is taken not to accelerate.
    void setBase(int link, const Pose& pose, const Twist& velocity);

    /// Moves each coordinate by so much.
    void displace(std::span<const double> step);

    /// Brings all that follows up to date with the functions above.
    void place();

    [[nodiscard]] const Tree& tree() const { return *tree_; }
    [[nodiscard]] const Pose& poseOf(int link) const { return links_[link].pose; }

    /// J u, without what the bases' motion adds.
    void twistsOf(std::span<const double> speeds, std::span<Twist> twists) const;
    /// With it.
    void velocitiesOf(std::span<const double> speeds, std::span<Twist> velocities) const;

    /// dJ/dt u: the links' accelerations while no speed changes. `velocities` are those of the same speeds.
    void curvesOf(std::span<const double> speeds, std::span<const Twist> velocities, std::span<Twist> curves) const;

    /// A link's momentum at a velocity, or what an acceleration takes while it does not spin.
    [[nodiscard]] Wrench momentumOf(int link, const Twist& velocity) const;

    /// What it takes to accelerate a link that spins.
    [[nodiscard]] Wrench inertialWrench(int link, const Twist& velocity, const Twist& acceleration) const;

    /// J^T w. It leaves in `wrenches` each link's sum with all below it, about origin().
    void effortsOf(std::span<Wrench> wrenches, std::span<double> efforts) const;

    /// Row after row, armatures included.
    void massMatrix(std::span<double> matrix);

    [[nodiscard]] const Vec3& origin() const { return links_[0].pose.position; }

private:
    /// Mass, first moment and inertia tensor about origin().
    struct Composite {
        double mass = 0;
        Vec3 moment;
        Mat3 inertia{};

        [[nodiscard]] Wrench momentum(const Twist& velocity) const;
    };

    struct Link {
        Pose relative;  ///< The joint's frame on b in that on a; a floating tree's centre of mass and root's axes.
        Pose pose;
        Mat3 rotation{};
        Vec3 fromAnchor;  ///< To its centre of mass.
        Pose basePose;
        Twist baseVelocity;
    };

    void placeLink(int index);
    void centreOnMass();
    [[nodiscard]] Twist jointTwist(int link, std::span<const double> speeds) const;
    void removeMean(std::span<Twist> twists, const Vec3& mean) const;
    void spread(std::span<const double> speeds, bool withBases, std::span<Twist> twists) const;

    const Tree* tree_ = nullptr;
    std::span<const Joint> joints_;
    double mass_ = 0;
    std::vector<Link> links_;
    std::vector<Twist> axes_;  ///< Each coordinate's motion of its own link, relative to the parent.
    std::vector<Composite> composites_;
    std::vector<Vec3> momenta_;
};

}  // namespace jostle
