// A thin elastic rod by itself: inextensible and unshearable (Kirchhoff's). See docs/rods.md.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/math/pose.h"

namespace jostle::rod {

/// A rod's coordinates are its curvatures at its *knots*: the twist, and the bending about its section's y and z [1/m].
enum class Element : std::uint8_t {
    Helix,     ///< The curvature is constant along each element, which has one knot.
    Clothoid,  ///< It is linear between a knot at each end.
};

inline constexpr int kMostElements = 10'000;

/// An element may turn this far [rad]. Its few mass points could not follow more.
inline constexpr double kMostElementTurn = 50;

struct Filament {
    double length = 1;                ///< [m]
    double radiusY = 0, radiusZ = 0;  ///< The section's half axes [m].
    double density = 0;               ///< [kg/m^3]
    double young = 0;                 ///< [Pa]
    double poisson = 0.3;
    double damping = 0;  ///< The internal moment is K (curvature - natural + damping rate) [s].
    Element element = Element::Helix;
    int elements = 1;
    bool planar = false;        ///< It bends about y only.
    std::vector<Vec3> natural;  ///< By knot.

    [[nodiscard]] bool isClothoid() const { return element == Element::Clothoid; }
    [[nodiscard]] int knots() const { return elements + (isClothoid() ? 1 : 0); }
    [[nodiscard]] int pointsPerElement() const { return isClothoid() ? 4 : 3; }
    [[nodiscard]] int points() const { return elements * pointsPerElement(); }
    [[nodiscard]] int dof() const { return knots() * (planar ? 1 : 3); }
    [[nodiscard]] double elementLength() const { return length / elements; }
    [[nodiscard]] double massPerLength() const { return kPi * radiusY * radiusZ * density; }
    [[nodiscard]] double mass() const { return massPerLength() * length; }

    /// A section's moment of inertia about the tangent, over its mass [m^2]. It has none about its other axes.
    [[nodiscard]] double spinInertia() const { return (radiusY * radiusY + radiusZ * radiusZ) / 4; }

    /// GJ, and EI about y and about z [N m^2].
    [[nodiscard]] Vec3 stiffness() const;

    /// Its weight against its stiffness about y: rho A g L^3 / EI.
    [[nodiscard]] double gamma(double gravity) const {
        return massPerLength() * gravity * length * length * length / stiffness().y;
    }

    bool operator==(const Filament&) const = default;
};

/// Both throw std::invalid_argument with the cause.
void check(const Filament& filament);
void checkCurvatures(const Filament& filament, std::span<const Vec3> curvatures);

/// Adds `factor` K `bend` to `moments`, where K is the stiffness matrix of the knots. Returns bend' K bend.
double addElastic(const Filament& filament, double factor, std::span<const Vec3> bend, std::span<Vec3> moments);

/// [J]
double elasticEnergy(const Filament& filament, std::span<const Vec3> curvatures);

}  // namespace jostle::rod
