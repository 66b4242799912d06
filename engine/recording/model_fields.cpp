#include "engine/arm/arm.h"
#include "engine/base/require.h"
#include "engine/crowd/crowd.h"
#include "engine/crowd/way_finding.h"
#include "engine/learn/model_file.h"
#include "engine/model/robot.h"
#include "engine/recording/fields.h"
#include "engine/recording/soundness.h"

namespace jostle::jrec {

using namespace std::string_view_literals;

// Bodies.

void keep(const Field& field, Material& m) {
    keepAll(field, m, "name", m.name, "friction", m.friction, "restitution", m.restitution, "rolling_resistance",
            m.rollingResistance, "spinning_resistance", m.spinningResistance, "preset", m.preset, "restitution_stated",
            m.restitutionStated);
}

static void keep(const Field& field, MaterialPair& p) {
    keepAll(field, p, "a", p.a, "b", p.b, "friction", p.friction, "restitution", p.restitution, "rolling_resistance",
            p.rollingResistance, "spinning_resistance", p.spinningResistance);
}

void keep(const Field& field, CollisionFilter& f) { keepAll(field, f, "groups", f.groups, "mask", f.mask); }

static void keep(const Field& field, Body& b) {
    keepAll(field, b, "shape", b.shape, "mass", b.mass, "inertia", b.inertia, "material", b.material, "filter",
            b.filter, "kinematic", b.kinematic, "frames_differ", b.framesDiffer, "frame", b.frame);
}

static void keep(const Field& field, BodyInfo& i) {
    keepAll(field, i, "name", i.name, "color", i.color, "initial_pose", i.initialPose, "initial_velocity",
            i.initialVelocity, "carrier", i.carrier, "removed", i.removed, "thrown", i.thrown, "rod", i.rod);
}

static void keep(const Field& field, Keyframe& k) { keepAll(field, k, "time", k.time, "pose", k.pose); }

void keep(const Field& field, Path& p) {
    keepAll(field, p, "keyframes", p.keyframes, "loop", p.loop, "smooth", p.smooth);
}

static void keep(const Field& field, RemovedBody& r) {
    keepAll(field, r, "index", r.index, "body", r.body, "velocity", r.velocity);
}

// Joints.

static void keep(const Field& field, JointType& type) {
    keepChoice(field, type, std::array{"ball"sv, "hinge"sv, "slider"sv, "fixed"sv, "distance"sv, "sphere_on_sphere"sv});
}

static void keep(const Field& field, MotorMode& mode) {
    keepChoice(field, mode, std::array{"off"sv, "position"sv, "velocity"sv, "torque"sv});
}

static void keep(const Field& field, Limits& l) { keepAll(field, l, "low", l.low, "high", l.high); }

static void keep(const Field& field, Spring& s) {
    keepAll(field, s, "stiffness", s.stiffness, "damping", s.damping, "rest", s.rest);
}

static void keep(const Field& field, Motor& m) {
    keepAll(field, m, "mode", m.mode, "target", m.target, "max_effort", m.maxEffort, "max_speed", m.maxSpeed,
            "stiffness", m.stiffness, "damping", m.damping);
}

void keep(const Field& field, JointDrive& d) {
    keepAll(field, d, "limits", d.limits, "swing_limit", d.swingLimit, "spring", d.spring, "friction", d.friction,
            "motor", d.motor);
}

static void keep(const Field& field, Coupling& c) {
    keepAll(field, c, "leader", c.leader, "ratio", c.ratio, "range", c.range);
}

static void keep(const Field& field, Joint& j) {
    keepAll(field, j, "a", j.a, "b", j.b, "anchor_a", j.anchorA, "anchor_b", j.anchorB, "type", j.type, "frame_a",
            j.frameA, "frame_b", j.frameB, "drive", j.drive, "length", j.length, "radius_a", j.radiusA, "radius_b",
            j.radiusB, "rolling", j.rolling, "reduced", j.reduced, "armature", j.armature, "start_position",
            j.startPosition, "coupling", j.coupling, "removed", j.removed);
}

static void keep(const Field& field, RemovedJoint& r) { keepAll(field, r, "index", r.index, "joint", r.joint); }

// Robots.

static void keep(const Field& field, VisualMesh& m) {
    keepAll(field, m, "vertices", m.vertices, "normals", m.normals, "triangles", m.triangles);
    if (field.reading()) checkSound(m);
}

static void keep(const Field& field, Visual& v) {
    keepAll(field, v, "body", v.body, "pose", v.pose, "mesh", Apart{}, "shape", v.shape, "color", v.color);
    keepShared(field["mesh"], "visual mesh", v.mesh);
}

static void keep(const Field& field, LinkFrame& f) {
    keepAll(field, f, "name", f.name, "body", f.body, "pose", f.pose);
}

static void keep(const Field& field, RobotNote::Kind& kind) {
    keepChoice(field, kind, std::array{"repaired"sv, "ignored"sv, "doubtful"sv});
}

static void keep(const Field& field, RobotNote& n) {
    keepAll(field, n, "kind", n.kind, "place", n.place, "text", n.text);
}

static void keep(const Field& field, Robot& r) {
    keepAll(field, r, "name", r.name, "file", r.file, "floating", r.floating, "first_body", r.firstBody, "body_count",
            r.bodyCount, "fixed_mass", r.fixedMass, "joints", r.joints, "speed_limits", r.speedLimits, "frames",
            r.frames, "visuals", r.visuals, "notes", r.notes);
}

static void keep(const Field& field, std::shared_ptr<const Robot>& robot) { keepShared(field, "robot", robot); }

static void keep(const Field& field, ArmAxis& a) {
    keepAll(field, a, "leader", a.leader, "ratio", a.ratio, "offset", a.offset, "finger", a.finger, "moves_tool",
            a.movesTool, "scale", a.scale, "top_speed", a.topSpeed, "home", a.home, "slack", a.slack);
}

static void keep(const Field& field, Gripper::Drive& d) {
    keepAll(field, d, "axis", d.axis, "open", d.open, "closed", d.closed, "squeeze", d.squeeze);
}

static void keep(const Field& field, Gripper& g) {
    keepAll(field, g, "drives", g.drives, "finger_a", g.fingers[0], "finger_b", g.fingers[1], "pinch", g.pinch,
            "pad_reach", g.padReach, "widest", g.widest, "force", g.force);
}

static void keep(const Field& field, Transfer& t) { keepAll(field, t, "object", t.object, "to", t.to); }

static void keep(const Field& field, Arm& a) {
    keepAll(field, a, "robot", a.robot, "tool", a.tool, "has_task", a.hasTask, "has_gripper", a.hasGripper, "axes",
            a.axes, "reach", a.reach, "gripper", a.gripper, "task", a.task);
}

static void keep(const Field& field, std::shared_ptr<const Arm>& arm) { keepShared(field, "arm", arm); }

// Crowds.

static void keep(const Field& field, CrowdLayout& layout) {
    keepChoice(field, layout, std::array{"streams"sv, "bottleneck"sv, "crossing"sv, "crush"sv, "corridor"sv});
}

void keep(const Field& field, CrowdSettings& s) {
    keepAll(field, s, "layout", s.layout, "count", s.count, "seed", s.seed, "density", s.density, "speed", s.speed,
            "door_width", s.doorWidth, "roughness", s.roughness);
}

static void keep(const Field& field, Person& p) { keepAll(field, p, "body", p.body, "group", p.group, "pace", p.pace); }

static void keep(const Field& field, crowd::Obstacle::Kind& kind) {
    keepChoice(field, kind, std::array{"wall"sv, "pillar"sv, "block"sv, "foreign"sv});
}

static void keep(const Field& field, crowd::Obstacle& o) {
    keepAll(field, o, "kind", o.kind, "center", o.center, "half", o.half, "radius", o.radius, "axis", o.axis);
}

static void keep(const Field& field, crowd::Patch& p) {
    keepAll(field, p, "center", p.center, "half", p.half, "inner", p.inner, "outer", p.outer, "share", p.share, "group",
            p.group);
}

static void keep(const Field& field, crowd::Route& r) {
    keepAll(field, r, "x", r.x, "low", r.low, "high", r.high, "sense", r.sense, "hub", r.hub);
}

static void keep(const Field& field, crowd::Gauge& g) {
    keepAll(field, g, "center", g.center, "radius", g.radius, "area", g.area);
}

static void keep(const Field& field, crowd::FloorPlan& p) {
    keepAll(field, p, "low", p.low, "high", p.high, "obstacles", p.obstacles, "patches", p.patches, "routes", p.routes,
            "gauge", p.gauge, "has_door", p.hasDoor);
    if (field.reading()) checkSound(p);
}

static void keep(const Field& field, Crowd& c) {
    keepAll(field, c, "settings", c.settings, "people", c.people, "ground", c.ground, "fixtures", c.fixtures, "leaves",
            c.leaves, "ground_material", c.groundMaterial, "wall_material", c.wallMaterial, "person_material",
            c.personMaterial, "plan", Apart{}, "ways", Apart{});
    keepShared(field["plan"], "floor plan", c.plan);
    if (field.reading()) checkSound(c);

    // The ways are worked out again. An empty asset says which crowds share them.
    Assets::Handle ways = c.ways;
    field["ways"].asset("ways", ways, [&](const Field& contents) -> Assets::Handle {
        return contents.reading() ? std::make_shared<const crowd::Ways>(*c.plan, c.settings.doorWidth) : nullptr;
    });
    if (!field.reading()) return;
    c.ways = std::static_pointer_cast<const crowd::Ways>(ways);
    require(c.ways != nullptr, "the crowd knows no ways");
}

/// As its own file has it.
void keep(const Field& field, TrainedModel& trained) {
    std::string text = field.reading() ? "" : writeModel(trained);
    keep(field["json"], text);
    if (!field.reading()) return;
    try {
        std::vector<std::string> warnings;
        trained = readModel("its trained model", std::move(text), warnings);
    } catch (const InputError& error) {
        throw std::invalid_argument(error.what());
    }
}

void keep(const Field& field, PriorWeights& weights) {
    for (int i = 0; i < kPriorFeatures; ++i) keep(field[kPriorFeatureNames[i]].withoutNan(), weights[i]);
}

void keep(const Field& field, Model& m) {
    keepAll(field, m, "gravity", m.gravity, "dt", m.dt, "materials", m.materials, "material_pairs", m.materialPairs,
            "bodies", m.bodies, "info", m.info, "paths", m.paths, "removed_bodies", m.removedBodies, "removed_joints",
            m.removedJoints, "joints", m.joints, "joint_names", m.jointNames, "excluded_pairs", m.excludedPairs,
            "robots", m.robots, "arms", m.arms, "crowd", Apart{}, "trained", Apart{}, "rods", m.rods);
    keepShared(field["crowd"], "crowd", m.crowd);
    keepShared(field["trained"], "trained model", m.trained);
}

}  // namespace jostle::jrec
