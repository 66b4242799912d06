#include "engine/io/robot/mjcf/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/io/limits.h"
#include "engine/io/text_file.h"

namespace jostle::robot {
namespace {

using namespace std::string_view_literals;

constexpr std::array kIdleElements{"light"sv, "camera"sv, "sensor"sv,    "texture"sv,
                                   "skin"sv,  "custom"sv, "extension"sv, "plugin"sv};
constexpr std::array kDeformables{"flex"sv, "flexcomp"sv};
constexpr std::array kSoftness{"margin"sv, "gap"sv, "impratio"sv, "torquescale"sv};
constexpr std::array kIdleAttributes{"gravcomp"sv,   "actuatorgravcomp"sv, "fluidshape"sv, "fluidcoef"sv,
                                     "surfacevel"sv, "adhesion"sv,         "delay"sv,      "sleep"sv};
constexpr std::array kMedium{"density"sv, "viscosity"sv, "wind"sv};
constexpr std::array kOptionsInUse{"gravity"sv, "sleep_tolerance"sv, "timestep"sv};
constexpr std::array kFlagsInUse{"sleep"sv,      "gravity"sv,   "contact"sv, "limit"sv,  "equality"sv,
                                 "constraint"sv, "actuation"sv, "spring"sv,  "damper"sv, "frictionloss"sv};

bool among(std::span<const std::string_view> list, std::string_view word) { return std::ranges::count(list, word) > 0; }

}  // namespace

MjcfSurvey::MjcfSurvey(XmlFile& file, Notes& notes) : root_(file.root().place()), notes_(notes) {
    visit(file.root(), "");
    if (const std::size_t bodies = std::ranges::count(entries_, "body", &Entry::tag); bodies > limits::kRobotLinks) {
        refuse(root_, fmt::format("the model has {} bodies, and may have {}.", bodies, limits::kRobotLinks));
    }
    logAssets();
}

/// MuJoCo reads them itself, and does not say from where.
void MjcfSurvey::logAssets() const {
    std::vector<std::filesystem::path> folders{""};
    for (const Entry& entry : entries_) {
        if (entry.tag != "compiler") continue;
        for (const char* key : {"meshdir", "assetdir"}) folders.emplace_back(entry.element.attribute(key).value_or(""));
    }
    for (const Entry& entry : entries_) {
        const auto file = entry.element.attribute("file");
        if (!file || (entry.tag != "mesh" && entry.tag != "hfield")) continue;
        for (const std::filesystem::path beside : {root_.file, entry.element.place().file}) {
            for (const auto& folder : folders) FileLog::note(beside.parent_path() / folder / *file);
        }
    }
}

void MjcfSurvey::include(const Element& element, const std::string& section) {
    const std::string name = element.requiredAttribute("file");
    auto path = std::filesystem::path(root_.file).parent_path() / name;
    if (!isFile(path)) path = std::filesystem::path(element.place().file).parent_path() / name;
    if (!isFile(path)) {
        refuse(element.place(),
               fmt::format("the included file {} was not found. Put it there, or correct its name.", path.string()));
    }
    if (knows(path)) return;
    visit(included_.emplace_back(path.string(), readTextFile(path.string()), notes_).root(), section);
}

void MjcfSurvey::attach(const Element& model) {
    const auto path = std::filesystem::path(model.place().file).parent_path() / model.attribute("file").value_or("");
    if (path.extension() != ".xml" || !isFile(path) || knows(path)) return;
    visit(included_.emplace_back(path.string(), readTextFile(path.string()), notes_).root(), "");
}

bool MjcfSurvey::knows(const std::filesystem::path& path) const {
    const auto isSame = [&](const std::string& other) {
        std::error_code ignored;
        return std::filesystem::equivalent(path, other, ignored);
    };
    return isSame(root_.file) || std::ranges::any_of(included_, isSame, &XmlFile::path);
}

void MjcfSurvey::visit(const Element& parent, const std::string& section) {
    for (const Element& element : parent.allChildren()) {
        const std::string tag = element.tag();
        const Entry entry = entries_.emplace_back(element, tag, section, element.attribute("name").value_or(""));
        if (tag == "include") {
            include(element, section);
            continue;
        }

        if (section != "default" && among(kIdleElements, tag)) {
            notes_.ignored(element.place(), "elements that have no effect here", fmt::format("<{}>", tag));
        }
        if (among(kDeformables, tag)) {
            notes_.ignored(element.place(), "deformable bodies, of which only loose particles may be left",
                           fmt::format("<{}>", tag));
        }
        if (tag == "key" && entry.name != "home") {
            notes_.ignored(element.place(), R"(keyframes but one called "home")",
                           entry.name.empty() ? "" : fmt::format("{:?}", entry.name));
        }
        if (tag == "model") attach(element);
        noteAttributes(entry);
        visit(element, section.empty() ? tag : section);
    }
}

void MjcfSurvey::noteAttributes(const Entry& entry) {
    const Place place = entry.element.place();
    for (const auto& [name, value] : entry.element.allAttributes()) {
        const std::string shown = fmt::format("<{} {}>", entry.tag, name);
        if (entry.tag == "compiler" && name == "coordinate" && value == "global") {
            refuse(place,
                   R"(coordinate="global" is old MJCF, which MuJoCo 3 refuses too. Open the file in MuJoCo 2.3.3 )"
                   "or older, save it again, and open that.");
        }
        if (entry.tag == "option" && name == "timestep") {
            notes_.ignored(place, fmt::format("the timestep of {} s, which suits MuJoCo's soft contacts. The solver "
                                              "divides each dt as it needs, and `--substeps` sets the least number",
                                              value));
        } else if (entry.tag == "option" && among(kMedium, name)) {
            notes_.ignored(place, "the drag of air or water", shown);
        } else if (name.starts_with("sol") || among(kSoftness, name) ||
                   (entry.tag == "option" && !among(kOptionsInUse, name)) ||
                   (entry.tag == "flag" && !among(kFlagsInUse, name))) {
            notes_.ignored(place, "the settings of MuJoCo's solver; contacts and limits are rigid here", shown);
        } else if ((among(kIdleAttributes, name) && entry.tag != "flag" && value != "0") ||
                   (entry.tag == "pair" && (name == "friction" || name == "condim"))) {
            notes_.ignored(place, "attributes that have no effect here", shown);
        }
    }
}

Place MjcfSurvey::placeOf(std::string_view kind, std::string_view name, int line) const {
    const Entry* best = nullptr;
    int bestScore = 0;
    for (const Entry& entry : entries_) {
        if (!kind.empty() && !entry.tag.ends_with(kind) && entry.section != kind) continue;
        const int score = (!name.empty() && (entry.name == name || entry.tag == name) ? 2 : 0) +
                          (entry.element.place().line == line ? 3 : 0);
        if (score > bestScore) std::tie(best, bestScore) = std::pair(&entry, score);
    }
    return best != nullptr ? best->element.place() : Place{root_.file, line > 0 ? line : root_.line};
}

std::optional<Place> MjcfSurvey::placeOfAsset(std::string_view path) const {
    for (const Entry& entry : entries_) {
        const std::string file = entry.element.attribute("file").value_or("");
        if (!file.empty() && path.ends_with(std::filesystem::path(file).filename().string()))
            return entry.element.place();
    }
    return std::nullopt;
}

}  // namespace jostle::robot
