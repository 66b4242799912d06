#include "engine/arm/anatomy.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "engine/arm/grasp.h"
#include "engine/base/require.h"
#include "engine/collision/shape_distance.h"
#include "engine/math/scalar.h"

namespace jostle {
namespace {

/// What people call a tool frame, the clearest first. Each must be a whole word of the link's name.
constexpr std::array<std::string_view, 8> kToolWords{"tcp",      "grasptarget", "grasp", "tool",
                                                     "effector", "ee",          "tip",   "flange"};

/// The middle of a pad lies this share of the finger's length behind its tip.
constexpr double kPadShare = 0.18;

bool hasWord(const std::string& name, std::string_view word) {
    std::string words = " ";
    for (const unsigned char c : name) words += std::isalpha(c) != 0 ? static_cast<char>(std::tolower(c)) : ' ';
    return (words + ' ').find(' ' + std::string(word) + ' ') != std::string::npos;
}

/// A joint with a rigid coupling follows the first one up its line of leaders.
std::vector<ArmAxis> gearedAxes(const Model& model, const Robot& robot) {
    std::vector<ArmAxis> axes(robot.joints.size());
    for (int i = 0; i < sizeOf(axes); ++i) {
        ArmAxis& axis = axes[i];
        axis.home = model.joints[robot.joints[i]].startPosition;
        for (int at = i, depth = 0;; ++depth) {
            const Coupling& coupling = model.joints[robot.joints[at]].coupling;
            if (coupling.leader < 0 || coupling.range.low != coupling.range.high) break;
            at = static_cast<int>(std::ranges::find(robot.joints, coupling.leader) - robot.joints.begin());
            require(at < sizeOf(axes) && depth < sizeOf(axes),
                    "each geared joint must follow a driven one of its robot");
            axis.leader = at;
            axis.offset += axis.ratio * coupling.range.low;
            axis.ratio *= coupling.ratio;
        }
    }
    return axes;
}

class Anatomist {
public:
    Anatomist(const Model& model, int robot, std::span<const Pose> poses)
        : model_(model), robot_(*model.robots[robot]), poses_(poses) {
        arm_.robot = robot;
        arm_.axes = gearedAxes(model, robot_);
        const RobotDynamics dynamics(model, robot_, poses);
        for (int k = 0; k < robot_.bodyCount; ++k) {
            std::vector<int>& movers = movers_.emplace_back();
            const std::vector<Twist> columns = dynamics.jacobianOf({{}, robot_.firstBody + k, {}});
            for (int i = 0; i < sizeOf(columns); ++i) {
                if (columns[i].linear != Vec3{} || columns[i].angular != Vec3{}) movers.push_back(i);
            }
        }
    }

    Arm study(const std::string& toolName) {
        const LinkFrame* named = toolName.empty() ? nullptr : &frameCalled(toolName);
        // The farthest pair from the root, in case there are several.
        std::pair<int, int> fingers{-1, -1};
        for (int i = 0; i < sizeOf(arm_.axes); ++i) {
            for (int j = i + 1; j < sizeOf(arm_.axes); ++j) {
                if (!arePaired(i, j) || (named != nullptr && joint(i).a != named->body)) continue;
                if (fingers.first < 0 || depthOf(joint(i).a) > depthOf(joint(fingers.first).a)) fingers = {i, j};
            }
        }
        arm_.hasGripper = fingers.first >= 0 && measureGripper(fingers.first, fingers.second);
        const BodyIndex hand = arm_.hasGripper ? joint(fingers.first).a : lastBodyBelow(-1);
        if (named != nullptr) {
            arm_.tool = *named;
        } else {
            findTool(hand);
        }
        if (arm_.hasGripper) centrePinch();
        measureReach();
        return arm_;
    }

private:
    [[nodiscard]] const Joint& joint(int axis) const { return model_.joints[robot_.joints[axis]]; }
    [[nodiscard]] int driverOf(int axis) const { return arm_.axes[axis].leader < 0 ? axis : arm_.axes[axis].leader; }
    [[nodiscard]] const std::vector<int>& moversOf(BodyIndex body) const { return movers_[body - robot_.firstBody]; }
    [[nodiscard]] int depthOf(BodyIndex body) const { return body < robot_.firstBody ? 0 : sizeOf(moversOf(body)); }
    [[nodiscard]] Pose originOf(BodyIndex body) const { return model_.bodies[body].originPose(poses_[body]); }
    [[nodiscard]] Vec3 centreOf(BodyIndex body) const {
        return toWorld(originOf(body), model_.bodies[body].shape.center);
    }

