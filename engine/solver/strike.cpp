#include "engine/solver/strike.h"

#include <algorithm>
#include <cmath>

#include "engine/math/contact_frame.h"

namespace jostle {
namespace {

/// Points that are this near [m] when one of them strikes, strike with it: a box that lands flat must not spin.
constexpr double kTogether = 1e-5;
constexpr int kImpactSweeps = 200;

/// Sweeps end when the error is this share of the fastest closing speed. It is larger where supports take part.
constexpr double kPairTolerance = 1e-9, kSupportTolerance = 1e-4;

/// A contact's gap at time t of the substep: start + speed t + acceleration t^2 / 2.
struct Approach {
    double start, speed, acceleration;

    [[nodiscard]] JOSTLE_PORTABLE double gapAt(double t) const { return start + t * (speed + t * acceleration / 2); }
    [[nodiscard]] JOSTLE_PORTABLE double speedAt(double t) const { return speed + t * acceleration; }
};

JOSTLE_PORTABLE Vec3 relative(const ContactGeometry& at, const Twist& a, const Twist& b) {
    return pointVelocity(b, at.armB) - pointVelocity(a, at.armA);
}

JOSTLE_PORTABLE Vec3 relativeVelocity(const Bodies& bodies, const Contact& contact, const ContactGeometry& at) {
    return relative(at, bodies.problem.velocities[contact.a], bodies.problem.velocities[contact.b]);
}

JOSTLE_PORTABLE Vec3 relativeAcceleration(const Bodies& bodies, const Contact& contact) {
    const double share =
        static_cast<int>(bodies.motions[contact.b].flying) - static_cast<int>(bodies.motions[contact.a].flying);
    return share * bodies.problem.gravity;
}

JOSTLE_PORTABLE Approach approachOf(const Bodies& bodies, const Contact& contact, const ContactGeometry& at, double h) {
    const double speed = dot(at.normal, relativeVelocity(bodies, contact, at));
    const Vec3 travel = relative(at, bodies.motions[contact.a].travel, bodies.motions[contact.b].travel);
    return {at.gap + h * (dot(at.normal, travel) - speed), speed,
            dot(at.normal, relativeAcceleration(bodies, contact))};
}

}  // namespace

JOSTLE_OUT_OF_LINE double strikeTime(const Bodies& bodies, const Contact& contact, double h, double now, double least) {
    const Approach approach = approachOf(bodies, contact, bodies.locate(contact), h);
    const double gap = larger(approach.gapAt(now), 0.0), u = approach.speedAt(now), a = approach.acceleration;
    const double arrival2 = u * u - 2 * a * gap;
    if (arrival2 <= least * least || (u >= 0 && (a >= 0 || gap == 0))) return HUGE_VAL;
    return now + (u < 0 ? 2 * gap / (std::sqrt(arrival2) - u) : -(u + std::sqrt(arrival2)) / a);
}

JOSTLE_OUT_OF_LINE Strike::Strike(const Bodies& bodies, JointedResponse* joints, const std::array<BodyIndex, 2>& moving,
                                  double h, double time, std::span<Point> room)
    : bodies_(&bodies), articulation_(joints), h_(h), time_(time), points_(room) {
    for (const BodyIndex body : moving) {
        if (body != kWorld) changes_[size_++].body = body;
    }
}

JOSTLE_OUT_OF_LINE int Strike::placeOf(BodyIndex body) const {
    int place = size_ - 1;
    while (place >= 0 && changes_[place].body != body) --place;
    return place;
}

/// On the first two bodies, from an impulse on the contact's b in the contact frame.
JOSTLE_OUT_OF_LINE std::array<Blow, 2> Strike::jointedBlows(const Point& point, const Vec3& impulse) const {
    const Vec3 onB = point.frame * impulse;
    std::array<Blow, 2> blows{};
    if (point.places[0] >= 0) blows[point.places[0]] = {-onB, cross(point.at.armA, -onB)};
    if (point.places[1] >= 0) blows[point.places[1]] = {onB, cross(point.at.armB, onB)};
    return blows;
}

/// Calls visit(place, change of velocity) for the bodies that such an impulse moves.
template <class Visit>
JOSTLE_PORTABLE void Strike::forEachEffect(const Point& point, const Vec3& impulse, const Visit& visit) const {
#ifndef __CUDA_ARCH__
    if (articulation_ != nullptr) {
        const std::array<Twist, 2> twists = articulation_->effect(jointedBlows(point, impulse));
        for (int place = 0; place < size(); ++place) visit(place, twists[place]);
        return;
    }
#endif
    for (int side = 0; side < 2; ++side) {
        if (point.places[side] < 0) continue;
        const Motion& motion = bodies_->motions[body(point.places[side])];
        const Vec3 blow = (2.0 * side - 1) * (point.frame * impulse), &arm = side == 0 ? point.at.armA : point.at.armB;
        visit(point.places[side],
              Twist{square(motion.rootInverseMass) * blow, angularResponse(motion, cross(arm, blow))});
    }
}

JOSTLE_OUT_OF_LINE Vec3 Strike::speedChange(const Point& point) const {
    const auto at = [&](int place) { return place >= 0 ? changes_[place].twist : Twist{}; };
    return point.frame.transposedTimes(relative(point.at, at(point.places[0]), at(point.places[1])));
}

JOSTLE_OUT_OF_LINE void Strike::offer(const Contact& contact) {
    const ContactGeometry at = bodies_->locate(contact);
    if (approachOf(*bodies_, contact, at, h_).gapAt(time_) > kTogether) return;
    for (const BodyIndex end : {contact.a, contact.b}) {
        if (!bodies_->problem.moves(end) || placeOf(end) >= 0) continue;
        if (articulation_ != nullptr || size() == kMostBodies) return;
        changes_[size_++].body = end;
    }
    const Vec3 velocity = relativeVelocity(*bodies_, contact, at) + time_ * relativeAcceleration(*bodies_, contact);
    Point point{&contact, {placeOf(contact.a), placeOf(contact.b)}, at, contactFrame(at.normal), {}, {}, {}};
    point.speedBefore = point.frame.transposedTimes(velocity);
    point.restitution = bodies_->problem.restitutionOf(contact, -point.speedBefore.x);
    Mat3 k;
    for (int axis = 0; axis < 3; ++axis) {
        std::array<Twist, 2> ends{};
        forEachEffect(point, unitAlong(axis), [&](int place, const Twist& change) {
            for (int side = 0; side < 2; ++side) {
                if (point.places[side] == place) ends[side] = change;
            }
        });
        k.column[axis] = point.frame.transposedTimes(relative(at, ends[0], ends[1]));
    }
    point.response = sweep::makeResponse<double>(sweep::Friction::Cone, {k.column[0].x, k.column[1].y, k.column[2].z},
                                                 k.column[0].y, k.column[0].z, k.column[1].z);
    points_.add(point);
}

JOSTLE_OUT_OF_LINE void Strike::push(Point& point, const Vec3& impulse) {
    point.impulse += impulse;
    forEachEffect(point, impulse, [&](int place, const Twist& change) { add(changes_[place].twist, 1, change); });
}

JOSTLE_OUT_OF_LINE void Strike::relax(Aim aim) {
    double tolerance = 0;
    for (const Point& point : points_) {
        tolerance = larger(tolerance, -point.speedBefore.x * (size() > 2 ? kSupportTolerance : kPairTolerance));
    }
    for (int sweep = 0; sweep < kImpactSweeps; ++sweep) {
        double error = 0;
        for (Point& point : points_) {
            Vec3 speed = point.speedBefore + speedChange(point);
            if (aim == Aim::FrictionOnly) speed.x = 0;
            if (aim == Aim::Rebound) speed.x += point.restitution * smaller(point.speedBefore.x, 0.0);
            const Vec3 step = sweep::contactStep<sweep::Friction::Cone, double>(point.impulse, speed, point.response,
                                                                                point.contact->friction);
            push(point, step);
            error += squaredNorm(sweep::wrongSpeeds(step, point.response));
        }
        if (error <= square(tolerance)) return;
    }
}

/// With friction, no law of restitution is sure to lose any energy (Kane's paradox), so impulses that would gain some
/// are scaled down until they do not.
JOSTLE_OUT_OF_LINE double Strike::commit() {
    const Problem& problem = bodies_->problem;
    const auto driven = [&](BodyIndex body) { return problem.moves(body) ? Twist{} : problem.velocities[body]; };
    double linear = 0, quadratic = 0;  // The gain in energy is share * linear + share^2 * quadratic...
    double drivenWork = 0;             // ...less what driven bodies put in.
    for (const Point& point : points_) {
        linear += dot(point.impulse, point.speedBefore);
        quadratic += dot(point.impulse, speedChange(point)) / 2;
        drivenWork -=
            dot(point.frame * point.impulse, relative(point.at, driven(point.contact->a), driven(point.contact->b)));
    }
    const double share = linear + quadratic > 0 ? larger(0.0, -linear / quadratic) : 1;
    for (const Point& point : problem.bounceImpulses.empty() ? std::span<Point>() : points_.items()) {
        problem.bounceImpulses[point.contact - problem.contacts.data()] += share * (point.frame * point.impulse);
    }

#ifndef __CUDA_ARCH__
    if (articulation_ != nullptr) {
        std::array<Blow, 2> blows{};
        for (const Point& point : points_) {
            const std::array<Blow, 2> its = jointedBlows(point, point.impulse);
            for (int side = 0; side < 2; ++side) add(blows[side], 1, its[side]);
        }
        jointed_ = articulation_->changes(blows);
    }
#endif
    for (const auto& [body, twist] : changes()) {
        bodies_->motions[body].bounced = true;
        add(problem.velocities[body], share, twist);
        add(bodies_->motions[body].travel, share * (1 - time_ / h_), twist);
    }
    return -share * (linear + share * quadratic + drivenWork);
}

/// Only then is the ratio of its speeds the material's. Off centre, friction and the body's shape have a part in it.
JOSTLE_OUT_OF_LINE void Strike::noteIfHeadOn(const Point& point) const {
    constexpr double kAligned = 1e-6;
    const Problem& problem = bodies_->problem;
    if (problem.laws.model == nullptr || articulation_ != nullptr || !(point.speedBefore.x < 0)) return;
    for (int side = 0; side < 2; ++side) {
        const Vec3& arm = side == 0 ? point.at.armA : point.at.armB;
        if (point.places[side] >= 0 && norm(cross(arm, point.at.normal)) > kAligned * norm(arm)) return;
    }
#ifndef __CUDA_ARCH__
    problem.laws.note(point.contact - problem.contacts.data(), *point.contact, -point.speedBefore.x,
                      point.speedBefore.x + speedChange(point).x);
#endif
}

JOSTLE_OUT_OF_LINE double Strike::resolve() {
    if (points_.size() == 1) {
        relax(Aim::Stop);
        push(points_[0], {points_[0].restitution * points_[0].impulse.x, 0, 0});
        relax(Aim::FrictionOnly);
        noteIfHeadOn(points_[0]);
    } else {
        relax(Aim::Rebound);
    }
    return commit();
}

}  // namespace jostle
