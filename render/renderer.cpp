#include "render/renderer.h"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>

#include "render/batch_meshes.h"
#include "render/impostor_passes.h"
#include "render/ink.h"
#include "render/paving.h"
#include "render/scenery.h"
#include "render/shadow_map.h"

namespace jostle::render {
namespace {

const Vec3f kBackdrop = colorFromHex(0x252B35), kGroundColor = colorFromHex(0x667181);
constexpr double kFarDepth = 1e4;    ///< In camera distances.
constexpr double kGroundRadius = 5;  ///< In camera distances; the ground fades into the backdrop by then.

/// How opaque a see-through body's faces are, and its outlines.
struct Veil {
    double face = 0, outline = 0;
    double swell = 0;  ///< See shaders/body.frag.
};

constexpr Veil kGhostVeil{0.42, 0.9}, kSoughtVeil{0.5, 1};

/// Draws nothing, and lies just in front of the body itself.
constexpr Veil kProbeVeil{0, 0, 0.75};

/// The more bodies lie behind each other, the clearer each must be.
Veil veilFor(const SortedBodies& bodies) {
    const double face = std::clamp(0.55 / bodies.veilLayers(), 0.012, 0.2);
    return {face, std::min(3.5 * face, 0.6)};
}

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

void applySection(const Program& program, const Camera& camera, const std::optional<Section>& section) {
    if (!section) {
        glDisable(GL_CLIP_DISTANCE0);
        return;
    }
    program.set("uSectionNormal", section->normal);
    program.set("uEyeHeight", section->heightOf(camera.eye()));
    glEnable(GL_CLIP_DISTANCE0);
}

std::size_t countOf(const Batches& batches) {
    std::size_t count = 0;
    forEachBatch(batches, [&](const Batch& batch) { count += batch.size(); });
    return count;
}

Finish litFinish(const Picture& picture) { return picture.look.quality == Quality::Best ? Finish::Best : Finish::Fast; }

}  // namespace

class Renderer::Passes {
public:
    Passes() { glGetIntegerv(GL_MAX_SAMPLES, &maxSamples_); }

