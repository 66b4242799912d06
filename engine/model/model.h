#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/math/pose.h"
#include "engine/math/scalar.h"
#include "engine/model/joint.h"
#include "engine/model/shape.h"

namespace jostle {

struct Arm;
struct Crowd;
struct Robot;
struct RodSet;
struct TrainedModel;

struct Material {
    std::string name;
    double friction = 0.5;
    double restitution = 0;

    /// The largest torque against rolling, and against spinning about the normal, for a unit of normal force [m].
    double rollingResistance = 0, spinningResistance = 0;

    std::string preset{};            ///< One of Model::trained's, whose laws of restitution it follows; or empty.
    bool restitutionStated = false;  ///< It was given, if only as 0.

    /// Then no law applies to anything that it touches.
    [[nodiscard]] bool statesRestitution() const { return restitutionStated || restitution > 0; }
};

/// Replaces what the mixing rules give for two materials, in either order.
struct MaterialPair {
    int a = 0, b = 0;
    std::optional<double> friction{}, restitution{}, rollingResistance{}, spinningResistance{};
};

/// What holds where two materials touch.
struct Surface {
    double friction = 0, restitution = 0, rollingResistance = 0, spinningResistance = 0;
};

/// From what holds for each material on its own kind.
JOSTLE_INLINE Surface mixed(const Surface& a, const Surface& b) {
    return {std::sqrt(a.friction * b.friction), larger(a.restitution, b.restitution),
            larger(a.rollingResistance, b.rollingResistance), larger(a.spinningResistance, b.spinningResistance)};
}

inline Surface ownSurfaceOf(const Material& material) {
    return {material.friction, material.restitution, material.rollingResistance, material.spinningResistance};
}

/// Two bodies collide only if each is in a group that the other's mask names. A bit stands for a group.
struct CollisionFilter {
    std::uint32_t groups = 1, mask = ~0U;

    [[nodiscard]] JOSTLE_INLINE bool accepts(const CollisionFilter& other) const {
        return (groups & other.mask) != 0 && (other.groups & mask) != 0;
    }
    bool operator==(const CollisionFilter&) const = default;
};

/// A body has two frames. Its shape and the scene file use the *body frame*. The engine's poses, velocities and
/// anchors use the *mass frame*, whose origin is the centre of mass and whose axes are the principal axes.
struct Body {
    Shape shape;
    double mass = 0;  ///< [kg]; 0 for a static or kinematic body.
    Vec3 inertia;     ///< Principal moments [kg m^2].
    int material = 0;
    CollisionFilter filter{};
    bool kinematic = false;     ///< It has a velocity that no force changes.
    bool framesDiffer = false;  ///< False if `frame` is the identity, as for most bodies.
    Pose frame{};               ///< The body frame, in the mass frame.

    /// Whether forces move it.
    [[nodiscard]] JOSTLE_INLINE bool moves() const { return mass > 0; }
    [[nodiscard]] JOSTLE_INLINE bool isStatic() const { return mass == 0 && !kinematic; }

    /// The body frame in the world, from the mass frame's pose.
    [[nodiscard]] JOSTLE_INLINE Pose originPose(const Pose& pose) const { return framesDiffer ? pose * frame : pose; }

    /// The velocity of the body frame's origin, from the mass frame's pose and velocity.
    [[nodiscard]] Twist originVelocity(const Pose& pose, const Twist& velocity) const {
        if (!framesDiffer) return velocity;
        return {pointVelocity(velocity, rotate(pose.orientation, frame.position)), velocity.angular};
    }
};

/// [J]
JOSTLE_INLINE double kineticEnergy(const Body& body, const Pose& pose, const Twist& velocity) {
    const Vec3 spin_B = rotate(conjugate(pose.orientation), velocity.angular);
    return (body.mass * squaredNorm(velocity.linear) + dot(spin_B, scaled(body.inertia, spin_B))) / 2;
}

/// What a step never reads.
struct BodyInfo {
    std::string name;
    std::optional<Vec3f> color;  ///< sRGB, 0 to 1.
    Pose initialPose;            ///< Of the mass frame.
    Twist initialVelocity;       ///< Of the mass frame.

    /// It only carries one joint of a tree to the next, as in a hip of three hinges. It is not drawn, counted or
    /// listed.
    bool carrier = false;

    /// It was deleted. It keeps its place, so that no index ever names two bodies, but is static and touches nothing.
    bool removed = false;

    bool thrown = false;  ///< It is a passing disturbance, and no part of the scene.

    /// If it is the free end of a rod: that rod's place in Model::rods. It follows the rod, touches nothing itself, and
    /// stands for the whole rod in contacts.
    int rod = -1;

