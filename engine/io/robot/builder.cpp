#include "engine/io/robot/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "engine/io/names.h"
#include "engine/io/robot/body_maker.h"
#include "engine/model/body_frames.h"
#include "engine/tree/robot_dynamics.h"

namespace jostle::robot {
namespace {

/// Returns make(). If the model refuses, so does the file, with the model's reason.
auto blaming(const Place& place, const std::string& name, const auto& make) {
    try {
        return make();
    } catch (const std::invalid_argument& refusal) {
        refuse(place, fmt::format("{}: {}.", inQuotes(name), refusal.what()));
    }
}

class Builder {
public:
    Builder(Model& model, Description& description, const Assembly& assembly, const StartPose& start,
            const RobotOptions& options)
        : model_(model),
          description_(description),
          notes_(description.notes),
          assembly_(assembly),
          start_(start),
          options_(options),
          poses_(assembly.poses(start.positions)),
          maker_(model, description, assembly, options, robot_) {}

    Robot build() {
        robot_.name = options_.name.empty() ? description_.name : options_.name;
        robot_.file = description_.place.file;
        robot_.floating = assembly_.moves(assembly_.mainRoot());
        robot_.firstBody = static_cast<BodyIndex>(model_.bodies.size());
        robot_.joints.resize(description_.joints.size());
        for (const LinkJoint& joint : description_.joints) robot_.speedLimits.push_back(joint.speedLimit);
        for (int part = 0; part < assembly_.size(); ++part) {
            blaming(assembly_.head(part).place, assembly_.head(part).name,
                    [&] { bodies_.push_back(maker_.add(part, options_.pose * poses_[part])); });
            addJoints(part);
        }
        robot_.bodyCount = static_cast<int>(model_.bodies.size()) - robot_.firstBody;
        addCouplings();
        for (const Closure& closure : description_.closures) addClosure(closure);
        excludePairs();
        noteWeakMotors();
        robot_.notes = notes_.grouped();
        return std::move(robot_);
    }

private:
    [[nodiscard]] JointDrive driveOf(int index) const {
        const LinkJoint& joint = description_.joints[index];
        JointDrive drive = joint.drive;
        Motor& motor = drive.motor;
        if (!description_.isWorld && !joint.follows())
            motor.mode = joint.continuous ? MotorMode::Velocity : MotorMode::Position;
        if (motor.mode == MotorMode::Position) {
            motor.target.x += start_.positions[index];
            motor.maxSpeed = joint.speedLimit;
        }
        if (!options_.holdsPose) motor.mode = MotorMode::Off;
        return drive;
    }

    void addJoints(int part) {
        const std::vector<int>& joints = assembly_.head(part).joints;
        if (joints.empty()) return;
        BodyIndex above = bodies_[assembly_.parts()[part].parent][0];
        Pose pose = options_.pose * assembly_.restPose(part, poses_);
        for (const int index : joints) {
            const LinkJoint& joint = description_.joints[index];
            pose = afterJoint(pose, joint, start_.positions[index]);
            const Vec3 anchor = toWorld(pose, joint.anchor);
            const BodyIndex below = index == joints.back()
                                        ? bodies_[part][0]
                                        : maker_.addCarrier(joint.name + "_carrier", {anchor, pose.orientation});
            JointSpec spec{joint.type, above, below, anchor, {}, rotate(pose.orientation, joint.axis), driveOf(index)};
            spec.position = start_.positions[index];
            spec.reduced = true;
            spec.armature = joint.armature;
            robot_.joints[index] =
                blaming(joint.place, joint.name, [&] { return model_.addJoint(spec, maker_.prefixed(joint.name)); });
            above = below;
        }
    }

    /// A user would otherwise take the sag for a fault of the solver's.
    void noteWeakMotors() {
        const auto isBall = [](const LinkJoint& joint) { return joint.type == JointType::Ball; };
        if (robot_.floating || description_.isWorld || !options_.holdsPose || robot_.joints.empty() ||
            std::ranges::any_of(description_.joints, isBall) ||
            std::ranges::any_of(assembly_.parts(), [](const Part& part) { return part.root != 0; })) {
            return;
        }
        const std::vector<Pose> poses = initialPoses(model_);
        const std::vector<double> efforts = RobotDynamics(model_, robot_, poses).gravityEfforts();
        for (std::size_t i = 0; i < efforts.size(); ++i) {
            const LinkJoint& joint = description_.joints[i];
            if (joint.follows() || std::abs(efforts[i]) <= joint.drive.motor.maxEffort + joint.drive.friction) continue;
            notes_.doubtful(joint.place, "an effort limit is too low to hold the starting pose against gravity",
                            fmt::format("{} needs {:.3g}", inQuotes(joint.name), std::abs(efforts[i])));
        }
    }

