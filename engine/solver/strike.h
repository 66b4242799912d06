// One bounce. Within a substep of h seconds, a body's path is
//     (travel - velocity) h + velocity t + acceleration t^2 / 2,
// where `velocity` has every bounce so far in it and the first term makes up for their coming late.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "engine/base/short_list.h"
#include "engine/solver/jointed_response.h"
#include "engine/solver/motion.h"
#include "engine/solver/sweep/contact_law.h"

namespace jostle {

/// The first time from `now` on at which a contact closes faster than `least` [m/s]; infinite if it never does.
JOSTLE_OUT_OF_LINE double strikeTime(const Bodies& bodies, const Contact& contact, double h, double now, double least);

/// The points that strike at one instant, with those that hold the struck bodies in place.
class Strike {
public:
    struct Point {
        const Contact* contact = nullptr;
        std::array<int, 2> places{};  ///< Of its a and b; -1 for one without mass.
        ContactGeometry at{};
        Mat3 frame;
        sweep::Response<double> response{};
        Vec3 speedBefore, impulse;  ///< In the contact frame.
        double restitution = 0;     ///< At that speed.
    };

    /// Starts with the bodies that meet; the second is kWorld if it has no mass. `joints` is null if they are free, and
    /// `time` is within the substep.
    JOSTLE_OUT_OF_LINE Strike(const Bodies& bodies, JointedResponse* joints, const std::array<BodyIndex, 2>& moving,
                              double h, double time, std::span<Point> room);

    /// Those that were offered and found no room. Without them, the solve that follows takes their part of the blow.
    [[nodiscard]] JOSTLE_INLINE int pointsRefused() const { return points_.refused(); }

    /// The moving bodies so far.
    [[nodiscard]] JOSTLE_PORTABLE int size() const { return size_; }
    [[nodiscard]] JOSTLE_PORTABLE BodyIndex body(int place) const { return changes_[place].body; }

    /// -1 if the body takes no part.
    [[nodiscard]] JOSTLE_OUT_OF_LINE int placeOf(BodyIndex body) const;

    /// Takes the contact in if it touches at that instant, and with it a further moving body, if there is room.
    JOSTLE_OUT_OF_LINE void offer(const Contact& contact);

    /// One point follows Poisson's law: the impulse that would just stop it, and then e times as much again. Several
    /// follow Newton's, and each leaves at e times the speed that it came with; under Poisson's, a box that lands flat
    /// would tilt more with every bounce. Changes velocities and travel, and returns the fall in kinetic energy [J].
    JOSTLE_OUT_OF_LINE double resolve();

    /// What resolve() did, and to which bodies.
    [[nodiscard]] JOSTLE_PORTABLE std::span<const VelocityChange> changes() const {
        return jointed_.empty() ? std::span<const VelocityChange>(changes_).first(size_) : jointed_;
    }

private:
    enum class Aim : std::uint8_t { Stop, Rebound, FrictionOnly };

    template <class Visit>
    JOSTLE_PORTABLE void forEachEffect(const Point& point, const Vec3& impulse, const Visit& visit) const;
    [[nodiscard]] JOSTLE_OUT_OF_LINE std::array<Blow, 2> jointedBlows(const Point& point, const Vec3& impulse) const;
    [[nodiscard]] JOSTLE_OUT_OF_LINE Vec3 speedChange(const Point& point) const;
    JOSTLE_OUT_OF_LINE void push(Point& point, const Vec3& impulse);
    JOSTLE_OUT_OF_LINE void relax(Aim aim);
    JOSTLE_OUT_OF_LINE void noteIfHeadOn(const Point& point) const;
    JOSTLE_OUT_OF_LINE double commit();

    /// Supports beyond this many bodies are left to the solve that follows, and so absorb their part of the blow.
    static constexpr int kMostBodies = 12;

    const Bodies* bodies_;
    JointedResponse* articulation_;
    double h_, time_;
    ShortList<Point> points_;
    VelocityChange changes_[kMostBodies];
    int size_ = 0;
    std::span<const VelocityChange> jointed_;  ///< In their place, once jointed bodies have taken the blow.
};

/// Whether a pair's blows are dealt at their own instants.
JOSTLE_INLINE bool isBouncy(const Contact& first) { return first.restitution > 0 || first.timed; }

/// Its moving bodies; the second is kWorld if there is only one.
JOSTLE_INLINE std::array<BodyIndex, 2> movingOf(const Problem& problem, const Contact& contact) {
    if (problem.moves(contact.a) && problem.moves(contact.b)) return {contact.a, contact.b};
    return {problem.moves(contact.a) ? contact.a : contact.b, kWorld};
}

}  // namespace jostle
