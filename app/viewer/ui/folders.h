// What the file dialog knows of the disk.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace jostle::app {

struct FolderEntry {
    std::string name;
    bool folder = false;
    std::uintmax_t bytes = 0;
};

struct FolderListing {
    std::vector<FolderEntry> entries;  ///< Folders first, and by name as one would count: 2 before 10.
    std::string error;                 ///< Why it cannot be read; empty if it can.
};

FolderListing listFolder(const std::filesystem::path& folder);

/// "Scene", "Recording", "URDF" or "MJCF", by the extension in any letter case; empty for another file.
std::string_view kindOfFile(std::string_view name);

/// The entries whose names hold `fragment` in any letter case, with those that begin with it first. Unless `all`, only
/// folders, scenes, recordings and robots, and a hidden one only if the fragment begins with a dot.
std::vector<FolderEntry> matchingEntries(const FolderListing& listing, const std::string& fragment, bool all);

/// What a path that is being typed stands for.
struct TypedPath {
    std::filesystem::path folder;  ///< Up to its last slash.
    std::string fragment;          ///< The rest.
};

/// A relative path starts from `base`. People paste paths with quotes, spaces, a tilde or "file://".
TypedPath readTypedPath(const std::filesystem::path& base, const std::string& typed);

/// Empty if there is none.
std::filesystem::path homeFolder();

}  // namespace jostle::app
