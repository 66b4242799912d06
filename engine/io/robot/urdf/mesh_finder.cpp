#include "engine/io/robot/urdf/mesh_finder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "engine/io/names.h"

namespace jostle::robot {
namespace {

using std::filesystem::path;

constexpr std::size_t kMostParents = 5;

std::vector<std::string> split(const std::string& text, char separator) {
    std::istringstream stream(text);
    std::vector<std::string> items;
    for (std::string item; std::getline(stream, item, separator);) {
        if (!item.empty()) items.push_back(item);
    }
    return items;
}

std::vector<std::string> foldersIn(const char* variable) {
    const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
    return split(value == nullptr ? "" : value, ':');
}

}  // namespace

struct MeshFinder::Reference {
    explicit Reference(std::string text) {
        std::ranges::replace(text, '\\', '/');
        if (const std::size_t mark = text.rfind("://"); mark != std::string::npos) {
            inPackage = !lowerCase(text.substr(0, mark)).ends_with("file");
            text.erase(0, mark + 3);
            for (std::size_t at = 0; (at = text.find("%20", at)) != std::string::npos;) text.replace(at, 3, " ");
        }
        names = split(text, '/');
        if (names.empty()) names.emplace_back();
        whole = text;
    }

    /// Without its first `count` names.
    [[nodiscard]] path tail(std::size_t count) const {
        path rest;
        for (std::size_t i = count; i < names.size(); ++i) rest /= names[i];
        return rest;
    }

    bool inPackage = false;
    path whole;
    std::vector<std::string> names;
};

MeshFinder::MeshFinder(const std::string& urdfPath, const RobotOptions& options, Notes& notes)
    : options_(options), notes_(notes) {
    std::error_code ignored;
    const path file = options.files ? path(urdfPath) : std::filesystem::absolute(urdfPath, ignored);
    folders_.push_back(file.lexically_normal().parent_path());
    while (folders_.size() <= kMostParents && folders_.back().has_relative_path()) {
        folders_.push_back(folders_.back().parent_path());
    }
}

std::optional<path> MeshFinder::existing(const path& candidate) const {
    const path found = options_.files ? candidate.lexically_normal() : findFile({}, candidate.string());
    return isFile(found, options_.files) ? std::optional(found) : std::nullopt;
}

std::vector<path> MeshFinder::statedPlaces(const Reference& reference) const {
    if (!reference.inPackage) return {folders_[0] / reference.whole};
    const std::string& package = reference.names[0];
    std::vector<path> places;
    if (const auto mapped = options_.packages.find(package); mapped != options_.packages.end()) {
        places.push_back(mapped->second / reference.tail(1));
    }
    for (const std::string& folder : foldersIn("ROS_PACKAGE_PATH")) {
        places.push_back(folder / reference.tail(0));
        if ((path(folder) / "").parent_path().filename() == package) places.push_back(folder / reference.tail(1));
    }
    for (const std::string& prefix : foldersIn("AMENT_PREFIX_PATH")) {
        places.push_back(path(prefix) / "share" / reference.tail(0));
    }
    return places;
}

std::optional<path> MeshFinder::find(const std::string& text, const Place& place) {
    const Reference reference(text);
    for (const path& stated : statedPlaces(reference)) {
        const auto found = existing(stated);
        if (found && found->lexically_normal() != stated.lexically_normal()) {
            notes_.repaired(place, "a file's name is in other letter case", inQuotes(reference.names.back()));
        }
        if (found) return found;
    }
    for (std::size_t dropped = 0; dropped < reference.names.size(); ++dropped) {
        // Far away, a file of the same name alone is more likely another robot's.
        const bool nameAlone = dropped + 1 == reference.names.size();
        const std::vector<path> near{folders_[0], folders_[0] / "meshes", folders_[0].parent_path() / "meshes"};
        for (const path& folder : nameAlone ? near : folders_) {
            const auto found = existing(folder / reference.tail(dropped));
            if (!found) continue;
            const path said = path(text).parent_path(), meant = found->parent_path().lexically_relative(folders_[0]);
            notes_.repaired(place, "meshes were found near the file",
                            fmt::format("{:?} is taken to be {:?}", said.string(), meant.string()));
            return found;
        }
    }
    return std::nullopt;
}

std::string MeshFinder::advice(const std::string& text) const {
    const Reference reference(text);
    std::string tried;
    for (const path& stated : statedPlaces(reference)) tried += stated.string() + ", ";
    return fmt::format("Tried {}{}ever shorter tails of that path under {} and its parents up to {}. {}", tried,
                       tried.empty() ? "" : "and ", folders_[0].string(), folders_.back().string(),
                       reference.inPackage
                           ? fmt::format("Put the mesh there, or add the folder that holds the package {} to "
                                         "ROS_PACKAGE_PATH.",
                                         inQuotes(reference.names[0]))
                           : "Put the mesh there, or correct its name.");
}

}  // namespace jostle::robot
