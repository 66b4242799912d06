#include "engine/solver/impacts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "engine/base/parallel.h"
#include "engine/math/contact_frame.h"
#include "engine/solver/sweep/contact_law.h"

namespace jostle {
namespace {

/// Points of a pair that are this near [m] when one of them strikes, strike with it: a box that lands flat must not
/// spin.
constexpr double kTogether = 1e-5;
/// Bounds the events of a substep. What is left then is solved as inelastic contact.
constexpr int kEventsPerPair = 32;
constexpr int kImpactSweeps = 200;

/// A contact's gap at time t of the substep: start + speed t + acceleration t^2 / 2.
struct Approach {
    double start, speed, acceleration;

    [[nodiscard]] double gapAt(double t) const { return start + t * (speed + t * acceleration / 2); }
    [[nodiscard]] double speedAt(double t) const { return speed + t * acceleration; }

    /// The first time from `now` on at which it closes faster than `least`; infinite if it never does.
    [[nodiscard]] double strikeTime(double now, double least) const {
        const double gap = std::max(gapAt(now), 0.0), u = speedAt(now), arrival2 = u * u - 2 * acceleration * gap;
        if (arrival2 <= least * least || (u >= 0 && (acceleration >= 0 || gap == 0))) return HUGE_VAL;
        return now + (u < 0 ? 2 * gap / (std::sqrt(arrival2) - u) : -(u + std::sqrt(arrival2)) / acceleration);
    }
};

/// One pair's bounce. A body's path is (travel - velocity) h + velocity t + acceleration t^2 / 2, where `velocity`
/// has every bounce so far in it and the first term makes up for their coming late.
class PairImpact {
public:
    PairImpact(const Bodies& bodies, const ContactRun& run, double h) : bodies_(bodies), run_(run), h_(h) {
        for (int i = 0; i < run.count; ++i) points_[i].at = bodies.locate(bodies.problem.contacts[run.first + i]);
    }

    [[nodiscard]] double strikeTime(double now, double least) const {
        double first = HUGE_VAL;
        for (int i = 0; i < run_.count; ++i) first = std::min(first, approach(points_[i]).strikeTime(now, least));
        return first;
    }

    /// Poisson's law: the impulse that would just stop the pair, and then e times as much again.
    double strike(double time) {
        gatherPoints(time);
        relax(true);
        const double restitution = bodies_.problem.contacts[run_.first].restitution;
        for (Point& point : striking()) push(point, {restitution * point.impulse.x, 0, 0});
        relax(false);
        return commit(time);
    }

private:
    struct Point {
        ContactGeometry at{};
        Mat3 frame;
        sweep::Response<double> response{};
        Vec3 speedBefore, impulse;  ///< In the contact frame.
    };

    std::span<Point> striking() { return {points_.data(), strikingCount_}; }

    [[nodiscard]] Vec3 relativeAcceleration() const {
        const double share =
            static_cast<int>(bodies_.motions[run_.b].flying) - static_cast<int>(bodies_.motions[run_.a].flying);
        return share * bodies_.problem.gravity;
    }

    static Vec3 relative(const Point& point, const Twist& a, const Twist& b) {
        return pointVelocity(b, point.at.armB) - pointVelocity(a, point.at.armA);
    }

    [[nodiscard]] Vec3 relativeVelocity(const Point& point) const {
        return relative(point, bodies_.problem.velocities[run_.a], bodies_.problem.velocities[run_.b]);
    }

    [[nodiscard]] Approach approach(const Point& point) const {
        const Vec3& n = point.at.normal;
        const double speed = dot(n, relativeVelocity(point));
        const double travel = dot(n, relative(point, bodies_.motions[run_.a].travel, bodies_.motions[run_.b].travel));
        return {point.at.gap + h_ * (travel - speed), speed, dot(n, relativeAcceleration())};
    }

    [[nodiscard]] std::array<Twist, 2> effect(const Point& point, const Vec3& impulse_W) const {
        return {impulseResponse(bodies_.motions[run_.a], point.at.armA, -impulse_W),
                impulseResponse(bodies_.motions[run_.b], point.at.armB, impulse_W)};
    }

    void gatherPoints(double time) {
        for (Point point : std::span(points_).first(run_.count)) {
            if (approach(point).gapAt(time) > kTogether) continue;
            point.frame = contactFrame(point.at.normal);
            point.speedBefore = point.frame.transposedTimes(relativeVelocity(point) + time * relativeAcceleration());
            Mat3 k;
            for (int axis = 0; axis < 3; ++axis) {
                const auto [a, b] = effect(point, point.frame.column[axis]);
                k.column[axis] = point.frame.transposedTimes(relative(point, a, b));
            }
            point.response =
                sweep::makeResponse<double>(sweep::Friction::Cone, {k.column[0].x, k.column[1].y, k.column[2].z},
                                            k.column[0].y, k.column[0].z, k.column[1].z);
            points_[strikingCount_++] = point;
        }
    }

