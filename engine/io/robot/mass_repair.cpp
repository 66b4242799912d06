#include "engine/io/robot/mass_repair.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/names.h"
#include "engine/io/robot/geometry.h"
#include "engine/model/mass_properties.h"
#include "engine/model/principal_axes.h"

namespace jostle::robot {
namespace {

constexpr double kDensity = 1000;                         ///< [kg/m^3]
constexpr double kTokenMass = 1e-3, kTokenRadius = 0.01;  ///< [kg], [m]

/// A tensor that was written down to a few digits may break the triangle rule by this share.
constexpr double kRounding = 0.005;

/// A repaired body's least moment, as a share of its largest: that of a rod 40 times as long as it is thick.
constexpr double kThinnest = 1e-3;

Mat3 inertiaOfShape(const Part& part, double mass) {
    Mat3 inertia = massPropertiesOf(part.outline.value_or(Shape::sphere(kTokenRadius))).unitInertia;
    for (Vec3& column : inertia.column) column = mass * column;
    return inertia;
}

/// Keeps the largest moment, and raises the others as little as it can.
Vec3 possibleMoments(Vec3 moments, double largest) {
    double rest = -largest;
    for (int i = 0; i < 3; ++i) rest += moments[i] = std::max(moments[i], kThinnest * largest);
    for (int i = 0; i < 3; ++i) {
        if (rest < largest && moments[i] < largest) moments[i] *= largest / rest;
    }
    return moments;
}

}  // namespace

Mass usableMass(const Part& part, const Link& head, Notes& notes) {
    const std::string name = inQuotes(head.name);
    Mass mass = part.mass;
    if (mass.mass == 0 && !part.outline) {
        notes.repaired(head.place, "a moving link has neither mass nor shape, and gets 1 g", name);
        return {kTokenMass, {}, inertiaOfShape(part, kTokenMass)};
    }
    if (mass.mass == 0) {
        const MassProperties solid = massPropertiesOf(*part.outline);
        const double estimate = kDensity * solid.volume;
        notes.repaired(head.place, "a moving link has no mass, and gets that of its shapes at 1000 kg/m^3",
                       fmt::format("{} {:.3g} kg", name, estimate));
        return {estimate, solid.centerOfMass, inertiaOfShape(part, estimate)};
    }
    const auto [moments, axes] = principalAxesOf(mass.inertia);
    const auto [least, largest] = std::minmax({moments.x, moments.y, moments.z});
    const double sum = moments.x + moments.y + moments.z;
    if (largest <= 0) {
        notes.repaired(head.place,
                       part.outline ? "a moving link has no inertia, and gets that of its shapes"
                                    : "a moving link has neither inertia nor shape, and gets that of a 1 cm ball",
                       name);
        mass.inertia = inertiaOfShape(part, mass.mass);
    } else if (least <= 1e-12 * largest || largest > (1 + kRounding) * (sum - largest)) {
        notes.repaired(head.place, "no real body has this inertia, so its smaller moments are raised", name);
        mass.inertia = moved({0, {}, diagonalMatrix(possibleMoments(moments, largest))}, {{}, axes}).inertia;
    } else if (part.outline) {
        // The moments add up to twice the mass times the mean square distance from the centre.
        const double reach =
            norm(absolute(part.outline->center - mass.center) + part.outline->halfExtents) + part.outline->radius;
        if (std::sqrt(sum / (2 * mass.mass)) > 2 * reach) {
            notes.doubtful(head.place, "an inertia is far too large for its link's size, as a placeholder is", name);
        }
    }
    return mass;
}

}  // namespace jostle::robot
