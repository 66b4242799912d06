// What the viewer keeps from one start to the next. docs/install.md describes the file.
#pragma once

#include <filesystem>

#include "app/viewer/ui/frame.h"
#include "app/viewer/window_place.h"

namespace jostle::app {

/// Nothing that changes a simulation is among them.
struct Preferences {
    WindowPlace window;
    UiState ui;                                         ///< Only its choices of what to show, and how.
    std::size_t historyBudget = kDefaultHistoryBudget;  ///< [bytes]
};

/// In the user's configuration folder; empty if the environment names none.
std::filesystem::path preferencesPath();

/// What is missing or cannot be used keeps its default. The latter also adds a warning.
Preferences readPreferences(const std::filesystem::path& path, std::vector<std::string>& warnings);

/// Writes what differs between `before` and `after` into the file as it is now. So a flag of one start does not stick,
/// and what another window or a later release has written stays. Throws InputError.
void savePreferences(const std::filesystem::path& path, const Preferences& before, const Preferences& after);

}  // namespace jostle::app
