#include "render/shadow_map.h"

namespace jostle::render {
namespace {

constexpr double kUnseenTexelPixels = 1.8;

void setSampling(GLuint sampler) {
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

}  // namespace

ShadowMap::ShadowMap() { setSampling(comparison_.id()); }

bool ShadowMap::begin(const Picture& picture, const Sunlight& sunlight, const SunBox& casters) {
    const int size = sunlight.texels();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    if (size != size_) {
        size_ = size;
        allocateTexture(depth_, GL_DEPTH_COMPONENT32F, size, size, GL_NEAREST);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth_.id(), 0);
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    }
    glViewport(0, 0, size, size);
    glClear(GL_DEPTH_BUFFER_BIT);
    const std::optional<ShadowSquare> fitted = sunlight.fit(casters);
    enabled_ = fitted.has_value();
    if (!enabled_) return false;

    const Mat3 axes = sunAxes();
    square_ = *fitted;
    const Vec3 offset = axes.transposedTimes(picture.camera.eye()) - square_.centre;
    taps_ = picture.model->crowd && square_.side / size < kUnseenTexelPixels * picture.camera.metresPerPixel() ? 1 : 4;
    const Vec3 scale{2 / square_.side, 2 / square_.side, -2 / square_.range};
    for (int row = 0; row < 3; ++row) {
        for (int k = 0; k < 3; ++k) toClip_[k][row] = static_cast<float>(scale[row] * axes.column[row][k]);
        toClip_[3][row] = static_cast<float>(scale[row] * offset[row]);
    }
    return true;
}

void ShadowMap::apply(const Program& program) const {
    // The same texture twice: as depths, and compared and filtered.
    for (const GLuint unit : {2U, 1U}) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, depth_.id());
    }
    glBindSampler(1, comparison_.id());
    glActiveTexture(GL_TEXTURE0);
    program.set("uShadowTest", 1);
    program.set("uShadowDepth", 2);
    program.set("uToShadow", toClip_);
    program.set("uShadowTexel", 1.0 / size_);
    program.set("uShadowSide", square_.side);
    program.set("uShadowRange", square_.range);
    program.set("uShadowTaps", taps_);
    program.set("uShadowsOn", enabled_ ? 1 : 0);
    program.set("uSun", sunAxes().column[2]);
}

}  // namespace jostle::render