    [[nodiscard]] const LinkFrame& frameCalled(const std::string& name) const {
        const auto frame = std::ranges::find(robot_.frames, name, &LinkFrame::name);
        require(frame != robot_.frames.end(), "the robot has no link of the tool's name");
        require(depthOf(frame->body) > 0, "no joint moves the tool");
        return *frame;
    }

    /// Of those that a joint moves, or with -1 of all: the one with the most joints above it.
    [[nodiscard]] BodyIndex lastBodyBelow(int axis) const {
        BodyIndex last = robot_.firstBody;
        for (BodyIndex body = last; body < robot_.firstBody + robot_.bodyCount; ++body) {
            const bool below = axis < 0 || std::ranges::count(moversOf(body), axis) > 0;
            if (below && !model_.info[body].carrier && depthOf(body) > depthOf(last)) last = body;
        }
        return last;
    }

    /// Two fingers on one body: last links on parallel sliders, or anything that one motor moves through gears.
    [[nodiscard]] bool arePaired(int i, int j) const {
        const Joint &a = joint(i), &b = joint(j);
        const auto isBounded = [&](int axis) {
            const Limits& limits = joint(driverOf(axis)).drive.limits;
            return limits.low < limits.high && limits.high - limits.low < HUGE_VAL;
        };
        if (a.a != b.a || depthOf(a.a) == 0 || !isBounded(i) || !isBounded(j)) return false;
        if (driverOf(i) == driverOf(j)) return true;
        const double alignment = dot(rotate(a.frameA, {1, 0, 0}), rotate(b.frameA, {1, 0, 0}));
        return a.type == JointType::Slider && b.type == JointType::Slider && std::fabs(alignment) > 0.999 &&
               lastBodyBelow(i) == a.b && lastBodyBelow(j) == b.b;
    }

    /// Between the fingers' shapes.
    [[nodiscard]] std::optional<ShapeDistance> gapAt(Linkage& linkage, const JointValues& positions) const {
        linkage.place(positions);
        const auto [a, b] = arm_.gripper.fingers;
        const Body &first = model_.bodies[a], &second = model_.bodies[b];
        if (first.filter.groups == 0 || second.filter.groups == 0) return std::nullopt;
        const double reach = norm(linkage.poseOf(a).position - linkage.poseOf(b).position) +
                             boundingRadius(first.shape) + boundingRadius(second.shape);
        return distanceBetween(first.shape, first.originPose(linkage.poseOf(a)), second.shape,
                               second.originPose(linkage.poseOf(b)), reach);
    }

    /// False if the two do not close on each other. It leaves the pinch in the world frame.
    bool measureGripper(int first, int second) {
        Gripper& gripper = arm_.gripper;
        gripper.fingers[0] = lastBodyBelow(first);
        gripper.fingers[1] = lastBodyBelow(second);
        Linkage linkage(model_, arm_, poses_);
        JointValues open;
        for (const ArmAxis& axis : arm_.axes) open.push_back(axis.home);
        const auto spanAt = [&](int axis, double position) {
            open[axis] = position;
            linkage.place(open);
            const auto centre = [&](BodyIndex body) {
                const Body& own = model_.bodies[body];
                return toWorld(own.originPose(linkage.poseOf(body)), own.shape.center);
            };
            return norm(centre(gripper.fingers[1]) - centre(gripper.fingers[0]));
        };
        std::vector<int> drivers{driverOf(first)};
        if (driverOf(second) != drivers[0]) drivers.push_back(driverOf(second));
        for (const int axis : drivers) {
            const auto [low, high] = linkage.limits(axis);
            const double parting = spanAt(axis, high) - spanAt(axis, low);
            gripper.drives.push_back({axis, parting > 0 ? high : low, parting > 0 ? low : high});
            open[axis] = gripper.drives.back().open;
        }
        JointValues closed = open;
        for (const Gripper::Drive& drive : gripper.drives) closed[drive.axis] = drive.closed;
        const std::optional<ShapeDistance> wide = gapAt(linkage, open), narrow = gapAt(linkage, closed);
        if (!wide || !narrow || !(wide->gap > 0 && narrow->gap < wide->gap / 2)) {
            gripper = {};
            return false;
        }
        gripper.widest = wide->gap;
        for (int i = 0; i < sizeOf(arm_.axes); ++i) arm_.axes[i].finger = std::ranges::count(drivers, driverOf(i)) > 0;
        linkage.place(between(open, closed, 0.5));
        placePinch(linkage, joint(first).a);
        return true;
    }

