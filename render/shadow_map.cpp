#include "render/shadow_map.h"

#include <algorithm>
#include <limits>

namespace jostle::render {
namespace {

constexpr double kHuge = std::numeric_limits<double>::max();
constexpr double kUnseenTexelPixels = 1.8;

void setSampling(GLuint sampler) {
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

}  // namespace

Mat3 sunAxes() {
    const Vec3 toSun = normalized(Vec3{-0.42, -0.55, 0.85});
    const Vec3 across = normalized(cross({0, 0, 1}, toSun));
    return {{across, cross(toSun, across), toSun}};
}

ShadowMap::ShadowMap() { setSampling(comparison_.id()); }

void ShadowMap::begin(const Picture& picture, std::span<const Ball> casters) {
    // A crowd's shadows are thin and lie all over the view, so a finer map read less often is both better and quicker.
    const bool crowded = picture.model->crowd != nullptr;
    const int size = picture.look.quality == Quality::Best ? 2048 : crowded ? 1024 : 512;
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
    fit(picture, casters);
    taps_ = crowded && side_ / size_ < kUnseenTexelPixels * picture.camera.metresPerPixel() ? 1 : 4;
}

void ShadowMap::fit(const Picture& picture, std::span<const Ball> casters) {
    const Camera& camera = picture.camera;
    const Mat3 axes = sunAxes();
    const Vec3 focus = axes.transposedTimes(camera.target);
    const double reach = 1.2 * std::max(camera.width, camera.height) * camera.metresPerPixel();

    Vec3 low{kHuge, kHuge, kHuge}, high = -low;
    for (const auto& [centre_W, radius] : casters) {
        const Vec3 centre = axes.transposedTimes(centre_W);
        if (std::max(std::abs(centre.x - focus.x), std::abs(centre.y - focus.y)) > reach + radius) continue;
        for (int axis = 0; axis < 3; ++axis) {
            const double limit = axis == 2 ? kHuge : reach;
            low[axis] = std::min(low[axis], std::max(centre[axis] - radius, focus[axis] - limit));
            high[axis] = std::max(high[axis], std::min(centre[axis] + radius, focus[axis] + limit));
        }
    }
    enabled_ = low.x < high.x;
    if (!enabled_) return;

    // Sizes go in steps and the centre by whole texels, so that the shadows of still bodies do not crawl.
    const double needed = 1.12 * std::max({high.x - low.x, high.y - low.y, 0.4 * reach});
    side_ = std::exp2(std::ceil(3 * std::log2(needed)) / 3);
    range_ = 1.1 * (high.z - low.z);
    const double texel = side_ / size_;
    const Vec3 middle = 0.5 * (low + high);
    const Vec3 centre{texel * std::round(middle.x / texel), texel * std::round(middle.y / texel), middle.z};
    const Vec3 offset = axes.transposedTimes(camera.eye()) - centre, scale{2 / side_, 2 / side_, -2 / range_};
    for (int row = 0; row < 3; ++row) {
        for (int k = 0; k < 3; ++k) toClip_[k][row] = static_cast<float>(scale[row] * axes.column[row][k]);
        toClip_[3][row] = static_cast<float>(scale[row] * offset[row]);
    }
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
    program.set("uShadowSide", side_);
    program.set("uShadowRange", range_);
    program.set("uShadowTaps", taps_);
    program.set("uShadowsOn", enabled_ ? 1 : 0);
    program.set("uSun", sunAxes().column[2]);
}

}  // namespace jostle::render
