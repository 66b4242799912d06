#include "app/viewer/ui/folders.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <fstream>
#include <random>

using namespace jostle::app;
namespace fs = std::filesystem;

namespace {

using Names = std::vector<std::string>;

Names namesOf(const std::vector<FolderEntry>& entries) {
    Names names(entries.size());
    std::ranges::transform(entries, names.begin(), &FolderEntry::name);
    return names;
}

}  // namespace

TEST_CASE("A folder lists its folders, then its scenes and robots, in the order that one counts") {
    const fs::path folder = fs::temp_directory_path() / ("jostle-" + std::to_string(std::random_device()()));
    fs::create_directories(folder / "zoo");
    fs::create_directories(folder / ".git");
    for (const char* name : {"ur10.urdf", "UR5.URDF", "hand.xml", "four.json", "mesh.stl"})
        std::ofstream(folder / name) << "four";
    fs::create_symlink(folder / "gone", folder / "dangling.json");
    const FolderListing listing = listFolder(folder), ofFile = listFolder(folder / "hand.xml");
    fs::remove_all(folder);

    CHECK(listing.error.empty());
    CHECK(namesOf(matchingEntries(listing, "", false)) ==
          Names{"zoo", "dangling.json", "four.json", "hand.xml", "UR5.URDF", "ur10.urdf"});
    CHECK(matchingEntries(listing, "", true).size() == 8);
    CHECK(namesOf(matchingEntries(listing, "ur", false)) == Names{"UR5.URDF", "ur10.urdf", "four.json"});
    CHECK(namesOf(matchingEntries(listing, ".g", false)) == Names{".git"});
    CHECK(matchingEntries(listing, "mesh", false).empty());
    CHECK(matchingEntries(listing, "mesh.stl", false).at(0).bytes == 4);

    CHECK_FALSE(ofFile.error.empty());
    CHECK_FALSE(listFolder(folder).error.empty());
}

TEST_CASE("A typed path is read as people paste it") {
    const auto read = [](const std::string& typed) {
        const TypedPath path = readTypedPath("/a/b", typed);
        return path.folder.string() + " | " + path.fragment;
    };
    CHECK(read("") == "/a/b | ");
    CHECK(read("c/d") == "/a/b/c | d");
    CHECK(read("..") == "/a | ");
    CHECK(read("../../../../x") == "/ | x");
    CHECK(read(" '/my robots/r.urdf' \n") == "/my robots | r.urdf");
    CHECK(read("file:///my%20robots/100%.urdf") == "/my robots | 100%.urdf");
    if (!homeFolder().empty())
        CHECK(fs::path(readTypedPath("/a", "~/x/y").folder) == (homeFolder() / "x").lexically_normal());
}
