#include "app/viewer/ui/file_watch.h"

#include "tests/io/folder.h"

using namespace jostle;
using namespace jostle::app;

TEST_CASE("A changed file is reported once, when it has come to rest") {
    const test::Folder folder;
    const std::vector files{folder.write("scene.json", "one"), folder.write("mesh.obj", "two")};
    FileWatch watch;
    Clock::time_point now;
    const auto reloadsIn = [&](int looks) {
        int reloads = 0;
        for (int i = 0; i < looks; ++i) reloads += watch.poll(files, now += std::chrono::milliseconds(200)) ? 1 : 0;
        return reloads;
    };
    CHECK(reloadsIn(20) == 0);

    SECTION("while it grows, it is not") {
        for (std::string text = "four"; text.size() < 9; text += '.') {
            static_cast<void>(folder.write("mesh.obj", text));
            CHECK(reloadsIn(1) == 0);
        }
    }
    SECTION("nor while an editor has it away") {
        std::filesystem::rename(files[0], folder / "scene.json~");
        CHECK(reloadsIn(4) == 0);
        std::filesystem::rename(folder.write("new", "three"), files[0]);
    }
    SECTION("one that stays away has changed too") { std::filesystem::remove(files[1]); }
    CHECK(reloadsIn(20) == 1);
}
