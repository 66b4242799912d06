#include <fmt/format.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/joint_panel.h"
#include "app/viewer/ui/robot_panel.h"
#include "app/viewer/ui/setting.h"
#include "engine/model/joint_reading.h"
#include "engine/model/motor_effort.h"
#include "render/joint_overlay.h"

namespace jostle::app {
namespace {

constexpr float kGaugeWidth = 62, kSliderWidth = 104;
constexpr double kUsualSpin = 20, kUsualSpeed = 1;  ///< A slider's ends, where the file gives none [rad/s], [m/s].

/// A row for each of a robot's joints: its name, a slider for its motor, and that motor's effort.
class JointRows {
public:
    JointRows(const Frame& frame, int robot)
        : frame_(frame),
          model_(*frame.snapshot.scene->model),
          robot_(*model_.robots[robot]),
          arm_(frame.snapshot.scene->robots[robot].arm) {}

    void draw() const {
        Rect title = heading("Joints", toColor(render::kMotorColor), px(kGaugeWidth + 14));
        clickable("load", title);
        tooltip("Each motor's torque or force, as a share of its limit. It turns red when the motor needs more.");
        drawText(title, frame_.snapshot.worlds.size() > 1 ? "% OF LIMIT" : "EFFORT", kHeading, kFaintText, 1);
        drawMotorSwitch();
        const std::vector<std::string> names = shortJointNames(model_, robot_);
        for (std::size_t place = 0; place < names.size(); ++place) {
            const Joint& joint = model_.joints[robot_.joints[place]];
            const int axes = joint.type == JointType::Ball ? 3 : 1;
            for (int axis = 0; axis < axes && !followsAnother(joint); ++axis) {
                ImGui::PushID(static_cast<int>(3 * place) + axis);
                drawRow(place, axis, axes == 1 ? names[place] : fmt::format("{} {}", names[place], "xyz"[axis]));
                ImGui::PopID();
            }
        }
        reserve(0, px(2));
        if (button("Back to the start", frame_.anchor("reset joints", reserve(0, px(24))))) reset();
        tooltip("Gives the motors the targets that they began with. Unlike R, it moves nothing by itself.");
    }

private:
    [[nodiscard]] Vec3 positionOf(int joint) const {
        const WorldSnapshot& world = frame_.world();
        return readJoint(model_.joints[joint], world.joints[joint], world.poses, world.velocities).position;
    }

    /// The joint's drive, with a motor that keeps it where it is.
    [[nodiscard]] JointDrive holding(int joint) const {
        JointDrive drive = frame_.driveOf(joint);
        const bool wheel = model_.joints[joint].drive.motor.mode == MotorMode::Velocity;
        drive.motor.mode = wheel ? MotorMode::Velocity : MotorMode::Position;
        drive.motor.target = wheel ? Vec3{} : positionOf(joint);
        return drive;
    }

    void drawMotorSwitch() const {
        const bool atFirst =
            std::ranges::any_of(robot_.joints, [&](int joint) { return isServo(model_.joints[joint].drive.motor); });
        bool on = std::ranges::any_of(robot_.joints, [&](int joint) { return isServo(frame_.driveOf(joint).motor); });
        if (!drawSwitch(frame_, atFirst ? "Motors" : "Hold the pose",
                        "On, the motors hold the pose that it then has, within their limits. Off, it goes limp.", on,
                        atFirst, toColor(render::kMotorColor)))
            return;
        for (const int joint : robot_.joints) {
            const Motor& initial = model_.joints[joint].drive.motor;
            if (followsAnother(model_.joints[joint]) && !isServo(initial)) continue;
            JointDrive drive = holding(joint);
            if (!on) {
                drive.motor.mode = isServo(initial) ? MotorMode::Off : initial.mode;
                drive.motor.target = {};
            }
            frame_.edit(SetJointDrive{joint, drive});
        }
        if (arm_ < 0 || !on) return;
        ArmCommand command = commandInMode(frame_, arm_, ArmMode::Joints);
        for (std::size_t place = 0; place < robot_.joints.size(); ++place) {
            const Limits limits = frame_.driveOf(robot_.joints[place]).limits;
            command.positions[place] = std::clamp(positionOf(robot_.joints[place]).x, limits.low, limits.high);
        }
        frame_.edit(SetArm{arm_, command});
    }

    void reset() const {
        for (const int joint : robot_.joints) {
            JointDrive drive = frame_.driveOf(joint);
            drive.motor = model_.joints[joint].drive.motor;
            if (drive != frame_.driveOf(joint)) frame_.edit(SetJointDrive{joint, drive});
        }
        if (arm_ >= 0) frame_.edit(SetArm{arm_, frame_.snapshot.scene->initial.arms[arm_]});
    }

