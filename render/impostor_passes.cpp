#include "render/impostor_passes.h"

#include <fmt/format.h>

#include <glm/mat4x4.hpp>
#include <numbers>

namespace jostle::render {
namespace {

constexpr GLint kFindsUnit = 3, kRecordsUnit = 4;  ///< Of textures, after the shadow map's.
constexpr std::size_t kTexelsInRecord = sizeof(Impostor) / 16;
constexpr int kSoftTaps = 32;  ///< Of the shadow map, for all the rays of a pixel.

/// In camera distances. The depths are floats, so it costs nothing that it lies well beyond the view's far plane.
constexpr double kFindDepth = 1e6;

/// As shaders/impostor.glsl reads it.
glm::mat4 rayMatrix(const Vec3& perX, const Vec3& perY, const Vec3& direction, const Vec3& atCorner) {
    const auto column = [](const Vec3& a) { return glm::vec4(glm::dvec4(a.x, a.y, a.z, 0)); };
    return {column(perX), column(perY), column(direction), column(atCorner)};
}

/// For `rays` along each side of a pixel.
glm::mat4 viewRays(const Camera& camera, int rays) {
    const Mat3 axes = camera.axes();
    const double pixel = 1 / camera.focalLength();
    return rayMatrix(pixel / rays * axes.column[0], pixel / rays * axes.column[1], {},
                     axes * Vec3{-pixel * camera.width / 2, -pixel * camera.height / 2, -1});
}

/// The target's samples that lie in each quarter of a pixel, by rows from the bottom left.
std::array<GLbitfield, 4> samplesByQuarter() {
    GLint samples = 0;
    glGetIntegerv(GL_SAMPLES, &samples);
    std::array<GLbitfield, 4> masks{};
    for (GLuint i = 0; i < static_cast<GLuint>(std::min(samples, 32)); ++i) {
        std::array<GLfloat, 2> place{};
        glGetMultisamplefv(GL_SAMPLE_POSITION, i, place.data());
        masks[(place[0] < 0.5F ? 0 : 1) + (place[1] < 0.5F ? 0 : 2)] |= 1U << i;
    }
    return masks;
}

}  // namespace

ImpostorPasses::ImpostorPasses() {
    std::array<GLfloat, 2> pointSizes{};
    glGetFloatv(GL_POINT_SIZE_RANGE, pointSizes.data());
    largestPoint_ = pointSizes[1];
    GLint largestTexture = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largestTexture);
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &largestSide_);
    largestSide_ = std::min(largestSide_, largestTexture);
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &mostTexels_);

    glBindVertexArray(array_.id());
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
    for (GLuint i = 0; i < kTexelsInRecord; ++i) {
        glEnableVertexAttribArray(i);
        // OpenGL takes an offset in the guise of a pointer.
        glVertexAttribIPointer(i, 4, GL_UNSIGNED_INT, sizeof(Impostor),
                               reinterpret_cast<const void*>(std::size_t{16} * i));
    }
}

ImpostorLimits ImpostorPasses::begin(const Picture& picture, int samples) {
    rays_ = samples >= 4 && 2 * std::max(picture.camera.width, picture.camera.height) <= largestSide_ ? 2 : 1;
    if (kTexelsInRecord * picture.poses.size() > static_cast<std::size_t>(mostTexels_)) return {};
    const double radius = (largestPoint_ - 1) / 2;
    return {radius / rays_, radius};
}

void ImpostorPasses::upload() {
    GLint count = 0;
    for (std::size_t kind = 0; kind < starts_.size(); ++kind) {
        starts_[kind].at[0] = count;
        for (std::size_t use = 0; use < 3; ++use) {
            for (const ImpostorShard& shard : shards_) count += static_cast<GLint>(shard.lists[kind][use].size());
            starts_[kind].at[use + 1] = count;
        }
    }
    if (count == 0) return;
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
    glBufferData(GL_ARRAY_BUFFER, count * GLsizeiptr{sizeof(Impostor)}, nullptr, GL_STREAM_DRAW);
    GLintptr offset = 0;
    for (std::size_t kind = 0; kind < starts_.size(); ++kind) {
        for (std::size_t use = 0; use < 3; ++use) {
            for (const ImpostorShard& shard : shards_) {
                const auto bytes = std::as_bytes(std::span(shard.lists[kind][use]));
                if (!bytes.empty()) glBufferSubData(GL_ARRAY_BUFFER, offset, std::ssize(bytes), bytes.data());
                offset += std::ssize(bytes);
            }
        }
    }
}

