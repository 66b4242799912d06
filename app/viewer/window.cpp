#include "app/viewer/window.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_impl_glfw.h>
#include <imgui_internal.h>
#include <png.h>

#include <cmath>
#include <cstdlib>
#include <utility>
#include <vector>

#include "app/viewer/viewer.h"

namespace jostle::app {

/// The bytes of "jostle.png", which the build embeds.
std::string_view iconFile(std::string_view name);

namespace {

[[noreturn]] void fail(std::string_view what) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    const std::string message = fmt::format("{} ({})", what, cause == nullptr ? "no cause given" : cause);
    glfwTerminate();
    throw DisplayError(message);
}

/// On Wayland the compositor places and scales a window, and takes its icon from the desktop entry.
bool isWayland() { return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND; }

void setIcon(GLFWwindow* window) {
    const std::string_view file = iconFile("jostle.png");
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    if (png_image_begin_read_from_memory(&png, file.data(), file.size()) == 0) return;
    png.format = PNG_FORMAT_RGBA;
    std::vector<unsigned char> pixels(std::size_t{4} * png.width * png.height);
    if (png_image_finish_read(&png, nullptr, pixels.data(), 0, nullptr) == 0) return;
    const GLFWimage icon{static_cast<int>(png.width), static_cast<int>(png.height), pixels.data()};
    glfwSetWindowIcon(window, 1, &icon);
}

/// What a monitor leaves to windows.
struct WorkArea {
    int x = 0, y = 0, width = 0, height = 0;

    explicit WorkArea(GLFWmonitor* monitor) { glfwGetMonitorWorkarea(monitor, &x, &y, &width, &height); }

    [[nodiscard]] bool holds(const std::array<int, 2>& point) const {
        return point[0] >= x && point[0] < x + width && point[1] >= y && point[1] < y + height;
    }
};

}  // namespace

Window::Window(const WindowPlace& place, bool exact) : place_(place) {
    // Left to choose, GLFW tries Wayland first, whose library complains aloud where there is none.
    if (std::getenv("WAYLAND_DISPLAY") == nullptr && glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE) {
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    }
    if (glfwInit() == GLFW_FALSE) fail("there is no display");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    for (const int hint : {GLFW_X11_CLASS_NAME, GLFW_X11_INSTANCE_NAME, GLFW_WAYLAND_APP_ID}) {
        glfwWindowHintString(hint, "jostle");  // The desktop entry's name.
    }
    window_ = glfwCreateWindow(place.width, place.height, "jostle", nullptr, nullptr);
    if (window_ == nullptr) fail("the display offers no window with OpenGL 3.3");

    glfwSetWindowSizeLimits(window_, 320, 240, GLFW_DONT_CARE, GLFW_DONT_CARE);
    if (!exact && !isWayland()) fitMonitor();
    if (!isWayland()) setIcon(window_);
    if (place.maximized) glfwMaximizeWindow(window_);
    glfwShowWindow(window_);
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(window_, this);
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        if (count > 0) static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_ = paths[0];
    });
    ImGui_ImplGlfw_InitForOpenGL(window_, true);
}

Window::~Window() {
    ImGui_ImplGlfw_Shutdown();
    glfwTerminate();
}

void Window::fitMonitor() {
    int count = 0, width = 0, height = 0;
    GLFWmonitor** first = glfwGetMonitors(&count);
    if (count == 0) return;
    const std::vector<WorkArea> areas(first, first + count);
    const auto home =
        std::ranges::find_if(areas, [&](const WorkArea& area) { return place_.corner && area.holds(*place_.corner); });
    const WorkArea& area = home != areas.end() ? *home : areas.front();
    if (area.width <= 0 || area.height <= 0) return;
    glfwGetWindowSize(window_, &width, &height);
    width = std::min(width, area.width);
    height = std::min(height, area.height);
    glfwSetWindowSize(window_, width, height);
    if (!place_.corner || home == areas.end()) return;
    const auto [x, y] = *place_.corner;
    glfwSetWindowPos(window_, std::min(x, area.x + area.width - width), std::min(y, area.y + area.height - height));
}

const WindowPlace& Window::place() {
    if (isMinimized()) return place_;
    place_.maximized = glfwGetWindowAttrib(window_, GLFW_MAXIMIZED) == GLFW_TRUE;
    if (place_.maximized) return place_;
    int width = 0, height = 0;
    float scale = 1;
    glfwGetWindowSize(window_, &width, &height);
    if (!isWayland()) {
        auto& [x, y] = place_.corner.emplace();
        glfwGetWindowPos(window_, &x, &y);
        glfwGetWindowContentScale(window_, &scale, nullptr);
    }
    place_.width = static_cast<int>(std::lround(static_cast<float>(width) / scale));
    place_.height = static_cast<int>(std::lround(static_cast<float>(height) / scale));
    return place_;
}

bool Window::takeCloseRequest() {
    if (glfwWindowShouldClose(window_) == GLFW_FALSE) return false;
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    if (isMinimized()) glfwRestoreWindow(window_);
    return true;
}

bool Window::isMinimized() const {
    int width = 0, height = 0;
    glfwGetFramebufferSize(window_, &width, &height);
    return width == 0 || height == 0 || glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE;
}

bool Window::waitForEvents(double seconds) {
    const double start = glfwGetTime();
    glfwWaitEventsTimeout(seconds);
    return glfwGetTime() - start < seconds || !ImGui::GetCurrentContext()->InputEventsQueue.empty();
}

bool Window::takeInput() {
    glfwPollEvents();
    ImGui_ImplGlfw_NewFrame();
    return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
}

std::optional<std::string> Window::takeDroppedFile() { return std::exchange(dropped_, std::nullopt); }

void Window::setTitle(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void Window::present() { glfwSwapBuffers(window_); }

void Window::hide() { glfwHideWindow(window_); }

float Window::displayScale() const {
    // Where the framebuffer is denser than the window's coordinates, that already is the scale.
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    return std::max(scale / ImGui::GetIO().DisplayFramebufferScale.x, 1.0F);
}

double Window::refreshRate() {
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode* mode = monitor == nullptr ? nullptr : glfwGetVideoMode(monitor);
    return mode == nullptr ? 60 : std::max(mode->refreshRate, 60);
}

}  // namespace jostle::app
