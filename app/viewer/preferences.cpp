#include "app/viewer/preferences.h"

#include <fmt/format.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "app/viewer/ui/overlay_table.h"
#include "engine/io/atomic_file.h"
#include "engine/io/json_field.h"
#include "engine/io/reader/values.h"
#include "engine/io/text_file.h"

namespace jostle::app {
namespace {

using namespace std::string_view_literals;
using Stored = nlohmann::ordered_json;

constexpr int kPreferencesVersion = 1;

/// In the order of Tab. The others open with the scene or the selection that they are about.
constexpr std::array kLastingTabs{"scenes"sv, "solver"sv, "world"sv, "view"sv};
constexpr std::array kQualities{"automatic"sv, "fast"sv, "best"sv};
constexpr std::array kSubjects{"contacts"sv, "motors"sv, "crowd"sv};

/// These would open the next scene paused, empty or cut in two.
constexpr std::array kPassingOverlays{"error"sv, "selected"sv, "section"sv, "ghost"sv};

std::vector<std::string_view> plotKeys() {
    std::vector<std::string_view> keys;
    for (const Series& series : seriesTable()) keys.push_back(series.key);
    static_assert(kPlotCount == kSeriesCount + 4);
    keys.insert(keys.end(), {"torques", "stages", "ledger", "separation"});
    return keys;
}

/// One value of the file, by its JSON pointer.
struct Preference {
    std::string pointer;
    Stored value;
    std::function<void(const JsonField&)> read;
};

/// Ties each value of the file to its place in `all`.
class PreferenceList {
public:
    explicit PreferenceList(Preferences& all) {
        addWindow(all.window);
        addLook(all.ui);
        addPlots(all.ui);
        UiState& ui = all.ui;
        addSwitch("/snapping", ui.snapping);
        addWord("/projectile", ui.projectile, kProjectileNames);
        for (std::size_t i = 0; i < kEventKeys.size(); ++i) {
            entries.push_back({fmt::format("/events/{}", kEventKeys[i]), !ui.hiddenEvents[i],
                               [&ui, i](const JsonField& field) { ui.hiddenEvents[i] = !field.boolean(); }});
        }
        entries.push_back({"/history_mb", all.historyBudget / kMegabyte, [&all](const JsonField& field) {
                               all.historyBudget = static_cast<std::size_t>(field.number({0, 1e6, "MB"})) * kMegabyte;
                           }});
        entries.push_back({"/recent_folders", ui.recentFolders, [&ui](const JsonField& field) {
                               for (const JsonField& folder : field.elements())
                                   ui.recentFolders.push_back(folder.string());
                           }});
    }

    std::vector<Preference> entries;

private:
    void addSwitch(std::string pointer, bool& on) {
        entries.push_back({std::move(pointer), on, [&on](const JsonField& field) { on = field.boolean(); }});
    }

    void addSide(std::string pointer, int& side) {
        entries.push_back({std::move(pointer), side, [&side](const JsonField& field) {
                               side = static_cast<int>(field.number({64, 16384, "pixels"}));
                           }});
    }

    /// A choice beyond the words is null, and is not saved.
    template <class T>
    void addWord(std::string pointer, T& choice, std::span<const std::string_view> words) {
        const auto place = static_cast<std::size_t>(choice);
        entries.push_back({std::move(pointer), place < words.size() ? Stored(words[place]) : Stored(),
                           [&choice, words](const JsonField& field) {
                               choice = static_cast<T>(reader::readChoice(field, "value", words));
                           }});
    }

    void addWindow(WindowPlace& window) {
        addSide("/window/width", window.width);
        addSide("/window/height", window.height);
        entries.push_back(
            {"/window/corner", window.corner ? Stored(*window.corner) : Stored(), [&window](const JsonField& field) {
                 const auto parts = field.elements(2, "[x, y]");
                 const auto part = [&](int i) { return static_cast<int>(parts[i].number({-1e6, 1e6, ""})); };
                 window.corner = {part(0), part(1)};
             }});
        addSwitch("/window/maximized", window.maximized);
    }

    void addLook(UiState& ui) {
        entries.push_back({"/scale", ui.scale, [&ui](const JsonField& field) {
                               ui.scale = field.number() == 0 ? 0 : static_cast<float>(field.number({0.5, 4, ""}));
                           }});
        addSwitch("/panels", ui.panels);
        addWord("/tab", ui.tab, kLastingTabs);
        addSwitch("/shadows", ui.look.shadows);
        addSwitch("/grid", ui.look.grid);
        addSwitch("/glass_walls", ui.look.glassWalls);
        addSwitch("/check_trails", ui.trails);
        const bool best = ui.look.quality == render::Quality::Best;
        entries.push_back(
            {"/quality", ui.autoQuality ? kQualities[0] : kQualities.at(best ? 2 : 1), [&ui](const JsonField& field) {
                 const std::size_t chosen = reader::readChoice(field, "quality", kQualities);
                 ui.autoQuality = chosen == 0;
                 ui.look.quality = chosen == 1 ? render::Quality::Fast : render::Quality::Best;
             }});
        for (const OverlayInfo& overlay : overlayTable()) {
            if (std::ranges::count(kPassingOverlays, overlay.key) > 0) continue;
            entries.push_back({fmt::format("/overlays/{}", overlay.key), overlay.isOn(ui),
                               [&ui, &overlay](const JsonField& field) { overlay.set(ui, field.boolean()); }});
        }
    }

