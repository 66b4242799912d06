#pragma once

#include "app/viewer/ui/folders.h"
#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// Chooses a file to open, while UiState::choosingFile holds. All typing goes to its field, which takes a whole path
/// or narrows the list.
class FileDialog {
public:
    void draw(const Frame& frame);

    /// Where it is when it next shows. Otherwise that is the running file's folder, or where it last was.
    void startIn(const std::filesystem::path& folder) { start_ = folder; }

    [[nodiscard]] const std::filesystem::path& folder() const { return shown_.folder; }

private:
    void begin(const Frame& frame);
    void goTo(const std::filesystem::path& folder);
    void goUp();
    void retype(std::string text);
    void followTyping();
    void takeKeys(const Frame& frame);
    void complete();
    void accept(const Frame& frame);

    void drawPlaces(const Frame& frame, Rect area);
    void drawTrail(const Frame& frame, Rect row);
    void drawField(const Frame& frame, const Rect& box);
    void drawList(const Frame& frame, const Rect& area);
    void drawButtons(const Frame& frame, Rect row);
    [[nodiscard]] std::string whyEmpty() const;

    std::filesystem::path start_, base_;  ///< What is typed is relative to `base_`.
    std::string typed_;
    std::optional<std::string> retyped_;  ///< Replaces what is typed, at the field's next chance.
    bool inField_ = false;
    bool allFiles_ = false;

    TypedPath shown_;
    FolderListing listing_;
    std::vector<FolderEntry> entries_;
    int chosen_ = -1;
    bool scrollToChosen_ = false;
};

}  // namespace jostle::app
