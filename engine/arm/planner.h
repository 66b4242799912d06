#pragma once

#include "engine/arm/clearance.h"
#include "engine/arm/trajectory.h"

namespace jostle {

/// Each attempt at a move tries other grasps, or other postures.
inline constexpr int kPlanAttempts = 10;

struct CarryPlan {
    Trajectory trajectory;
    Vec3 destination;  ///< Of the object's centre of mass.
};

/// Plans an arm's next move, from rest, in the world as it stands. A move leaves along a straight line, crosses by a
/// clear route, and arrives along a straight line.
class Planner {
public:
    Planner(Linkage& linkage, JointValues from, double pace, int attempt, std::uint64_t& seed)
        : linkage_(linkage), from_(std::move(from)), pace_(pace), attempt_(attempt), seed_(seed) {}

    /// To a grasp from which the object can be lifted and set down. The fingers are open.
    std::optional<Trajectory> reach(const Transfer& transfer);

    /// `upright` is an orientation in which the load stands. It is set down so, turned about the vertical.
    std::optional<CarryPlan> carry(const Load& load, const Quat& upright, const Transfer& transfer);

    /// To the arm's starting pose.
    std::optional<Trajectory> park();

private:
    using Line = std::vector<JointValues>;

    struct Setting {
        Line line;  ///< Upwards from it.
        Vec3 destination;
    };

    [[nodiscard]] std::optional<JointValues> solve(const Pose& tool, const JointValues& from);
    [[nodiscard]] double costOf(const JointValues& from, const JointValues& to) const;
    [[nodiscard]] Line lineFrom(const JointValues& start, const Vec3& direction, Clearance& clearance);
    [[nodiscard]] Vec3 backwardsAt(const JointValues& positions);
    [[nodiscard]] Line departure(const std::optional<Load>& load);
    [[nodiscard]] bool canDeliver(const JointValues& grasp, const Transfer& transfer);
    [[nodiscard]] std::optional<Setting> findSetting(const JointValues& from, const Load& load, const Quat& upright,
                                                     const Transfer& transfer);
    [[nodiscard]] std::optional<Trajectory> join(const Line& leaving, const Line& arriving,
                                                 const std::optional<Load>& load);

    Linkage& linkage_;
    JointValues from_;
    double pace_;
    int attempt_;
    std::uint64_t& seed_;
};

/// Whether the arm would run into something on its way from `now` to `soon`.
bool isBlocked(Linkage& linkage, const JointValues& now, const JointValues& soon, const std::optional<Load>& load);

}  // namespace jostle
