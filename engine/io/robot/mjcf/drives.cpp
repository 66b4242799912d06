// An MJCF model's equalities, tendons and actuators.
#include <algorithm>

#include "engine/io/names.h"
#include "engine/io/robot/mjcf/parts.h"

namespace jostle::robot {
namespace {

/// A part of a length that is linear in joints' positions.
struct Term {
    LinkJoint* joint;
    double factor;
};

/// None unless it is a fixed tendon.
std::vector<Term> termsOf(const MjcfReading& reading, int tendon) {
    const mjModel& m = reading.model;
    std::vector<Term> terms;
    for (int i = m.tendon_adr[tendon]; i < m.tendon_adr[tendon] + m.tendon_num[tendon]; ++i) {
        LinkJoint* joint = m.wrap_type[i] == mjWRAP_JOINT ? reading.scalarJoint(m.wrap_objid[i]) : nullptr;
        if (joint == nullptr) return {};
        if (m.wrap_prm[i] != 0) terms.push_back({joint, m.wrap_prm[i]});
    }
    return terms;
}

Limits dividedBy(const Limits& range, double factor) {
    const auto [low, high] = std::minmax({range.low / factor, range.high / factor});
    return {low, high};
}

/// Keeps the sum of the terms within a range. Returns false if that takes more than limits or one coupling.
bool bound(Description& out, std::vector<Term> terms, const Limits& range) {
    if (terms.size() == 1) {
        Limits& limits = terms[0].joint->drive.limits;
        const auto [low, high] = dividedBy(range, terms[0].factor);
        if (low > limits.high || high < limits.low) return false;
        limits = {std::max(low, limits.low), std::min(high, limits.high)};
        return true;
    }
    if (terms.size() != 2) return false;
    if (terms[0].joint->coupling.leader >= 0) std::swap(terms[0], terms[1]);
    const auto& [follower, own] = terms[0];
    const auto& [leader, other] = terms[1];
    if (follower->coupling.leader >= 0) return false;
    follower->coupling = {static_cast<int>(leader - out.joints.data()), -other / own, dividedBy(range, own)};
    return true;
}

/// y - y0 = a0 + a1 (x - x0) + a2 (x - x0)^2 + ..., for two joints' positions or two tendons' lengths.
bool equate(const MjcfReading& reading, int id) {
    const mjModel& m = reading.model;
    const mjtNum* a = &m.eq_data[mjNEQDATA * id];
    const bool alone = m.eq_obj2id[id] < 0;
    if (!alone && (a[2] != 0 || a[3] != 0 || a[4] != 0)) return false;
    std::vector<Term> terms;
    double value = a[0];
    for (const auto& [object, factor] :
         {std::pair(m.eq_obj1id[id], 1.0), std::pair(m.eq_obj2id[id], alone ? 0 : -a[1])}) {
        if (factor == 0) continue;
        const std::vector<Term> own = m.eq_type[id] == mjEQ_TENDON
                                          ? termsOf(reading, object)
                                          : std::vector<Term>{{reading.scalarJoint(object), 1}};
        if (own.empty()) return false;
        for (const auto& [joint, share] : own) {
            terms.push_back({joint, factor * share});
            value += factor * share * joint->reference;
        }
    }
    return bound(reading.out, terms, {value, value});
}

Closure closureOf(const MjcfReading& reading, int id) {
    const mjModel& m = reading.model;
    const mjtNum* data = &m.eq_data[mjNEQDATA * id];
    const bool welds = m.eq_type[id] == mjEQ_WELD;
    Closure closure{reading.file.nameOf(mjOBJ_EQUALITY, id), reading.file.placeOf(mjOBJ_EQUALITY, id),
                    welds ? JointType::Fixed : JointType::Ball};
    int a = m.eq_obj1id[id], b = m.eq_obj2id[id];
    if (m.eq_objtype[id] == mjOBJ_SITE) {
        closure.inA = poseAt(m.site_pos, m.site_quat, a);
        closure.inB = poseAt(m.site_pos, m.site_quat, b);
        std::tie(a, b) = std::pair(m.site_bodyid[a], m.site_bodyid[b]);
    } else if (welds) {
        closure.inA = poseAt(&data[3], &data[6]);
        closure.inB.position = vectorAt(data);
    } else {
        closure.inA.position = vectorAt(data);
        closure.inB.position = vectorAt(data, 1);
    }
    closure.a = reading.linkOfBody[a];
    closure.b = reading.linkOfBody[b];
    return closure;
}

void readTendon(const MjcfReading& reading, int id) {
    const mjModel& m = reading.model;
    if (m.tendon_stiffness[id] > 0 || m.tendon_damping[id] > 0 || m.tendon_frictionloss[id] > 0 ||
        m.tendon_armature[id] > 0) {
        reading.ignore(mjOBJ_TENDON, id, "a tendon's spring, damping, friction and armature");
    }
    if (!m.tendon_limited[id] || !reading.enablesConstraint(mjDSBL_LIMIT)) return;
    if (!bound(reading.out, termsOf(reading, id), {m.tendon_range[2 * id], m.tendon_range[2 * id + 1]})) {
        reading.ignore(mjOBJ_TENDON, id, "the limits of a tendon that is not a fixed one over one or two joints");
    }
}

double largestIn(const mjtNum* ranges, int row) {
    return std::max(std::abs(ranges[2 * row]), std::abs(ranges[2 * row + 1]));
}

/// Its force is gain control - kp length - kv speed. Several on one joint add up.
void addActuator(const MjcfReading& reading, int id, std::span<const Term> terms) {
    const mjModel& m = reading.model;
    const bool biased = m.actuator_biastype[id] == mjBIAS_AFFINE;
    const double kp = biased ? std::max(-m.actuator_biasprm[mjNBIAS * id + 1], 0.0) : 0;
    const double kv = biased ? std::max(-m.actuator_biasprm[mjNBIAS * id + 2], 0.0) : 0;
    const double gear = std::abs(m.actuator_gear[6 * m.actuator_outadr[id]]);
    double force = m.actuator_forcelimited[id] ? largestIn(m.actuator_forcerange, id) : HUGE_VAL;
    if (const int control = m.actuator_ctrladr[id]; kp == 0 && kv == 0 && m.actuator_ctrllimited[control]) {
        force = std::min(force, std::abs(m.actuator_gainprm[mjNGAIN * id]) * largestIn(m.actuator_ctrlrange, control));
    }
    // Each joint of a tendon gets the gains that it would feel if all of them moved alike.
    double together = 0;
    for (const Term& term : terms) together += gear * std::abs(term.factor);
    for (const auto& [joint, factor] : gear > 0 ? terms : std::span<const Term>{}) {
        const double arm = gear * std::abs(factor);
        Motor& motor = joint->drive.motor;
        motor.maxEffort = (motor.mode == MotorMode::Off ? 0 : motor.maxEffort) + arm * force;
        motor.stiffness += arm * together * kp;
        motor.damping += arm * together * kv;
        motor.mode = motor.stiffness > 0 ? MotorMode::Position
                     : motor.damping > 0 ? MotorMode::Velocity
                                         : MotorMode::Torque;
        joint->drive.spring.damping += arm * together * m.actuator_damping[id];
        joint->armature += arm * together * m.actuator_armature[id];
    }
}

}  // namespace

void readConstraints(const MjcfReading& reading) {
    const mjModel& m = reading.model;
    for (int id = 0; id < m.neq && reading.enablesConstraint(mjDSBL_EQUALITY); ++id) {
        const int type = m.eq_type[id];
        if (!m.eq_active0[id]) {
            reading.ignore(mjOBJ_EQUALITY, id, "equalities that are not active");
        } else if (type == mjEQ_CONNECT || type == mjEQ_WELD) {
            reading.out.closures.push_back(closureOf(reading, id));
        } else if ((type != mjEQ_JOINT && type != mjEQ_TENDON) || !equate(reading, id)) {
            reading.ignore(mjOBJ_EQUALITY, id, "equalities that are not linear in one or two joints");
        }
    }
    for (int id = 0; id < m.ntendon; ++id) readTendon(reading, id);
}

void readActuators(const MjcfReading& reading) {
    const mjModel& m = reading.model;
    for (int id = 0; id < m.nactuator; ++id) {
        const int target = m.actuator_trnid[2 * id], transmission = m.actuator_trntype[id];
        std::vector<Term> terms;
        if (transmission == mjTRN_TENDON) terms = termsOf(reading, target);
        if ((transmission == mjTRN_JOINT || transmission == mjTRN_JOINTINPARENT) &&
            reading.scalarJoint(target) != nullptr) {
            terms = {{reading.scalarJoint(target), 1}};
        }
        if (terms.empty() || m.actuator_gaintype[id] != mjGAIN_FIXED || m.actuator_biastype[id] > mjBIAS_AFFINE ||
            m.actuator_plugin[id] >= 0) {
            reading.ignore(mjOBJ_ACTUATOR, id,
                           "actuators that are not plain motors or servos on hinges, sliders or fixed tendons");
            continue;
        }
        if (m.actuator_dyntype[id] != mjDYN_NONE)
            reading.ignore(mjOBJ_ACTUATOR, id, "an actuator's filter or integrator");
        if (terms.size() > 1) {
            reading.out.notes.repaired(reading.file.placeOf(mjOBJ_ACTUATOR, id),
                                       "a tendon's actuator becomes a motor on each of its joints",
                                       inQuotes(reading.file.nameOf(mjOBJ_ACTUATOR, id)));
        }
        addActuator(reading, id, terms);
    }
    for (int id = 0; id < m.njnt; ++id) {
        LinkJoint* joint = reading.scalarJoint(id);
        if (joint == nullptr || !m.jnt_actfrclimited[id]) continue;
        joint->drive.motor.maxEffort = std::min(joint->drive.motor.maxEffort, largestIn(m.jnt_actfrcrange, id));
    }
}

}  // namespace jostle::robot
