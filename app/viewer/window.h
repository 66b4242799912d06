#pragma once

#include <optional>
#include <string>

#include "app/viewer/window_place.h"

struct GLFWwindow;

namespace jostle::app {

/// A window with a current OpenGL 3.3 core context, whose input goes to the present ImGui context.
class Window {
public:
    /// Unless it is to be `exact`, it is made to fit the monitors that there are now. Throws DisplayError.
    Window(const WindowPlace& place, bool exact);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    Window(Window&&) = delete;
    Window& operator=(Window&&) = delete;

    /// Whether the user has asked to close it since the last call. It then comes back into view, for any question.
    bool takeCloseRequest();

    [[nodiscard]] bool isMinimized() const;

    /// Call it every frame, for it to know the size that a maximised window goes back to.
    const WindowPlace& place();

    /// Sleeps until there is input, or the window needs drawing. Returns false if nothing came in `seconds`.
    static bool waitForEvents(double seconds);

    /// Hands ImGui the input and the window's size. Returns whether there was any input.
    static bool takeInput();

    /// The file last dropped on the window, once.
    std::optional<std::string> takeDroppedFile();

    void setTitle(const std::string& title);
    void present();
    void hide();

    /// Of the window's coordinates to one design unit.
    [[nodiscard]] float displayScale() const;

    /// Of the primary monitor [Hz].
    [[nodiscard]] static double refreshRate();

private:
    void fitMonitor();

    GLFWwindow* window_ = nullptr;
    WindowPlace place_;
    std::string title_;
    std::optional<std::string> dropped_;
};

}  // namespace jostle::app
