// One bounce. Within a substep of h seconds, a body's path is
//     (travel - velocity) h + velocity t + acceleration t^2 / 2,
// where `velocity` has every bounce so far in it and the first term makes up for their coming late.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/solver/joints/articulation.h"
#include "engine/solver/sweep/contact_law.h"

namespace jostle {

/// The first time from `now` on at which a contact closes faster than `least` [m/s]; infinite if it never does.
double strikeTime(const Bodies& bodies, const Contact& contact, double h, double now, double least);

/// The points that strike at one instant, with those that hold the struck bodies in place.
class Strike {
public:
    /// Starts with the bodies that meet; the second is kWorld if it has no mass. `time` is within the substep.
    void begin(const Bodies& bodies, Articulation& articulation, const std::array<BodyIndex, 2>& moving, double h,
               double time);

    /// The moving bodies so far.
    [[nodiscard]] int size() const { return static_cast<int>(changes_.size()); }
    [[nodiscard]] BodyIndex body(int place) const { return changes_[place].body; }

    /// -1 if the body takes no part.
    [[nodiscard]] int placeOf(BodyIndex body) const;

    /// Takes the contact in if it touches at that instant, and with it a further moving body, if there is room.
    void offer(const Contact& contact);

    /// One point follows Poisson's law: the impulse that would just stop it, and then e times as much again. Several
    /// follow Newton's, and each leaves at e times the speed that it came with; under Poisson's, a box that lands flat
    /// would tilt more with every bounce. Changes velocities and travel, and returns the fall in kinetic energy [J].
    double resolve();

    /// What resolve() did, and to which bodies.
    [[nodiscard]] std::span<const Articulation::Change> changes() const { return changes_; }

private:
    struct Point {
        const Contact* contact = nullptr;
        std::array<int, 2> places{};  ///< Of its a and b; -1 for one without mass.
        ContactGeometry at{};
        Mat3 frame;
        sweep::Response<double> response{};
        Vec3 speedBefore, impulse;  ///< In the contact frame.
        double restitution = 0;     ///< At that speed.
    };
    enum class Aim : std::uint8_t { Stop, Rebound, FrictionOnly };

    template <class Visit>
    void forEachEffect(const Point& point, const Vec3& impulse, const Visit& visit) const;
    [[nodiscard]] std::array<Blow, 2> jointedBlows(const Point& point, const Vec3& impulse) const;
    [[nodiscard]] Vec3 speedChange(const Point& point) const;
    void push(Point& point, const Vec3& impulse);
    void relax(Aim aim);
    void noteIfHeadOn(const Point& point) const;
    double commit();

    const Bodies* bodies_ = nullptr;
    Articulation* articulation_ = nullptr;  ///< Null for free bodies.

    double h_ = 0, time_ = 0;
    std::vector<Point> points_;

    std::vector<Articulation::Change> changes_;
};

}  // namespace jostle
