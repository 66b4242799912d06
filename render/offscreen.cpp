#include "render/offscreen.h"

#include <epoxy/egl.h>
#include <fmt/format.h>
#include <png.h>

#include <array>

#include "engine/io/atomic_file.h"
#include "engine/io/input_error.h"
#include "render/gl.h"

namespace jostle::render {
namespace {

/// Mesa's surfaceless platform, then each card, which is how other drivers go without a display.
std::vector<EGLDisplay> candidateDisplays() {
    std::vector<EGLDisplay> displays;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
        displays.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    }
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device")) {
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        eglQueryDevicesEXT(devices.size(), devices.data(), &count);
        for (EGLint i = 0; i < count; ++i) {
            displays.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
        }
    }
    return displays;
}

bool makeContextCurrent(EGLDisplay display) {
    constexpr std::array<EGLint, 7> kCore33{
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return false;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kCore33.data());
    return context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
}

void closeDisplay(EGLDisplay display) {
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
}

}  // namespace

OffscreenContext::OffscreenContext() {
    if (!epoxy_has_egl()) throw GlError("cannot draw off screen: there is no EGL library (libegl1 on Debian)");
    for (EGLDisplay display : candidateDisplays()) {
        display_.reset(display, closeDisplay);
        if (makeContextCurrent(display)) return;
    }
    throw GlError("cannot draw off screen: no EGL driver offers OpenGL 3.3 (Mesa's is libegl-mesa0 on Debian)");
}

Image readPixels(unsigned framebuffer, int width, int height) {
    Image image{width, height, std::vector<std::uint8_t>(std::size_t{3} * width * height)};
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, image.rgb.data());
    return image;
}

void writePng(const Image& image, const std::string& path) {
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    png.width = image.width;
    png.height = image.height;
    png.format = PNG_FORMAT_RGB;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::vector<char> bytes(size);
    if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.rgb.data(), -3 * image.width, nullptr) == 0) {
        throw InputError(fmt::format("{}: cannot encode the picture: {}.", path, png.message));
    }
    writeFileAtomically(path, {bytes.data(), size});
}

}  // namespace jostle::render
