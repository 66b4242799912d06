#include "engine/io/robot/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "engine/io/names.h"
#include "engine/io/robot/finishes.h"
#include "engine/io/robot/mass_repair.h"

namespace jostle::robot {
namespace {

/// Of whatever the file gives no colour.
constexpr Vec3f kPlainColor{0.80F, 0.81F, 0.83F};

/// Of a body with no shape. It touches nothing and is not drawn [m].
constexpr double kNominalRadius = 0.02;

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
          finishes_(model, options.name.empty() ? description.name : options.name, description.isWorld),
          bodies_(assembly.size()) {
        for (const BodyInfo& info : model.info) names_.insert(info.name);
    }

    Robot build() {
        robot_.name = options_.name.empty() ? description_.name : options_.name;
        robot_.file = description_.place.file;
        robot_.floating = assembly_.moves(assembly_.mainRoot());
        robot_.firstBody = static_cast<BodyIndex>(model_.bodies.size());
        robot_.joints.resize(description_.joints.size());
        for (const LinkJoint& joint : description_.joints) robot_.speedLimits.push_back(joint.speedLimit);
        for (int part = 0; part < assembly_.size(); ++part) {
            blaming(assembly_.head(part).place, assembly_.head(part).name, [&] { addBodies(part); });
            addJoints(part);
            addFramesAndVisuals(part);
        }
        robot_.bodyCount = static_cast<int>(model_.bodies.size()) - robot_.firstBody;
        addCouplings();
        for (const Closure& closure : description_.closures) addClosure(closure);
        excludePairs();
        robot_.notes = notes_.grouped();
        return std::move(robot_);
    }

private:
    [[nodiscard]] std::string prefixed(const std::string& name) const {
        return options_.name.empty() || name.empty() ? name : options_.name + '/' + name;
    }

    std::string bodyName(const std::string& wanted) {
        std::string name = prefixed(wanted);
        while (!names_.insert(name).second) name += '_';
        return name;
    }

    int materialFor(std::span<const Collision> collisions, const Link& link) {
        return options_.material ? *options_.material : finishes_.materialFor(collisions, link, notes_);
    }

    /// A static part's planes, height fields and concave meshes are bodies of their own, after that of its solids.
    void addBodies(int index) {
        const Part& part = assembly_.parts()[index];
        const Link& head = assembly_.head(index);
        const Pose pose = options_.pose * poses_[index];
        if (assembly_.isCarrier(index)) {
            notes_.repaired(head.place, "a moving link has neither mass nor shape, and only joins two joints",
                            inQuotes(head.name));
            bodies_[index] = {model_.addCarrier(bodyName(head.name), pose)};
            return;
        }
        const bool moves = assembly_.moves(index);
        std::vector<CompoundPart> solids, surfaces;
        for (const Collision& collision : part.collisions) {
            const Shape& shape = moves ? collision.shape : collision.ifStatic.value_or(collision.shape);
            (shape.isSolid() ? solids : surfaces).push_back({shape, collision.pose});
            if (moves && collision.ifStatic)
                notes_.repaired(head.place, "a concave mesh moves, and so collides as its hull", inQuotes(head.name));
        }
        if (moves && !surfaces.empty()) {
            notes_.ignored(head.place, "a plane or a height field on a link that moves", inQuotes(head.name));
            surfaces.clear();
        }
        BodySpec spec{{},         part.outline.value_or(Shape::sphere(kNominalRadius)),
                      0,          materialFor(part.collisions, head),
                      pose,       {},
                      kPlainColor};
        spec.kinematic = head.mount == Link::Mount::Kinematic;
        if (!moves) robot_.fixedMass += part.mass.mass;
        if (!moves && !solids.empty()) spec.shape = *solidOf(solids);
        if (!solids.empty() || surfaces.empty() || head.mount != Link::Mount::Scenery)
            addSolidBody(index, spec, !solids.empty());
        for (const CompoundPart& surface : surfaces) {
            spec.name = bodyName(head.name);
            spec.shape = surface.shape;
            spec.pose = pose * surface.pose;
            spec.color.reset();
            bodies_[index].push_back(model_.addBody(spec));
        }
    }

    void addSolidBody(int index, BodySpec spec, bool collides) {
        spec.name = bodyName(assembly_.head(index).name);
        if (!collides) spec.filter = {0, 0};
        if (assembly_.moves(index)) {
            const Mass mass = usableMass(assembly_.parts()[index], assembly_.head(index), notes_);
            spec.mass = mass.mass;
            spec.centerOfMass = mass.center;
            spec.inertia = mass.inertia;
        }
        // Plain shapes that look as they collide are left to be drawn as any other body is.
        if (const Visual* only = soleVisualAsCollision(index)) spec.color = only->color.value_or(kPlainColor);
        bodies_[index].push_back(model_.addBody(spec));
    }

    [[nodiscard]] const Visual* soleVisualAsCollision(int index) const {
        const Link& link = assembly_.head(index);
        if (assembly_.parts()[index].links.size() > 1 || link.visuals.size() != 1 || link.collisions.size() != 1)
            return nullptr;
        const Visual& visual = link.visuals[0];
        const Collision& collision = link.collisions[0];
        const Pose apart = inverse(visual.pose) * collision.pose;
        const bool same = !visual.mesh && visual.shape.type == collision.shape.type &&
                          visual.shape.radius == collision.shape.radius &&
                          visual.shape.halfExtents == collision.shape.halfExtents &&
                          norm(apart.position) + norm(apart.orientation.v) < 1e-9;
        return same ? &visual : nullptr;
    }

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
            const BodyIndex below = index == joints.back() ? bodies_[part][0]
                                                           : model_.addCarrier(bodyName(joint.name + "_carrier"),
                                                                               {anchor, pose.orientation});
            JointSpec spec{joint.type, above, below, anchor, {}, rotate(pose.orientation, joint.axis), driveOf(index)};
            spec.position = start_.positions[index];
            spec.reduced = true;
            spec.armature = joint.armature;
            robot_.joints[index] =
                blaming(joint.place, joint.name, [&] { return model_.addJoint(spec, prefixed(joint.name)); });
            above = below;
        }
    }

    void addFramesAndVisuals(int part) {
        const BodyIndex body = bodies_[part][0];
        const bool looksAsItCollides = soleVisualAsCollision(part) != nullptr;
        for (const int index : assembly_.parts()[part].links) {
            const Link& link = description_.links[index];
            const Pose& pose = assembly_.poseInPart(index);
            robot_.frames.push_back({link.name, body, pose});
            for (const Visual& visual : link.visuals) {
                if (!looksAsItCollides)
                    robot_.visuals.push_back({body, pose * visual.pose, visual.mesh, visual.shape, visual.color});
            }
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
        Joint& joint = model_.joints[model_.addJoint({closure.type, a, b}, prefixed(closure.name))];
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
    Finishes finishes_;
    std::vector<std::vector<BodyIndex>> bodies_;  ///< Of each part.
    std::set<std::string> names_{"world"};
    Robot robot_;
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
