#include "app/viewer/preferences.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/io/text_file.h"
#include "tests/io/folder.h"

using namespace jostle;
using namespace jostle::app;
using Catch::Matchers::ContainsSubstring;

namespace {

Preferences readQuietly(const std::string& path) {
    std::vector<std::string> warnings;
    Preferences found = readPreferences(path, warnings);
    CHECK(warnings.empty());
    return found;
}

void checkIsVersion1(const Preferences& found) {
    const UiState& ui = found.ui;
    CHECK((found.window.width == 900 && found.window.height == 640 && !found.window.maximized));
    CHECK(found.window.corner == std::array{40, 30});
    CHECK((ui.scale == 1.25F && !ui.panels && ui.tab == Tab::World && !ui.trails && !ui.joints && ui.snapping));
    CHECK((!ui.look.shadows && !ui.look.grid && !ui.look.glassWalls));
    CHECK((!ui.autoQuality && ui.look.quality == render::Quality::Fast));
    CHECK((ui.overlays.forces && !ui.overlays.contacts && ui.overlays.paint == render::Paint::Islands));
    CHECK(ui.look.crowdColoring == render::CrowdColoring::Compression);
    CHECK((ui.plots[1][0] == Plot::Ledger && ui.plots[1][1] == Plot::Jitter && ui.plots[0] == UiState().plots[0]));
    CHECK((ui.otherScale.count() == 1 && ui.otherScale.test(static_cast<std::size_t>(Plot::StepTime))));
    CHECK((ui.projectile == Projectile::Rock && ui.hiddenEvents == 2 && found.historyBudget == 64'000'000));
    CHECK(ui.recentFolders == std::vector<std::string>{"/data/Größe", "/data/robots"});
}

Preferences withoutGrid() {
    Preferences changed;
    changed.ui.look.grid = false;
    return changed;
}

}  // namespace

TEST_CASE("Version 1 of the settings is read whole, and saved whole") {
    const Preferences released = readQuietly(VIEWER_TEST_FOLDER "/../formats/1/settings.json");
    checkIsVersion1(released);
    const test::Folder folder;
    savePreferences(folder / "new/settings.json", {}, released);
    checkIsVersion1(readQuietly(folder / "new/settings.json"));
}

TEST_CASE("Saving the settings writes only what the user changed") {
    const test::Folder folder;
    const std::string path = folder / "settings.json";
    Preferences flagged;
    flagged.ui.overlays.cones = true;
    savePreferences(path, flagged, flagged);
    CHECK_FALSE(isFile(path));

    // Another window, or a later release, writes in the meantime.
    std::ignore = folder.write("settings.json", R"({"version": 1, "shadows": false, "future": 7})");
    Preferences left = flagged;
    left.ui.look.grid = false;
    left.ui.tab = Tab::Inspect;
    left.ui.overlays.paint = render::Paint::Error;
    savePreferences(path, flagged, left);
    CHECK(readFile(path) == "{\n  \"version\": 1,\n  \"shadows\": false,\n  \"future\": 7,\n  \"grid\": false\n}\n");
}

TEST_CASE("A bad setting costs only itself") {
    const test::Folder folder;
    const std::string path =
        folder.write("settings.json",
                     R"({"window": {"width": -5, "height": 700}, "tab": "nowhere", "overlays": 3, "panels": false})");
    std::vector<std::string> warnings;
    const Preferences found = readPreferences(path, warnings);
    CHECK(
        (found.window.width == 1600 && found.window.height == 700 && found.ui.tab == Tab::Solver && !found.ui.panels));
    REQUIRE(warnings.size() == 3);
    CHECK_THAT(warnings[0], ContainsSubstring("settings.json:1:22: window.width: must be positive"));

    Preferences left = found;
    left.ui.overlays.cones = true;
    savePreferences(path, found, left);
    CHECK(readPreferences(path, warnings).ui.overlays.cones);
}

TEST_CASE("Damaged settings are set aside") {
    for (const std::string& damage :
         {std::string(R"({"grid": fal)"), std::string(), std::string(99, '\0'), std::string(9999, '[')}) {
        const test::Folder folder;
        const std::string path = folder.write("settings.json", damage);
        std::vector<std::string> warnings;
        CHECK(readPreferences(path, warnings).ui.look.grid);
        CHECK(warnings.size() == 1);
        savePreferences(path, {}, withoutGrid());
        CHECK_FALSE(readQuietly(path).ui.look.grid);
        CHECK(readFile(path + ".damaged") == damage);
    }
}

TEST_CASE("A later version's settings are left alone") {
    const test::Folder folder;
    const std::string text = R"({"version": 2, "panels": false})", path = folder.write("settings.json", text);
    std::vector<std::string> warnings;
    CHECK(readPreferences(path, warnings).ui.panels);
    CHECK_THAT(warnings.at(0), ContainsSubstring("newer"));
    savePreferences(path, {}, withoutGrid());
    CHECK(readFile(path) == text);
}