    /// The fingers point away from the hand, and mostly along one of their own axes.
    void placePinch(const Linkage& linkage, BodyIndex hand) {
        const auto [a, b] = arm_.gripper.fingers;
        const Body &first = model_.bodies[a], &second = model_.bodies[b];
        const Pose origin = first.originPose(linkage.poseOf(a));
        const Vec3 one = toWorld(origin, first.shape.center);
        const Vec3 other = toWorld(second.originPose(linkage.poseOf(b)), second.shape.center);
        const Vec3 middle = 0.5 * (one + other);
        const auto snapped = [&](const Vec3& direction, double cosine) {
            for (const Vec3& axis : toMatrix(origin.orientation).column) {
                const double along = dot(axis, normalized(direction));
                if (std::fabs(along) > cosine) return std::copysign(1.0, along) * axis;
            }
            return normalized(direction);
        };
        const Vec3 across = snapped(one - other, 0.999);
        const auto squared = [&](const Vec3& direction) { return direction - dot(direction, across) * across; };
        const Vec3 forward = normalized(squared(snapped(squared(middle - centreOf(hand)), 0.8)));
        const Limits length = extentOf(first, linkage.poseOf(a).orientation, forward);
        arm_.gripper.padReach = kPadShare * (length.high - length.low);
        const double pad = length.high - arm_.gripper.padReach;
        arm_.gripper.pinch = {middle + (dot(linkage.poseOf(a).position - middle, forward) + pad) * forward,
                              toQuat({{cross(across, forward), across, forward}})};
    }

    /// A link that is named like a tool frame, or else the pinch, or else the hand's last link.
    void findTool(BodyIndex hand) {
        arm_.tool = {model_.info[hand].name, hand, {}};
        for (const std::string_view word : kToolWords) {
            const auto frame = std::ranges::find_if(
                robot_.frames, [&](const LinkFrame& link) { return link.body == hand && hasWord(link.name, word); });
            if (frame == robot_.frames.end()) continue;
            arm_.tool = *frame;
            if (!arm_.hasGripper || isBetweenPads(originOf(hand) * frame->pose)) return;
        }
        if (arm_.hasGripper) {
            arm_.tool = {model_.info[hand].name, hand, inverse(originOf(hand)) * arm_.gripper.pinch};
            return;
        }
        for (const LinkFrame& link : robot_.frames) {
            if (link.body == hand && norm(link.pose.position) >= norm(arm_.tool.pose.position)) arm_.tool = link;
        }
    }

    [[nodiscard]] bool isBetweenPads(const Pose& frame) const {
        return norm(frame.position - arm_.gripper.pinch.position) < 0.1 * arm_.gripper.widest;
    }

    /// A tool frame between the pads is where the robot's makers mean it to grip.
    void centrePinch() {
        const Pose tool = originOf(arm_.tool.body) * arm_.tool.pose;
        Pose& pinch = arm_.gripper.pinch;
        const double shift = isBetweenPads(tool) ? toBody(pinch, tool.position).z : 0;
        pinch.position = toWorld(pinch, {0, 0, shift});
        arm_.gripper.padReach -= shift;
        pinch = inverse(tool) * pinch;
    }

    void measureReach() {
        std::vector<int> chain = moversOf(arm_.tool.body);
        std::ranges::sort(chain, std::greater{}, [&](int axis) { return depthOf(joint(axis).b); });
        Vec3 point = (originOf(arm_.tool.body) * arm_.tool.pose).position;
        for (const int i : chain) {
            arm_.axes[driverOf(i)].movesTool = true;
            const Joint& own = joint(i);
            const Vec3 anchor = anchorInWorld(poses_, own.b, own.anchorB);
            const double stroke = own.drive.limits.high - own.drive.limits.low;
            arm_.reach += norm(std::exchange(point, anchor) - anchor);
            if (own.type == JointType::Slider) arm_.reach += stroke < HUGE_VAL ? stroke : 1;
        }
        // The tool frame may lie on the axis of the only joint.
        const Body& hand = model_.bodies[arm_.tool.body];
        arm_.reach = std::max({arm_.reach, boundingRadius(hand.shape), 1e-3});
    }

    const Model& model_;
    const Robot& robot_;
    std::span<const Pose> poses_;
    std::vector<std::vector<int>> movers_;  ///< For each of its bodies, the joints that move it.
    Arm arm_;
};

}  // namespace

Arm findAnatomy(const Model& model, int robot, std::span<const Pose> poses, const std::string& toolName) {
    return Anatomist(model, robot, poses).study(toolName);
}

}  // namespace jostle
