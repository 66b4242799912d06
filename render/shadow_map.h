#pragma once

#include <glm/mat4x4.hpp>

#include "render/gl.h"
#include "render/picture.h"

namespace jostle::render {

/// Columns: two directions across the sunlight, and the one towards the sun.
Mat3 sunAxes();

/// The depth of the bodies as the sun sees them, over the part of the scene that the camera looks at.
class ShadowMap {
public:
    ShadowMap();

    /// Fits the map to those of the `casters` that matter to the picture, clears it and makes it the target.
    void begin(const Picture& picture, std::span<const Ball> casters);

    /// From positions counted from the eye.
    [[nodiscard]] const glm::mat4& toClip() const { return toClip_; }

    /// Gives the program in use what shaders/shadow.glsl reads.
    void apply(const Program& program) const;

private:
    void fit(const Picture& picture, std::span<const Ball> casters);

    GlObject framebuffer_{GlKind::Framebuffer}, depth_{GlKind::Texture}, comparison_{GlKind::Sampler};
    int size_ = 0;  ///< [texels]
    int taps_ = 0;  ///< For each pixel, at Quality::Fast.
    glm::mat4 toClip_{1};
    double side_ = 1, range_ = 1;  ///< Across and along the light [m].
    bool enabled_ = false;
};

}  // namespace jostle::render
