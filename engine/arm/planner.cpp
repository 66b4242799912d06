#include "engine/arm/planner.h"

#include <algorithm>
#include <array>

#include "engine/arm/grasp.h"
#include "engine/arm/inverse_kinematics.h"
#include "engine/arm/route.h"

namespace jostle {
namespace {

constexpr Vec3 kUp{0, 0, 1};

// In reaches, so that they suit an arm of any size.
constexpr Margins kCrossing{0.025, 0.025, 0.004}, kRounded{0.012, 0.012, 0.002};
constexpr Margins kClose{0.0015, -0.0005, 0}, kStriking{-0.001, -0.001, -0.001};

/// A straight line has so many steps, and one that arrives needs the latter to clear the object.
constexpr int kLineSteps = 5, kFewestLineSteps = 3;
constexpr double kLineStep = 0.25;  ///< As a share of the gripper's opening.

/// A longer step along a line has passed a singularity [rad].
constexpr double kLongestLineMove = 0.5;

constexpr std::array<double, kPlanAttempts> kTilts{0, 0, 0.45, -0.45, 0.9, -0.9, 0, 0, 1.35, -1.35};
constexpr std::array<Rounding, 4> kRoundings{{{4, 1}, {2, 1}, {1, 1.6}, {0, 4}}};

Clearance clearanceOf(Linkage& linkage, const Margins& margins, const std::optional<Load>& load,
                      BodyIndex ignored = kWorld) {
    const double reach = linkage.arm().reach;
    return {linkage, {reach * margins.links, reach * margins.load, reach * margins.self}, load, ignored};
}

JointValues opened(const Arm& arm, JointValues positions) {
    for (const Gripper::Drive& drive : arm.gripper.drives) positions[drive.axis] = drive.open;
    return positions;
}

JointValues homeOf(const Linkage& linkage, JointValues positions) {
    for (const int i : linkage.chain()) positions[i] = linkage.axis(i).home;
    return positions;
}

bool isClear(Clearance& clearance, const Trajectory& trajectory) {
    JointValues last = trajectory.points.front();
    for (int knot = 1; knot + 3 <= sizeOf(trajectory.points); ++knot) {
        JointValues next = motionAt(trajectory, knot * trajectory.interval).positions;
        if (!clearance.isClear(last, next)) return false;
        last = std::move(next);
    }
    return true;
}

template <class Item>
void sortByCost(std::vector<std::pair<double, Item>>& choices) {
    std::ranges::stable_sort(choices, {}, &std::pair<double, Item>::first);
}

}  // namespace

/// Solving from the starting pose keeps the arm from winding itself up over many cycles.
std::optional<JointValues> Planner::solve(const Pose& tool, const JointValues& from) {
    JointValues seed = attempt_ == 1 ? from : homeOf(linkage_, from);
    if (attempt_ > 1) seed = randomPositions(linkage_, seed, kTilts[attempt_] == 0 ? kPi : 0.5, seed_);
    IkSolution solution = solvePose(linkage_, tool, std::move(seed), Posture::Settle);
    return solution.hasPose() ? std::optional(unwound(linkage_, std::move(solution.positions), from)) : std::nullopt;
}

double Planner::costOf(const JointValues& from, const JointValues& to) const {
    return distanceOf(linkage_, from, to) + distanceOf(linkage_, homeOf(linkage_, to), to);
}

/// It ends early where it is blocked.
Planner::Line Planner::lineFrom(const JointValues& start, const Vec3& direction, Clearance& clearance) {
    Line line{start};
    Pose tool = linkage_.toolAt(start);
    for (int step = 0; step < kLineSteps; ++step) {
        tool.position += kLineStep * linkage_.arm().gripper.widest * direction;
        IkSolution next = solvePose(linkage_, tool, line.back(), Posture::Drift);
        if (!next.hasPose() || distanceOf(linkage_, line.back(), next.positions) > kLongestLineMove) break;
        if (!clearance.isClear(line.back(), next.positions)) break;
        line.push_back(std::move(next.positions));
    }
    return line;
}

Vec3 Planner::backwardsAt(const JointValues& positions) {
    return rotate((linkage_.toolAt(positions) * linkage_.arm().gripper.pinch).orientation, {0, 0, -1});
}

/// Up with a load, or else backwards. An arm that is in the open needs no line.
Planner::Line Planner::departure(const std::optional<Load>& load) {
    if (clearanceOf(linkage_, kCrossing, load).isClear(from_)) return {from_};
    Clearance close = clearanceOf(linkage_, kClose, load);
    close.tolerate(from_);
    return lineFrom(from_, load ? kUp : backwardsAt(from_), close);
}

std::optional<Planner::Setting> Planner::findSetting(const JointValues& from, const Load& load, const Quat& upright,
                                                     const Transfer& transfer) {
    const Arm& arm = linkage_.arm();
    const Vec3 across = rotate(upright * conjugate(load.inTool.orientation) * arm.gripper.pinch.orientation, {0, 1, 0});
    const double heading = angleOf(across.x, across.y);
    Clearance loaded = clearanceOf(linkage_, kClose, load), empty = clearanceOf(linkage_, kClose, {}, load.body);

    // Square with the world's axes if it can be, and otherwise half way between them.
    for (const double skew : {0.0, kPi / 4}) {
        std::vector<std::pair<double, Setting>> choices;
        for (int quarter = 0; quarter < 4; ++quarter) {
            const Quat turn = fromRotationVector((skew + quarter * kPi / 2 - heading) * kUp);
            const std::optional<Pose> rest = restingPose(linkage_, transfer, turn * upright);
            const auto positions = rest ? solve(*rest * inverse(load.inTool), from) : std::nullopt;
            if (positions) choices.push_back({costOf(from, *positions), {{*positions}, rest->position}});
        }
        sortByCost(choices);
        for (auto& [cost, setting] : choices) {
            const JointValues positions = setting.line.front();
            if (!loaded.isClear(positions) || !empty.isClear(opened(arm, positions))) continue;
            setting.line = lineFrom(positions, kUp, loaded);
            if (sizeOf(setting.line) > kFewestLineSteps) return setting;
        }
    }
    return std::nullopt;
}

std::optional<Trajectory> Planner::join(const Line& leaving, const Line& arriving, const std::optional<Load>& load) {
    Clearance crossing = clearanceOf(linkage_, kCrossing, load);
    crossing.tolerate(leaving.back());
    crossing.tolerate(arriving.back());
    const auto corners = findRoute(linkage_, crossing, leaving.back(), arriving.back(), seed_);
    if (!corners) return std::nullopt;

    std::vector<Waypoint> route;
    for (const JointValues& positions : leaving) route.push_back({positions, true});
    for (const JointValues& positions : *corners) route.push_back({positions, false});
    for (int i = sizeOf(arriving) - 1; i >= 0; --i) route.push_back({arriving[i], i + 1 < sizeOf(arriving)});

    Clearance rounded = clearanceOf(linkage_, kRounded, load);
    for (const Line* line : {&leaving, &arriving}) {
        for (const JointValues& positions : *line) rounded.tolerate(positions);
    }
    for (const Rounding& rounding : kRoundings) {
        Trajectory trajectory = trajectoryAlong(linkage_, route, rounding, pace_);
        if (!isClear(rounded, trajectory)) continue;
        fitToLimits(linkage_, trajectory);
        return trajectory;
    }
    return std::nullopt;
}

/// So it leaves alone an object that lies under another, or whose place is taken.
bool Planner::canDeliver(const JointValues& grasp, const Transfer& transfer) {
    const Pose& object = linkage_.world()[transfer.object];
    const Load load{transfer.object, inverse(linkage_.toolAt(grasp)) * object};
    Clearance lifting = clearanceOf(linkage_, kClose, load);
    lifting.tolerate(grasp);
    return sizeOf(lineFrom(grasp, kUp, lifting)) > 1 && findSetting(grasp, load, object.orientation, transfer);
}

std::optional<Trajectory> Planner::reach(const Transfer& transfer) {
    Clearance close = clearanceOf(linkage_, kClose, {});
    std::vector<std::pair<double, JointValues>> choices;
    for (const std::vector<Pose>& depths : findGrasps(linkage_, transfer.object, kTilts[attempt_])) {
        std::optional<JointValues> positions = solve(depths.front(), from_);
        for (int i = 0; positions && i < sizeOf(depths); ++i) {
            const IkSolution grasp = solvePose(linkage_, depths[i], *positions, Posture::Drift);
            if (!grasp.hasPose() || !close.isClear(grasp.positions)) continue;
            // A firmer grasp is worth a radian more.
            choices.emplace_back(costOf(from_, grasp.positions) + i, grasp.positions);
            break;
        }
    }
    sortByCost(choices);
    for (const auto& [cost, grasp] : choices) {
        const Line arriving = lineFrom(grasp, backwardsAt(grasp), close);
        if (sizeOf(arriving) > kFewestLineSteps && canDeliver(grasp, transfer))
            return join(departure({}), arriving, {});
    }
    return std::nullopt;
}

std::optional<CarryPlan> Planner::carry(const Load& load, const Quat& upright, const Transfer& transfer) {
    const std::optional<Setting> setting = findSetting(from_, load, upright, transfer);
    std::optional<Trajectory> trajectory = setting ? join(departure(load), setting->line, load) : std::nullopt;
    if (!trajectory) return std::nullopt;
    return CarryPlan{std::move(*trajectory), setting->destination};
}

std::optional<Trajectory> Planner::park() {
    const JointValues home = homeOf(linkage_, from_);
    if (!clearanceOf(linkage_, kClose, {}).isClear(home)) return std::nullopt;
    return join(departure({}), {home}, {});
}

bool isBlocked(Linkage& linkage, const JointValues& now, const JointValues& soon, const std::optional<Load>& load) {
    Clearance clearance = clearanceOf(linkage, kStriking, load);
    if (clearance.isClear(soon)) return false;
    clearance.tolerate(now);
    return !clearance.isClear(soon);
}

}  // namespace jostle
