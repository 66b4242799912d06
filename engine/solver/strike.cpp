#include "engine/solver/strike.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "engine/math/contact_frame.h"

namespace jostle {
namespace {

/// Points that are this near [m] when one of them strikes, strike with it: a box that lands flat must not spin.
constexpr double kTogether = 1e-5;
constexpr int kImpactSweeps = 200;

/// A contact's gap at time t of the substep: start + speed t + acceleration t^2 / 2.
struct Approach {
    double start, speed, acceleration;

    [[nodiscard]] double gapAt(double t) const { return start + t * (speed + t * acceleration / 2); }
    [[nodiscard]] double speedAt(double t) const { return speed + t * acceleration; }
};

Vec3 relative(const ContactGeometry& at, const Twist& a, const Twist& b) {
    return pointVelocity(b, at.armB) - pointVelocity(a, at.armA);
}

Vec3 relativeVelocity(const Bodies& bodies, const Contact& contact, const ContactGeometry& at) {
    return relative(at, bodies.problem.velocities[contact.a], bodies.problem.velocities[contact.b]);
}

Vec3 relativeAcceleration(const Bodies& bodies, const Contact& contact) {
    const double share =
        static_cast<int>(bodies.motions[contact.b].flying) - static_cast<int>(bodies.motions[contact.a].flying);
    return share * bodies.problem.gravity;
}

Approach approachOf(const Bodies& bodies, const Contact& contact, const ContactGeometry& at, double h) {
    const double speed = dot(at.normal, relativeVelocity(bodies, contact, at));
    const Vec3 travel = relative(at, bodies.motions[contact.a].travel, bodies.motions[contact.b].travel);
    return {at.gap + h * (dot(at.normal, travel) - speed), speed,
            dot(at.normal, relativeAcceleration(bodies, contact))};
}

}  // namespace

double strikeTime(const Bodies& bodies, const Contact& contact, double h, double now, double least) {
    const Approach approach = approachOf(bodies, contact, bodies.locate(contact), h);
    const double gap = std::max(approach.gapAt(now), 0.0), u = approach.speedAt(now), a = approach.acceleration;
    const double arrival2 = u * u - 2 * a * gap;
    if (arrival2 <= least * least || (u >= 0 && (a >= 0 || gap == 0))) return HUGE_VAL;
    return now + (u < 0 ? 2 * gap / (std::sqrt(arrival2) - u) : -(u + std::sqrt(arrival2)) / a);
}

void Strike::begin(const Bodies& bodies, Articulation& articulation, const std::array<BodyIndex, 2>& moving, double h,
                   double time) {
    bodies_ = &bodies;
    articulation_ = articulation.engage(moving) ? &articulation : nullptr;
    moving_ = moving;
    h_ = h;
    time_ = time;
    points_.clear();
    blows_ = kick_ = {};
}

/// Of an impulse on the contact's b, in the contact frame.
Strike::Pair Strike::blowsOf(const Point& point, const Vec3& impulse) const {
    const Vec3 onB = point.frame * impulse;
    Pair blows{};
    for (int side = 0; side < 2; ++side) {
        if (moving_[side] == point.contact->a) blows[side] = {-onB, cross(point.at.armA, -onB)};
        if (moving_[side] == point.contact->b) blows[side] = {onB, cross(point.at.armB, onB)};
    }
    return blows;
}

Strike::Pair Strike::effect(const Pair& blows) const {
    if (articulation_ != nullptr) return articulation_->effect(blows);
    Pair twists{};
    for (int side = 0; side < 2 && moving_[side] != kWorld; ++side) {
        const Motion& motion = bodies_->motions[moving_[side]];
        twists[side] = {square(motion.rootInverseMass) * blows[side].linear,
                        angularResponse(motion, blows[side].angular)};
    }
    return twists;
}

Vec3 Strike::speedsOf(const Point& point, const Pair& twists) const {
    const auto of = [&](BodyIndex body) {
        return body == moving_[0] ? twists[0] : body == moving_[1] ? twists[1] : Twist{};
    };
    return point.frame.transposedTimes(relative(point.at, of(point.contact->a), of(point.contact->b)));
}

void Strike::offer(const Contact& contact) {
    const ContactGeometry at = bodies_->locate(contact);
    if (approachOf(*bodies_, contact, at, h_).gapAt(time_) > kTogether) return;
    const Vec3 velocity = relativeVelocity(*bodies_, contact, at) + time_ * relativeAcceleration(*bodies_, contact);
    Point point{&contact, at, contactFrame(at.normal), {}, {}, {}};
    point.speedBefore = point.frame.transposedTimes(velocity);
    Mat3 k;
    for (int axis = 0; axis < 3; ++axis)
        k.column[axis] = speedsOf(point, effect(blowsOf(point, kIdentity.column[axis])));
    point.response = sweep::makeResponse<double>(sweep::Friction::Cone, {k.column[0].x, k.column[1].y, k.column[2].z},
                                                 k.column[0].y, k.column[0].z, k.column[1].z);
    points_.push_back(point);
}

void Strike::push(Point& point, const Vec3& impulse) {
    point.impulse += impulse;
    const Pair blows = blowsOf(point, impulse), change = effect(blows);
    for (int side = 0; side < 2; ++side) {
        add(blows_[side], 1, blows[side]);
        add(kick_[side], 1, change[side]);
    }
}

void Strike::relax(Aim aim) {
    for (int sweep = 0; sweep < kImpactSweeps; ++sweep) {
        double error = 0;
        for (Point& point : points_) {
            Vec3 speed = point.speedBefore + speedsOf(point, kick_);
            if (aim == Aim::FrictionOnly) speed.x = 0;
            if (aim == Aim::Rebound) speed.x += point.contact->restitution * std::min(point.speedBefore.x, 0.0);
            const Vec3 step = sweep::contactStep<sweep::Friction::Cone, double>(point.impulse, speed, point.response,
                                                                                point.contact->friction);
            push(point, step);
            error += squaredNorm(sweep::wrongSpeeds(step, point.response));
        }
        if (error < 1e-16) return;
    }
}

/// With friction, no law of restitution is sure to lose any energy (Kane's paradox), so impulses that would gain some
/// are scaled down until they do not.
double Strike::commit() {
    const Problem& problem = bodies_->problem;
    const auto driven = [&](BodyIndex body) { return problem.moves(body) ? Twist{} : problem.velocities[body]; };
    double linear = 0, quadratic = 0;  // The gain in energy is share * linear + share^2 * quadratic...
    double drivenWork = 0;             // ...less what driven bodies put in.
    for (const Point& point : points_) {
        linear += dot(point.impulse, point.speedBefore);
        quadratic += dot(point.impulse, speedsOf(point, kick_)) / 2;
        drivenWork -=
            dot(point.frame * point.impulse, relative(point.at, driven(point.contact->a), driven(point.contact->b)));
    }
    const double share = linear + quadratic > 0 ? std::max(0.0, -linear / quadratic) : 1;

    changes_.clear();
    if (articulation_ != nullptr) {
        std::ranges::copy(articulation_->changes(blows_), std::back_inserter(changes_));
    } else {
        for (int side = 0; side < 2 && moving_[side] != kWorld; ++side)
            changes_.push_back({moving_[side], kick_[side]});
    }
    for (const auto& [body, twist] : changes_) {
        bodies_->motions[body].bounced = true;
        add(problem.velocities[body], share, twist);
        add(bodies_->motions[body].travel, share * (1 - time_ / h_), twist);
    }
    return -share * (linear + share * quadratic + drivenWork);
}

double Strike::resolve() {
    if (points_.size() == 1) {
        relax(Aim::Stop);
        push(points_[0], {points_[0].contact->restitution * points_[0].impulse.x, 0, 0});
        relax(Aim::FrictionOnly);
    } else {
        relax(Aim::Rebound);
    }
    return commit();
}

}  // namespace jostle
