#pragma once

#include "app/viewer/ui/folders.h"
#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// Begins a modal card of that width in design units, in the middle of the window. If it returns true, pair it with
/// ImGui::EndPopup().
bool beginDialog(std::string_view title, float width);

/// Closes the one that was not drawn in this frame.
void closeIdleDialog();

/// Where a name that was typed leads.
struct SaveTarget {
    std::filesystem::path path;  ///< With the extension.
    bool isFolder = false;       ///< What was typed names one, to go into.
    bool exists = false;
    std::string fault{};  ///< Why nothing can be saved there.
};

SaveTarget saveTargetOf(const std::filesystem::path& base, const std::string& typed, std::string_view extension);

/// Asks for a file's name, and again before it replaces a file.
class SaveDialog {
public:
    enum class Answer : std::uint8_t { None, Save, Cancel };

    SaveDialog(Export kind, std::filesystem::path folder, std::string name);

    /// `detail` follows the kind's own description.
    Answer draw(const Frame& frame, const std::string& detail);

    [[nodiscard]] Export kind() const { return kind_; }
    [[nodiscard]] const std::filesystem::path& path() const { return target_.path; }

private:
    void goTo(const std::filesystem::path& folder);
    void followTyping();
    bool accept();

    void drawFolder(const Frame& frame);
    void drawList(const Frame& frame);
    void drawField(const Frame& frame);
    Answer drawButtons(const Frame& frame);

    Export kind_;
    std::filesystem::path base_;  ///< What is typed is relative to it.
    std::string typed_, name_;    ///< The latter is the last that was a file's.
    int fieldVersion_ = 0;        ///< Rises when the text is replaced, as ImGui keeps a copy of its own.
    bool wantsKeys_ = true;

    SaveTarget target_;
    std::filesystem::path listed_;
    std::vector<FolderEntry> entries_;
    bool confirming_ = false;
};

}  // namespace jostle::app
