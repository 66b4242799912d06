#include "render/renderer.h"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>

#include "render/batches.h"
#include "render/facets.h"
#include "render/paving.h"
#include "render/scenery.h"
#include "render/shadow_map.h"

namespace jostle::render {
namespace {

const Vec3f kBackdrop = colorFromHex(0x252B35), kGroundColor = colorFromHex(0x667181);
constexpr double kFarDepth = 1e4;    ///< In camera distances.
constexpr double kGroundRadius = 5;  ///< In camera distances; the ground fades into the backdrop by then.

/// As shaders/stroke.vert reads it.
struct StrokeInstance {
    Vec3f from;
    float width = 0;
    Vec3f to;
    float head = 0;  ///< Negative in a curve.
    Vec3f color;
    float alpha = 1;
};

/// From positions counted from the eye.
glm::mat4 toClip(const Camera& camera) {
    const Mat3 axes = camera.axes();
    glm::dmat4 view(1);
    for (int row = 0; row < 3; ++row) {
        for (int k = 0; k < 3; ++k) view[k][row] = axes.column[row][k];
    }
    const double near = camera.nearDepth(), half = 0.5 * near / camera.focalLength();
    const double x = half * camera.width, y = half * camera.height;
    return {glm::frustum(-x, x, -y, y, near, kFarDepth * camera.distance) * view};
}

Program litProgram(std::string_view vertex, std::string_view fragment, Quality quality, std::string_view kind = "LIT") {
    const std::string defines = "#define " + std::string(kind) + (quality == Quality::Best ? "\n#define BEST" : "");
    return {{vertex}, {"shadow.glsl", "light.glsl", fragment}, defines};
}

/// A program for each kind of batch.
struct BodyPrograms {
    Program box, round, cylinder, disc, facets, visual, figure;
};

struct LitPrograms {
    explicit LitPrograms(Quality quality)
        : bodies{litProgram("body.vert", "body.frag", quality, "BOX"),
                 litProgram("body.vert", "body.frag", quality, "ROUND"),
                 litProgram("body.vert", "body.frag", quality, "CYLINDER"),
                 litProgram("body.vert", "body.frag", quality, "DISC"),
                 litProgram("body.vert", "body.frag", quality, "FACETS"),
                 litProgram("body.vert", "visual.frag", quality, "VISUAL"),
                 litProgram("figure.vert", "figure.frag", quality)},
          ground(litProgram("ground.vert", "ground.frag", quality)),
          paving(litProgram("body.vert", "paving.frag", quality, "VISUAL")) {}

    BodyPrograms bodies;
    Program ground, paving;
};

Program depthProgram(std::string_view kind, std::string_view vertex = "body.vert") {
    return {{vertex}, {"depth.frag"}, "#define SHADOW\n#define " + std::string(kind)};
}

MeshData squareMesh() {
    return {{{{-1, -1, 0}, {}}, {{1, -1, 0}, {}}, {{1, 1, 0}, {}}, {{-1, 1, 0}, {}}}, {0, 1, 2, 0, 2, 3}};
}

}  // namespace

class Renderer::Passes {
public:
    Passes() {
        for (const int segments : kRoundSegments) rounds_.emplace_back(roundMesh(segments));
        for (const int segments : kRoundSegments) cylinders_.emplace_back(cylinderMesh(segments));
        for (const int segments : kDiscSegments) discs_.emplace_back(discMesh(segments));
        glGetIntegerv(GL_MAX_SAMPLES, &maxSamples_);
    }

