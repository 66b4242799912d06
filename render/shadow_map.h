#pragma once

#include <glm/mat4x4.hpp>

#include "render/gl.h"
#include "render/sunlight.h"

namespace jostle::render {

/// The depth of the bodies as the sun sees them, over the part of the scene that the camera looks at.
class ShadowMap {
public:
    ShadowMap();

    /// Fits the map to the `casters`, clears it and makes it the target. Returns whether anything is to be drawn.
    bool begin(const Picture& picture, const Sunlight& sunlight, const SunBox& casters);

    [[nodiscard]] const ShadowSquare& square() const { return square_; }

    /// From positions counted from the eye.
    [[nodiscard]] const glm::mat4& toClip() const { return toClip_; }

    /// Gives the program in use what shaders/shadow.glsl reads.
    void apply(const Program& program) const;

private:
    GlObject framebuffer_{GlKind::Framebuffer}, depth_{GlKind::Texture}, comparison_{GlKind::Sampler};
    int size_ = 0;  ///< [texels]
    int taps_ = 0;  ///< For each pixel, at Quality::Fast.
    glm::mat4 toClip_{1};
    ShadowSquare square_;
    bool enabled_ = false;
};

}  // namespace jostle::render
