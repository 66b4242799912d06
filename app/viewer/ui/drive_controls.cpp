#include <fmt/format.h>

#include "app/viewer/ui/joint_panel.h"
#include "app/viewer/ui/setting.h"
#include "render/joint_overlay.h"

namespace jostle::app {
namespace {

constexpr std::string_view kEndless = "The end of the slider is no limit";

/// The value if it is finite, and otherwise 0.
double bounded(double value) { return std::isfinite(value) ? std::abs(value) : 0; }

double powerOfTenAbove(double value) { return std::pow(10.0, std::ceil(std::log10(value))); }

/// The controls of one joint's drive. Their ranges follow from the scene as it was loaded, so they hold still.
class DriveControls {
public:
    DriveControls(const Frame& frame, int index)
        : frame_(frame),
          index_(index),
          joint_(frame.snapshot.scene->model->joints[index]),
          initial_(joint_.drive),
          units_(unitsOf(joint_.type)),
          turns_(joint_.type == JointType::Ball || joint_.type == JointType::Hinge),
          drive_(frame.driveOf(index)) {
        measure(*frame.snapshot.scene->model);
    }

    void draw() {
        const JointDrive before = drive_;
        drawMotor();
        drawLimits();
        drawSpring();
        if (drive_ != before) frame_.edit(SetJointDrive{index_, drive_});
    }

private:
    void measure(const Model& model) {
        double mass = 0, length = joint_.type == JointType::Distance ? joint_.length : 0;
        const auto [a, b] = shownEnds(model, joint_);
        for (const auto& [end, anchor] : {std::pair{a, joint_.anchorA}, std::pair{b, joint_.anchorB}}) {
            if (end == kWorld || !model.bodies[end].moves()) continue;
            mass += model.bodies[end].mass;
            length = std::max({length, norm(anchor), render::boundingBall(model.bodies[end], {}).radius});
        }
        if (mass == 0) mass = length = 1;
        usualEffort_ = 10 * mass * (turns_ ? length : 1);
        usualTravel_ = turns_ ? 1 : length;
        const double aim = initial_.motor.mode == MotorMode::Position ? norm(initial_.motor.target) : 0;
        const double used =
            std::max({bounded(initial_.limits.low), bounded(initial_.limits.high), bounded(initial_.spring.rest), aim});
        reach_ = joint_.type == JointType::Ball ? kPi : std::max(turns_ ? kPi : 2 * length, 1.5 * used);
    }

    [[nodiscard]] Range positions(double endless = 0) const {
        const double least = joint_.type == JointType::Distance ? 0 : -reach_;
        return {.min = least, .max = reach_, .open = true, .endless = endless};
    }

    /// From 0, with room above both what is usual and what the scene has.
    static Range amounts(double usual, double initial, double endless = 0) {
        return {.max = powerOfTenAbove(std::max(usual, 2 * bounded(initial))),
                .logarithmic = true,
                .open = true,
                .endless = endless};
    }

    [[nodiscard]] Range stiffnesses(double initial) const {
        return amounts(1000 * usualEffort_ / usualTravel_, initial);
    }
    [[nodiscard]] Range dampings(double initial) const { return amounts(30 * usualEffort_ / usualTravel_, initial); }

    void edit(std::string key, std::string_view label, std::string_view unit, std::string_view help, const Range& range,
              double& value, double initial) const {
        const std::string note(range.endless != 0 ? kEndless : "");
        editSetting(frame_, {std::move(key), label, unit, help, range, note}, value, initial, accent_);
    }

    void section(std::string_view title, const Vec3f& color) {
        accent_ = toColor(color);
        heading(title, accent_);
    }

    /// A new mode starts from the scene's target if it is the scene's mode, and otherwise from standing still.
    void setMode(MotorMode mode) {
        Motor& motor = drive_.motor;
        motor.mode = mode;
        motor.target = mode == initial_.motor.mode ? initial_.motor.target : Vec3{};
        if (mode != MotorMode::Position || mode == initial_.motor.mode) return;
        const WorldSnapshot& world = frame_.world();
        motor.target = readJoint(joint_, world.joints[index_], world.poses, world.velocities).position;
        for (int axis = 0; axis < 3; ++axis) motor.target[axis] = std::round(1e4 * motor.target[axis]) / 1e4;
    }

    void drawModes() {
        const std::array modes{Option{"Off", ""}, Option{"Position", ""}, Option{"Velocity", ""},
                               Option{turns_ ? "Torque" : "Force", ""}};
        const auto chosen = static_cast<std::size_t>(drive_.motor.mode);
        if (const auto mode = drawChoices(frame_, "motor", reserve(0, px(24)), modes, chosen))
            setMode(static_cast<MotorMode>(*mode));
    }

