#pragma once

#include <span>
#include <vector>

#include "engine/solver/motion.h"
#include "engine/solver/sweep/packed.h"
#include "engine/tree/tree_dynamics.h"

namespace jostle {

/// A tree as one node of a solve. Its bodies' poses and velocities are read at the start of a step, and written after
/// every move, so the rest of the engine sees only bodies.
///
/// With M = L L^T, the sweeps work on velocities scaled by W = L^-T, which is renewed in every substep. The integrator
/// is the leapfrog: speeds are those of a substep's middle, and the Coriolis forces are the mean of those before and
/// after.
class TreeBlock {
public:
    /// The speeds are those that keep the bodies' momentum, so a blow to one body or a jerk of the base reaches all.
    void begin(const Tree& tree, const Bodies& bodies);

    /// Makes W for the present pose, if it has changed.
    void factor();

    /// Adds `h` seconds of gravity, loads and Coriolis forces to the speeds, and sets the bodies' travel.
    void accelerate(const Bodies& bodies, double h);

    /// Forecasts the arcs again, for the speeds that a scaled change would give. Returns the largest change of a link's
    /// travel [m/s].
    double refineArcs(const Bodies& bodies, const sweep::Segment* change, double h);

    /// Applies a solve's scaled change to the speeds, and moves the bodies for `h` seconds.
    void integrate(const Bodies& bodies, const sweep::Segment* change, double h);

    /// Moves them by a projection's scaled change, and leaves the speeds alone.
    void shift(const Bodies& bodies, const sweep::Segment* change);

    [[nodiscard]] const Tree& tree() const { return dynamics_.tree(); }

    /// Of the fastest vibration that its joints' loads could set up, as in a light chain under a heavy weight [rad/s].
    [[nodiscard]] double fastestVibration() const { return vibration_; }

    /// Of a coordinate. During a substep's solve, it is the one that it has if no constraint acts.
    [[nodiscard]] double speedOf(int dof) const { return speeds_[dof]; }

    /// What a link's arc adds to its velocity, as a mean over this substep.
    [[nodiscard]] const Twist& arcOf(int link) const { return arcs_[link]; }

    /// Of a hinge or a slider.
    [[nodiscard]] double positionOf(int link) const { return positions_[link]; }

    /// What a unit of scaled velocity `k` adds to a coordinate's speed, and to a link's velocity.
    [[nodiscard]] double scaledSpeed(int k, int dof) const { return scales_[k * size_ + dof]; }
    [[nodiscard]] const Twist& scaledTwist(int k, int link) const { return scaledTwists_[k * linkCount_ + link]; }

    /// A link's place and momentum as the step began.
    struct Start {
        Pose pose;
        Wrench momentum;
    };
    [[nodiscard]] const Start& startOf(int link) const { return starts_[link]; }
    [[nodiscard]] Wrench momentumOf(int link) const { return dynamics_.momentumOf(link, velocities_[link]); }

private:
    void findVibration(const Problem& problem);
    void readSpeeds(const Problem& problem);
    void followBases(const Bodies& bodies, double ahead, TreeDynamics& dynamics) const;
    void addResponse(std::span<const double> efforts, double factor, std::span<double> target) const;
    void addUnscaled(const sweep::Segment* change, std::span<double> target) const;
    void coriolisEfforts(std::span<const double> speeds, std::span<double> efforts);
    void forecastArcs(const Bodies& bodies, std::span<const double> speeds, double h);
    void move(const Bodies& bodies, double ahead);

    TreeDynamics dynamics_, forecast_;
    int size_ = 0, linkCount_ = 0;
    bool factored_ = false;
    double vibration_ = 0;
    std::vector<double> matrix_, scales_;  ///< L by rows, and W by columns.
    std::vector<Twist> scaledTwists_;

    std::vector<double> speeds_, coriolis_, efforts_, step_, solved_;  ///< By coordinate.
    std::vector<double> positions_;                                    ///< By link, as are the rest.
    std::vector<Twist> velocities_, curves_, arcs_;
    std::vector<Wrench> wrenches_;
    std::vector<Start> starts_;
};

}  // namespace jostle
