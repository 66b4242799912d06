#include "engine/api/host_problem.h"

#include "engine/api/translation.h"
#include "engine/base/parallel.h"
#include "engine/model/checks.h"
#include "engine/model/time_step.h"
#include "engine/report.h"
#include "engine/solver/motion.h"

namespace jostle::v1 {
namespace {

/// Calls visit(entry, place) for each, and names the entry that it refuses.
template <class Entry, class Visit>
void forEntries(const std::vector<Entry>& entries, const char* kind, const Visit& visit) {
    int place = 0;
    try {
        for (; place < sizeOf(entries); ++place) visit(entries[place], place);
    } catch (const std::invalid_argument& refusal) {
        throw Error(std::string(kind) + " " + std::to_string(place) + ": " + refusal.what());
    }
}

std::uint64_t idOf(const auto& entry, int place) {
    return entry.id != 0 ? entry.id : ~static_cast<std::uint64_t>(place);
}

std::uint64_t pairKey(int a, int b) {
    return static_cast<std::uint64_t>(std::min(a, b)) << 32U | static_cast<std::uint64_t>(std::max(a, b));
}

void checkEnds(const auto& constraint, const Frame& frame) {
    for (const int body : {constraint.a, constraint.b}) {
        require(body >= JOSTLE_WORLD && body < sizeOf(frame.bodies), "it names a body that is not in the frame");
    }
    require(constraint.a != constraint.b, "its two bodies are the same");
}

/// A quaternion that C has left as zeros is no rotation.
jostle::Pose poseFrom(const Pose& given) {
    jostle::Pose pose = inward(given);
    if (pose.orientation.w == 0 && pose.orientation.v == jostle::Vec3{}) pose.orientation = {};
    return checkedPose(pose);
}

void checkContact(const JostleContact& contact) {
    const double length2 = squaredNorm(inward(contact.normal));
    require(isFinite(inward(contact.pointA)) && isFinite(inward(contact.pointB)), "its points must be finite");
    require(length2 > 0 && std::isfinite(length2), "its normal must be finite, and have a length");
    require(isAmount(contact.friction) && isAmount(contact.rollingResistance) && isAmount(contact.spinningResistance),
            "its friction and resistances must be finite, and cannot be negative");
    require(contact.restitution >= 0 && contact.restitution <= 1, "its restitution must be from 0 to 1");
    require(isAmount(contact.radiusA) && isAmount(contact.radiusB), "a radius must be finite, and cannot be negative");
}

/// The solver wants a row of length 1; see GivenRow.
double lengthOf(const JostleRow& row) {
    const double linear = norm(inward(row.linear));
    return linear > 0 ? linear : std::max(norm(inward(row.angularA)), norm(inward(row.angularB)));
}

}  // namespace

void HostProblem::pose(const Frame& frame) {
    if (!isTimeStep(frame.timeStep)) throw Error(kTimeStepRule);
    if (!isFinite(inward(frame.gravity))) throw Error("gravity must be finite");
    poseBodies(frame);
    poseContacts(frame);
    warmContacts(frame);
    poseResistances(frame);
    poseJoints(frame);
    poseRows(frame);
}

void HostProblem::poseBodies(const Frame& frame) {
    const std::size_t count = frame.bodies.size() + 1;
    bodyIds_.assign(count, 0);
    inertias_.assign(count, {});
    poses_.assign(count, {});
    velocities_.assign(count, {});
    nodes_.assign(count, {});
    loads_.clear();
    lastBodies_.rewind();
    for (BodyMemory& last : lastBodies_.values()) last.placeNow = -1;
    if (!lastBodies_.values().empty()) lastBodies_.values().back().placeNow = sizeOf(frame.bodies);
    forEntries(frame.bodies, "body", [&](const JostleBody& body, int i) {
        const Wrench load{inward(body.force), inward(body.torque)};
        const jostle::Vec3 moments = inward(body.inertia);
        require(isAmount(body.mass), "its mass must be finite, and cannot be negative");
        require(body.mass == 0 || (isFinite(moments) && std::min({moments.x, moments.y, moments.z}) > 0),
                "it has a mass, so its three moments of inertia must be positive");
        require(isFinite(load.force) && isFinite(load.torque), "its force and torque must be finite");
        bodyIds_[i] = idOf(body, i);
        poses_[i] = poseFrom(body.pose);
        velocities_[i] = inward(body.velocity);
        require(!isBlownUp(poses_[i], velocities_[i]), "its position and velocity must be finite, and under 1e9");
        if (BodyMemory* last = lastBodies_.find(bodyIds_[i])) {
            nodes_[i] = last->node;
            last->placeNow = i;
        }
        if (body.mass == 0) return;
        inertias_[i] = {body.mass, moments};
        if (load.force == jostle::Vec3{} && load.torque == jostle::Vec3{}) return;
        loads_.resize(count);
        loads_[i] = load;
    });
    startPoses_ = poses_;
}

void HostProblem::poseContacts(const Frame& frame) {
    const auto nodeOf = [&](int body) { return body == JOSTLE_WORLD ? sizeOf(frame.bodies) : body; };
    order_.clear();
    forEntries(frame.contacts, "contact", [&](const JostleContact& contact, int i) {
        checkEnds(contact, frame);
        checkContact(contact);
        order_.emplace_back(pairKey(nodeOf(contact.a), nodeOf(contact.b)), i);
    });
    if (!std::ranges::is_sorted(order_)) std::ranges::sort(order_);
    placeOf_.resize(order_.size());
    for (int place = 0; place < sizeOf(order_); ++place) placeOf_[order_[place].second] = place;

    contacts_.assign(order_.size(), {});
    for (int i = 0; i < sizeOf(frame.contacts); ++i) {
        const JostleContact& given = frame.contacts[i];
        jostle::Contact& contact = contacts_[placeOf_[i]];
        jostle::Vec3 normal = normalized(inward(given.normal));
        const jostle::Vec3 pointA = inward(given.pointA), pointB = inward(given.pointB);
        contact.a = nodeOf(given.a);
        contact.b = nodeOf(given.b);
        contact.anchorA = toBody(poses_[contact.a], pointA - given.radiusA * normal);
        contact.anchorB = toBody(poses_[contact.b], pointB + given.radiusB * normal);
        contact.radiusA = given.radiusA;
        contact.radiusB = given.radiusB;
        contact.gap = static_cast<float>(dot(normal, pointB - pointA));
        contact.friction = static_cast<float>(given.friction);
        contact.restitution = static_cast<float>(given.restitution);
        if (contact.a > contact.b) {
            std::swap(contact.a, contact.b);
            std::swap(contact.anchorA, contact.anchorB);
            std::swap(contact.radiusA, contact.radiusB);
            normal = -normal;
        }
        contact.normal = cast<float>(normal);
    }
}

void HostProblem::warmContacts(const Frame& frame) {
    const auto placeNow = [&](int body) { return lastBodies_.values()[body].placeNow; };
    torques_.assign(order_.size(), {});
    lastContacts_.rewind();
    for (ContactMemory& last : lastContacts_.values()) last.continued = false;
    for (int i = 0; i < sizeOf(frame.contacts); ++i) {
        jostle::Contact& contact = contacts_[placeOf_[i]];
        ContactMemory* last = lastContacts_.find(idOf(frame.contacts[i], i));
        if (last == nullptr || last->continued) continue;
        const int a = placeNow(last->a), b = placeNow(last->b);
        if (std::min(a, b) != contact.a || std::max(a, b) != contact.b) continue;
        const float sign = b == contact.b ? 1 : -1;
        contact.force = sign * last->force;
        contact.age = last->age;
        torques_[placeOf_[i]] = sign * last->torque;
        last->continued = true;
    }
    for (const ContactMemory& last : lastContacts_.values()) {
        if (!last.continued && last.force != Vec3f{}) handOn(last, placeNow(last.a), placeNow(last.b));
    }
}

/// A point that is gone leaves its force to the nearest that its two bodies still have, as the engine's own do.
void HostProblem::handOn(const ContactMemory& lost, int a, int b) {
    constexpr float kSameWay = 0.8F;
    if (a < 0 || b < 0) return;
    const float sign = a < b ? 1 : -1;
    const bool onB = inertias_[b].mass > 0;
    const jostle::Vec3 anchor = cast<double>(onB ? lost.anchorB : lost.anchorA);
    jostle::Contact* heir = nullptr;
    double least = HUGE_VAL;
    for (const auto& entry :
         std::ranges::equal_range(order_, pairKey(a, b), {}, [](const auto& each) { return each.first; })) {
        jostle::Contact& contact = contacts_[placeOf_[entry.second]];
        const double apart2 = squaredNorm((onB == (a < b) ? contact.anchorB : contact.anchorA) - anchor);
        if (apart2 >= least || sign * dot(contact.normal, lost.normal) < kSameWay) continue;
        least = apart2;
        heir = &contact;
    }
    if (heir != nullptr) heir->force += sign * lost.force;
}

void HostProblem::poseResistances(const Frame& frame) {
    resistances_.clear();
    for (int first = 0, end = 0; first < sizeOf(order_); first = end) {
        Resistance pair{contacts_[first].a, contacts_[first].b, first, 0, 0, 0, {}};
        for (; end < sizeOf(order_) && order_[end].first == order_[first].first; ++end) {
            const JostleContact& given = frame.contacts[order_[end].second];
            pair.rolling = std::max(pair.rolling, static_cast<float>(given.rollingResistance));
            pair.spinning = std::max(pair.spinning, static_cast<float>(given.spinningResistance));
            if (torques_[end] != Vec3f{}) pair.torque = torques_[end];
        }
        pair.contactCount = end - first;
        if (pair.rolling > 0 || pair.spinning > 0) resistances_.push_back(pair);
    }
}

void HostProblem::poseJoints(const Frame& frame) {
    static_assert(JOSTLE_JOINT_DISTANCE == static_cast<int>(jostle::JointType::Distance) &&
                  JOSTLE_WORLD == jostle::kWorld);
    joints_.clear();
    jointStates_.clear();
    lastJoints_.rewind();
    forEntries(frame.joints, "joint", [&](const JostleJoint& joint, int i) {
        checkEnds(joint, frame);
        require(joint.type >= JOSTLE_JOINT_BALL && joint.type <= JOSTLE_JOINT_DISTANCE, "there is no such type");
        const bool rod = joint.type == JOSTLE_JOINT_DISTANCE;
        require(!rod || (joint.length > 0 && std::isfinite(joint.length)), "its length must be positive");
        const jostle::Pose a = poseFrom(joint.frameA), b = poseFrom(joint.frameB);
        joints_.push_back({joint.a,
                           joint.b,
                           a.position,
                           b.position,
                           static_cast<jostle::JointType>(joint.type),
                           a.orientation,
                           b.orientation,
                           {},
                           rod ? joint.length : 0});
        const jostle::JointState* last = lastJoints_.find(idOf(joint, i));
        jostle::JointState& state = jointStates_.emplace_back(last != nullptr ? *last : jostle::JointState{});
        state.force = state.torque = {};
    });
}

void HostProblem::poseRows(const Frame& frame) {
    rows_.clear();
    lastRows_.rewind();
    forEntries(frame.rows, "row", [&](const JostleRow& row, int i) {
        checkEnds(row, frame);
        const jostle::Vec3 linear = inward(row.linear), turnA = inward(row.angularA), turnB = inward(row.angularB);
        const double length = lengthOf(row), dt = frame.timeStep;
        require(isFinite(linear) && isFinite(turnA) && isFinite(turnB) && std::isfinite(row.target + length),
                "its vectors and its target must be finite");
        require(length > 0, "all its vectors are zero");
        require(row.low <= row.high && row.low < HUGE_VAL && row.high > -HUGE_VAL,
                "its low bound is above its high one");
        require(isAmount(row.softness), "its softness must be finite, and cannot be negative");
        const double* last = lastRows_.find(idOf(row, i));
        rows_.push_back({row.a, row.b, linear / length, turnA / length, turnB / length, row.target / length,
                         row.softness * dt / square(length), row.low * length / dt, row.high * length / dt,
                         last != nullptr ? *last : 0});
    });
}

bool HostProblem::keepsLayout(const Params& params) {
    newLayout_.clear();
    const auto note = [&](auto... numbers) { (newLayout_.push_back(static_cast<double>(numbers)), ...); };
    note(inertias_.size(), contacts_.size(), joints_.size(), rows_.size());
    for (const auto& [mass, moments] : inertias_) note(mass, moments.x, moments.y, moments.z);
    for (const jostle::Contact& contact : contacts_) note(contact.a, contact.b);
    for (const Joint& j : joints_) note(j.a, j.b, j.type, squaredNorm(j.anchorA), squaredNorm(j.anchorB));
    for (const GivenRow& row : rows_) note(row.a, row.b);
    for (const Resistance& pair : resistances_) note(pair.firstContact);
    layout_.swap(newLayout_);
    return std::exchange(lastParams_, params) == params && layout_ == newLayout_;
}

void HostProblem::solve(const Frame& frame, const Params& params, Answer& answer) {
    outcomes_.assign(contacts_.size(), {});
    bounces_.assign(contacts_.size(), {});
    const Problem problem{.dt = frame.timeStep,
                          .gravity = inward(frame.gravity),
                          .inertias = inertias_,
                          .poses = poses_,
                          .velocities = velocities_,
                          .contacts = contacts_,
                          .joints = joints_,
                          .jointStates = jointStates_,
                          .blocks = {},
                          .blockContacts = {},
                          .resistances = resistances_,
                          .loads = loads_,
                          .outcomes = outcomes_,
                          .rows = rows_,
                          .bounceImpulses = bounces_};
    StageClock clock;
    answer.report =
        solver_.solve(problem, params, nodes_, {.collideAgain = {}, .continues = keepsLayout(params)}, clock);
    for (int i = 0; i < sizeOf(frame.bodies); ++i) {
        if (!isBlownUp(poses_[i], velocities_[i])) continue;
        layout_.clear();
        throw Error("the solve has blown up: body " + std::to_string(i) + " is beyond 1e9 m or m/s");
    }
    answerBodies(frame, answer);
    answerConstraints(frame, answer);
    remember(frame);
}

void HostProblem::answerBodies(const Frame& frame, Answer& answer) const {
    const double dt = frame.timeStep;
    answer.bodies.assign(frame.bodies.size(), {});
    for (int i = 0; i < sizeOf(frame.bodies); ++i) {
        const JostleBody& body = frame.bodies[i];
        const jostle::Pose &start = startPoses_[i], &end = poses_[i];
        const auto& [linear, angular] = velocities_[i];
        JostleBodyResult& result = answer.bodies[i];
        result.pose = outward(end);
        result.velocity = outward(velocities_[i]);
        if (body.mass == 0) continue;
        const jostle::Vec3 gain = linear - inward(body.velocity.linear) - dt * inward(frame.gravity);
        const jostle::Vec3 spinGain_B = rotate(conjugate(start.orientation), angular - inward(body.velocity.angular));
        result.impulse = outward(body.mass * gain - dt * inward(body.force));
        result.angularImpulse =
            outward(rotate(start.orientation, scaled(inertias_[i].moments, spinGain_B)) - dt * inward(body.torque));
        const jostle::Pose plain = moved(start, dt * linear, dt * angular);
        result.shift = outward(end.position - plain.position);
        result.turn = outward(toRotationVector(end.orientation * conjugate(plain.orientation)));
    }
}

void HostProblem::answerConstraints(const Frame& frame, Answer& answer) const {
    const double dt = frame.timeStep;
    answer.contacts.resize(frame.contacts.size());
    for (int i = 0; i < sizeOf(frame.contacts); ++i) {
        const int place = placeOf_[i];
        const double sign = contacts_[place].a == frame.contacts[i].a ? 1 : -1;
        answer.contacts[i] = {outward(sign * (dt * cast<double>(contacts_[place].meanForce) + bounces_[place])),
                              outward(sign * cast<double>(outcomes_[place].slip))};
    }
    answer.joints.clear();
    for (const jostle::JointState& state : jointStates_) {
        answer.joints.push_back({outward(dt * state.force), outward(dt * state.torque)});
    }
    answer.rows.clear();
    for (int i = 0; i < sizeOf(rows_); ++i) answer.rows.push_back({rows_[i].impulse / lengthOf(frame.rows[i])});
}

void HostProblem::remember(const Frame& frame) {
    forget();
    for (const Resistance& pair : resistances_) {
        std::fill_n(torques_.begin() + pair.firstContact, pair.contactCount, pair.torque);
    }
    for (int i = 0; i < sizeOf(nodes_); ++i) lastBodies_.add(bodyIds_[i], {nodes_[i]});
    for (int i = 0; i < sizeOf(frame.contacts); ++i) {
        const jostle::Contact& contact = contacts_[placeOf_[i]];
        lastContacts_.add(idOf(frame.contacts[i], i),
                          {contact.a, contact.b, cast<float>(contact.anchorA), cast<float>(contact.anchorB),
                           contact.normal, contact.force, torques_[placeOf_[i]], contact.age});
    }
    for (int i = 0; i < sizeOf(joints_); ++i) lastJoints_.add(idOf(frame.joints[i], i), jointStates_[i]);
    for (int i = 0; i < sizeOf(rows_); ++i) lastRows_.add(idOf(frame.rows[i], i), rows_[i].effort);
}

void HostProblem::forget() {
    lastBodies_.clear();
    lastContacts_.clear();
    lastJoints_.clear();
    lastRows_.clear();
}

}  // namespace jostle::v1
