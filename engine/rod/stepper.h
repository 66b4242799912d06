// One semi-implicit step of one rod, in parts, so that contacts and a moving clamp can be solved between them.
//
//     (M + h damping K + h^2 (K + T)) v = p + h f + h^2 (K + T) y
//
// K is the elastic stiffness and T that of the tension. p is the momentum of the mass points' velocities in the world,
// which spares the Coriolis terms. y solves the same system for p alone: it is the old velocity without the modes that
// are too fast for the step. So those die at once, as under backward Euler, and a slow one loses only (omega h)^3 / 2
// of its amplitude in a radian.
#pragma once

#include "engine/model/inertia.h"
#include "engine/rod/chain.h"

namespace jostle::rod {

/// All that a rod takes from one step to the next.
struct StateView {
    std::span<Vec3> curvatures;     ///< By knot.
    std::span<Vec3> velocities;     ///< By mass point, in the world frame.
    std::span<double> spins;        ///< By mass point, about the tangent.
    std::span<Vec3> sectionForces;  ///< By element: the mean pull of the rod beyond a section, in the world frame [N].
};

/// Call its functions in the order in which they stand. Twists of the clamp are at the clamp, and `scaled` is as for a
/// Chain. What they return for the clamp is an impulse, to go with Chain::atClamp() as its mass.
class Stepper {
public:
    /// False if the state is no longer finite. The filament and the state must outlive the step.
    bool begin(const Filament& filament, const Pose& clamp, const StateView& state, double h);

    /// Writes y.
    Six coast(std::span<double> scaled);

    /// Takes y, with its twist of the clamp (for a driven one, that of the last step), and writes v as it would be
    /// without contacts.
    Six accelerate(const Twist& clamp, const Vec3& gravity, std::span<const double> coasted, std::span<double> scaled);

    /// Takes a velocity, for rates() to show.
    void move(std::span<const double> scaled, const Twist& clamp);

    /// Tells of an impulse that is already in the velocity, for the section forces and the clamp's load.
    void noteImpulse(const Site& site, const Vec3& point, const Vec3& impulse);

    /// Writes the section forces that go with the last move(). Returns the load on the clamp, with its torque about
    /// there.
    Wrench balance(const Vec3& gravity);

    /// Takes the state on by the last move(). Returns the energy that damping took [J].
    double end();

    /// Changes the curvatures by a displacement, and leaves the velocities alone. It bends the rod only so far
    /// as straight lines can be trusted.
    void shift(std::span<const double> scaled, const Twist& clamp);

    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] const Chain& chain() const { return chain_; }
    [[nodiscard]] const Rates& rates() const { return rates_; }

    /// Of an element's start, or of the tip, in the last move().
    [[nodiscard]] Twist twistOfNode(int node) const;

    /// Of any section, in the last move() [rad/s].
    [[nodiscard]] double fastestTurn() const;

private:
    const Filament* filament_ = nullptr;
    StateView state_;
    double h_ = 0;
    Shape shape_;
    Chain chain_;
    Rates rates_, shifts_;
    std::vector<double> turning_, twisting_;
    std::vector<Vec3> forces_, torques_, bend_, moments_;
    std::vector<Vec3> pulls_;  ///< By element: the noted impulses that it carries, less those that the next does.
    Vec3 rootPull_, pullMoment_;
};

}  // namespace jostle::rod
