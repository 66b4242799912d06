#pragma once

#include "engine/arm/arm.h"
#include "engine/arm/arm_state.h"
#include "engine/base/parallel.h"
#include "engine/tree/robot_dynamics.h"

namespace jostle {

struct JointMotion {
    JointValues positions, speeds, accelerations;
};

/// A body that moves with the tool.
struct Load {
    BodyIndex body = 0;
    Pose inTool;  ///< Its mass frame.
};

/// An arm as its motors see it. A geared joint follows its leader, whatever value it is given, and passes its efforts
/// on to it.
class Linkage {
public:
    /// `poses` are those of all the model's mass frames. The arguments must outlive it.
    Linkage(const Model& model, const Arm& arm, std::span<const Pose> poses);

    [[nodiscard]] const Model& model() const { return model_; }
    [[nodiscard]] const Arm& arm() const { return arm_; }
    [[nodiscard]] const Robot& robot() const { return robot_; }
    [[nodiscard]] std::span<const Pose> world() const { return world_; }
    [[nodiscard]] bool owns(BodyIndex body) const {
        return body >= robot_.firstBody && body < robot_.firstBody + robot_.bodyCount;
    }

    [[nodiscard]] int size() const { return sizeOf(arm_.axes); }
    [[nodiscard]] const ArmAxis& axis(int i) const { return arm_.axes[i]; }
    [[nodiscard]] const JointDrive& drive(int i) const { return model_.joints[robot_.joints[i]].drive; }

    /// Within which the joints that it leads keep to theirs too.
    [[nodiscard]] const Limits& limits(int i) const { return limits_[i]; }

    /// The driven joints that are not fingers.
    [[nodiscard]] const std::vector<int>& limb() const { return limb_; }
    /// Those of them that move the tool.
    [[nodiscard]] const std::vector<int>& chain() const { return chain_; }

    /// With the geared joints where their leaders put them.
    [[nodiscard]] JointValues geared(JointValues positions) const;

    void place(const JointValues& positions);
    [[nodiscard]] Pose poseOf(BodyIndex body) const { return dynamics_.poseOf(body); }
    [[nodiscard]] Pose tool() const { return dynamics_.poseOf(arm_.tool); }
    [[nodiscard]] Pose toolAt(const JointValues& positions);

    /// Of a point that is given in the tool frame.
    [[nodiscard]] std::vector<Twist> jacobian(const Vec3& point = {}) const;

    /// From now on, the dynamics count a point mass at `centre`, in the tool frame.
    void carry(double mass, const Vec3& centre);

    /// All that the motors must apply: against inertia, gravity, springs, damping and friction. It places the arm.
    [[nodiscard]] JointValues efforts(const JointMotion& motion);

    // As it is placed.
    [[nodiscard]] JointValues gravityEfforts() const;
    [[nodiscard]] std::vector<JointValues> massMatrix();

    /// Counts placements and distance queries, which take a few microseconds each, so that a plan can have a budget.
    [[nodiscard]] int work() const { return work_; }
    void spend() { ++work_; }

private:
    [[nodiscard]] JointValues spread(JointValues rates) const;
    [[nodiscard]] JointValues gathered(JointValues efforts) const;
    void addLoadEfforts(const Vec3& acceleration, JointValues& efforts) const;

    const Model& model_;
    const Arm& arm_;
    const Robot& robot_;
    std::span<const Pose> world_;
    RobotDynamics dynamics_;
    std::vector<Limits> limits_;
    std::vector<int> limb_, chain_;
    double loadMass_ = 0;
    Vec3 loadCentre_;
    int work_ = 0;
};

/// from + share (to - from)
JointValues between(const JointValues& from, const JointValues& to, double share);

/// The length of the straight move, in radians or their like.
double distanceOf(const Linkage& linkage, const JointValues& from, const JointValues& to);

/// `near`, with the joints that move the tool anywhere within their limits and within `spread` radians of it.
JointValues randomPositions(const Linkage& linkage, JointValues near, double spread, std::uint64_t& seed);

/// In [0, 1). The standard distributions differ between libraries.
double nextShare(std::uint64_t& seed);

}  // namespace jostle
