#pragma once

#include <glm/fwd.hpp>

#include "render/meshes.h"
#include "render/picture.h"

namespace jostle::render {

/// Draws a picture's cones, strokes and marks. Blending must be on, and the depth of its bodies in place.
class Ink {
public:
    void drawAmongBodies(const Picture& picture, const glm::mat4& toClip);
    void drawMarks(const Picture& picture, const glm::mat4& toClip) const;

private:
    Mesh square_{squareMesh()}, cone_{coneMesh(20)};
    Program strokeProgram_{{"stroke.vert"}, {"stroke.frag"}};
    std::optional<Program> coneProgram_;  ///< Compiled when first wanted.
};

}  // namespace jostle::render
