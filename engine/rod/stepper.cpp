#include "engine/rod/stepper.h"

#include <algorithm>

#include "engine/math/scalar.h"

namespace jostle::rod {
namespace {

constexpr double kMostRestored = 0.05;
constexpr double kTrustedTurn = 0.15;   ///< [rad]
constexpr double kMostShiftTurn = 0.2;  ///< [rad]

}  // namespace

bool Stepper::begin(const Filament& filament, const Pose& clamp, const StateView& state, double h) {
    filament_ = &filament;
    state_ = state;
    h_ = h;
    shape_.place(filament, clamp, state.curvatures);
    turning_.resize(filament.elements);
    twisting_.resize(filament.elements);
    // Tension resists turning. A force across resists rolling, as far as the rod is bent: a loaded arch hangs from its
    // ends.
    double bent = 0;
    for (const Arc& arc : shape_.arcs) bent += arc.mostBend() * arc.length;
    for (int i = 0; i < filament.elements; ++i) {
        const Vec3 chord = (shape_.ends[i].section.position - shape_.arcs[i].start.position) / filament.elementLength();
        turning_[i] = h * h * std::max(dot(state.sectionForces[i], chord), 0.0);
        twisting_[i] = h * h * norm(cross(state.sectionForces[i], chord)) * std::min(bent, 1.0) / 2;
    }
    forces_.resize(filament.points());
    torques_.resize(filament.points());
    bend_.resize(filament.knots());
    pulls_.assign(filament.elements, {});
    rootPull_ = pullMoment_ = {};
    return chain_.factor(filament, shape_,
                         {1, h * (h + filament.damping), turning_, twisting_, filament.spinInertia()});
}

Six Stepper::coast(std::span<double> scaled) {
    const std::size_t count = shape_.masses.size();
    for (std::size_t i = 0; i < forces_.size(); ++i) {
        const double mass = shape_.masses[i % count];
        forces_[i] = mass * state_.velocities[i];
        torques_[i] = mass * filament_->spinInertia() * state_.spins[i] * shape_.points[i].section.tangent();
    }
    return chain_.gather(shape_, {forces_, torques_}, scaled);
}

Six Stepper::accelerate(const Twist& clamp, const Vec3& gravity, std::span<const double> coasted,
                        std::span<double> scaled) {
    chain_.spread(shape_, coasted, clamp, rates_);
    const std::size_t count = shape_.masses.size();

    // A rod that turns far in a step is no longer the one that y was made for. It goes over to backward Euler.
    const double trust = 1 / (1 + square(square(h_ * fastestTurn() / kTrustedTurn)));

    // The old velocities no longer fit the rod, which has turned. Dropping what does not fit would take the square of
    // that angle from the energy in every step, so they are lengthened by as much, and never by more than is dropped.
    double energy = 0, misfit = 0, turned = 0;
    for (std::size_t i = 0; i < forces_.size(); ++i) {
        const double mass = shape_.masses[i % count], own = mass * squaredNorm(state_.velocities[i] - clamp.linear);
        energy += own;
        misfit += mass * squaredNorm(state_.velocities[i] - rates_.points[i].linear);
        turned += own * h_ * h_ * squaredNorm(rates_.points[i].angular);
    }
    const double restored = energy > 0 ? trust * std::min(std::min(misfit, turned) / (2 * energy), kMostRestored) : 0;

    Vec3 added;
    for (std::size_t i = 0; i < forces_.size(); ++i) {
        const double mass = shape_.masses[i % count];
        const Vec3 gain = restored * mass * (state_.velocities[i] - clamp.linear);
        added += gain;
        forces_[i] = mass * (state_.velocities[i] + h_ * gravity) + gain;
        const Vec3 &tangent = shape_.points[i].section.tangent(), &spin = rates_.points[i].angular;
        const Vec3 about = dot(spin, tangent) * tangent;
        torques_[i] += trust * mass / filament_->massPerLength() *
                       (turning_[i / count] * (spin - about) + twisting_[i / count] * about);
    }
    for (std::size_t k = 0; k < bend_.size(); ++k) {
        bend_[k] = filament_->natural[k] - state_.curvatures[k] + trust * h_ * rates_.knots[k];
    }
    moments_.assign(bend_.size(), {});
    addElastic(*filament_, h_, bend_, moments_);
    Six impulse = chain_.gather(shape_, {forces_, torques_, moments_}, scaled);
    for (int k = 0; k < 3; ++k) impulse[k] -= added[k];
    return impulse;
}

void Stepper::move(std::span<const double> scaled, const Twist& clamp) { chain_.spread(shape_, scaled, clamp, rates_); }

void Stepper::noteImpulse(const Site& site, const Vec3& point, const Vec3& impulse) {
    const double share = site.s / filament_->elementLength();
    pulls_[site.element] += share * impulse;
    if (site.element > 0) pulls_[site.element - 1] += (1 - share) * impulse;
    if (site.element == 0) rootPull_ += (1 - share) * impulse;
    pullMoment_ += cross(point - shape_.origin, impulse);
}

Wrench Stepper::balance(const Vec3& gravity) {
    const auto gauss = gaussPointsOf(*filament_);
    Vec3 beyond, moment = pullMoment_;
    for (int element = filament_->elements - 1; element >= 0; --element) {
        beyond += pulls_[element];
        Vec3 mean = beyond;
        for (std::size_t j = 0; j < gauss.size(); ++j) {
            const std::size_t i = element * gauss.size() + j;
            const Vec3 impulse = shape_.masses[j] * (state_.velocities[i] + h_ * gravity - rates_.points[i].linear);
            beyond += impulse;
            mean += gauss[j].place * impulse;
            const Vec3& tangent = shape_.points[i].section.tangent();
            const double slowed = state_.spins[i] - dot(rates_.points[i].angular, tangent);
            moment += shape_.masses[j] * filament_->spinInertia() * slowed * tangent +
                      cross(shape_.points[i].section.position - shape_.origin, impulse);
        }
        state_.sectionForces[element] = mean / h_;
    }
    return {(beyond + rootPull_) / h_, moment / h_};
}

double Stepper::end() {
    for (std::size_t i = 0; i < forces_.size(); ++i) {
        state_.velocities[i] = rates_.points[i].linear;
        state_.spins[i] = dot(rates_.points[i].angular, shape_.points[i].section.tangent());
    }
    for (std::size_t k = 0; k < bend_.size(); ++k) state_.curvatures[k] += h_ * rates_.knots[k];
    return h_ * filament_->damping * addElastic(*filament_, 0, rates_.knots, moments_);
}

void Stepper::shift(std::span<const double> scaled, const Twist& clamp) {
    chain_.spread(shape_, scaled, clamp, shifts_);
    double most = kMostShiftTurn * kMostShiftTurn;
    for (const Twist& node : shifts_.nodes) most = std::max(most, squaredNorm(node.angular - clamp.angular));
    const double share = kMostShiftTurn / std::sqrt(most);
    for (std::size_t k = 0; k < bend_.size(); ++k) state_.curvatures[k] += share * shifts_.knots[k];
}

Twist Stepper::twistOfNode(int node) const {
    const Twist& spatial = rates_.nodes[node];
    if (node == 0) return spatial;
    return {pointVelocity(spatial, shape_.ends[node - 1].section.position - shape_.origin), spatial.angular};
}

double Stepper::fastestTurn() const {
    double most = 0;
    for (const Twist& node : rates_.nodes) most = std::max(most, squaredNorm(node.angular));
    return std::sqrt(most);
}

}  // namespace jostle::rod
