#include "app/viewer/window.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_impl_glfw.h>
#include <imgui_internal.h>

#include <cstdlib>
#include <utility>

#include "app/viewer/viewer.h"

namespace jostle::app {
namespace {

[[noreturn]] void fail(std::string_view what) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    const std::string message = fmt::format("{} ({})", what, cause == nullptr ? "no cause given" : cause);
    glfwTerminate();
    throw DisplayError(message);
}

}  // namespace

Window::Window(int width, int height) {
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
    window_ = glfwCreateWindow(width, height, "jostle", nullptr, nullptr);
    if (window_ == nullptr) fail("the display offers no window with OpenGL 3.3");

    glfwSetWindowSizeLimits(window_, 320, 240, GLFW_DONT_CARE, GLFW_DONT_CARE);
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
