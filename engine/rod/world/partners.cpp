#include "engine/rod/world/partners.h"

#include "engine/control/waking.h"
#include "engine/math/contact_frame.h"
#include "engine/model/load_point.h"
#include "engine/solver/free_rotation.h"
#include "engine/solver/motion.h"

namespace jostle::rod {
namespace {

/// Partners bring in the bodies that they touch, so many deep, while there are fewer than the second.
constexpr int kPileDepth = 2, kMostInPiles = 128;

/// A loaded contact's gap of under this is the solver's error, and is left as it is [m].
constexpr double kHeldGap = 1e-4;

constexpr double kCoastTolerance = 1e-10;
constexpr double kStillSpeed = 1e-4;  ///< Of a joint [m/s], [rad/s].

/// Whether a joint's drive will keep its speed against the rods: a motor with no give, or a limit or friction at rest.
bool holds(const Joint& joint, const JointState& state, double speed) {
    const JointDrive& drive = joint.drive;
    const bool servo = drive.motor.mode == MotorMode::Position || drive.motor.mode == MotorMode::Velocity;
    if (servo) return !state.saturated && drive.motor.stiffness == 0 && drive.motor.damping == 0;
    return speed < kStillSpeed && !drive.spring.acts() && (drive.friction > 0 || drive.limits.any());
}

}  // namespace

void Partner::addRod(const SixBySix& atClamp, const Vec3& arm) {
    SixBySix half;
    for (int i = 0; i < 6; ++i) half[i] = aboutCentre(atClamp[i], arm);
    for (int j = 0; j < 6; ++j) {
        const Six column =
            aboutCentre(Six{half[0][j], half[1][j], half[2][j], half[3][j], half[4][j], half[5][j]}, arm);
        for (int i = 0; i < 6; ++i) mass[i][j] += column[i];
    }
}

void Partner::factor() {
    for (int i = 0; i < 6; ++i) {
        const Six own = mass[i];
        Six row{};
        row[i] = 1;
        double pivot = own[i];
        for (int k = 0; k < i; ++k) {
            double lower = 0;
            for (int j = 0; j <= k; ++j) lower += mass[k][j] * own[j];
            pivot -= lower * lower;
            for (int j = 0; j <= k; ++j) row[j] -= lower * mass[k][j];
        }
        const double perRoot = 1 / std::sqrt(std::max(pivot, 1e-14 * own[i]));
        for (int j = 0; j < 6; ++j) mass[i][j] = perRoot * row[j];
    }
}

Twist Partner::velocityOf(std::span<const double> scaled) const {
    Six velocity{};
    for (int i = 0; i < 6; ++i) {
        for (int j = 0; j <= i; ++j) velocity[j] += mass[i][j] * scaled[i];
    }
    return twistOf(velocity);
}

void Partners::begin(const Model& model, const Params& params, const State& state, std::span<const Wrench> loads) {
    model_ = &model;
    params_ = &params;
    state_ = &state;
    loads_ = loads;
    elapsed_ = 0;
    poses = state.poses;
    velocities = state.velocities;
    places_.assign(poses.size(), -1);
    all.clear();
    ties_.clear();
}

bool Partners::isFree(BodyIndex body) const {
    return body != kWorld && places_[body] < 0 && model_->bodies[body].moves() && !sleeps(*model_, *state_, body);
}

void Partners::admit(BodyIndex body) {
    if (!isFree(body)) return;
    const int first = sizeOf(all);
    const auto take = [&](BodyIndex each) {
        places_[each] = sizeOf(all);
        all.push_back({each});
        add(all.back().travel, elapsed_, velocities[each]);
    };
    // Adds whichever end is free, if the other is among the first so many partners.
    const auto follow = [&](BodyIndex a, BodyIndex b, int known) {
        const auto isKnown = [&](BodyIndex end) { return placeOf(end) >= first && placeOf(end) < known; };
        if (isKnown(a) && isFree(b)) take(b);
        if (isKnown(b) && isFree(a)) take(a);
    };
    take(body);
    for (int depth = 0;; ++depth) {
        for (int known = 0; known < sizeOf(all);) {
            known = sizeOf(all);
            for (const Joint& joint : model_->joints) {
                if (!joint.removed) follow(joint.a, joint.b, sizeOf(all));
            }
        }
        if (depth == kPileDepth) break;
        const int known = sizeOf(all);
        for (const Contact& contact : state_->contacts) {
            if (sizeOf(all) < kMostInPiles) follow(contact.a, contact.b, known);
        }
    }
    tie(first);
}

void Partners::tie(int first) {
    const auto isNew = [&](BodyIndex a, BodyIndex b) {
        const auto isOld = [&](BodyIndex end) { return placeOf(end) >= 0 && placeOf(end) < first; };
        return std::max(placeOf(a), placeOf(b)) >= first && !isOld(a) && !isOld(b);
    };
    for (int i = 0; i < sizeOf(state_->contacts); ++i) {
        const Contact& contact = state_->contacts[i];
        if (isNew(contact.a, contact.b)) ties_.push_back({Tie::Kind::Contact, i, cast<double>(contact.force)});
    }
    for (int i = 0; i < sizeOf(model_->joints); ++i) {
        const Joint& joint = model_->joints[i];
        if (joint.removed || !isNew(joint.a, joint.b)) continue;
        ties_.push_back({Tie::Kind::Linear, i, {}});
        if (joint.type <= JointType::Fixed) ties_.push_back({Tie::Kind::Angular, i, {}});
    }
}

void Partners::addAt(BodyIndex body, Wrench Partner::* sum, const Vec3& point, const Wrench& more) {
    if (placeOf(body) < 0) return;
    Wrench& wrench = all[placeOf(body)].*sum;
    wrench.force += more.force;
    wrench.torque += more.torque + cross(point - poses[body].position, more.force);
}

void Partners::weigh(int first) {
    for (Partner& partner : std::span(all).subspan(first)) {
        const Body& body = model_->bodies[partner.body];
        const Mat3 axes = toMatrix(poses[partner.body].orientation);
        const auto turned = [&](const Vec3& spin) { return axes * scaled(body.inertia, axes.transposedTimes(spin)); };
        for (int k = 0; k < 3; ++k) {
            partner.mass[k] = sixOf(body.mass * kIdentity.column[k], {});
            partner.mass[3 + k] = sixOf({}, turned(kIdentity.column[k]));
        }
        const Twist& velocity = velocities[partner.body];
        partner.momentum = sixOf(body.mass * velocity.linear, turned(velocity.angular));
        partner.steady = loads_.empty() ? Wrench{} : loads_[partner.body];
        partner.steady.force += body.mass * model_->gravity;
    }
    // A joint goes on with its load of the last step, which has its springs and motors in it. Its rows correct that.
    for (const Tie& each : ties_) {
        if (each.kind != Tie::Kind::Linear) continue;
        const Joint& joint = model_->joints[each.index];
        const JointState& load = state_->joints[each.index];
        const Vec3 point = loadPoint(joint, poses);
        if (placeOf(joint.a) >= first) addAt(joint.a, &Partner::steady, point, {-load.force, -load.torque});
        if (placeOf(joint.b) >= first) addAt(joint.b, &Partner::steady, point, {load.force, load.torque});
    }
}

Link Partners::contactLink(const Tie& tie, double h) const {
    const Contact& contact = state_->contacts[tie.index];
    const Pose &a = poses[contact.a], &b = poses[contact.b];
    const ContactGeometry at =
        locate(contact, a.position, toMatrix(a.orientation), b.position, toMatrix(b.orientation));
    const double closing =
        dot(at.normal, pointVelocity(velocities[contact.a], at.armA) - pointVelocity(velocities[contact.b], at.armB));
    const bool open = at.gap > (tie.force != Vec3{} ? kHeldGap : params_->deadBand);
    const bool bounces = contact.restitution > 0 && closing > params_->bounceThreshold && at.gap < h * closing;
    const double allowed = bounces ? -contact.restitution * closing : open ? at.gap / h : 0;
    return {{contact.a, a.position + at.armA},
            {contact.b, b.position + at.armB},
            contactFrame(normalized(at.normal)),
            true,
            false,
            contact.friction,
            {allowed, 0, 0},
            tie.force};
}

Link Partners::jointLink(const Tie& tie) const {
    const Joint& joint = model_->joints[tie.index];
    const JointState& state = state_->joints[tie.index];
    const Vec3 point = loadPoint(joint, poses);
    Link link{{joint.a, point}, {joint.b, point}, {}, false, tie.kind == Tie::Kind::Angular};
    link.force = tie.force;
    std::array<bool, 3> free{};
    if (joint.type <= JointType::Fixed) {
        link.axes = toMatrix(joint.a == kWorld ? joint.frameA : poses[joint.a].orientation * joint.frameA);
        if (joint.type == (link.angular ? JointType::Hinge : JointType::Slider)) free = {true, false, false};
        if (joint.type == JointType::Ball && link.angular) free = {true, true, true};
    } else {
        const Vec3 line = anchorInWorld(poses, joint.b, joint.anchorB) - anchorInWorld(poses, joint.a, joint.anchorA);
        link.axes = contactFrame(line != Vec3{} ? normalized(line) : Vec3{0, 0, 1});
        const bool slides = joint.type == JointType::Distance || !joint.rolling;
        free = {joint.drive.any(), slides, slides};
    }
    const auto velocityOf = [&](BodyIndex body) {
        if (body == kWorld) return Vec3{};
        return link.angular ? velocities[body].angular : pointVelocity(velocities[body], point - poses[body].position);
    };
    const Vec3 speed = link.axes.transposedTimes(velocityOf(joint.b) - velocityOf(joint.a));
    const bool ball = joint.type == JointType::Ball;
    const bool held = holds(joint, state, ball ? norm(speed) : std::abs(speed.x));
    for (int k = 0; k < 3; ++k) {
        if (!free[k]) continue;
        if (held && (k == 0 || ball)) {
            link.allowed[k] = -speed[k];
        } else {
            link.axes.column[k] = {};
        }
    }
    return link;
}

void Partners::addLinks(double h, std::vector<Link>& out) const {
    for (const Tie& each : ties_)
        out.push_back(each.kind == Tie::Kind::Contact ? contactLink(each, h) : jointLink(each));
}

void Partners::advance(std::span<const Link> links, double h) {
    for (std::size_t i = 0; i < links.size(); ++i) {
        const Link& link = links[i];
        ties_[i].force = link.force;
        const bool acts = !link.cone || link.force != Vec3{} || state_->contacts[ties_[i].index].gap < 0;
        for (const BodyIndex body : {link.a.body, link.b.body}) {
            if (acts && placeOf(body) >= 0) all[placeOf(body)].tied = true;
        }
        const Wrench impulse = link.angular ? Wrench{{}, h * link.force} : Wrench{h * link.force, {}};
        addAt(link.a.body, &Partner::counted, link.a.point, {-impulse.force, -impulse.torque});
        addAt(link.b.body, &Partner::counted, link.b.point, impulse);
    }
    for (Partner& partner : all) {
        partner.counted.force += h * partner.steady.force;
        partner.counted.torque += h * partner.steady.torque;
        add(partner.travel, h, velocities[partner.body]);
    }
    elapsed_ += h;
    for (BodyIndex i = 0; i < sizeOf(poses); ++i) {
        if (model_->bodies[i].isStatic() || model_->info[i].rod >= 0) continue;
        const Vec3 spin_B = rotate(conjugate(poses[i].orientation), velocities[i].angular),
                   &moments = model_->bodies[i].inertia;
        poses[i] = moved(poses[i], h * velocities[i].linear, h * velocities[i].angular);
        if (places_[i] < 0 || all[places_[i]].tied || isIsotropic(moments)) continue;
        velocities[i].angular = rotate(poses[i].orientation, coast(moments, spin_B, h, kCoastTolerance).spin);
    }
}

void Partners::displace(Partner& partner, const Twist& by) {
    poses[partner.body] = moved(poses[partner.body], by.linear, by.angular);
    add(partner.travel, 1, by);
}

std::span<const Wrench> Partners::handOver(State& state) {
    groups_.reset(sizeOf(all));
    for (const Tie& each : ties_) {
        const auto [a, b] = each.kind == Tie::Kind::Contact ? bodiesOf(state.contacts[each.index])
                                                            : bodiesOf(model_->joints[each.index]);
        const bool acts = each.kind != Tie::Kind::Contact || each.force != Vec3{};
        if (acts && placeOf(a) >= 0 && placeOf(b) >= 0) groups_.join(placeOf(a), placeOf(b));
    }
    for (int i = 0; i < sizeOf(all); ++i) all[groups_.rootOf(i)].engaged |= all[i].engaged;
    for (int i = 0; i < sizeOf(all); ++i) all[i].engaged = all[groups_.rootOf(i)].engaged;
    if (std::ranges::none_of(all, &Partner::engaged)) return loads_;

    handed_.assign(loads_.begin(), loads_.end());
    handed_.resize(poses.size());
    const double dt = model_->dt;
    for (Partner& partner : all) {
        if (!partner.engaged) continue;
        const BodyIndex i = partner.body;
        // Turns do not add up as vectors, but their sum knows how many times it has gone round.
        const Vec3 turn = toRotationVector(poses[i].orientation * conjugate(state.poses[i].orientation));
        state.velocities[i] = {partner.travel.linear / dt,
                               (norm(partner.travel.angular) < 3 ? turn : partner.travel.angular) / dt};
        partner.lateChange = velocities[i];
        add(partner.lateChange, -1, state.velocities[i]);
        handed_[i].force -= partner.counted.force / dt;
        handed_[i].torque -= partner.counted.torque / dt;
    }
    return handed_;
}

void Partners::finish(State& state) const {
    for (const Partner& partner : all) {
        if (!partner.engaged) continue;
        add(state.velocities[partner.body], 1, partner.lateChange);
        if (partner.tied) continue;
        state.poses[partner.body] = poses[partner.body];
        state.velocities[partner.body] = velocities[partner.body];
    }
}

}  // namespace jostle::rod
