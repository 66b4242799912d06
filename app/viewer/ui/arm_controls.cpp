#include <fmt/format.h>

#include "app/viewer/ui/format.h"
#include "app/viewer/ui/robot_panel.h"
#include "app/viewer/ui/setting.h"
#include "app/viewer/ui/table.h"
#include "engine/arm/arm.h"
#include "render/joint_overlay.h"
#include "render/target_overlay.h"

namespace jostle::app {
namespace {

/// In the order of ArmMode.
constexpr std::array kModes{
    Option{"Task", "Pick and place, in a loop."},
    Option{"Target", "The tool goes to a target that you drag in the view, by inverse kinematics."},
    Option{"Joints", "Each joint goes to its slider's position."}};

void drawTask(const Frame& frame, int arm) {
    const Table table(frame.snapshot);
    table.row("Phase", [&](WorldRef w) { return std::string(w.arms[arm].phase); });
    table.row("Cycles", [&](WorldRef w) { return count(w.arms[arm].cycles); });
    table.row("Drops", [&](WorldRef w) { return count(w.arms[arm].drops); });
}

void drawTarget(const Frame& frame, int index, ArmCommand& command, ImU32 accent) {
    const Model& model = *frame.snapshot.scene->model;
    const Arm& arm = *model.arms[index];
    const WorldSnapshot& world = frame.snapshot.worlds.back();
    const Vec3 root = world.poses[model.robots[arm.robot]->firstBody].position;
    const double reach = 1.5 * arm.reach;
    Rect row = reserve(0, px(kSettingHeight));
    drawText(row.cutLeft(px(54)), "Target", kBody, kDimText);
    const float width = std::floor(row.width / 3);
    for (int axis = 0; axis < 3; ++axis) {
        const std::string key = fmt::format("target {}", "xyz"[axis]);
        Rect box = row.cutLeft(width);
        box.cutLeft(px(3));
        double& value = command.target.position[axis];
        const Range range{.min = root[axis] - reach, .max = root[axis] + reach, .open = true};
        value = slider(key, frame.anchor(key, box), std::round(1e3 * value) / 1e3, range, "m",
                       toColor(render::kAxisColors[axis]))
                    .value_or(value);
        tooltip(fmt::format("The target's {} in the world.", "xyz"[axis]), "Right-click to type a value");
    }

    const Table table(frame.snapshot);
    const auto tool = [&](WorldRef w) { return toolPose(model, index, w.poses); };
    table.number("Tool is off by", "m", [&](WorldRef w) { return norm(tool(w).position - command.target.position); });
    table.number("and turned by", "rad", [&](WorldRef w) {
        return norm(toRotationVector(conjugate(tool(w).orientation) * command.target.orientation));
    });
    if (button("Bring the target to the tool", frame.anchor("target to tool", reserve(0, px(24)))))
        command.target = tool(world);
    if (arm.hasGripper) {
        drawSwitch(frame, "Grip", "Closes the gripper, which holds by friction alone. G switches it.", command.gripping,
                   false, accent);
    }
}

void drawGripForce(const Frame& frame, int index, ImU32 accent) {
    const Model& model = *frame.world().model;
    const Arm& arm = *model.arms[index];
    if (!arm.hasGripper) return;
    const double initial = frame.snapshot.scene->model->arms[index]->gripper.force;
    const double most = std::min(strongestGrip(model, arm), 10 * initial);
    if (most <= 0) return;
    const auto changed = frame.settings.gripForces.find(index);
    const double force = changed == frame.settings.gripForces.end() ? arm.gripper.force : changed->second;
    const Setting setting{"grip force", "Grip force", "N",
                          "With which each pad presses. Friction holds up to twice this times its coefficient.",
                          Range{std::min(most, initial) / 100, most, true}};
    if (const auto value = drawSetting(frame, setting, force, initial, accent))
        frame.edit(SetGripForce{index, std::min(*value, most)});
}

}  // namespace

Pose toolPose(const Model& model, int arm, std::span<const Pose> poses) {
    const LinkFrame& tool = model.arms[arm]->tool;
    return model.bodies[tool.body].originPose(poses[tool.body]) * tool.pose;
}

ArmCommand commandInMode(const Frame& frame, int arm, ArmMode mode) {
    const ArmCommand& asked = frame.settings.arms[arm];
    if (asked.mode == mode) return asked;
    // The controller keeps the fields of the other modes up to date.
    ArmCommand command = frame.snapshot.worlds.back().arms[arm].command;
    command.mode = mode;
    command.compensateGravity = asked.compensateGravity;
    command.pace = asked.pace;
    return command;
}

void drawArmControls(const Frame& frame, int arm) {
    const ImU32 accent = toColor(render::kMotorColor);
    heading("Arm", accent);
    const ArmCommand& initial = frame.snapshot.scene->initial.arms[arm];
    const std::size_t first = frame.snapshot.scene->model->arms[arm]->hasTask ? 0 : 1;
    const auto mode = drawChoices(frame, "arm", reserve(0, px(24)), std::span(kModes).subspan(first),
                                  static_cast<std::size_t>(frame.settings.arms[arm].mode) - first);
    ArmCommand command =
        mode ? commandInMode(frame, arm, static_cast<ArmMode>(*mode + first)) : frame.settings.arms[arm];
    if (command.mode == ArmMode::Task) drawTask(frame, arm);
    if (command.mode == ArmMode::Target) drawTarget(frame, arm, command, accent);
    editSetting(frame, {"pace", "Pace", "×", "Scales the speed of its moves.", Range{kSlowestPace, kFastestPace, true}},
                command.pace, initial.pace, accent);
    drawGripForce(frame, arm, accent);
    drawSwitch(frame, "Cancel gravity",
               "Gravity compensation: the motors add the torques that hold the arm's own weight. Without them it sags "
               "until the position gains hold it.",
               command.compensateGravity, initial.compensateGravity, accent);
    if (!sameCommand(command, frame.settings.arms[arm])) frame.edit(SetArm{arm, command});
}

}  // namespace jostle::app