    void draw(const Picture& picture, Target& target) {
        const int width = static_cast<int>(picture.camera.width), height = static_cast<int>(picture.camera.height);
        facets_.dropUnused();
        visuals_.dropUnused();
        paving_.dropUnused();
        const SortedBodies bodies = sortBodies(picture, visuals_);
        toClip_ = toClip(picture.camera);

        beginOpaque();
        drawShadows(picture, bodies);
        const int samples = picture.look.quality == Quality::Best ? std::min(maxSamples_, 8) : 0;
        scratch_.bind(width, height, samples);
        glClearColor(kBackdrop.x, kBackdrop.y, kBackdrop.z, 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        drawBatches(bodies.seen, lit(picture).bodies, [&](const Program& program) { useLit(program, picture); });
        if (const auto& [shape, instances] = bodies.seen.paving; shape != nullptr) {
            useLit(lit(picture).paving, picture);
            paving_.meshOf(*shape, picture.camera).draw(instances);
        }
        drawPlanes(picture);

        beginTransparent();
        useLit(glass_, picture);
        box_.draw(bodies.glass);
        drawGlobes(picture, bodies.globes);
        drawOverlays(picture);

        target.bind(width, height, 0);
        scratch_.copyTo(target.framebuffer(), 0, 0);
        if (samples == 0) smoothEdges(picture.camera, bodies.cover);
    }

    [[nodiscard]] std::size_t meshesHeld() const { return facets_.size() + visuals_.size(); }

private:
    static void beginOpaque() {
        glDisable(GL_BLEND);
        glDisable(GL_SCISSOR_TEST);
        glEnable(GL_CULL_FACE);
        glEnable(GL_DEPTH_TEST);
        glDepthFunc(GL_LESS);
        glDepthMask(GL_TRUE);
    }

    static void beginTransparent() {
        glEnable(GL_BLEND);
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        glDepthMask(GL_FALSE);
    }

    const LitPrograms& lit(const Picture& picture) {
        auto& programs = lit_[static_cast<std::size_t>(picture.look.quality)];
        return programs ? *programs : programs.emplace(picture.look.quality);
    }

    void useLit(const Program& program, const Picture& picture) const {
        program.use();
        program.set("uToClip", toClip_);
        program.set("uFocalLength", picture.camera.focalLength());
        shadows_.apply(program);
    }

    template <class Use>
    void drawBatches(const Batches& batches, const BodyPrograms& programs, Use use) {
        use(programs.figure);
        drawFigures(batches);
        use(programs.visual);
        for (const auto& [mesh, closed, instances] : batches.visuals) {
            if (!closed) glDisable(GL_CULL_FACE);
            mesh->draw(instances);
            glEnable(GL_CULL_FACE);
        }
        use(programs.box);
        box_.draw(batches.boxes);
        use(programs.round);
        for (std::size_t level = rounds_.size(); level-- > 0;) rounds_[level].draw(batches.rounds[level]);
        use(programs.cylinder);
        for (std::size_t level = cylinders_.size(); level-- > 0;) cylinders_[level].draw(batches.cylinders[level]);
        use(programs.disc);
        for (std::size_t level = discs_.size(); level-- > 0;) discs_[level].draw(batches.discs[level]);
        use(programs.facets);
        for (const auto& [shape, instances] : batches.facets) {
            if (!shape->isSolid()) glDisable(GL_CULL_FACE);
            programs.facets.set("uSurface", shape->isSolid() ? 0 : 1);
            programs.facets.set("uTerrain", shape->type == ShapeType::HeightField ? 1 : 0);
            facets_.meshOf(*shape).draw(instances);
            glEnable(GL_CULL_FACE);
        }
    }

    void drawFigures(const Batches& batches) {
        for (int level = 0; level < kFigureLevels; ++level) {
            for (int kind = 0; kind < kFigureKinds; ++kind) {
                if (batches.figures[level][kind].empty()) continue;
                std::optional<Mesh>& mesh = figures_[level][kind];
                (mesh ? *mesh : mesh.emplace(figureMesh(kind, level))).draw(batches.figures[level][kind]);
            }
        }
    }

    /// The far sides, then the near sides. Those show faintly through a body that is larger than its globe.
    void drawGlobes(const Picture& picture, const Batch& globes) {
        if (globes.empty()) return;
        if (!globe_) globe_.emplace(litProgram("body.vert", "globe.frag", Quality::Fast));
        useLit(*globe_, picture);
        const auto pass = [&](GLenum culled, GLenum depthTest, double strength) {
            glCullFace(culled);
            glDepthFunc(depthTest);
            globe_->set("uStrength", strength);
            rounds_[rounds_.size() - 2].draw(globes);
        };
        pass(GL_FRONT, GL_LESS, 0.4);
        pass(GL_BACK, GL_GEQUAL, 0.5);
        pass(GL_BACK, GL_LESS, 1);
    }

    void drawShadows(const Picture& picture, const SortedBodies& bodies) {
        shadows_.begin(picture, bodies.shading);
        drawBatches(bodies.casters, depth_, [&](const Program& program) {
            program.use();
            program.set("uToClip", shadows_.toClip());
            program.set("uSun", sunAxes().column[2]);
        });
    }

    void drawPlanes(const Picture& picture) {
        const Program& program = lit(picture).ground;
        useLit(program, picture);
        bool anyPlane = false;
        for (std::size_t i = 0; i < picture.poses.size(); ++i) {
            if (picture.model->bodies[i].shape.type != ShapeType::Plane) continue;
            anyPlane = true;
            const Vec3f color = picture.model->info[i].color.value_or(kGroundColor);
            drawPlane(program, picture, picture.model->bodies[i].originPose(picture.poses[i]),
                      picture.look.muted ? 0.4F * (color + kBackdrop) : color);
        }
        if (anyPlane || !picture.look.grid) return;
        // Only lines, behind everything: there is no floor to rest on or to shade.
        program.set("uShadowsOn", 0);
        glDepthRange(0.999999, 0.999999);
        drawPlane(program, picture, {picture.gridPoint, {}}, 1.15F * kBackdrop);
        glDepthRange(0, 1);
    }

    /// Draws the part of a plane that lies round the camera's target.
    void drawPlane(const Program& program, const Picture& picture, const Pose& pose, const Vec3f& color) const {
        const Camera& camera = picture.camera;
        const Vec3 target_B = toBody(pose, camera.target);
        const Mat3 axes = toMatrix(pose.orientation);
        const double spacing = gridSpacing(camera);
        program.set("uCentre", toWorld(pose, {target_B.x, target_B.y, 0}) - camera.eye());
        program.set("uAxisX", axes.column[0]);
        program.set("uAxisY", axes.column[1]);
        program.set("uRadius", kGroundRadius * std::max(camera.distance, std::abs(target_B.z)));
        program.set("uGridPhase", std::fmod(target_B.x / spacing, 10.0), std::fmod(target_B.y / spacing, 10.0));
        program.set("uGridSpacing", spacing);
        program.set("uGridStrength", picture.look.grid ? 1.0 : 0.0);
        program.set("uColor", cast<double>(color));
        program.set("uBackdrop", cast<double>(kBackdrop));
        square_.draw();
    }

    void drawOverlays(const Picture& picture) const {
        stroke_.use();
        stroke_.set("uToClip", toClip_);
        stroke_.set("uViewSize", picture.camera.width, picture.camera.height);
        stroke_.set("uNear", picture.camera.nearDepth());
        stroke_.set("uReach", picture.strokeReach);
        // The more strokes there are, the fainter the buried ones must be, or they would be a fog.
        const float faint = std::min(0.25F, 100 / static_cast<float>(picture.strokes.size() + 1));
        if (faint > 0.03F) drawStrokes(picture.strokes, picture.camera, GL_GEQUAL, faint);
        drawStrokes(picture.strokes, picture.camera, GL_LESS, 1);
        drawStrokes(picture.marks, picture.camera, GL_ALWAYS, 1);
    }

    void drawStrokes(std::span<const Stroke> strokes, const Camera& camera, GLenum depthTest, float alpha) const {
        const Vec3 eye = camera.eye();
        std::vector<StrokeInstance> instances;
        instances.reserve(strokes.size());
        for (const Stroke& s : strokes) {
            instances.push_back(
                {cast<float>(s.from - eye), s.width, cast<float>(s.to - eye), s.inCurve ? -1 : s.head, s.color, alpha});
        }
        glDepthFunc(depthTest);
        square_.draw(instances);
    }

    /// Multisampling costs a software renderer two or three times the rest of a picture, and this far less.
    void smoothEdges(const Camera& camera, const Cover& cover) const {
        const auto inside = [](double at, double side) {
            return static_cast<GLint>(std::max(std::min(at, side - 1), 1.0));
        };
        const GLint left = inside(cover.low.x - 1, camera.width), right = inside(cover.high.x + 2, camera.width);
        const GLint bottom = inside(camera.height - cover.high.y - 1, camera.height),
                    top = inside(camera.height - cover.low.y + 2, camera.height);
        if (left >= right || bottom >= top) return;
        glScissor(left, bottom, right - left, top - bottom);
        glEnable(GL_SCISSOR_TEST);
        glDisable(GL_BLEND);
        glDisable(GL_DEPTH_TEST);
        glBindTexture(GL_TEXTURE_2D, scratch_.texture());
        smooth_.use();
        smooth_.set("uPixelSize", 1 / camera.width, 1 / camera.height);
        square_.draw();
        glDisable(GL_SCISSOR_TEST);
    }

    Mesh box_{boxMesh()}, square_{squareMesh()};
    std::vector<Mesh> rounds_, cylinders_, discs_;
    FacetCache facets_;
    VisualCache visuals_;
    Paving paving_;
    std::array<std::array<std::optional<Mesh>, kFigureKinds>, kFigureLevels> figures_;  ///< Made when first wanted.
    std::array<std::optional<LitPrograms>, 2> lit_;  ///< By Quality, compiled when first wanted.
    BodyPrograms depth_{depthProgram("BOX"),
                        depthProgram("ROUND"),
                        depthProgram("CYLINDER"),
                        depthProgram("DISC"),
                        depthProgram("FACETS"),
                        depthProgram("VISUAL"),
                        depthProgram("FIGURE", "figure.vert")};
    std::optional<Program> globe_;
    Program glass_ = litProgram("body.vert", "body.frag", Quality::Fast, "GLASS");
    Program stroke_{{"stroke.vert"}, {"stroke.frag"}};
    Program smooth_{{"screen.vert"}, {"smooth.frag"}};
    ShadowMap shadows_;
    Target scratch_;
    glm::mat4 toClip_{1};
    GLint maxSamples_ = 0;
};

Renderer::Renderer() : passes_(std::make_unique<Passes>()) {}

Renderer::~Renderer() = default;

void Renderer::draw(const Picture& picture, Target& target) { passes_->draw(picture, target); }

std::size_t Renderer::meshesHeld() const { return passes_->meshesHeld(); }

bool View::update(Renderer& renderer, Picture picture) {
    if (drawn_ && looksSame(*drawn_, picture)) return false;
    renderer.draw(picture, target_);
    drawn_ = std::move(picture);
    return true;
}

}  // namespace jostle::render
