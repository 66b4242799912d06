// An MJCF model's bodies, joints and options.
#include <mujoco/mujoco.h>

#include <algorithm>

#include "engine/io/names.h"
#include "engine/io/robot/geometry.h"
#include "engine/io/robot/mjcf/parts.h"
#include "engine/io/robot/readers.h"

namespace jostle::robot {
namespace {

/// MuJoCo's own camera, unless the file says otherwise [degrees].
constexpr float kDefaultAzimuth = 90, kDefaultElevation = -45;

/// MuJoCo limits a ball joint's whole angle. The nearest here is to limit its swing and its twist each to that.
void limitBall(const MjcfReading& reading, int id, LinkJoint& joint) {
    const mjModel& m = reading.model;
    const double angle = std::min(m.jnt_range[2 * id + 1], kPi);
    const Vec3 limb = vectorAt(m.body_ipos, m.jnt_bodyid[id]) - joint.anchor;
    if (norm(limb) > 1e-9) joint.axis = normalized(limb);
    joint.drive.swingLimit = angle;
    joint.drive.limits = {-angle, angle};
    reading.out.notes.repaired(joint.place, "a ball joint's range limits its swing and its twist, and not their sum",
                               inQuotes(joint.name));
}

LinkJoint readJoint(const MjcfReading& reading, int id, const mjtNum* home) {
    const mjModel& m = reading.model;
    const int position = m.jnt_qposadr[id], dof = m.jnt_dofadr[id];
    LinkJoint joint{reading.file.nameOf(mjOBJ_JOINT, id), reading.file.placeOf(mjOBJ_JOINT, id)};
    joint.type = m.jnt_type[id] == mjJNT_BALL    ? JointType::Ball
                 : m.jnt_type[id] == mjJNT_SLIDE ? JointType::Slider
                                                 : JointType::Hinge;
    joint.anchor = vectorAt(m.jnt_pos, id);
    joint.axis = vectorAt(m.jnt_axis, id);
    joint.armature = m.dof_armature[dof];
    if (reading.enables(mjDSBL_SPRING)) joint.drive.spring.stiffness = m.jnt_stiffness[id];
    if (reading.enables(mjDSBL_DAMPER)) joint.drive.spring.damping = m.dof_damping[dof];
    if (reading.enablesConstraint(mjDSBL_FRICTIONLOSS)) joint.drive.friction = m.dof_frictionloss[dof];
    for (int i = 0; i < mjNPOLY; ++i) {
        if (m.jnt_stiffnesspoly[mjNPOLY * id + i] == 0 && m.dof_dampingpoly[mjNPOLY * dof + i] == 0) continue;
        reading.ignore(mjOBJ_JOINT, id, "all but the linear term of a spring or a damper");
    }
    const bool limited = m.jnt_limited[id] && reading.enablesConstraint(mjDSBL_LIMIT);
    if (joint.type == JointType::Ball) {
        if (limited) limitBall(reading, id, joint);
        if (home != nullptr && norm(vectorAt(&home[position + 1])) > 0)
            reading.ignore(mjOBJ_JOINT, id, "a ball joint's turn in the keyframe");
        return joint;
    }
    joint.reference = m.qpos0[position];
    joint.drive.spring.rest = m.qpos_spring[position];
    if (home != nullptr) joint.start = home[position];
    if (limited) joint.drive.limits = {m.jnt_range[2 * id], m.jnt_range[2 * id + 1]};
    return joint;
}

void makeFree(const MjcfReading& reading, int id, const mjtNum* home, Link& link) {
    const mjModel& m = reading.model;
    const int position = m.jnt_qposadr[id], dof = m.jnt_dofadr[id];
    link.mount = Link::Mount::Free;
    if (home != nullptr) link.pose = poseAt(&home[position], &home[position + 3]);
    if (m.jnt_stiffness[id] > 0 || m.dof_damping[dof] > 0 || m.dof_armature[dof] > 0 || m.dof_frictionloss[dof] > 0) {
        reading.ignore(mjOBJ_JOINT, id, "a free joint's spring, damping, armature and friction");
    }
}

void readBodies(MjcfReading& reading) {
    const mjModel& m = reading.model;
    std::vector<Link>& links = reading.out.links;
    const int key = mj_name2id(&m, mjOBJ_KEY, "home");
    const mjtNum* home = key < 0 ? nullptr : &m.key_qpos[key * m.nq];
    const auto hangsFromWorld = [&](int body) {
        return m.body_parentid[body] == 0 && m.body_jntnum[body] > 0 && m.jnt_type[m.body_jntadr[body]] != mjJNT_FREE;
    };
    for (int body = 1; body < m.nbody && links.empty(); ++body) {
        if (hangsFromWorld(body)) links.push_back({"world", reading.out.place});
    }
    reading.linkOfBody = {-1};
    reading.placeOfJoint.assign(m.njnt, -1);
    for (int body = 1; body < m.nbody; ++body) {
        Link link{reading.file.nameOf(mjOBJ_BODY, body), reading.file.placeOf(mjOBJ_BODY, body),
                  hangsFromWorld(body) ? 0 : reading.linkOfBody[m.body_parentid[body]],
                  poseAt(m.body_pos, m.body_quat, body)};
        link.mass = moved({m.body_mass[body], {}, diagonalMatrix(vectorAt(m.body_inertia, body))},
                          poseAt(m.body_ipos, m.body_iquat, body));
        if (m.body_mocapid[body] >= 0) link.mount = Link::Mount::Kinematic;
        for (int id = m.body_jntadr[body]; id < m.body_jntadr[body] + m.body_jntnum[body]; ++id) {
            if (m.jnt_type[id] == mjJNT_FREE) {
                makeFree(reading, id, home, link);
                continue;
            }
            link.joints.push_back(reading.placeOfJoint[id] = static_cast<int>(reading.out.joints.size()));
            reading.out.joints.push_back(readJoint(reading, id, home));
        }
        reading.linkOfBody.push_back(static_cast<int>(links.size()));
        links.push_back(std::move(link));
    }
}

void readOptions(const MjcfReading& reading) {
    const mjModel& m = reading.model;
    Description& out = reading.out;
    out.gravity = reading.enables(mjDSBL_GRAVITY) ? vectorAt(m.opt.gravity) : Vec3{};
    if ((m.opt.enableflags & mjENBL_SLEEP) != 0) out.sleepSpeed = m.opt.sleep_tolerance;
    if (m.vis.global.azimuth == kDefaultAzimuth && m.vis.global.elevation == kDefaultElevation) return;
    const double azimuth = m.vis.global.azimuth * kPi / 180,
                 elevation = std::clamp(m.vis.global.elevation, -85.0F, -5.0F) * kPi / 180;
    out.viewDirection = {std::cos(elevation) * std::cos(azimuth), std::cos(elevation) * std::sin(azimuth),
                         std::sin(elevation)};
}

}  // namespace

void MjcfReading::ignore(mjtObj type, int id, std::string_view topic) const {
    out.notes.ignored(file.placeOf(type, id), topic, inQuotes(file.nameOf(type, id)));
}

void readMjcf(XmlFile& file, Description& out) {
    const CompiledMjcf compiled(file, out.notes);
    out.name = file.root().attribute("model").value_or("");
    out.isWorld = out.baseIsGiven = true;
    MjcfReading reading{compiled, compiled.model(), out};
    readOptions(reading);
    readBodies(reading);
    readGeoms(reading);
    readConstraints(reading);
    if (reading.enables(mjDSBL_ACTUATION)) readActuators(reading);
    if (out.links.empty())
        refuse(out.place, "the model has no bodies and no geoms. If another file includes it, open that one.");
}

}  // namespace jostle::robot