    void draw(const Picture& picture, Target& target, const Shortcuts& shortcuts) {
        const int width = static_cast<int>(picture.camera.width), height = static_cast<int>(picture.camera.height);
        meshes_.dropUnused();
        paving_.dropUnused();
        const int samples = picture.look.quality == Quality::Best ? std::min(maxSamples_, 8) : 0;
        const std::shared_ptr<const Roster> roster = rosters_.of(picture);
        const Sunlight sunlight(picture);
        const ImpostorLimits limits = shortcuts.impostors ? impostors_.begin(picture, samples) : ImpostorLimits{};
        SortedBodies bodies =
            sortBodies(picture, {*roster, sunlight, limits, shortcuts.culling}, meshes_.visuals(), impostors_.shards());
        impostors_.upload();
        counts_ = {countOf(bodies.seen) + countOf(bodies.cut), impostors_.seen(),
                   countOf(bodies.casters) + impostors_.casters()};
        toClip_ = toClip(picture.camera);

        beginOpaque();
        if (shadows_.begin(picture, sunlight, bodies.shading)) drawShadows(picture, bodies.casters, sunlight);
        scratch_.bind(width, height, samples);
        glClearColor(kBackdrop.x, kBackdrop.y, kBackdrop.z, 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        if (picture.section) drawCutBodies(picture, bodies.cut);
        meshes_.draw(bodies.seen, with(picture, litFinish(picture), false));
        if (const auto& [shape, instances] = bodies.seen.paving; shape != nullptr) {
            use(picture, Form::Paving, litFinish(picture), false);
            paving_.meshOf(*shape, picture.camera).draw(instances);
        }
        impostors_.drawSeen(picture, bodies.impostorCover, scratch_.framebuffer(),
                            [&](const Program& program) { prepare(program, picture, false); });
        drawPlanes(picture, roster->planes);

        beginTransparent();
        if (!bodies.glass.empty()) use(picture, Form::Glass, Finish::Fast, picture.section.has_value());
        meshes_.box().draw(bodies.glass);
        drawVeiled(picture, bodies.veiled, veilFor(bodies), picture.section.has_value());
        drawGlobes(picture, bodies.globes);
        if (!picture.sought.empty()) drawSought(picture, bodies.sought);
        glDisable(GL_CLIP_DISTANCE0);
        ink_.drawAmongBodies(picture, toClip_);
        if (picture.ghost) drawGhost(*picture.ghost, bodies.cover);
        glDisable(GL_CLIP_DISTANCE0);
        ink_.drawMarks(picture, toClip_);

        target.bind(width, height, 0);
        scratch_.copyTo(target.framebuffer(), 0, 0);
        if (samples == 0) smoothEdges(picture.camera, bodies.cover);
    }

    [[nodiscard]] std::size_t meshesHeld() const { return meshes_.held(); }
    [[nodiscard]] DrawCounts counts() const { return counts_; }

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

    /// Puts a program in use, for the camera's view. With `cut`, the picture's section acts.
    const Program& use(const Picture& picture, Form form, Finish finish, bool cut) {
        const Program& program = programs_.get(form, finish, cut);
        program.use();
        prepare(program, picture, cut);
        return program;
    }

    void prepare(const Program& program, const Picture& picture, bool cut) const {
        program.set("uToClip", toClip_);
        program.set("uFocalLength", picture.camera.focalLength());
        shadows_.apply(program);
        applySection(program, picture.camera, cut ? picture.section : std::nullopt);
    }

    BatchMeshes::Use with(const Picture& picture, Finish finish, bool cut) {
        return [this, &picture, finish, cut](Form form) -> const Program& { return use(picture, form, finish, cut); };
    }

    static void writeColor(GLboolean on) { glColorMask(on, on, on, on); }

    /// A line of sight meets the plane inside a body if, beyond the plane, it leaves more bodies than it enters.
    void drawCutBodies(const Picture& picture, const Batches& bodies) {
        if (picture.cutsAway(picture.camera.eye())) {
            glEnable(GL_STENCIL_TEST);
            glDisable(GL_DEPTH_TEST);
            writeColor(GL_FALSE);
            glStencilFunc(GL_ALWAYS, 0, 255);
            for (const GLenum culled : {GLenum{GL_BACK}, GLenum{GL_FRONT}}) {
                glCullFace(culled);
                glStencilOp(GL_KEEP, GL_KEEP, culled == GL_FRONT ? GL_INCR_WRAP : GL_DECR_WRAP);
                meshes_.drawClosed(bodies, with(picture, Finish::Depth, true));
            }
            writeColor(GL_TRUE);
            glEnable(GL_DEPTH_TEST);
            glStencilFunc(GL_NOTEQUAL, 0, 255);
            glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
            meshes_.drawClosed(bodies, with(picture, Finish::Cap, true));
            glCullFace(GL_BACK);
            glDisable(GL_STENCIL_TEST);
        }
        meshes_.draw(bodies, with(picture, litFinish(picture), true));
    }

    void drawVeiled(const Picture& picture, const Batches& bodies, const Veil& veil, bool cut) {
        meshes_.draw(bodies, [&](Form form) -> const Program& {
            const Program& program = use(picture, form, Finish::Veil, cut);
            program.set("uVeil", veil.face, veil.outline);
            program.set("uSwell", veil.swell);
            return program;
        });
    }

    /// Once at each pixel where the bodies are not seen already.
    void drawSought(const Picture& picture, const Batches& bodies) {
        glClear(GL_STENCIL_BUFFER_BIT);
        glEnable(GL_STENCIL_TEST);
        glStencilFunc(GL_NOTEQUAL, 1, 255);
        glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(-1, -8);
        glDepthFunc(GL_LEQUAL);
        drawVeiled(picture, bodies, kProbeVeil, false);
        glDisable(GL_POLYGON_OFFSET_FILL);
        glDepthFunc(GL_ALWAYS);
        drawVeiled(picture, bodies, kSoughtVeil, false);
        glDisable(GL_STENCIL_TEST);
    }

    /// Only its nearest surface, or a pile would be opaque. Where it lies on a solid's face, the solid is in front.
    void drawGhost(const Picture& ghost, Cover& cover) {
        const SortedBodies bodies = sortBodies(ghost, *rosters_.of(ghost), meshes_.visuals());
        cover.include(bodies.cover);
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(1, 8);
        glDepthFunc(GL_LEQUAL);
        glDepthMask(GL_TRUE);
        writeColor(GL_FALSE);
        drawVeiled(ghost, bodies.veiled, {}, ghost.section.has_value());
        writeColor(GL_TRUE);
        glDepthMask(GL_FALSE);
        drawVeiled(ghost, bodies.veiled, kGhostVeil, ghost.section.has_value());
        glDisable(GL_POLYGON_OFFSET_FILL);
        if (!ghost.sought.empty()) drawSought(ghost, bodies.sought);
    }

    /// The far sides, then the near sides. Those show faintly through a body that is larger than its globe.
    void drawGlobes(const Picture& picture, const Batch& globes) {
        if (globes.empty()) return;
        const Program& program = use(picture, Form::Globe, Finish::Fast, picture.section.has_value());
        const auto pass = [&](GLenum culled, GLenum depthTest, double strength) {
            glCullFace(culled);
            glDepthFunc(depthTest);
            program.set("uStrength", strength);
            meshes_.fineSphere().draw(globes);
        };
        pass(GL_FRONT, GL_LESS, 0.4);
        pass(GL_BACK, GL_GEQUAL, 0.5);
        pass(GL_BACK, GL_LESS, 1);
    }

    void drawShadows(const Picture& picture, const Batches& casters, const Sunlight& sunlight) {
        impostors_.drawCasters(shadows_.toClip(), shadows_.square(), sunlight.texels());
        meshes_.draw(casters, [&](Form form) -> const Program& {
            const Program& program = programs_.get(form, Finish::Depth, picture.section.has_value());
            program.use();
            program.set("uToClip", shadows_.toClip());
            program.set("uSun", sunAxes().column[2]);
            applySection(program, picture.camera, picture.section);
            return program;
        });
    }

    void drawPlanes(const Picture& picture, std::span<const BodyIndex> planes) {
        const Program& program = use(picture, Form::Ground, litFinish(picture), false);
        for (const BodyIndex i : planes) {
            const Vec3f color = picture.model->info[i].color.value_or(kGroundColor);
            drawPlane(program, picture, picture.model->bodies[i].originPose(picture.poses[i]),
                      picture.look.muted ? 0.4F * (color + kBackdrop) : color);
        }
        if (!planes.empty() || !picture.look.grid) return;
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

    /// Multisampling costs a software renderer two or three times the rest of a picture, and this far less.
    void smoothEdges(const Camera& camera, const Cover& cover) const {
        if (!cover.scissor(camera, 1)) return;
        glEnable(GL_SCISSOR_TEST);
        glDisable(GL_BLEND);
        glDisable(GL_DEPTH_TEST);
        glBindTexture(GL_TEXTURE_2D, scratch_.texture());
        smooth_.use();
        smooth_.set("uPixelSize", 1 / camera.width, 1 / camera.height);
        square_.draw();
        glDisable(GL_SCISSOR_TEST);
    }

    Rosters rosters_;
    BatchMeshes meshes_;
    ImpostorPasses impostors_;
    DrawCounts counts_;
    Mesh square_{squareMesh()};
    Paving paving_;
    Programs programs_;
    Ink ink_;
    Program smooth_{{"screen.vert"}, {"smooth.frag"}};
    ShadowMap shadows_;
    Target scratch_;
    glm::mat4 toClip_{1};
    GLint maxSamples_ = 0;
};

Renderer::Renderer() : passes_(std::make_unique<Passes>()) {}

Renderer::~Renderer() = default;

void Renderer::draw(const Picture& picture, Target& target, const Shortcuts& shortcuts) {
    passes_->draw(picture, target, shortcuts);
}

DrawCounts Renderer::counts() const { return passes_->counts(); }

std::size_t Renderer::meshesHeld() const { return passes_->meshesHeld(); }

bool View::update(Renderer& renderer, Picture picture) {
    if (const bool known = std::exchange(alike_, picture.poses).sharedWith(picture.poses); drawn_) {
        if (known) picture.poses = drawn_->poses;
        if (looksSame(*drawn_, picture)) return false;
        picture.poses = alike_;
    }
    renderer.draw(picture, target_);
    drawn_ = std::move(picture);
    return true;
}

}  // namespace jostle::render
