#include "render/ink.h"

#include <algorithm>

namespace jostle::render {
namespace {

/// As shaders/stroke.vert reads it.
struct StrokeInstance {
    Vec3f from;
    float width = 0;
    Vec3f to;
    float head = 0;  ///< Negative in a curve.
    Vec3f color;
    float glyph = 0;
};

/// As shaders/cone.vert reads it.
struct ConeInstance {
    Vec3f apex;
    float radius = 0;
    Vec3f axis;
    float unused = 0;
    Vec3f color;
    float alsoUnused = 0;
};

/// A stroke goes or stays with the point that it starts from.
std::vector<StrokeInstance> instancesOf(std::span<const Stroke> strokes, const Vec3& eye,
                                        const std::optional<Section>& section) {
    std::vector<StrokeInstance> instances;
    instances.reserve(strokes.size());
    for (const Stroke& s : strokes) {
        if (section && section->heightOf(s.from) > 0) continue;
        instances.push_back({cast<float>(s.from - eye), s.width, cast<float>(s.to - eye), s.inCurve ? -1 : s.head,
                             s.color, static_cast<float>(s.glyph)});
    }
    return instances;
}

std::vector<ConeInstance> conesOf(const Picture& picture) {
    const Vec3 eye = picture.camera.eye();
    std::vector<ConeInstance> instances;
    for (const Cone& cone : picture.cones) {
        if (picture.cutsAway(cone.apex)) continue;
        instances.push_back({cast<float>(cone.apex - eye), static_cast<float>(cone.radius),
                             cast<float>(cone.base - cone.apex), 0, cone.color, 0});
    }
    return instances;
}

void use(const Program& program, const Picture& picture, const glm::mat4& toClip, GLenum depthTest, double alpha) {
    program.use();
    program.set("uToClip", toClip);
    program.set("uViewSize", picture.camera.width, picture.camera.height);
    program.set("uNear", picture.camera.nearDepth());
    program.set("uReach", picture.strokeReach);
    program.set("uAlpha", alpha);
    glDepthFunc(depthTest);
}

}  // namespace

void Ink::drawAmongBodies(const Picture& picture, const glm::mat4& toClip) {
    const std::vector<StrokeInstance> strokes = instancesOf(picture.strokes, picture.camera.eye(), picture.section);
    const std::vector<ConeInstance> cones = conesOf(picture);
    const auto pass = [&](GLenum depthTest, double alpha) {
        if (!cones.empty()) {
            use(coneProgram_ ? *coneProgram_ : coneProgram_.emplace(Program({"cone.vert"}, {"cone.frag"})), picture,
                toClip, depthTest, alpha);
            glDisable(GL_CULL_FACE);
            cone_.draw(cones);
            glEnable(GL_CULL_FACE);
        }
        use(strokeProgram_, picture, toClip, depthTest, alpha);
        square_.draw(strokes);
    };
    // The more strokes there are, the fainter the buried ones must be, or they would be a fog.
    const double faint = std::min(0.25, 100 / static_cast<double>(strokes.size() + 2 * cones.size() + 1));
    if (faint > 0.03) pass(GL_GEQUAL, faint);
    pass(GL_LESS, 1);
}

void Ink::drawMarks(const Picture& picture, const glm::mat4& toClip) const {
    use(strokeProgram_, picture, toClip, GL_ALWAYS, 1);
    square_.draw(instancesOf(picture.marks, picture.camera.eye(), std::nullopt));
}

}  // namespace jostle::render