const Program& ImpostorPasses::use(std::size_t kind, Stage stage) {
    const std::pair key{kind, stage};
    if (!programs_.contains(key)) {
        constexpr std::array kStages{"SHADOW", "FIND", "FAST", "BEST"};
        const std::string defines = fmt::format("#define {}\n#define {}", kind == 0 ? "ROUND" : "BOX",
                                                kStages[static_cast<std::size_t>(stage)]);
        programs_.emplace(
            key, stage < Stage::Fast
                     ? Program({"ray.glsl", "impostor.glsl", "impostor.vert"},
                               {"ray.glsl", "impostor.glsl", "impostor_depth.frag"}, defines)
                     : Program({"screen.vert"},
                               {"shadow.glsl", "light.glsl", "coat.glsl", "ray.glsl", "impostor.glsl", "impostor.frag"},
                               defines));
    }
    const Program& program = programs_.at(key);
    program.use();
    return program;
}

void ImpostorPasses::drawCasters(const glm::mat4& toClip, const ShadowSquare& square, int texels) {
    const Mat3 axes = sunAxes();
    const double texel = square.side / texels;
    glDisable(GL_CLIP_DISTANCE0);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glBindVertexArray(array_.id());
    for (std::size_t kind = 0; kind < starts_.size(); ++kind) {
        if (starts_[kind].casters() == 0) continue;
        const Program& program = use(kind, Stage::Shadow);
        program.set("uToClip", toClip);
        program.set("uRays", rayMatrix(texel * axes.column[0], texel * axes.column[1], -axes.column[2], {}));
        program.set("uViewSize", texels, texels);
        program.set("uScale", 1 / texel);
        program.set("uDepthScale", 1 / square.range);
        glDrawArrays(GL_POINTS, starts_[kind].at[1], starts_[kind].casters());
    }
}

void ImpostorPasses::drawSeen(const Picture& picture, const Cover& cover, GLuint framebuffer, const Prepare& prepare) {
    if (!cover.scissor(picture.camera, 0)) return;
    find(picture.camera, prepare);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, width_ / rays_, height_ / rays_);
    glEnable(GL_SCISSOR_TEST);
    shade(picture, prepare);
    glDisable(GL_SCISSOR_TEST);
}

void ImpostorPasses::bindFinds(int width, int height) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    glViewport(0, 0, width, height);
    if (width == width_ && height == height_) return;
    width_ = width;
    height_ = height;
    allocateTexture(finds_, GL_R32UI, width, height, GL_NEAREST);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, finds_.id(), 0);
    glBindRenderbuffer(GL_RENDERBUFFER, depth_.id());
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT32F, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth_.id());
    requireCompleteFramebuffer(width, height);
}

void ImpostorPasses::find(const Camera& camera, const Prepare& prepare) {
    bindFinds(rays_ * static_cast<int>(camera.width), rays_ * static_cast<int>(camera.height));
    constexpr std::array<GLuint, 4> kNone{};
    glClearBufferuiv(GL_COLOR, 0, kNone.data());
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glBindVertexArray(array_.id());
    for (std::size_t kind = 0; kind < starts_.size(); ++kind) {
        if (starts_[kind].seen() == 0) continue;
        const Program& program = use(kind, Stage::Find);
        prepare(program);
        program.set("uRays", viewRays(camera, rays_));
        program.set("uViewSize", width_, height_);
        program.set("uScale", rays_ * camera.focalLength());
        program.set("uDepthScale", 1 / (kFindDepth * camera.distance));
        glDrawArrays(GL_POINTS, starts_[kind].at[0], starts_[kind].seen());
    }
}

/// With four rays to a pixel, each goes to the samples in its quarter, so outlines blend with whatever lies behind.
void ImpostorPasses::shade(const Picture& picture, const Prepare& prepare) {
    glActiveTexture(GL_TEXTURE0 + kRecordsUnit);
    glBindTexture(GL_TEXTURE_BUFFER, records_.id());
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, buffer_.id());
    glActiveTexture(GL_TEXTURE0 + kFindsUnit);
    glBindTexture(GL_TEXTURE_2D, finds_.id());
    glActiveTexture(GL_TEXTURE0);
    std::array<GLbitfield, 4> masks{};
    if (rays_ > 1) {
        masks = samplesByQuarter();
        glEnable(GL_SAMPLE_MASK);
    }
    for (std::size_t kind = 0; kind < starts_.size(); ++kind) {
        if (starts_[kind].seen() == 0) continue;
        const Program& program = use(kind, picture.look.quality == Quality::Best ? Stage::Best : Stage::Fast);
        prepare(program);
        program.set("uFinds", kFindsUnit);
        program.set("uRecords", kRecordsUnit);
        program.set("uFirst", starts_[kind].at[0]);
        program.set("uEnd", starts_[kind].at[2]);
        program.set("uRays", viewRays(picture.camera, rays_));
        program.set("uRaysAcross", rays_);
        program.set("uSoftTaps", kSoftTaps / (rays_ * rays_));
        for (int ray = 0; ray < rays_ * rays_; ++ray) {
            if (rays_ > 1) glSampleMaski(0, masks[ray]);
            program.set("uRay", ray);
            program.set("uShadowTurn", ray * std::numbers::pi / 2);
            square_.draw();
        }
    }
    glDisable(GL_SAMPLE_MASK);
}

}  // namespace jostle::render
