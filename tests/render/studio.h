#pragma once

#include <catch2/catch_test_macros.hpp>

#include "render/offscreen.h"
#include "render/renderer.h"

namespace jostle::render {

inline constexpr int kSide = 160;

/// Draws red bodies, so that a pixel tells at once whether it shows one.
class Studio {
public:
    Studio() {
        try {
            context_.emplace();
        } catch (const GlError& error) {
            SKIP(error.what());
        }
        renderer.emplace();
    }

    void add(const Shape& shape, double mass, const Pose& pose) { model.addBody({"", shape, mass, 0, pose, {}, {}}); }
    void add(const BodySpec& spec) { model.addBody(spec); }
    void clear() { model = {}; }

    [[nodiscard]] Picture picture(Quality quality = Quality::Fast) const {
        Picture result;
        result.camera = {{}, 5, -1.15, 0.5, kSide, kSide};
        result.look.quality = quality;
        result.model = std::make_shared<Model>(model);
        result.colors = std::make_shared<std::vector<Vec3f>>(model.bodies.size(), Vec3f{1, 0, 0});
        for (const BodyInfo& info : model.info) result.poses.edit().push_back(info.initialPose);
        return result;
    }

    Image draw(const Picture& picture, const Shortcuts& shortcuts = {}) {
        Target target;
        renderer->draw(picture, target, shortcuts);
        return readPixels(target.framebuffer(), kSide, kSide);
    }

    Model model;

private:
    std::optional<OffscreenContext> context_;

public:
    std::optional<Renderer> renderer;  ///< After the context, so that it goes first.
};

inline int redPixels(const Image& image) {
    int red = 0;
    for (std::size_t i = 0; i < image.rgb.size(); i += 3) red += image.rgb[i] > image.rgb[i + 2] + 40 ? 1 : 0;
    return red;
}

inline int channelAt(const Image& image, const Pixel& pixel, int channel) {
    return image.rgb[3 * ((kSide - 1 - static_cast<int>(pixel.y)) * kSide + static_cast<int>(pixel.x)) + channel];
}

inline int greenAt(const Image& image, const Pixel& pixel) { return channelAt(image, pixel, 1); }

inline int pixelsUnequal(const Image& a, const Image& b) {
    int unequal = 0;
    for (std::size_t i = 0; i < a.rgb.size(); i += 3)
        unequal += std::equal(&a.rgb[i], &a.rgb[i] + 3, &b.rgb[i]) ? 0 : 1;
    return unequal;
}

inline int pixelsChanged(const Image& a, const Image& b) {
    int changed = 0;
    for (std::size_t i = 0; i < a.rgb.size(); i += 3) {
        changed += std::abs(a.rgb[i] - b.rgb[i]) + std::abs(a.rgb[i + 1] - b.rgb[i + 1]) > 20 ? 1 : 0;
    }
    return changed;
}

}  // namespace jostle::render