    void drawTarget() {
        Motor& motor = drive_.motor;
        const SceneInfo& scene = *frame_.snapshot.scene;
        const int robot = robotOf(*scene.model, joint_.b);
        if (motor.mode == MotorMode::Position && joint_.reduced && robot >= 0 && scene.robots[robot].arm >= 0) {
            paragraph("The arm's controller sets its target; see the Robot tab.", kSmall, kFaintText);
            return;
        }
        const Vec3 initial = motor.mode == initial_.motor.mode ? initial_.motor.target : Vec3{};
        Range range = positions();
        std::string_view unit = units_.position;
        if (motor.mode != MotorMode::Position) {
            const bool speed = motor.mode == MotorMode::Velocity;
            const double most =
                std::max(speed ? (turns_ ? 10 : 4) * usualTravel_ : 2 * usualEffort_, 2 * norm(initial));
            range = {.min = -most, .max = most, .open = true};
            unit = speed ? units_.speed : units_.effort;
        }
        const bool spatial = joint_.type == JointType::Ball;
        for (int axis = 0; axis < (spatial ? 3 : 1); ++axis) {
            const std::string suffix = spatial ? fmt::format(" {}", "xyz"[axis]) : "";
            edit("target" + suffix, "Target" + suffix, unit, "The position, speed or effort that the motor aims for.",
                 range, motor.target[axis], initial[axis]);
        }
    }

    void drawMotor() {
        section("Motor", render::kMotorColor);
        drawModes();
        Motor& motor = drive_.motor;
        const Motor& initial = initial_.motor;
        if (motor.mode == MotorMode::Off) return;
        drawTarget();
        edit("effort limit", "Effort limit", units_.effort, "The most that the motor can exert.",
             amounts(100 * usualEffort_, initial.maxEffort, HUGE_VAL), motor.maxEffort, initial.maxEffort);
        if (motor.mode == MotorMode::Torque) return;
        constexpr std::string_view kGain = "With no gains, the motor uses whatever effort it needs, up to its limit.";
        if (motor.mode == MotorMode::Position) {
            edit("speed limit", "Speed limit", units_.speed, "The fastest that the motor approaches its target.",
                 amounts(100 * usualTravel_, initial.maxSpeed, HUGE_VAL), motor.maxSpeed, initial.maxSpeed);
            edit("position gain", "Position gain", units_.stiffness, kGain, stiffnesses(initial.stiffness),
                 motor.stiffness, initial.stiffness);
        }
        edit("speed gain", "Speed gain", units_.damping, kGain, dampings(initial.damping), motor.damping,
             initial.damping);
    }

    void drawLimits() {
        section("Limits", render::kLimitColor);
        Limits& limits = drive_.limits;
        if (joint_.type != JointType::Ball) {
            edit("lower limit", "Lower", units_.position, "The least position.", positions(-HUGE_VAL), limits.low,
                 initial_.limits.low);
            edit("upper limit", "Upper", units_.position, "The greatest position.", positions(HUGE_VAL), limits.high,
                 initial_.limits.high);
            return;
        }
        edit("swing limit", "Swing", "rad", "The largest angle between the two bodies' axes.",
             {.min = 0.01, .max = kPi, .open = true, .endless = HUGE_VAL}, drive_.swingLimit, initial_.swingLimit);
        // A twist has both limits or neither.
        const Limits before = limits;
        edit("lower limit", "Least twist", "rad", "About the axis.", positions(-HUGE_VAL), limits.low,
             initial_.limits.low);
        edit("upper limit", "Greatest twist", "rad", "About the axis.", positions(HUGE_VAL), limits.high,
             initial_.limits.high);
        if (limits == before) return;
        if (limits.low == -HUGE_VAL) limits.low = -kPi;
        if (limits.high == HUGE_VAL) limits.high = kPi;
        if (limits == Limits{-kPi, kPi}) limits = {};
    }

    void drawSpring() {
        section("Spring and friction", render::kSpringColor);
        Spring& spring = drive_.spring;
        const Spring& initial = initial_.spring;
        edit("stiffness", "Stiffness", units_.stiffness, "The effort for each unit of position away from rest.",
             stiffnesses(initial.stiffness), spring.stiffness, initial.stiffness);
        edit("damping", "Damping", units_.damping, "The effort against each unit of speed.", dampings(initial.damping),
             spring.damping, initial.damping);
        if (joint_.type != JointType::Ball) {
            edit("rest", "Rest position", units_.position, "Where the spring exerts nothing.", positions(), spring.rest,
                 initial.rest);
        }
        edit("joint friction", "Friction", units_.effort, "The largest effort of dry friction.",
             amounts(10 * usualEffort_, initial_.friction), drive_.friction, initial_.friction);
        if (joint_.type == JointType::Distance) {
            paragraph("With no motor, limit, spring or friction it is a rigid rod.", kSmall, kFaintText);
        }
    }

    const Frame& frame_;
    int index_;
    const Joint& joint_;
    const JointDrive& initial_;
    JointUnits units_;
    bool turns_;
    JointDrive drive_;
    double usualEffort_ = 1;  ///< About that of holding the joint's bodies up.
    double usualTravel_ = 1;
    double reach_ = 1;  ///< Of the sliders for a position.
    ImU32 accent_ = kDimText;
};

}  // namespace

void drawDriveControls(const Frame& frame, int joint) { DriveControls(frame, joint).draw(); }

}  // namespace jostle::app
