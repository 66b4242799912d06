#pragma once

#include "app/viewer/ui/exporter.h"
#include "app/viewer/ui/file_dialog.h"
#include "app/viewer/ui/problem_dialog.h"
#include "app/viewer/ui/viewport.h"

namespace jostle::app {

/// Everything in the window. It reads snapshots and sends commands, and is the same on and off screen.
/// It needs a current OpenGL context, and a UiContext whose display size is set before each frame.
class Interface {
public:
    Interface(const UiState& state, std::function<void(Command)> send);
    ~Interface();
    Interface(const Interface&) = delete;
    Interface& operator=(const Interface&) = delete;
    Interface(Interface&&) = delete;
    Interface& operator=(Interface&&) = delete;

    /// Takes the input since the last frame, and lays out the next.
    void build(const Snapshot& snapshot, float displayScale, std::optional<FrameRate> frameRate);

    /// Draws the frame that was last built.
    void draw(GLuint framebuffer);

    void send(Command command);

    /// What is dropped on the window: it loads a file, and shows a folder in the file dialog.
    void open(const std::string& path);

    /// Whether nothing would change without more input: paused, with every command answered.
    [[nodiscard]] bool atRest() const { return atRest_; }

    [[nodiscard]] const UiState& state() const { return state_; }
    [[nodiscard]] const Viewport& viewport() const { return viewport_; }
    [[nodiscard]] const FileDialog& fileDialog() const { return fileDialog_; }
    [[nodiscard]] const ProblemDialog* problem() const { return problem_.get(); }
    [[nodiscard]] Exporter& exporter() { return exporter_; }
    [[nodiscard]] const std::map<std::string, Rect>& anchors() const { return anchors_; }

private:
    void follow(const Snapshot& snapshot);
    void chooseTab(const Snapshot& snapshot);
    void drawProblem(const Frame& frame);
    void drawLoading(const Frame& frame, const Rect& view);
    void drawPanels(const Frame& frame, const Layout& layout, std::optional<FrameRate> frameRate) const;

    UiState state_;
    Viewport viewport_;
    FileDialog fileDialog_;
    Exporter exporter_;
    std::unique_ptr<ProblemDialog> problem_;
    std::map<std::string, Rect> anchors_;
    std::function<void(Command)> send_;

    std::deque<Command> unanswered_;  ///< Sent, and not yet in a snapshot.
    std::uint64_t answered_ = 0;
    std::optional<Clock::time_point> loadingSince_;
    Settings settings_;
    std::optional<std::string> seenSource_;
    double seenTime_ = 0;
    int seenNotice_ = 0, seenStop_ = 0;
    bool atRest_ = false;
};

}  // namespace jostle::app
