// A head-on impact of two balls, and Hertz's closed form for it.
#pragma once

#include <cmath>
#include <numbers>
#include <optional>

namespace jostle::impact {

/// An isotropic Kelvin-Voigt solid: stress = C (strain + retardation * strain rate).
struct Solid {
    double density = 0;  ///< [kg/m^3]
    double young = 0;    ///< [Pa]
    double poisson = 0;
    double retardation = 0;  ///< [s]; 0 is elastic.

    /// Its part of 1 / E* [1/Pa].
    [[nodiscard]] double compliance() const { return (1 - poisson * poisson) / young; }
};

struct Ball {
    Solid solid;
    double radius = 0;  ///< [m]

    static constexpr double kUnitVolume = 4 * std::numbers::pi / 3;

    static Ball ofMass(const Solid& solid, double mass) {
        return {solid, std::cbrt(mass / solid.density / kUnitVolume)};
    }
    [[nodiscard]] double mass() const { return solid.density * kUnitVolume * radius * radius * radius; }
};

struct Impact {
    Ball a;
    std::optional<Ball> b;  ///< With none, `a` strikes a rigid flat.
    double speed = 0;       ///< At which they close [m/s].

    [[nodiscard]] double effectiveMass() const { return 1 / (1 / a.mass() + (b ? 1 / b->mass() : 0)); }
    [[nodiscard]] double effectiveRadius() const { return 1 / (1 / a.radius + (b ? 1 / b->radius : 0)); }
    [[nodiscard]] double effectiveModulus() const {
        return 1 / (a.solid.compliance() + (b ? b->solid.compliance() : 0));
    }
};

struct Outcome {
    double duration = 0;   ///< Of the contact [s].
    double peakForce = 0;  ///< [N]
    double approach = 0;   ///< The most by which the centres of mass come nearer after the first touch [m].
    double impulse = 0;    ///< [N s]
    double restitution = 0;
};

/// Hertz's theory, which has no loss and no waves: force = 4/3 E* sqrt(R) approach^(3/2).
inline Outcome hertzImpact(const Impact& impact) {
    constexpr double kDuration = 2.943275;  // Twice the integral of (1 - x^(5/2))^(-1/2) from 0 to 1.
    const double stiffness = 4 * impact.effectiveModulus() * std::sqrt(impact.effectiveRadius()) / 3;
    const double momentum = impact.effectiveMass() * impact.speed;
    const double approach = std::pow(5 * momentum * impact.speed / (4 * stiffness), 0.4);
    return {kDuration * approach / impact.speed, stiffness * std::pow(approach, 1.5), approach, 2 * momentum, 1};
}

}  // namespace jostle::impact
