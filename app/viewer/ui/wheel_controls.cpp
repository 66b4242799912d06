#include "app/viewer/ui/robot_panel.h"
#include "app/viewer/ui/setting.h"
#include "render/joint_overlay.h"

namespace jostle::app {
namespace {

/// The ends of the sliders are the motions in which the fastest wheel turns at this speed [rad/s].
constexpr double kTopSpin = 12;

struct Motion {
    double speed = 0, turn = 0;  ///< [m/s], [rad/s]
};

/// The one that fits the wheels' targets best.
Motion motionOf(const Frame& frame, std::span<const Wheel> wheels) {
    double speeds = 1e-12, turns = 1e-12, both = 0, alongSpeed = 0, alongTurn = 0;
    for (const Wheel& wheel : wheels) {
        const Motor motor = frame.driveOf(wheel.joint).motor;
        const double target = motor.mode == MotorMode::Velocity ? motor.target.x : 0;
        speeds += wheel.perSpeed * wheel.perSpeed;
        turns += wheel.perTurn * wheel.perTurn;
        both += wheel.perSpeed * wheel.perTurn;
        alongSpeed += wheel.perSpeed * target;
        alongTurn += wheel.perTurn * target;
    }
    const double determinant = speeds * turns - both * both;
    const auto rounded = [&](double value) { return std::round(1e6 * value / determinant) / 1e6; };
    return {rounded(turns * alongSpeed - both * alongTurn), rounded(speeds * alongTurn - both * alongSpeed)};
}

/// To one digit; 0 if the wheels cannot make that motion.
double topOf(std::span<const Wheel> wheels, double Wheel::* per) {
    double most = 0;
    for (const Wheel& wheel : wheels) most = std::max(most, std::abs(wheel.*per));
    if (most < 1e-3) return 0;
    const double decade = std::pow(10.0, std::floor(std::log10(kTopSpin / most)));
    return decade * std::round(kTopSpin / most / decade);
}

void drive(const Frame& frame, std::span<const Wheel> wheels, const Motion& motion) {
    for (const Wheel& wheel : wheels) {
        JointDrive drive = frame.driveOf(wheel.joint);
        drive.motor.mode = MotorMode::Velocity;
        drive.motor.target = {wheel.perSpeed * motion.speed + wheel.perTurn * motion.turn, 0, 0};
        frame.edit(SetJointDrive{wheel.joint, drive});
    }
}

}  // namespace

void drawWheelControls(const Frame& frame, std::span<const Wheel> wheels) {
    const ImU32 accent = toColor(render::kMotorColor);
    drawText(heading("Drive", accent, px(116)), "or hold the arrow keys", {12, false}, kFaintText, 1);
    Motion motion = motionOf(frame, wheels);
    const double speed = topOf(wheels, &Wheel::perSpeed), turn = topOf(wheels, &Wheel::perTurn);
    bool changed = editSetting(frame,
                               {"forward", "Forward", "m/s", "Turns all the wheels as if they rolled at this speed.",
                                Range{.min = -speed, .max = speed, .open = true}},
                               motion.speed, 0, accent);
    if (turn > 0) {
        changed |= editSetting(frame,
                               {"turn", "Turn left", "rad/s",
                                "Turns the two sides' wheels against each other. Where they must skid, the robot turns "
                                "more slowly than this.",
                                Range{.min = -turn, .max = turn, .open = true}},
                               motion.turn, 0, accent);
    }
    if (changed) drive(frame, wheels, motion);
}

void driveByKeys(const Frame& frame) {
    const auto& robots = frame.snapshot.scene->robots;
    constexpr std::array kArrows{ImGuiKey_UpArrow, ImGuiKey_DownArrow, ImGuiKey_LeftArrow, ImGuiKey_RightArrow};
    const auto changed = [](ImGuiKey key) { return ImGui::IsKeyPressed(key, false) || ImGui::IsKeyReleased(key); };
    if (robots.empty() || std::ranges::none_of(kArrows, changed)) return;
    const std::vector<Wheel>& wheels = robots[frame.ui.robot].wheels;
    const auto held = [](ImGuiKey key) { return ImGui::IsKeyDown(key) ? 1 : 0; };
    drive(frame, wheels,
          {(held(ImGuiKey_UpArrow) - held(ImGuiKey_DownArrow)) * topOf(wheels, &Wheel::perSpeed) / 2,
           (held(ImGuiKey_LeftArrow) - held(ImGuiKey_RightArrow)) * topOf(wheels, &Wheel::perTurn) / 4});
}

}  // namespace jostle::app
