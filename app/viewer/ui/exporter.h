#pragma once

#include "app/viewer/ui/exporter_dialog.h"

namespace jostle::app {

class Filming;
class Viewport;

/// Asks where to save, and writes the files or has physics write them. It also keeps the window from closing on work
/// that is not saved.
class Exporter {
public:
    Exporter();
    ~Exporter();
    Exporter(const Exporter&) = delete;
    Exporter& operator=(const Exporter&) = delete;
    Exporter(Exporter&&) = delete;
    Exporter& operator=(Exporter&&) = delete;

    /// Takes up UiState::exportAsked, and draws its dialogs. Call inside an ImGui frame, after the viewport's build().
    /// `answered` says that the snapshot has seen every command.
    void build(const Frame& frame, Viewport& viewport, bool answered);

    /// Call it once the window is drawn.
    void afterDraw(const Viewport& viewport);

    /// While it is, the window must not rest, and keys are the exporter's.
    [[nodiscard]] bool active() const { return dialog_ || job_ || closing_ != Closing::No || news_; }

    [[nodiscard]] bool wantsContacts() const { return job_ && job_->kind == Export::Contacts; }

    /// The user wants the window closed.
    void askToClose() { closing_ = Closing::Asked; }
    [[nodiscard]] bool mayClose() const { return closing_ == Closing::Now; }

private:
    enum class Closing : std::uint8_t { No, Asked, AfterSaving, Now };

    /// What the exporter writes itself, once the snapshot is ready.
    struct Job {
        Export kind;
        std::string path;
        bool pictureDue = false;
        bool capturing = false;  ///< The viewport has been told.
    };

    void ask(const Frame& frame, Export kind);
    void answer(const Frame& frame);
    void begin(const Frame& frame, Export kind, const std::string& path);
    void work(const Frame& frame, bool settled);
    void end(std::optional<Tell> news);
    void succeed(const std::string& detail = {});

    /// Runs `action`, and ends the job with the message of what it throws.
    void guarded(const std::function<void()>& action);
    void guardClosing(const Frame& frame, bool answered);

    std::optional<SaveDialog> dialog_;
    std::filesystem::path folder_;  ///< Of the last file.
    std::optional<Job> job_;
    std::unique_ptr<Filming> filming_;
    std::optional<Tell> news_;
    std::optional<std::int64_t> returnTo_;
    bool resume_ = false;  ///< It has paused the run.
    Closing closing_ = Closing::No;
};

/// The toolbar's button, and its menu.
void drawSaveMenu(const Frame& frame, const Rect& button);

}  // namespace jostle::app
