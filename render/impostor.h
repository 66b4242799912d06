// A small sphere or box is one point on the card. Each pixel of it casts a ray at the true shape.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/model/shape.h"

namespace jostle::render {

/// All that an impostor knows of its shape.
struct ImpostorShape {
    float radius = 0;  ///< Of the ball that holds it [m]; 0 if no impostor can stand for it.

    /// A box's half extents, as shares of the radius in ten bits each; 0 for a sphere.
    std::uint32_t proportions = 0;

    [[nodiscard]] bool isBox() const { return proportions != 0; }
};

ImpostorShape impostorShapeOf(const ShapeView& shape);

/// One body as shaders/impostor.glsl reads it, in half the room of a BodyInstance.
struct Impostor {
    Vec3f position;  ///< From the eye.
    ImpostorShape shape;
    std::array<std::uint8_t, 4> paint{};  ///< sRGB, and 1 if it is highlighted.
    std::array<std::int16_t, 4> turn{};   ///< The orientation's vector part and its cosine.
};

Impostor makeImpostor(const ImpostorShape& shape, const Vec3& fromEye, const Quat& orientation, const Vec3f& color,
                      bool highlighted);

/// The impostors of some of a picture's bodies. On the card each kind lies in the order of its uses, so the view and
/// the shadow map each draw one range, and no body is sent twice.
struct ImpostorShard {
    enum Use : std::uint8_t { Seen, SeenAndCaster, Caster };

    std::array<std::array<std::vector<Impostor>, 3>, 2> lists;  ///< Spheres and boxes, by Use.
};

/// The largest radii that the card can draw as points; 0 if it can draw none.
struct ImpostorLimits {
    double pixels = 0, texels = 0;  ///< In the view and in the shadow map.
};

}  // namespace jostle::render