    void addPlots(UiState& ui) {
        static const std::vector<std::string_view> kKeys = plotKeys();
        for (std::size_t subject = 0; subject < kSubjects.size(); ++subject) {
            auto& row = ui.plots.at(subject);
            Stored keys = Stored::array();
            for (const Plot plot : row) keys.push_back(kKeys.at(static_cast<std::size_t>(plot)));
            entries.push_back({fmt::format("/plots/{}", kSubjects.at(subject)), keys, [&row](const JsonField& field) {
                                   const std::vector<JsonField> chosen = field.elements();
                                   for (std::size_t i = 0; i < std::min(chosen.size(), row.size()); ++i) {
                                       row.at(i) = static_cast<Plot>(reader::readChoice(chosen[i], "plot", kKeys));
                                   }
                               }});
        }
        for (std::size_t i = 0; i < kPlotCount; ++i) {
            entries.push_back({fmt::format("/other_scale/{}", kKeys[i]), ui.otherScale.test(i),
                               [&ui, i](const JsonField& field) { ui.otherScale[i] = field.boolean(); }});
        }
    }
};

std::optional<JsonField> fieldAt(const JsonField& object, std::string_view pointer) {
    const std::size_t end = pointer.find('/', 1);
    const auto member = object.find(pointer.substr(1, end - 1));
    return member && end != std::string_view::npos ? fieldAt(*member, pointer.substr(end)) : member;
}

/// One that is no JSON object is moved aside, as it may be a slip in an edit by hand.
Stored storedAt(const std::filesystem::path& path) {
    if (isFile(path)) {
        const std::string text = decodeText(readFile(path)).value_or("");
        try {
            if (JsonDocument(path, text).root().type == JsonValue::Type::Object) {
                return Stored::parse(text, nullptr, true, true);
            }
        } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): reading it has warned of that.
        }
        writeFileAtomically(path.string() + ".damaged", readFile(path));
    }
    return {{"version", kPreferencesVersion}};
}

}  // namespace

std::filesystem::path preferencesPath() {
    for (const auto& [variable, within] : {std::pair("XDG_CONFIG_HOME", ""), std::pair("HOME", ".config")}) {
        const char* folder = std::getenv(variable);
        if (folder != nullptr && folder[0] == '/')
            return std::filesystem::path(folder) / within / "jostle/settings.json";
    }
    return {};
}

Preferences readPreferences(const std::filesystem::path& path, std::vector<std::string>& warnings) {
    Preferences preferences;
    const auto orWarn = [&](const auto& read, std::string_view outcome) {
        try {
            read();
        } catch (const InputError& error) {
            std::string warning = fmt::format("{} {}", error.what(), outcome);
            if (warnings.empty() || warnings.back() != warning) warnings.push_back(std::move(warning));
        }
    };
    const auto readAll = [&] {
        const JsonDocument document(path, readTextFile(path));
        const JsonField root(document, warnings);
        if (const auto version = root.find("version")) reader::checkVersion(*version, kPreferencesVersion);
        const PreferenceList list(preferences);
        for (const Preference& entry : list.entries) {
            const auto readOne = [&] {
                if (const auto field = fieldAt(root, entry.pointer)) entry.read(*field);
            };
            orWarn(readOne, "It keeps its default.");
        }
    };
    if (isFile(path)) orWarn(readAll, "The viewer starts with its default settings.");
    return preferences;
}

void savePreferences(const std::filesystem::path& path, const Preferences& before, const Preferences& after) {
    Preferences first = before, last = after;
    const PreferenceList was(first), is(last);
    std::vector<const Preference*> changes;
    for (std::size_t i = 0; i < is.entries.size(); ++i) {
        const Preference& entry = is.entries[i];
        if (!entry.value.is_null() && entry.value != was.entries[i].value) changes.push_back(&entry);
    }
    if (changes.empty() || path.empty()) return;

    Stored stored = storedAt(path);
    if (stored["version"].is_number() && stored["version"] > kPreferencesVersion) return;
    stored["version"] = kPreferencesVersion;
    for (const Preference* change : changes) {
        const Stored::json_pointer pointer(change->pointer);
        if (Stored& parent = stored[pointer.parent_pointer()]; !parent.is_object()) parent = Stored::object();
        stored[pointer] = change->value;
    }
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    writeFileAtomically(path, stored.dump(2, ' ', false, Stored::error_handler_t::replace) + '\n');
}

}  // namespace jostle::app