    [[nodiscard]] Range rangeOf(std::size_t place, const JointDrive& drive) const {
        const Joint& joint = model_.joints[robot_.joints[place]];
        const bool slides = joint.type == JointType::Slider;
        const auto either = [](double limit, double usual) {
            const double most = std::isfinite(limit) && limit > 0 ? std::min(limit, 5 * usual) : usual;
            return Range{.min = -most, .max = most, .open = !std::isfinite(limit) || limit > most};
        };
        if (drive.motor.mode == MotorMode::Velocity)
            return either(robot_.speedLimits[place], slides ? kUsualSpeed : kUsualSpin);
        if (drive.motor.mode == MotorMode::Torque) return either(drive.motor.maxEffort, 100);
        const double span = slides ? 2 : 2 * kPi;
        if (joint.type == JointType::Ball || !drive.limits.any()) return either(HUGE_VAL, span / 2);
        const double low = std::isfinite(drive.limits.low) ? drive.limits.low : drive.limits.high - span;
        return {.min = low,
                .max = std::isfinite(drive.limits.high) ? std::max(drive.limits.high, low + 1e-9) : low + span};
    }

    void drawRow(std::size_t place, int axis, const std::string& name) const {
        const int index = robot_.joints[place];
        const bool limp = frame_.driveOf(index).motor.mode == MotorMode::Off;
        JointDrive drive = limp ? holding(index) : frame_.driveOf(index);
        const JointUnits units = unitsOf(model_.joints[index].type);
        const MotorMode mode = drive.motor.mode;
        const std::string_view unit =
            mode == MotorMode::Position ? units.position : (mode == MotorMode::Velocity ? units.speed : units.effort);

        Rect row = reserve(0, px(kSettingHeight));
        drawGauge(row.cutRight(px(kGaugeWidth)), index, units.effort);
        row.cutRight(px(4));
        const Rect bar = frame_.anchor("slider " + name, row.cutRight(px(kSliderWidth)));
        row.cutRight(px(4));
        if (clickable("name", row)) frame_.ui.showJoint(index);
        tooltip(jointName(model_, index), fmt::format("At {}. Click for all its numbers and settings.",
                                                      quantity(positionOf(index)[axis], units.position)));
        const bool lit = ImGui::IsItemHovered();
        drawBox({row.x, row.y + px(6), px(3), row.height - 2 * px(6)}, jointColor(place), 1);
        row.cutLeft(px(8));
        drawName(row, name, {14, false}, lit ? kText : kDimText);

        const bool byArm = arm_ >= 0 && mode == MotorMode::Position;
        const bool inCharge = !limp && (!byArm || frame_.settings.arms[arm_].mode == ArmMode::Joints);
        ArmCommand command = byArm ? commandInMode(frame_, arm_, ArmMode::Joints) : ArmCommand{};
        const double target = byArm && !limp ? command.positions[place] : drive.motor.target[axis];
        const Range range = rangeOf(place, drive);
        const double digit = unit == "m" ? 1e4 : 1e2;
        const auto moved = slider("target", bar, inCharge ? target : std::round(digit * target) / digit, range, unit,
                                  inCharge ? toColor(render::kMotorColor) : kFaintText);
        if (mode == MotorMode::Position) markSlider(bar, range, positionOf(index)[axis]);
        if (!moved) return;
        drive.motor.target[axis] = *moved;
        if (!byArm || limp) frame_.edit(SetJointDrive{index, drive});
        if (!byArm) return;
        command.positions[place] = *moved;
        frame_.edit(SetArm{arm_, command});
    }

    /// A bar for each branch.
    void drawGauge(Rect box, int joint, std::string_view unit) const {
        const auto& worlds = frame_.snapshot.worlds;
        const Motor motor = frame_.driveOf(joint).motor;
        clickable("gauge", box);
        std::string efforts;
        const float width = std::floor((box.width + px(2)) / static_cast<float>(worlds.size()));
        for (std::size_t branch = 0; branch < worlds.size(); ++branch) {
            const WorldSnapshot& world = worlds[branch];
            const JointState& state = world.joints[joint];
            const double share = std::abs(effortShare(world.model->joints[joint], state));
            efforts +=
                fmt::format("{}{}: {}", efforts.empty() ? "" : "\n", capitalized(branchName(frame_.snapshot, branch)),
                            quantity(motorEffort(state), unit));
            Rect cell = box.cutLeft(width);
            cell = {cell.x, cell.y + px(2), cell.width - px(2), cell.height - 2 * px(2)};
            drawBar(cell, share, state.saturated ? kError : branchColor(frame_.snapshot, branch));
            std::string text = fmt::format("{:.0f}{}", 100 * share, worlds.size() > 1 ? "" : " %");
            if (std::isnan(share)) {
                const bool fits = worlds.size() == 1 && motor.mode != MotorMode::Off;
                text = fits ? fmt::format("{:.{}f} {}", std::abs(motorEffort(state)),
                                          std::abs(motorEffort(state)) < 10 ? 1 : 0, unit)
                            : "–";
            }
            drawText(cell, text, kSmall, std::isnan(share) ? kDimText : kText, 0.5F);
        }
        tooltip(efforts, std::isfinite(motor.maxEffort) ? "The limit is " + quantity(motor.maxEffort, unit, true)
                                                        : "It has no limit");
    }

    const Frame& frame_;
    const Model& model_;
    const Robot& robot_;
    int arm_;
};

}  // namespace

void drawRobotJoints(const Frame& frame, int robot) { JointRows(frame, robot).draw(); }

}  // namespace jostle::app
