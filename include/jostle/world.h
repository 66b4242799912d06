// jostle as a whole engine. docs/library.md is its manual.
#pragma once

#include <jostle/joint.h>

#include <string_view>

namespace jostle::v1 {

enum class Solver : std::uint8_t {
    Optimizer,
    Baseline,  ///< Sequential impulses.
    Exact,     ///< Exact Coulomb friction, for checking.
};

struct RayHit {
    BodyId body{};
    double distance = 0;
    Vec3 point{}, normal{};  ///< In the world frame. The normal points out of the body.
};

/// A whole world at one instant, warm starts included. It cannot change, and copies share it.
class Snapshot {
private:
    friend class World;
    std::shared_ptr<const void> saved_;
};

/// The same calls give the same motion, bit for bit, on any number of threads. Any number of threads may call the const
/// functions at once, while none calls another. A function throws Error if an id or a number makes no sense.
class JOSTLE_API World {
public:
    /// Empty, with gravity (0, 0, -9.81) and steps of 1/60 s.
    World();

    /// A built-in scene by its name, or a JSON, URDF or MJCF file. Needs the feature "files".
    static World load(const std::string& nameOrPath);

    /// What load() repaired or ignored.
    [[nodiscard]] const std::vector<std::string>& warnings() const;

    /// A world that was moved from can only be assigned to or destroyed. To copy one, restore() what it save()s.
    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World();

    // Settings.

    [[nodiscard]] Vec3 gravity() const;
    void setGravity(const Vec3& gravity);
    [[nodiscard]] double timeStep() const;
    void setTimeStep(double seconds);
    void setSolver(Solver solver);

    /// By the keys of `jostle --help`, such as "substeps" or "sleeping". A switch is 0 or 1.
    void setParameter(std::string_view key, double value);

    /// The most that a step uses: 1 at first, and 0 for all cores. Without the feature "threads" it uses one.
    void setThreads(int count);

    // Bodies.

    BodyId addBody(const BodyDesc& body);
    void removeBody(BodyId body);  ///< Its joints go with it.

    [[nodiscard]] std::vector<BodyId> bodies() const;
    [[nodiscard]] std::optional<BodyId> findBody(std::string_view name) const;
    [[nodiscard]] std::string name(BodyId body) const;

    [[nodiscard]] double mass(BodyId body) const;  ///< 0 unless it is dynamic.
    [[nodiscard]] Pose pose(BodyId body) const;
    [[nodiscard]] Velocity velocity(BodyId body) const;

    /// Puts it there at once, with all that is joined to it. To push things with a kinematic body, set its velocity.
    void setPose(BodyId body, const Pose& pose);
    void setVelocity(BodyId body, const Velocity& velocity);

    /// These add up, act through the next step, and then end. All is in the world frame. They wake a dynamic body, and
    /// do nothing to another.
    void applyForce(BodyId body, const Vec3& force);  ///< At the centre of mass.
    void applyForce(BodyId body, const Vec3& force, const Vec3& point);
    void applyTorque(BodyId body, const Vec3& torque);

    // Joints.

    JointId addJoint(const JointDesc& joint);
    void removeJoint(JointId joint);  ///< Not a reduced one.

    [[nodiscard]] std::vector<JointId> joints() const;
    [[nodiscard]] std::optional<JointId> findJoint(std::string_view name) const;
    [[nodiscard]] std::string name(JointId joint) const;
    [[nodiscard]] JointState jointState(JointId joint) const;

    /// Setting a motor of a loaded robot takes the whole robot from jostle's own arm controller.
    [[nodiscard]] Motor motor(JointId joint) const;
    void setMotor(JointId joint, const Motor& motor);
    void setMotorTarget(JointId joint, double target);  ///< Of a motor that is not off.

    // Running.

    /// Advances by timeStep(). Throws Error if the simulation blows up, after which only restore() is of use.
    void step();
    [[nodiscard]] double time() const;

    /// The points that touched or bore a load in the last step, sorted by a, b and point.
    [[nodiscard]] std::vector<Contact> contacts() const;

    /// The nearest hit on a body in one of the groups of `mask`. The direction may have any length but 0.
    [[nodiscard]] std::optional<RayHit> castRay(const Vec3& origin, const Vec3& direction,
                                                double maxDistance = kUnlimited,
                                                std::uint32_t mask = 0xffffffffU) const;

    /// Any world may restore a snapshot, any number of times. It goes on from there bit for bit, with the saved bodies,
    /// joints, ids and settings, but on its own number of threads.
    [[nodiscard]] Snapshot save() const;
    void restore(const Snapshot& snapshot);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace jostle::v1
