#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

struct ExportInfo {
    std::string_view key;  ///< Names its row of the menu.
    std::string_view label, keys;
    std::string_view title;  ///< Of its dialog.
    std::string_view extension;
    std::string_view help;
};

const ExportInfo& infoOf(Export kind);

/// The file to which Export::Scene goes without a question; empty if there is none.
std::string sceneFileOf(const Snapshot& snapshot);

/// A file's name to begin with, such as "tower-frame120.png".
std::string suggestedName(const Frame& frame, Export kind);

}  // namespace jostle::app
