#include "app/viewer/ui/folders.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "engine/io/names.h"

#include "engine/io/fclib/fclib.h"

namespace jostle::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kNumberWidth = 12;

/// In lower case, with each number padded to one width.
std::string sortKey(const FolderEntry& entry) {
    std::string key = entry.folder ? "0" : "1";
    const std::string name = lowerCase(entry.name);
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
        if (digits > 0) key.append(kNumberWidth - std::min(digits, kNumberWidth), '0');
        key += name.substr(at, std::max<std::size_t>(digits, 1));
        at += std::max<std::size_t>(digits, 1);
    }
    return key + '\0' + entry.name;
}

/// A file manager copies a path as a URL, in which a space is "%20".
std::string pathOfUrl(std::string_view url) {
    std::string path;
    const auto isHex = [&](std::size_t at) {
        return at < url.size() && std::isxdigit(static_cast<unsigned char>(url[at])) != 0;
    };
    for (std::size_t at = std::string_view("file://").size(); at < url.size(); ++at) {
        const bool escape = url[at] == '%' && isHex(at + 1) && isHex(at + 2);
        path += escape ? static_cast<char>(std::stoi(std::string(url.substr(at + 1, 2)), nullptr, 16)) : url[at];
        if (escape) at += 2;
    }
    return path;
}

}  // namespace

FolderListing listFolder(const fs::path& folder) {
    std::vector<std::pair<std::string, FolderEntry>> keyed;
    std::error_code error, ignored;
    for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator(); at.increment(error)) {
        FolderEntry entry{at->path().filename().string(), at->is_directory(ignored)};
        if (at->is_regular_file(ignored)) entry.bytes = at->file_size(ignored);
        keyed.emplace_back(sortKey(entry), entry);
    }
    std::ranges::sort(keyed, {}, &std::pair<std::string, FolderEntry>::first);
    FolderListing listing{{}, error ? error.message() : ""};
    for (auto& [key, entry] : keyed) listing.entries.push_back(std::move(entry));
    return listing;
}

std::string_view kindOfFile(std::string_view name) {
    const std::string extension = lowerCase(fs::path(name).extension().string());
    if (extension == ".json") return "Scene";
    if (extension == ".jrec") return "Recording";
    if (fclib::isProblemPath(std::string(name))) return "FCLIB";
    if (extension == ".urdf") return "URDF";
    return extension == ".xml" || extension == ".mjcf" ? "MJCF" : "";
}

std::vector<FolderEntry> matchingEntries(const FolderListing& listing, const std::string& fragment, bool all) {
    const std::string sought = lowerCase(fragment);
    std::vector<FolderEntry> found;
    std::ranges::copy_if(listing.entries, std::back_inserter(found), [&](const FolderEntry& entry) {
        const bool hidden = entry.name.starts_with('.') && !fragment.starts_with('.');
        const bool wanted =
            all || entry.name == fragment || (!hidden && (entry.folder || !kindOfFile(entry.name).empty()));
        return wanted && lowerCase(entry.name).find(sought) != std::string::npos;
    });
    std::ranges::stable_partition(found,
                                  [&](const FolderEntry& entry) { return lowerCase(entry.name).starts_with(sought); });
    std::ranges::stable_partition(found, [&](const FolderEntry& entry) { return entry.name == fragment; });
    return found;
}

TypedPath readTypedPath(const fs::path& base, const std::string& typed) {
    constexpr std::string_view kPadding = " \t\r\n\"'";
    std::string text = typed.substr(std::min(typed.find_first_not_of(kPadding), typed.size()));
    text.erase(text.find_last_not_of(kPadding) + 1);
    if (text.starts_with("file://")) text = pathOfUrl(text);
    if (const fs::path home = homeFolder(); !home.empty() && (text == "~" || text.starts_with("~/"))) {
        text.replace(0, 1, home.string() + "/");
    }
    if (text == ".." || text.ends_with("/..")) text += '/';

    const std::size_t name = text.rfind('/') + 1;
    const fs::path folder = (base / text.substr(0, name)).lexically_normal();
    return {folder.has_filename() ? folder : folder.parent_path(), text.substr(name)};
}

fs::path homeFolder() {
    const char* home = std::getenv("HOME");
    return home == nullptr ? "" : home;
}

}  // namespace jostle::app
