#include "app/viewer/ui/projectiles.h"

#include <algorithm>

#include "engine/io/color.h"

namespace jostle::app {
namespace {

/// The hull of points that wind round a lumpy, flattened ball.
Shape rock(double radius) {
    constexpr int kPoints = 18;
    std::vector<Vec3> points;
    for (int i = 0; i < kPoints; ++i) {
        const double z = (2 * i + 1.0) / kPoints - 1, out = std::sqrt(1 - z * z), turn = 2.4 * i;
        const double lump = 1.15 + 0.15 * std::sin(7.0 * i);
        points.push_back(radius * lump * Vec3{1.1 * out * std::cos(turn), 0.95 * out * std::sin(turn), 0.8 * z});
    }
    return Shape::hullOf(points);
}

/// Three capsules that cross.
Shape jack(double radius) {
    const Shape arm = Shape::capsule(0.3 * radius, 2 * radius);
    const std::array parts{CompoundPart{arm, {}}, CompoundPart{arm, {{}, fromRotationVector({kPi / 2, 0, 0})}},
                           CompoundPart{arm, {{}, fromRotationVector({0, kPi / 2, 0})}}};
    return Shape::compoundOf(parts);
}

Shape shapeOf(Projectile kind, double width) {
    switch (kind) {
        case Projectile::Ball: break;
        case Projectile::Box: return Shape::box(0.85 * Vec3{width, width, width});
        case Projectile::Capsule: return Shape::capsule(0.35 * width, 0.8 * width);
        case Projectile::Cylinder: return Shape::cylinder(0.55 * width, 0.6 * width);
        case Projectile::Rock: return rock(width / 2);
        case Projectile::Jack: return jack(width / 2);
    }
    return Shape::sphere(width / 2);
}

}  // namespace

BodySpec projectileFor(Projectile kind, const Model& model, std::size_t sceneBodies, double typicalSize,
                       double viewDistance, const Vec3& eye, const Vec3& aim) {
    BodySpec thrown;
    thrown.thrown = true;
    double mass = 0, moving = 0;
    for (const Body& body : std::span(model.bodies).first(sceneBodies)) {
        if (!body.moves()) continue;
        mass += body.mass;
        ++moving;
        thrown.material = body.material;
    }
    const double width = std::max(0.8 * typicalSize, 0.025 * viewDistance);
    thrown.shape = shapeOf(kind, width);
    thrown.mass = (moving > 0 ? 12 * mass / moving : 1) * std::pow(width / typicalSize, 3);
    thrown.color = colorFromHex(0xF4F6FA);
    thrown.pose.position = eye + 0.25 * (aim - eye);

    // In this time it falls about a tenth of its range at any scale, which it is aimed to make up.
    const Vec3 flight = aim - thrown.pose.position;
    const double time = std::sqrt(0.2 * norm(flight) / std::max(norm(model.gravity), 1.0));
    thrown.velocity.linear = flight / time - 0.5 * time * model.gravity;
    if (kind != Projectile::Ball) thrown.velocity.angular = Vec3{1.3, 0.7, 0.4} / time;
    return thrown;
}

}  // namespace jostle::app