    /// Whether it is drawn, counted and listed.
    [[nodiscard]] bool shown() const { return !carrier && !removed && rod < 0; }
};

/// One end of a joint, in the world frame.
inline Vec3 anchorInWorld(std::span<const Pose> poses, BodyIndex body, const Vec3& anchor) {
    return body == kWorld ? anchor : toWorld(poses[body], anchor);
}

/// Where a kinematic body is at a time [s].
struct Keyframe {
    double time = 0;
    Pose pose;
};

/// Takes a kinematic body from its initial pose at time 0 through keyframes, whose times rise. If the first is
/// negative, the path began then, and the initial pose lies on it.
struct Path {
    std::vector<Keyframe> keyframes;
    bool loop = false;   ///< After the last keyframe, go on as from its beginning. Otherwise stay there.
    bool smooth = true;  ///< Start and stop gently at each keyframe. Otherwise keep a steady speed between them.
};

/// All that describes a body, for adding one. It is all in terms of the body frame.
struct BodySpec {
    std::string name;
    Shape shape;
    double mass = 1;  ///< 0 makes it static or kinematic.
    int material = 0;
    Pose pose;
    Twist velocity;
    std::optional<Vec3f> color;

    std::optional<Vec3> centerOfMass{};  ///< By default the shape's.
    std::optional<Mat3> inertia{};       ///< About the centre of mass [kg m^2]; by default the shape's about its own.
    CollisionFilter filter{};
    bool kinematic = false;
    Path path{};  ///< With no keyframes, a kinematic body keeps its velocity.

    bool thrown = false;  ///< See BodyInfo.
};

/// What it takes to bring a deleted body back.
struct RemovedBody {
    BodyIndex index = 0;
    Body body;
    Twist velocity;
};

/// The same for a joint that went with one.
struct RemovedJoint {
    int index = 0;
    Joint joint;
};

/// The part of a world that a step leaves alone. A running simulation shares it as a constant; an edit makes a copy.
struct Model {
    Vec3 gravity{0, 0, -9.81};
    double dt = 1.0 / 60;  ///< Time between two reported states [s].
    std::vector<Material> materials{Material{"default"}};
    std::vector<MaterialPair> materialPairs;
    std::vector<Body> bodies;
    std::vector<BodyInfo> info;  ///< One for each body.
    std::vector<std::pair<BodyIndex, Path>> paths;
    std::vector<RemovedBody> removedBodies;
    std::vector<RemovedJoint> removedJoints;
    std::vector<Joint> joints;
    std::vector<std::string> jointNames;  ///< One for each joint; may be empty strings.

    /// Pairs that never collide, in either order. Nor do two bodies that share a joint.
    std::vector<std::pair<BodyIndex, BodyIndex>> excludedPairs;

    std::vector<std::shared_ptr<const Robot>> robots;
    std::vector<std::shared_ptr<const Arm>> arms;  ///< The robots that a controller drives.
    std::shared_ptr<const Crowd> crowd;

    /// loadScene() gives every scene its own or the shipped one. Without it, presets have no effect, and the
    /// prior starts from the analytic guess.
    std::shared_ptr<const TrainedModel> trained;

    std::shared_ptr<const RodSet> rods;  ///< Null if there are none; see engine/rod/world/rod_model.h.

    /// Throws std::invalid_argument, and changes nothing, if the body makes no sense.
    BodyIndex addBody(const BodySpec& spec);

    /// Adds a body with next to no mass, which touches nothing; see BodyInfo::carrier. Its joints must be `reduced`.
    BodyIndex addCarrier(const std::string& name, const Pose& pose);

    /// Returns its place in `joints`. Throws std::invalid_argument, and changes nothing, if the joint makes no sense.
    int addJoint(const JointSpec& spec, const std::string& name = {});
    void addBallJoint(BodyIndex a, BodyIndex b, const Vec3& anchor_W) { addJoint({JointType::Ball, a, b, anchor_W}); }

    /// These throw as addJoint() does.
    void setDrive(int joint, const JointDrive& drive);
    void setCoupling(int joint, const Coupling& coupling);
    void setSpheres(int joint, const SpherePair& spheres);
    [[nodiscard]] SpherePair spheresOf(int joint) const;

    /// Friction mixes as the geometric mean, and the rest as the larger of the two, unless a MaterialPair says
    /// otherwise. Where restitution follows a law, this is its value at 1 m/s; see learn/bounces.h.
    [[nodiscard]] Surface surfaceOf(int materialA, int materialB) const;

    /// Whether forces move the body, or the rod that it stands for.
    [[nodiscard]] bool movesByForces(BodyIndex body) const { return bodies[body].moves() || info[body].rod >= 0; }
};

}  // namespace jostle
