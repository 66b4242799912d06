#include "engine/rod/filament.h"

#include "engine/base/require.h"

namespace jostle::rod {

Vec3 Filament::stiffness() const {
    const double y2 = radiusY * radiusY, z2 = radiusZ * radiusZ, area = kPi * radiusY * radiusZ;
    return {young / (2 * (1 + poisson)) * area * y2 * z2 / (y2 + z2), young * area * z2 / 4, young * area * y2 / 4};
}

void check(const Filament& filament) {
    const auto isPositive = [](double x) { return x > 0 && std::isfinite(x); };
    require(isPositive(filament.length) && isPositive(filament.radiusY) && isPositive(filament.radiusZ),
            "a rod's length and radius must be positive");
    require(isPositive(filament.density) && isPositive(filament.young),
            "a rod's density and Young's modulus must be positive");
    require(filament.poisson > -1 && filament.poisson <= 0.5, "Poisson's ratio must be above -1, and at most 0.5");
    require(filament.damping >= 0 && std::isfinite(filament.damping), "a rod's damping cannot be negative");
    require(filament.elements >= 1 && filament.elements <= kMostElements, "a rod has from 1 to 10,000 elements");
    checkCurvatures(filament, filament.natural);
}

void checkCurvatures(const Filament& filament, std::span<const Vec3> curvatures) {
    require(std::ssize(curvatures) == filament.knots(),
            "a rod needs one curvature for each element, and one more if they are clothoids");
    for (const Vec3& curvature : curvatures) {
        require(norm(curvature) * filament.elementLength() <= kMostElementTurn,
                "an element would turn by over 50 rad; use more elements or less curvature");
        require(!filament.planar || (curvature.x == 0 && curvature.z == 0),
                "a planar rod bends about y only, so its twist and its curvature about z must be 0");
    }
}

double addElastic(const Filament& filament, double factor, std::span<const Vec3> bend, std::span<Vec3> moments) {
    const Vec3 stiffness = filament.elementLength() * filament.stiffness();
    double product = 0;
    const auto add = [&](int knot, const Vec3& mean) {
        const Vec3 moment = scaled(stiffness, mean);
        moments[knot] += factor * moment;
        product += dot(moment, bend[knot]);
    };
    for (int i = 0; i < filament.elements; ++i) {
        if (filament.isClothoid()) {
            add(i, (2.0 * bend[i] + bend[i + 1]) / 6.0);
            add(i + 1, (bend[i] + 2.0 * bend[i + 1]) / 6.0);
        } else {
            add(i, bend[i]);
        }
    }
    return product;
}

double elasticEnergy(const Filament& filament, std::span<const Vec3> curvatures) {
    std::vector<Vec3> strain(curvatures.size()), moments(curvatures.size());
    for (std::size_t i = 0; i < strain.size(); ++i) strain[i] = curvatures[i] - filament.natural[i];
    return addElastic(filament, 0, strain, moments) / 2;
}

}  // namespace jostle::rod
