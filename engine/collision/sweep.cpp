#include "engine/collision/sweep.h"

#include <algorithm>

#include "engine/collision/piece_pairs.h"

namespace jostle {
namespace {

constexpr int kMostAdvances = 1000, kMostHalvings = 30;

/// Safe steps are tiny for a body that turns close to another, so a step may always move it by this share of the
/// thinner one's half width, if it turns by less than kMostTurn [rad].
constexpr double kStrideShare = 0.1, kMostTurn = 0.1;

constexpr double kAnyDistance = 1e12;

/// One piece of a moving body.
struct MovingPiece {
    const Mover& mover;
    int index;
    bool turns;
    Piece piece;
    double arm = 0, size = 0;  ///< From the centre of mass to the piece's middle, and from there to its farthest core.
    double ownTurning = 0;     ///< The rate of the turning that moves its core about its middle [rad/s].

    MovingPiece(const Mover& of, const Piece& atStart, double start)
        : mover(of), index(atStart.index), turns(of.leg.velocity.angular != Vec3{}), piece(atStart), time_(start) {
        if (!turns) return;
        const ShapeView& shape = piece.collider.shape;
        const Vec3 &spin = mover.leg.velocity.angular, &axis = piece.collider.rotation.column[2];
        const auto& [a, b, c] = piece.triangle.corners;
        arm = norm(piece.middle() - mover.leg.poseAt(start).position);
        size = piece.isTriangle() ? larger(norm(b - a), norm(c - a)) : norm(shape.halfExtents);
        const bool round = shape.type == ShapeType::Capsule || shape.type == ShapeType::Cylinder;
        ownTurning = norm(round ? cross(spin, axis) : spin);
    }

    void moveTo(double time) {
        if (time != time_ && !mover.body.isStatic()) piece = pieceOf(mover.colliderAt(time), index);
        time_ = time;
    }

    /// The most that turning moves its surface along `axis` [m/s].
    [[nodiscard]] double turningAlong(const Vec3& axis) const {
        if (!turns) return 0;
        const double rate = norm(cross(mover.leg.velocity.angular, axis));
        return rate * arm + smaller(rate, ownTurning) * size;
    }

    [[nodiscard]] double turningAtMost() const { return norm(mover.leg.velocity.angular) * arm + ownTurning * size; }

private:
    double time_;
};

/// How fast the path bends at most, beside its acceleration [m/s^2].
double swingOf(const Leg& leg) { return leg.swings ? norm(cross(leg.velocity.angular, leg.velocity.linear)) : 0; }

/// When `room` is used up, closing at `speed` that grows by `gain` >= 0.
double timeToClose(double room, double speed, double gain) {
    const double rate = speed + std::sqrt(speed * speed + 2 * gain * room);
    return rate > 0 ? 2 * room / rate : HUGE_VAL;
}

/// Two pieces cannot meet while a plane parts them. So time goes on for as long as the last plane is sure to do so, and
/// only when it fails is their true distance taken, with a new plane.
class PieceSweep {
public:
    PieceSweep(const SweepQuery& query, const Piece& a, const Piece& b)
        : query_(query), a_(query.a, a, query.from), b_(query.b, b, query.from) {
        const Vec3 offset = b.middle() - a.middle();
        if (a.isTriangle() || b.isTriangle()) {
            const Vec3 normal = (a.isTriangle() ? a : b).normal();
            axis_ = signOf(dot(normal, offset)) * normal;
        } else if (a.collider.shape.type == ShapeType::Plane || b.collider.shape.type == ShapeType::Plane) {
            axis_ = a.collider.shape.isSolid() ? -b.collider.rotation.column[2] : a.collider.rotation.column[2];
        } else if (squaredNorm(offset) > 0) {
            axis_ = normalized(offset);
        }
    }

    std::optional<Hit> firstHitBefore(double until) {
        double time = query_.from, before = time;
        for (int i = 0; i < kMostAdvances; ++i) {
            const double room = roomAt(time);
            if (room <= query_.tolerance) return room < -query_.tolerance ? backUp(before, time) : Hit{time, axis_};
            if (time == until) return std::nullopt;
            before = time;
            time += stepFrom(time, room, until);
            if (time >= until && sure_) return std::nullopt;
            time = smaller(time, until);
        }
        return Hit{time, axis_};
    }

private:
    /// How much deeper they may go: at least this if it is over the tolerance, and otherwise exactly [m].
    double roomAt(double time) {
        a_.moveTo(time);
        b_.moveTo(time);
        const double room = query_.depth - b_.piece.reachAlong(-axis_) - a_.piece.reachAlong(axis_);
        Touch touch;
        if (room > query_.tolerance || !findNearest(a_.piece, b_.piece, kAnyDistance, touch)) return room;
        axis_ = touch.normal;
        return query_.depth + touch.gap;
    }

