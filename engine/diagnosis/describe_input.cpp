#include <fmt/format.h>

#include "engine/diagnosis/quantity.h"
#include "engine/model/input.h"

namespace jostle {
namespace {

std::string figure(double value, std::string_view unit = "") { return quantity(value, unit, true); }

/// An input that was refused may name what does not exist.
struct Describer {
    const Model& model;

    [[nodiscard]] std::string bodyName(BodyIndex body) const {
        const bool named = body >= 0 && body < std::ssize(model.info) && !model.info[body].name.empty();
        return named ? model.info[body].name : fmt::format("body {}", body);
    }

    [[nodiscard]] std::string jointName(int joint) const {
        const bool named = joint >= 0 && joint < std::ssize(model.jointNames) && !model.jointNames[joint].empty();
        return named ? model.jointNames[joint] : fmt::format("joint {}", joint);
    }

    std::string operator()(const Edit& edit) const { return std::visit(*this, edit); }
    std::string operator()(const UseSolver& use) const { return fmt::format("solver {}", name(use.solver)); }

    std::string operator()(const SetParam& set) const {
        if (!set.param->isWord()) {
            return fmt::format("{} {}", set.param->key, quantity(set.value, set.param->unit, true, 4));
        }
        return fmt::format("{} {}", set.param->key, set.param->wordFor(set.value));
    }

    std::string operator()(const AddBody& add) const {
        return fmt::format("{} {}", add.body.thrown ? "threw" : "added",
                           add.body.name.empty() ? "a body" : add.body.name);
    }
    std::string operator()(const RemoveBody& edit) const { return "deleted " + bodyName(edit.body); }
    std::string operator()(const RestoreBody& edit) const { return "restored " + bodyName(edit.body); }
    std::string operator()(const MoveBody& edit) const { return "moved " + bodyName(edit.body); }
    std::string operator()(const Grab& edit) const { return "grabbed " + bodyName(edit.body); }
    std::string operator()(const Release& /*edit*/) const { return "let go"; }
    std::string operator()(const SetPrior& /*set*/) const { return "new weights for the prior"; }
    std::string operator()(const ResetLearning& /*edit*/) const { return "learning reset"; }
    std::string operator()(const SetTimeStep& set) const { return "time step " + figure(set.dt, "s"); }
    std::string operator()(const SetGripForce& set) const { return "grip force " + figure(set.force, "N"); }
    std::string operator()(const SetSpheres& set) const { return "spheres of " + jointName(set.joint); }

    std::string operator()(const SetMass& set) const {
        return fmt::format("{}: mass {}", bodyName(set.body), figure(set.mass, "kg"));
    }

    std::string operator()(const SetBodyMaterial& set) const {
        return fmt::format("{}: material {}", bodyName(set.body), set.material.name);
    }

    std::string operator()(const SetVelocity& set) const {
        const double speed = norm(set.velocity.linear), spin = norm(set.velocity.angular);
        if (speed == 0 && spin > 0) return fmt::format("{}: spin {}", bodyName(set.body), figure(spin, "rad/s"));
        return fmt::format("{}: speed {}", bodyName(set.body), figure(speed, "m/s"));
    }

    std::string operator()(const SetGravity& set) const {
        return fmt::format("gravity ({:.3g}, {:.3g}, {:.3g}) m/s²", set.gravity.x, set.gravity.y, set.gravity.z);
    }

    std::string operator()(const SetMaterial& set) const {
        const bool known = set.material >= 0 && set.material < std::ssize(model.materials);
        return fmt::format("{}: friction {}, restitution {}", known ? model.materials[set.material].name : "material",
                           figure(set.friction), figure(set.restitution));
    }

    std::string operator()(const SetTrainedModel& /*set*/) const { return "loaded a trained model"; }

    std::string operator()(const SetRods& /*set*/) const { return "changed the rods"; }

    std::string operator()(const TeachBounce& bounce) const {
        return fmt::format("taught a bounce from {} to {}", figure(bounce.closing, "m/s"),
                           figure(bounce.parting, "m/s"));
    }

    std::string operator()(const SetJointDrive& set) const {
        const Motor& motor = set.drive.motor;
        if (motor.mode == MotorMode::Off) return "drive of " + jointName(set.joint);
        const bool known = set.joint >= 0 && set.joint < std::ssize(model.joints);
        const JointType type = known ? model.joints[set.joint].type : JointType::Hinge;
        const bool linear = type == JointType::Slider || type == JointType::Distance;
        const std::array<std::string_view, 4> units{"", linear ? "m" : "rad", linear ? "m/s" : "rad/s",
                                                    linear ? "N" : "N·m"};
        std::string text = fmt::format("{}: target {}", jointName(set.joint),
                                       figure(type == JointType::Ball ? norm(motor.target) : motor.target.x,
                                              units.at(static_cast<std::size_t>(motor.mode))));
        if (motor.stiffness > 0) text += ", stiffness " + figure(motor.stiffness);
        if (motor.maxEffort < HUGE_VAL) text += ", limit " + figure(motor.maxEffort, units.back());
        return text;
    }

    std::string operator()(const SetArm& set) const {
        const ArmCommand& command = set.command;
        std::string text = command.mode == ArmMode::Task     ? "arm: task"
                           : command.mode == ArmMode::Target ? "arm: target"
                                                             : "arm: joints";
        if (command.mode == ArmMode::Target && command.gripping) text += ", gripping";
        if (command.pace != 1) text += ", pace " + figure(command.pace, "×");
        if (!command.compensateGravity) text += ", gravity not cancelled";
        return text;
    }

    std::string operator()(const SetCrowd& set) const {
        return fmt::format("crowd: speed {}, door {}, bumps {}", figure(set.settings.speed, "m/s"),
                           figure(set.settings.doorWidth, "m"), figure(set.settings.roughness, "m"));
    }
};

}  // namespace

std::string describe(const Input& input, const Model& model) { return std::visit(Describer{model}, input); }

}  // namespace jostle