    void push(Point& point, const Vec3& impulse) {
        point.impulse += impulse;
        const std::array<Twist, 2> change = effect(point, point.frame * impulse);
        for (int side = 0; side < 2; ++side) {
            kick_[side].linear += change[side].linear;
            kick_[side].angular += change[side].angular;
        }
    }

    [[nodiscard]] Vec3 speedChange(const Point& point) const {
        return point.frame.transposedTimes(relative(point, kick_[0], kick_[1]));
    }

    /// Sweeps over the points: for friction alone, or for the normal impulses too.
    void relax(bool normals) {
        const double friction = bodies_.problem.contacts[run_.first].friction;
        for (int sweep = 0; sweep < kImpactSweeps; ++sweep) {
            double error = 0;
            for (Point& point : striking()) {
                Vec3 speed = point.speedBefore + speedChange(point);
                if (!normals) speed.x = 0;
                const Vec3 step =
                    sweep::contactStep<sweep::Friction::Cone>(point.impulse, speed, point.response, friction);
                push(point, step);
                error += squaredNorm(sweep::wrongSpeeds(step, point.response));
            }
            if (error < 1e-16) return;
        }
    }

    /// Applies the impulses, and returns the energy lost. With friction, no law of restitution is sure to lose any
    /// (Kane's paradox), so impulses that would gain some are scaled down until they do not.
    double commit(double time) {
        double linear = 0, quadratic = 0;  // The gain in energy is share * linear + share^2 * quadratic.
        for (const Point& point : striking()) {
            linear += dot(point.impulse, point.speedBefore);
            quadratic += dot(point.impulse, speedChange(point)) / 2;
        }
        const double share = linear + quadratic > 0 ? std::max(0.0, -linear / quadratic) : 1;
        for (int side = 0; side < 2; ++side) {
            const BodyIndex body = side == 0 ? run_.a : run_.b;
            if (!bodies_.problem.moves(body)) continue;
            const auto add = [&](Twist& twist, double part) {
                twist.linear += part * kick_[side].linear;
                twist.angular += part * kick_[side].angular;
            };
            bodies_.motions[body].bounced = true;
            add(bodies_.problem.velocities[body], share);
            add(bodies_.motions[body].travel, share * (1 - time / h_));
        }
        return -share * (linear + share * quadratic);
    }

    const Bodies& bodies_;
    ContactRun run_;
    double h_;
    std::array<Point, kMaxPairContacts> points_;
    std::size_t strikingCount_ = 0;
    std::array<Twist, 2> kick_;
};

}  // namespace

double Impacts::resolve(const Bodies& bodies, const Layout& layout, const Layout::NodeTables& tables, double h,
                        double closingSpeed) {
    bouncy_.clear();
    for (int i = 0; i < sizeOf(layout.runs); ++i) {
        if (bodies.problem.contacts[layout.runs[i].first].restitution > 0) bouncy_.push_back(i);
    }
    if (bouncy_.empty()) return 0;

    const auto later = [](const Event& a, const Event& b) { return std::tie(a.time, a.run) > std::tie(b.time, b.run); };
    const auto schedule = [&](int run, double now) {
        const double time = PairImpact(bodies, layout.runs[run], h).strikeTime(now, closingSpeed);
        ++versions_[run];
        if (!(time < h)) return;
        queue_.push_back({time, run, versions_[run]});
        std::ranges::push_heap(queue_, later);
    };
    queue_.clear();
    versions_.assign(layout.runs.size(), 0);
    for (const int run : bouncy_) schedule(run, 0);
    if (queue_.empty()) return 0;

    const auto forMovingEnds = [&](int run, const auto& visit) {
        for (const BodyIndex body : {layout.runs[run].a, layout.runs[run].b}) {
            if (tables.segment[body] != 0) visit(tables.place[body]);
        }
    };
    runsByNode_.fill(sizeOf(layout.nodes), [&](auto add) {
        for (const int run : bouncy_) forMovingEnds(run, [&](int place) { add(place, run); });
    });
    double loss = 0;
    for (int left = kEventsPerPair * sizeOf(bouncy_); left > 0 && !queue_.empty();) {
        std::ranges::pop_heap(queue_, later);
        const Event event = queue_.back();
        queue_.pop_back();
        if (event.version != versions_[event.run]) continue;
        --left;
        loss += PairImpact(bodies, layout.runs[event.run], h).strike(event.time);
        forMovingEnds(event.run, [&](int place) {
            for (const int run : runsByNode_[place]) schedule(run, event.time);
        });
    }
    return loss;
}

}  // namespace jostle