    double stepFrom(double time, double room, double until) {
        const Leg &a = query_.a.leg, &b = query_.b.leg;
        const Vec3 velocity = a.velocityAt(time).linear - b.velocityAt(time).linear;
        const double closing = dot(axis_, velocity), turning = a_.turningAlong(axis_) + b_.turningAlong(axis_);
        const double gain = larger(dot(axis_, a.acceleration - b.acceleration), 0.0) + swingOf(a) + swingOf(b);
        const double safe = timeToClose(room, closing + turning, gain);
        sure_ = true;
        if (turning == 0 || time + safe >= until) return safe;
        if (stride_ == 0) stride_ = strideAt(norm(velocity));
        sure_ = safe >= stride_;
        return sure_ ? safe : smaller(stride_, timeToClose(room, closing, gain));
    }

    [[nodiscard]] double strideAt(double speed) const {
        const auto half = [](const MovingPiece& of) {
            return of.piece.collider.shape.isSolid() ? halfWidthOf(of.piece.collider.shape) : HUGE_VAL;
        };
        const double spin = larger(norm(query_.a.leg.velocity.angular), norm(query_.b.leg.velocity.angular));
        return smaller(kStrideShare * smaller(half(a_), half(b_)) / (speed + a_.turningAtMost() + b_.turningAtMost()),
                       kMostTurn / spin);
    }

    Hit backUp(double clear, double deep) {
        double time = deep;
        for (int i = 0; i < kMostHalvings && clear < deep; ++i) {
            time = (clear + deep) / 2;
            const double room = roomAt(time);
            if (std::fabs(room) <= query_.tolerance) break;
            (room > 0 ? clear : deep) = time;
        }
        return {time, axis_};
    }

    const SweepQuery& query_;
    MovingPiece a_, b_;
    Vec3 axis_{0, 0, 1};
    double stride_ = 0;  ///< [s]
    bool sure_ = true;   ///< The last step cannot have passed a hit.
};

/// How far turning takes either body from where a straight path would, as the other sees it [m].
double roomForTurning(const SweepQuery& query) {
    double room = 0;
    for (const Mover* mover : {&query.a, &query.b}) {
        const Body& body = mover->body;
        const double chord = smaller(norm(mover->leg.velocity.angular) * (query.until - query.from), 2.0);
        room += chord * (boundingRadius(body.shape) - body.shape.radius + norm(body.frame.position));
    }
    return room;
}

}  // namespace

Pose Leg::poseAt(double time) const {
    const double t = time - start;
    const auto& [linear, angular] = velocity;
    const Vec3 straight = pose.position + t * (linear + t / 2 * acceleration);
    if (angular == Vec3{}) return {straight, pose.orientation};
    const Quat turn = fromRotationVector(t * angular);
    if (!swings || squaredNorm(t * angular) < 1e-12) return {straight, turn * pose.orientation};
    const Vec3 arm = cross(linear, angular) / squaredNorm(angular);  // From the axis of the swing.
    return {straight + rotate(turn, arm) - arm - t * cross(angular, arm), turn * pose.orientation};
}

Twist Leg::velocityAt(double time) const {
    const double t = time - start;
    const auto& [linear, angular] = velocity;
    return {(swings ? rotate(fromRotationVector(t * angular), linear) : linear) + t * acceleration, angular};
}

std::optional<Hit> findFirstHit(const SweepQuery& query) {
    const Leg &a = query.a.leg, &b = query.b.leg;
    const double span = query.until - query.from;
    if (!(span > 0)) return std::nullopt;
    const double bending = norm(b.acceleration - a.acceleration) + swingOf(a) + swingOf(b);
    Corridor corridor{span * (b.velocityAt(query.from).linear - a.velocityAt(query.from).linear),
                      roomForTurning(query) + bending * span * span / 2};
    std::optional<Hit> first;
    Piece firstOfA, firstOfB;
    forPiecePairs(query.a.colliderAt(query.from), query.b.colliderAt(query.from), corridor,
                  [&](const Piece& ofA, const Piece& ofB) {
                      if (first && first->time == query.from) return;
                      const auto hit = PieceSweep(query, ofA, ofB).firstHitBefore(first ? first->time : query.until);
                      if (!hit || (first && hit->time >= first->time)) return;
                      first = hit;
                      firstOfA = ofA;
                      firstOfB = ofB;
                      corridor.share = (hit->time - query.from) / span;
                  });
    if (!first || !query.justBefore) return first;
    SweepQuery apart = query;
    apart.depth = -query.tolerance;
    apart.tolerance /= 2;
    const auto earlier = PieceSweep(apart, firstOfA, firstOfB).firstHitBefore(first->time);
    return earlier && earlier->time > query.from ? earlier : first;
}

}  // namespace jostle
