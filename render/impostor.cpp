#include "render/impostor.h"

#include <algorithm>

namespace jostle::render {

static_assert(sizeof(Impostor) == 32);

ImpostorShape impostorShapeOf(const ShapeView& shape) {
    if (shape.type == ShapeType::Sphere) return {static_cast<float>(shape.radius), 0};
    const double radius = norm(shape.halfExtents);
    if (shape.type != ShapeType::Box || radius == 0) return {};
    std::uint32_t proportions = 0;
    for (unsigned k = 0; k < 3; ++k) {
        const double steps = std::round(1023 * shape.halfExtents[static_cast<int>(k)] / radius);
        proportions |= static_cast<std::uint32_t>(std::max(steps, 1.0)) << (10 * k);
    }
    return {static_cast<float>(radius), proportions};
}

Impostor makeImpostor(const ImpostorShape& shape, const Vec3& fromEye, const Quat& orientation, const Vec3f& color,
                      bool highlighted) {
    // Both round down, which costs no call of the library. What is lost is under a step.
    const auto shade = [](float part) { return static_cast<std::uint8_t>(255.99F * std::clamp(part, 0.0F, 1.0F)); };
    const auto turn = [](double part) { return static_cast<std::int16_t>(32767 * std::clamp(part, -1.0, 1.0)); };
    return {cast<float>(fromEye),
            shape,
            {shade(color.x), shade(color.y), shade(color.z), static_cast<std::uint8_t>(highlighted)},
            {turn(orientation.v.x), turn(orientation.v.y), turn(orientation.v.z), turn(orientation.w)}};
}

}  // namespace jostle::render
