#include "engine/collision/track.h"

#include "engine/base/parallel.h"

namespace jostle {
namespace {

constexpr int kSweeps = 16;

/// A body at the instant of a blow.
struct Struck {
    const Body& body;
    Pose pose;
    Twist velocity;

    [[nodiscard]] Twist responseTo(const Vec3& impulse, const Vec3& point) const {
        if (!body.moves()) return {};
        const Vec3 moment = rotate(conjugate(pose.orientation), cross(point - pose.position, impulse));
        const Vec3 spin{moment.x / body.inertia.x, moment.y / body.inertia.y, moment.z / body.inertia.z};
        return {impulse / body.mass, rotate(pose.orientation, spin)};
    }

    [[nodiscard]] Vec3 velocityOf(const Twist& twist, const Vec3& point) const {
        return pointVelocity(twist, point - pose.position);
    }

    void push(const Vec3& impulse, const Vec3& point) {
        const Twist change = responseTo(impulse, point);
        velocity = {velocity.linear + change.linear, velocity.angular + change.angular};
    }
};

struct Blow {
    struct Point {
        Vec3 at, normal;
        double pressing = 0;
        Vec3 rubbing{};
    };

    Struck a, b;
    double friction;
    PooledVector<Point> points{};

    [[nodiscard]] Vec3 slip(const Point& point) const {
        return b.velocityOf(b.velocity, point.at) - a.velocityOf(a.velocity, point.at);
    }

    /// The impulse along the unit `direction` that stops the point's motion along it.
    [[nodiscard]] double toStop(const Point& point, const Vec3& direction) const {
        const Vec3 response = a.velocityOf(a.responseTo(direction, point.at), point.at) +
                              b.velocityOf(b.responseTo(direction, point.at), point.at);
        return -dot(direction, slip(point)) / dot(direction, response);
    }

    void push(const Point& point, const Vec3& impulse) {
        a.push(-impulse, point.at);
        b.push(impulse, point.at);
    }

    void press(Point& point, double impulse) {
        point.pressing += impulse;
        push(point, impulse * point.normal);
    }

    void rub(Point& point) {
        const Vec3 sliding = slip(point) - dot(slip(point), point.normal) * point.normal;
        if (friction == 0 || squaredNorm(sliding) < 1e-18) return;
        Vec3 wanted = point.rubbing + toStop(point, normalized(sliding)) * normalized(sliding);
        if (norm(wanted) > friction * point.pressing) wanted = friction * point.pressing * normalized(wanted);
        push(point, wanted - point.rubbing);
        point.rubbing = wanted;
    }

    void relax(bool normals) {
        for (int sweep = 0; sweep < kSweeps; ++sweep) {
            for (Point& point : points) {
                if (normals) press(point, larger(toStop(point, point.normal), -point.pressing));
                rub(point);
            }
        }
    }
};

}  // namespace

Twist Track::movedBy(double time) const {
    Twist moved;
    for (int i = 0; i < sizeOf(legs) && legs[i].start < time; ++i) {
        const Leg& leg = legs[i];
        const double t = (i + 1 < sizeOf(legs) ? smaller(legs[i + 1].start, time) : time) - leg.start;
        moved.linear += t * (leg.velocity.linear + t / 2 * leg.acceleration);
        moved.angular += t * leg.velocity.angular;
    }
    return moved;
}

void dealBlow(Track& a, Track& b, double time, std::span<const Touch> touches, const Surface& surface) {
    const auto struck = [&](const Track& track) {
        return Struck{*track.body, track.legs.back().poseAt(time), track.legs.back().velocityAt(time)};
    };
    Blow blow{struck(a), struck(b), surface.friction};
    for (const Touch& touch : touches) blow.points.push_back({touch.onA(), touch.normal});
    blow.relax(true);
    if (surface.restitution > 0) {
        for (Blow::Point& point : blow.points) blow.press(point, surface.restitution * point.pressing);
        blow.relax(false);
    }
    const auto turnOff = [&](Track& track, const Struck& after) {
        if (!track.body->moves()) return;
        // A body that does not bounce stays on what it struck, instead of falling onto it again and again.
        Vec3 acceleration = track.legs.back().acceleration;
        for (const Touch& touch : touches) {
            const Vec3 away = &track == &a ? -touch.normal : touch.normal;
            if (surface.restitution == 0) acceleration -= smaller(dot(acceleration, away), 0.0) * away;
        }
        track.legs.push_back({time, after.pose, after.velocity, acceleration});
    };
    turnOff(a, blow.a);
    turnOff(b, blow.b);
}

}  // namespace jostle
