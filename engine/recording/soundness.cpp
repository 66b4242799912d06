#include "engine/recording/soundness.h"

#include <algorithm>
#include <cmath>

#include "engine/arm/arm.h"
#include "engine/crowd/crowd.h"
#include "engine/crowd/floor_plan.h"
#include "engine/crowd/setting_table.h"
#include "engine/learn/trained_model.h"
#include "engine/model/checks.h"
#include "engine/model/robot.h"
#include "engine/model/time_step.h"
#include "engine/recording/runnable.h"
#include "engine/rod/world/rod_model.h"

namespace jostle::jrec {
namespace {

constexpr double kWidestFloor = 1e4;  ///< [m]
constexpr std::size_t kMostRoutes = 8, kMostObstacles = 100'000;

bool isIn(std::int64_t index, const auto& list) { return index >= 0 && index < std::ssize(list); }
bool isInOrNone(int index, const auto& list) { return index == -1 || isIn(index, list); }

void checkBody(BodyIndex body, const Model& model) {
    require(isIn(body, model.bodies), "it names a body that does not exist");
}

void checkEnd(BodyIndex body, const Model& model) {
    if (body != kWorld) checkBody(body, model);
}

void checkMaterial(int material, const Model& model) {
    require(isIn(material, model.materials), "it names a material that does not exist");
}

void checkPose(const Pose& pose) {
    const Quat& q = pose.orientation;
    require(isFinite(pose.position) && std::fabs(q.w * q.w + squaredNorm(q.v) - 1) < 0.01,
            "a position is not finite, or an orientation is not a unit quaternion");
}

void checkParts(const Body& body, const Model& model) {
    checkMaterial(body.material, model);
    checkPose(body.frame);
    require(isAmount(body.mass) && isFinite(body.inertia), "a mass is negative or not finite");
    const bool solid = body.shape.isSolid() && std::min({body.inertia.x, body.inertia.y, body.inertia.z}) > 0;
    require(!body.moves() || (solid && !body.kinematic), "a body has a mass that it cannot have");
}

void checkParts(const Joint& joint, const Model& model) {
    checkEnd(joint.a, model);
    checkEnd(joint.b, model);
    require(joint.removed || joint.a != joint.b, "a joint joins a body to itself");
    require(!joint.reduced || joint.type <= JointType::Fixed, "a joint of a tree is of a type that cannot be in one");
    checkPose({joint.anchorA, joint.frameA});
    checkPose({joint.anchorB, joint.frameB});
    require(isInOrNone(joint.coupling.leader, model.joints), "a joint is coupled to one that does not exist");
}

void checkParts(const Robot& robot, const Model& model) {
    checkBody(robot.firstBody, model);
    require(robot.bodyCount > 0 && robot.bodyCount <= std::ssize(model.bodies) - robot.firstBody,
            "a robot has bodies that do not exist");
    const auto isOwn = [&](BodyIndex body) {
        return body >= robot.firstBody && body < robot.firstBody + robot.bodyCount;
    };
    const auto isOwnJoint = [&](int joint) {
        return isIn(joint, model.joints) && (isOwn(model.joints[joint].a) || model.joints[joint].a == kWorld) &&
               isOwn(model.joints[joint].b);
    };
    require(std::ranges::all_of(robot.joints, isOwnJoint) && robot.speedLimits.size() == robot.joints.size() &&
                std::ranges::all_of(robot.frames, isOwn, &LinkFrame::body) &&
                std::ranges::all_of(robot.visuals, isOwn, &Visual::body),
            "a robot names links or joints that are not its own");
}

void checkParts(const Arm& arm, const Model& model) {
    require(isIn(arm.robot, model.robots), "an arm has no robot");
    const Robot& robot = *model.robots[arm.robot];
    const auto isAxis = [&](int axis) { return isIn(axis, arm.axes); };
    const auto isCoordinate = [&](int index) {
        const Joint& joint = model.joints[index];
        return joint.reduced && (joint.type == JointType::Hinge || joint.type == JointType::Slider);
    };
    const auto isSound = [&](const ArmAxis& axis) {
        return isInOrNone(axis.leader, arm.axes) && axis.scale > 0 && axis.topSpeed > 0 &&
               std::isfinite(axis.scale + axis.topSpeed + axis.home);
    };
    require(arm.axes.size() == robot.joints.size() && std::ranges::all_of(robot.joints, isCoordinate) &&
                std::ranges::all_of(arm.axes, isSound) &&
                std::ranges::all_of(arm.gripper.drives, isAxis, &Gripper::Drive::axis),
            "an arm's axes do not match its robot");
    require(isAmount(arm.reach), "an arm's reach makes no sense");
    require((!arm.hasTask || (arm.hasGripper && !arm.task.empty())) && (!arm.hasGripper || !arm.gripper.drives.empty()),
            "an arm lacks the task or the gripper that it claims");
    require(arm.tool.body >= robot.firstBody && arm.tool.body < robot.firstBody + robot.bodyCount,
            "an arm's tool is not on it");
    for (const BodyIndex finger : arm.gripper.fingers) checkBody(finger, model);
    for (const Transfer& transfer : arm.task) checkBody(transfer.object, model);
}

void checkParts(const Crowd& crowd, const Model& model) {
    checkBody(crowd.ground, model);
    require(model.bodies[crowd.ground].shape.type == ShapeType::HeightField, "the crowd's ground is no height field");
    for (const int material : {crowd.groundMaterial, crowd.wallMaterial, crowd.personMaterial})
        checkMaterial(material, model);
    for (const BodyIndex body : crowd.fixtures) checkBody(body, model);
    for (const BodyIndex body : crowd.leaves) checkBody(body, model);
    for (int i = 0; i < std::ssize(crowd.people); ++i) {
        const BodyIndex body = crowd.people[i].body;
        checkBody(body, model);
        require(crowd.personOf(body) == i && model.bodies[body].moves(), "the crowd's people are not its bodies");
    }
}

void checkBodies(const Model& model) {
    require(model.info.size() == model.bodies.size(), "its bodies and their names differ in number");
    for (const Body& body : model.bodies) checkParts(body, model);
    for (const BodyInfo& info : model.info) checkPose(info.initialPose);
    require(model.removedBodies.size() <= model.bodies.size(), "it has deleted more bodies than it ever had");
    for (const RemovedBody& removed : model.removedBodies) {
        checkBody(removed.index, model);
        checkParts(removed.body, model);
    }
    for (const auto& [body, path] : model.paths) {
        checkBody(body, model);
        require(!path.keyframes.empty() && std::ranges::is_sorted(path.keyframes, {}, &Keyframe::time),
                "a path's times do not rise");
    }
    for (const auto& [a, b] : model.excludedPairs) {
        checkEnd(a, model);
        checkEnd(b, model);
    }
}

void checkRods(const Model& model) {
    const std::span<const Rod> rods = rodsOf(model);
    require(!model.rods || !rods.empty(), "its list of rods is empty");
    std::int64_t knots = 0, points = 0;
    for (const Rod& rod : rods) {
        checkRod(rod, model);
        checkPose(rod.clamp);
        checkBody(rod.tip, model);
        require(rod.firstKnot == knots && rod.firstPoint == points && model.info[rod.tip].rod == &rod - rods.data() &&
                    model.bodies[rod.tip].kinematic,
                "a rod does not match its tip, or its place among the others");
        knots += rod.filament.knots();
        points += rod.filament.points();
    }
    for (BodyIndex i = 0; i < std::ssize(model.info); ++i) {
        const int rod = model.info[i].rod;
        require(rod == -1 || (isIn(rod, rods) && rods[rod].tip == i), "a body is the tip of a rod that does not exist");
    }
}

void checkModel(const Model& model) {
    require(isFinite(model.gravity) && isTimeStep(model.dt), "its gravity or its time step makes no sense");
    for (const Material& material : model.materials) {
        for (const double figure :
             {material.friction, material.restitution, material.rollingResistance, material.spinningResistance})
            require(isAmount(figure), "a material's figure is negative or not finite");
    }
    for (const MaterialPair& pair : model.materialPairs) {
        for (const auto& figure : {pair.friction, pair.restitution, pair.rollingResistance, pair.spinningResistance})
            require(isAmount(figure.value_or(0)), "a material's figure is negative or not finite");
        checkMaterial(pair.a, model);
        checkMaterial(pair.b, model);
    }
    checkBodies(model);
    checkRods(model);
    require(model.jointNames.size() == model.joints.size(), "its joints and their names differ in number");
    for (const Joint& joint : model.joints) checkParts(joint, model);
    for (const RemovedJoint& removed : model.removedJoints) {
        require(isIn(removed.index, model.joints), "it names a joint that does not exist");
        checkParts(removed.joint, model);
    }
    require(std::ranges::count(model.robots, nullptr) + std::ranges::count(model.arms, nullptr) == 0,
            "a robot is missing");
    for (const auto& robot : model.robots) checkParts(*robot, model);
    for (const auto& arm : model.arms) checkParts(*arm, model);
    if (model.crowd) checkParts(*model.crowd, model);
}

void checkState(const ArmState& state, const Arm& arm, const Model& model) {
    const auto fits = [&](const JointValues& values) { return values.size() == arm.axes.size(); };
    require(fits(state.positions) && fits(state.speeds) && fits(state.command.positions) &&
                std::ranges::all_of(state.task.trajectory.points, fits) &&
                (state.task.transfer == 0 || isIn(state.task.transfer, arm.task)),
            "an arm's state does not match the arm");
    checkEnd(state.held, model);
}

}  // namespace

void checkSound(const VisualMesh& mesh) {
    const auto isSound = [&](const TriangleIndices& t) {
        return isIn(t.x, mesh.vertices) && isIn(t.y, mesh.vertices) && isIn(t.z, mesh.vertices);
    };
    require(mesh.normals.size() == mesh.vertices.size() && std::ranges::all_of(mesh.triangles, isSound),
            "a mesh names vertices that do not exist");
}

void checkSound(const crowd::FloorPlan& plan) {
    const auto isNear = [](const Vec3& point) { return norm(point) < kWidestFloor; };
    const auto isSound = [&](const crowd::Route& route) {
        return isNear({route.x, route.low, route.high}) && isNear(route.hub.value_or(Vec3{}));
    };
    require(isNear(plan.low) && isNear(plan.high) && std::max(plan.low.x, plan.low.y) < 0 &&
                std::min(plan.high.x, plan.high.y) > 0 && !plan.routes.empty() && plan.routes.size() <= kMostRoutes &&
                std::ranges::all_of(plan.routes, isSound) && plan.obstacles.size() <= kMostObstacles,
            "the crowd's floor plan makes no sense");
}

void checkSound(const Crowd& crowd) {
    checkCrowdSettings(crowd.settings);
    require(crowd.plan != nullptr, "the crowd has no floor plan");
    require(crowd.leaves.size() == (crowd.plan->hasDoor ? 2U : 0U), "the crowd's door does not have two leaves");
    for (const Person& person : crowd.people) require(isIn(person.group, crowd.plan->routes), "a person has no route");
}

void checkSound(const Scene& scene) {
    checkModel(scene.model);
    require(isAmount(scene.duration), "its duration makes no sense");
    for (const Expectation& expectation : scene.expectations) checkBody(expectation.body, scene.model);
    checkRunnable(scene.model);
}

void checkSound(const Model& model, const Model& first) {
    checkModel(model);
    const auto jointsOf = [](const auto& robot) { return robot->joints; };
    const auto outlineOf = [](const Crowd& crowd) { return std::pair(crowd.people.size(), crowd.plan->routes.size()); };
    require(model.bodies.size() >= first.bodies.size() && model.materials.size() >= first.materials.size() &&
                std::ranges::equal(model.joints, first.joints, {}, &Joint::type, &Joint::type) &&
                std::ranges::equal(model.robots, first.robots, {}, jointsOf, jointsOf) &&
                model.arms.size() == first.arms.size() && !model.crowd == !first.crowd &&
                (!model.crowd || outlineOf(*model.crowd) == outlineOf(*first.crowd)),
            "a frame belongs to another scene");
}

void checkSound(const FrameFigures& figures, const Model& model) {
    std::size_t joints = 0;
    for (const auto& robot : model.robots) joints += robot->joints.size();
    require(figures.efforts.size() == joints, "a frame's efforts do not match its robots");
    require(isAmount(figures.report.totalMs), "a step's duration makes no sense");
    if (figures.report.blownUp) checkBody(*figures.report.blownUp, model);
    checkEnd(figures.metrics.deepestA, model);
    checkEnd(figures.metrics.deepestB, model);
}

void checkSound(const Input& input, const Model& model) {
    const auto check = [&]<class Kind>(const Kind& edit) {
        if constexpr (requires { checkBody(edit.body, model); }) checkBody(edit.body, model);
        if constexpr (requires { checkMaterial(edit.material, model); }) checkMaterial(edit.material, model);
        if constexpr (requires { edit.joint; })
            require(isIn(edit.joint, model.joints), "an input names a joint that does not exist");
        if constexpr (requires { edit.arm; })
            require(isIn(edit.arm, model.arms), "an input names an arm that does not exist");
        if constexpr (requires { edit.rods; }) require(edit.rods != nullptr, "an input's rods are missing");
        require(!std::is_same_v<Kind, SetCrowd> || model.crowd, "an input is for a crowd, and there is none");
    };
    if (const auto* edit = std::get_if<Edit>(&input)) std::visit(check, *edit);
}

void checkSound(const Event& event, const Model& model) {
    checkEnd(event.body, model);
    checkEnd(event.other, model);
    require(isInOrNone(event.joint, model.joints), "an event names a joint that does not exist");
    require(event.forkStep >= 0 && event.forkStep <= event.step && isAmount(event.time),
            "an event's time makes no sense");
    if (event.contact) {
        checkBody(event.contact->a, model);
        checkBody(event.contact->b, model);
    }
    for (const Remedy& remedy : event.remedies) {
        for (const Input& input : remedy.inputs) checkSound(input, model);
    }
}

void checkSound(const FrameRecord& frame) {
    const Model& model = *frame.model;
    const std::size_t bodies = model.bodies.size();
    require(frame.poses.size() == bodies && frame.before.size() == bodies && frame.velocities.size() == bodies &&
                frame.velocitiesBefore.size() == bodies && (frame.asleep.empty() || frame.asleep.size() == bodies) &&
                frame.joints.size() == model.joints.size() && frame.arms.size() == model.arms.size() &&
                frame.crowd.walkers.size() == (model.crowd ? model.crowd->people.size() : 0),
            "the frame's lists do not match its scene");
    const int knots = model.rods ? model.rods->knots() : 0;
    for (const auto* curvatures : {&frame.curvatures, &frame.curvaturesBefore}) {
        require(std::ssize(*curvatures) == knots &&
                    std::ranges::all_of(*curvatures, [](const Vec3& each) { return isFinite(each); }),
                "the frame's rods do not match its scene");
    }
    for (const Pose& pose : frame.poses) checkPose(pose);
    for (const Pose& pose : frame.before) checkPose(pose);
    for (const ContactRecord& contact : frame.contacts) {
        checkBody(contact.a, model);
        checkBody(contact.b, model);
    }
    for (std::size_t i = 0; i < frame.arms.size(); ++i) checkState(frame.arms[i], *model.arms[i], model);
    for (const BounceMemory& memory : frame.bounces) {
        require(model.trained && isIn(memory.pair, model.trained->restitution.pairs),
                "it has learned of a pair of materials that does not exist");
    }
    const SolveDetails& solve = frame.solve;
    require(solve.islandOf.size() <= bodies &&
                std::ranges::all_of(solve.islandOf, [&](int island) { return isInOrNone(island, solve.islands); }) &&
                std::ranges::all_of(solve.islands,
                                    [&](const IslandReport& island) { return isInOrNone(island.curve, solve.curves); }),
            "the frame's islands make no sense");
    if (frame.report.blownUp) checkBody(*frame.report.blownUp, model);
    checkEnd(frame.metrics.deepestA, model);
    checkEnd(frame.metrics.deepestB, model);
    for (const Event& event : frame.events) checkSound(event, model);
}

}  // namespace jostle::jrec
