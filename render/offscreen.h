#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace jostle::render {

/// An OpenGL 3.3 core context that needs no display, current on its thread while it lives.
class OffscreenContext {
public:
    /// Throws GlError.
    OffscreenContext();

private:
    std::shared_ptr<void> display_;
};

struct Image {
    int width = 0, height = 0;
    std::vector<std::uint8_t> rgb;  ///< Rows from the bottom up, as OpenGL has them.
};

Image readPixels(unsigned framebuffer, int width, int height);

/// Atomically. Throws InputError.
void writePng(const Image& image, const std::string& path);

}  // namespace jostle::render