    void addCouplings() {
        for (std::size_t i = 0; i < description_.joints.size(); ++i) {
            const LinkJoint& joint = description_.joints[i];
            Coupling coupling = joint.coupling;
            if (coupling.leader < 0) continue;
            coupling.leader = robot_.joints[coupling.leader];
            try {
                model_.setCoupling(robot_.joints[i], coupling);
            } catch (const std::invalid_argument& refusal) {
                notes_.ignored(joint.place, fmt::format("a coupling, because {}", refusal.what()),
                               inQuotes(joint.name));
            }
        }
    }

    void addClosure(const Closure& closure) {
        const auto bodyOf = [&](int link) { return link < 0 ? kWorld : bodies_[assembly_.partOf(link)][0]; };
        const auto inMassFrame = [&](int link, const Pose& pose) {
            return link < 0 ? options_.pose * pose
                            : model_.bodies[bodyOf(link)].frame * assembly_.poseInPart(link) * pose;
        };
        const BodyIndex a = bodyOf(closure.a), b = bodyOf(closure.b);
        const auto moves = [&](BodyIndex body) { return body != kWorld && model_.bodies[body].moves(); };
        if (a == b || (!moves(a) && !moves(b))) {
            notes_.ignored(closure.place, "an equality between bodies that cannot move against each other",
                           closure.name);
            return;
        }
        // The two frames need not coincide at the start, so each is placed in its own body.
        Joint& joint = model_.joints[model_.addJoint({closure.type, a, b}, maker_.prefixed(closure.name))];
        const Pose onA = inMassFrame(closure.a, closure.inA), onB = inMassFrame(closure.b, closure.inB);
        std::tie(joint.anchorA, joint.anchorB) = std::pair(onA.position, onB.position);
        if (closure.type == JointType::Fixed)
            std::tie(joint.frameA, joint.frameB) = std::pair(onA.orientation, onB.orientation);
    }

    void excludePairs() {
        const std::set<std::pair<int, int>> overlapping(start_.overlapping.begin(), start_.overlapping.end());
        for (int a = 0; a < assembly_.size(); ++a) {
            for (int b = a + 1; b < assembly_.size() && !assembly_.parts()[a].collisions.empty(); ++b) {
                if (assembly_.parts()[b].collisions.empty() || (!assembly_.moves(a) && !assembly_.moves(b))) continue;
                if (assembly_.mayTouch(a, b) && !overlapping.contains({a, b})) continue;
                const bool joined = assembly_.parts()[b].parent == a && assembly_.head(b).joints.size() == 1;
                for (std::size_t i = joined ? 1 : 0; i < bodies_[a].size(); ++i) {
                    for (const BodyIndex other : bodies_[b]) model_.excludedPairs.emplace_back(bodies_[a][i], other);
                }
            }
        }
    }

    Model& model_;
    const Description& description_;
    Notes& notes_;
    const Assembly& assembly_;
    const StartPose& start_;
    const RobotOptions& options_;
    std::vector<Pose> poses_;  ///< Of the parts, in the file's frame.

    std::vector<std::vector<BodyIndex>> bodies_;  ///< Of each part.
    Robot robot_;
    BodyMaker maker_;
};

}  // namespace

void buildRobot(Scene& scene, Description& description, const Assembly& assembly, const StartPose& start,
                const RobotOptions& options) {
    auto robot = std::make_shared<const Robot>(Builder(scene.model, description, assembly, start, options).build());
    for (const RobotNote& note : robot->notes) {
        const std::string warning = fmt::format("{}: {}: {}", note.place, name(note.kind), note.text);
        if (std::ranges::count(scene.warnings, warning) == 0) scene.warnings.push_back(warning);
    }
    scene.model.robots.push_back(std::move(robot));
}

}  // namespace jostle::robot
