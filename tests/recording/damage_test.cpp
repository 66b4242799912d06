#include <bit>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <random>

#include "engine/io/text_file.h"
#include "engine/model/robot.h"
#include "engine/recording/track.h"
#include "engine/recording/verify.h"
#include "tests/recording/recordings.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::ContainsSubstring;
using jrec::ChunkKind;

namespace {

/// Uses all of a file, and returns why it was refused, if it was. Only an InputError will do for that.
std::string refusalOf(const std::string& path) {
    try {
        Recording recording(path);
        const auto last = recording.frame(std::ssize(recording.figures()) - 1).model;
        for (const TimedInput& timed : recording.inputs()) describe(timed.input, *last);
        for (std::int64_t step = 0; step < std::ssize(recording.figures()); ++step) std::ignore = recording.frame(step);
        verifyRecording(recording);
        return {};
    } catch (const InputError& error) {
        CHECK_THAT(error.what(), ContainsSubstring(path));
        return error.what();
    }
}

jrec::Allowance oneMegabyte() {
    jrec::Allowance allowance(0);
    allowance.spend(511, 1U << 20U);
    return allowance;
}

void spoil(jrec::Table& table, std::mt19937& random) {
    constexpr std::array<std::int64_t, 8> kIntegers{-2, -1, 0, 1, 2, 1000, INT32_MAX, INT64_MIN};
    constexpr std::array kReals{0.0, -1.0, 1e-300, 1e300, HUGE_VAL, -HUGE_VAL, static_cast<double>(NAN), 3.0};
    jrec::Column& column = table[static_cast<int>(random() % table.size())];
    if (column.values.empty()) return;
    std::uint64_t& value = column.values[random() % column.values.size()];
    const std::size_t choice = random() % 11;
    if (choice < 8) value = column.real ? std::bit_cast<std::uint64_t>(kReals[choice]) : kIntegers[choice];
    if (choice == 8) column.values.pop_back();
    if (choice == 9) column.real = !column.real;
    if (choice == 10) column.name += "_later";
}

}  // namespace

TEST_CASE("A recording that is cut anywhere opens up to its last whole frame") {
    const Folder folder;
    const std::vector<FrameRecord> frames = record(folder / "whole.jrec", crateScene(), 5, {{2, SetGravity{}}});
    const std::string whole = readFile(folder / "whole.jrec");
    const jrec::ChunkFile file(folder / "whole.jrec");
    const std::string zeros(GENERATE(0, 5000), '\0');  // As a power cut can leave them.
    std::vector<std::size_t> sizes{1, 9, whole.size() - 1};
    for (const jrec::Chunk& chunk : file.chunks())
        sizes.insert(sizes.end(), {chunk.start - 14, chunk.start - 5, chunk.start + chunk.size / 2});
    for (const std::size_t size : sizes) {
        if (size == whole.size() || (size < 12 && !zeros.empty())) continue;
        CAPTURE(size);
        const std::string path = folder.write("cut.jrec", whole.substr(0, size) + zeros);
        const auto count = std::ranges::count_if(file.chunks(), [&](const jrec::Chunk& chunk) {
            return chunk.kind == ChunkKind::Figures && chunk.start + chunk.size <= size;
        });
        if (count == 0) {
            CHECK_THAT(refusalOf(path), ContainsSubstring("cut short before its first whole frame"));
            continue;
        }
        Recording recording(path);
        REQUIRE(std::ssize(recording.figures()) == count);
        CHECK_THAT(recording.scene().warnings.at(0), ContainsSubstring("cut short"));
        CHECK(recording.frame(count - 1).poses[1].position == frames[count - 1].poses[1].position);
        CHECK_FALSE(verifyRecording(recording));
    }
}

TEST_CASE("A changed bit is noticed anywhere in the file") {
    const Folder folder;
    record(folder / "whole.jrec", crateScene(), 2);
    const std::string whole = readFile(folder / "whole.jrec");
    std::mt19937 random(1);
    for (std::size_t place = 0; place < whole.size();
         place += place < 30 || place + 40 > whole.size() ? 1 : 1 + random() % 24) {
        CAPTURE(place);
        std::string bytes = whole;
        bytes[place] = static_cast<char>(bytes[place] ^ 1U << random() % 8);
        CHECK_FALSE(refusalOf(folder.write("flipped.jrec", bytes)).empty());
    }
    CHECK_THAT(refusalOf(folder.write("longer.jrec", whole + "x")), ContainsSubstring("follows its end"));
}

TEST_CASE("A damaged frame costs only the frames up to the next key") {
    const Folder folder;
    record(folder / "whole.jrec", crateScene(), 40);
    std::string bytes = readFile(folder / "whole.jrec");
    const jrec::ChunkFile file(folder / "whole.jrec");
    int frame = 0;
    for (const jrec::Chunk& chunk : file.chunks()) {
        if (chunk.kind == ChunkKind::Frame && frame++ == 10) ++bytes[chunk.start];
    }
    Recording recording(folder.write("damaged.jrec", bytes));
    CHECK_THROWS_WITH(recording.frame(10), ContainsSubstring("damaged at frame 10"));
    CHECK_THROWS_AS(recording.frame(jrec::kLongestGroup - 1), InputError);
    CHECK(recording.frame(9).step == 9);
    CHECK(recording.frame(jrec::kLongestGroup).contacts.size() == 4);
}

TEST_CASE("Other files are refused with the cause") {
    const Folder folder;
    record(folder / "whole.jrec", crateScene(), 0);
    std::string newer = readFile(folder / "whole.jrec"), asText = newer;
    newer[jrec::kSignature.size()] = jrec::kVersion + 1;
    asText.erase(asText.find('\r'), 1);
    CHECK_THAT(refusalOf(folder.write("a.jrec", newer)), ContainsSubstring("newer jostle"));
    CHECK_THAT(refusalOf(folder.write("a.jrec", asText)), ContainsSubstring("as if it were text"));
    CHECK_THAT(refusalOf(folder.write("a.jrec", R"({"version": 1})")), ContainsSubstring("not a jostle recording"));
    CHECK_THAT(refusalOf(folder.write("a.jrec", "")), ContainsSubstring("empty"));
    CHECK_THAT(refusalOf(folder / "missing.jrec"), ContainsSubstring("No such file"));
    CHECK_THAT(refusalOf(folder / ""), ContainsSubstring("directory"));
    CHECK(isRecordingFile(folder / "MISSING.JREC"));
    CHECK(isRecordingFile(folder.write("no extension", newer)));
    CHECK_FALSE(isRecordingFile(folder.write("scene.json", "{}")));
}

TEST_CASE("A small file cannot ask for much memory") {
    const Folder folder;
    record(folder / "whole.jrec", crateScene(), 0);
    const std::string bytes = rewritten(folder / "whole.jrec", [&](ChunkKind kind, int, jrec::Table& table) {
        if (kind == ChunkKind::Model) columnAt(table, "joints").values = {2'000'000'000};
    });
    CHECK_THAT(refusalOf(folder.write("greedy.jrec", bytes)), ContainsSubstring("far more data"));

    // A column of zeros takes no room at all.
    jrec::TrackWriter writer;
    writer.begin();
    writer.table().add(0, "zeros").values.resize(100'000);
    jrec::Allowance allowance = oneMegabyte();
    CHECK_THROWS_WITH(jrec::TrackReader().decode(writer.encode(), true, allowance), ContainsSubstring("far more data"));
}

TEST_CASE("A long list whose items have no fields is refused") {
    const Folder folder;
    record(folder / "whole.jrec", crateScene(), 0);
    const auto refusalWith = [&](const std::string& list, std::uint64_t length) {
        const auto lengthen = [&](ChunkKind kind, int, jrec::Table& table) {
            if (kind == ChunkKind::Model) columnAt(table, list).values = {length};
        };
        return refusalOf(folder.write("long.jrec", rewritten(folder / "whole.jrec", lengthen)));
    };
    CHECK_THAT(refusalWith("removed_bodies", 3), ContainsSubstring("deleted more bodies"));
    CHECK_THAT(refusalWith("material_pairs", 5'000'000), ContainsSubstring("far more data"));
}

TEST_CASE("A scene with a number that would overflow in a step is refused") {
    const Folder folder;
    record(folder / "whole.jrec", crateScene(), 0);
    const auto refusalWith = [&](const std::string& field, double value) {
        const auto change = [&](ChunkKind kind, int, jrec::Table& table) {
            if (kind == ChunkKind::Model) columnAt(table, field).values.back() = std::bit_cast<std::uint64_t>(value);
        };
        return refusalOf(folder.write("huge.jrec", rewritten(folder / "whole.jrec", change)));
    };
    CHECK_THAT(refusalWith("bodies.shape.half_extents.x", 1e100), ContainsSubstring("at most 1e12 m"));
    CHECK_THAT(refusalWith("info.initial_pose.position.x", 1e30), ContainsSubstring("impossibly far"));
    CHECK_THAT(refusalWith("info.initial_pose.position.x", 1e13), ContainsSubstring("impossibly far"));
    CHECK_THAT(refusalWith("gravity.z", 1e39), ContainsSubstring("gravity"));
    CHECK_THAT(refusalWith("materials.friction", HUGE_VAL), ContainsSubstring("not finite"));
    CHECK_THAT(refusalWith("dt", 1e-300), ContainsSubstring("time step"));
}

TEST_CASE("Joints, paths and arms that no step could take are refused") {
    const Folder folder;
    record(folder / "whole.jrec", loadScene("arm"), 0);
    record(folder / "everything.jrec", sceneOfEverything(), 0);
    const auto refusalWith = [&](const char* file, const std::string& field, double value) {
        const auto change = [&](ChunkKind kind, int, jrec::Table& table) {
            if (kind == ChunkKind::Model)
                std::ranges::fill(columnAt(table, field).values, std::bit_cast<std::uint64_t>(value));
        };
        return refusalOf(folder.write("changed.jrec", rewritten(folder / file, change)));
    };
    CHECK_THAT(refusalWith("whole.jrec", "bodies.mass", 0), ContainsSubstring("tree"));
    CHECK_THAT(refusalWith("whole.jrec", "joints.anchor_a.x", 1e30), ContainsSubstring("out of range"));
    CHECK_THAT(refusalWith("whole.jrec", "joints.armature", -1), ContainsSubstring("armature"));
    CHECK_THAT(refusalWith("whole.jrec", "bodies.frame.position.y", 1e300), ContainsSubstring("out of range"));
    CHECK_THAT(refusalWith("everything.jrec", "paths.item.second.keyframes.pose.position.x", 1e30),
               ContainsSubstring("impossibly far"));
}

TEST_CASE("An arm whose joints close a loop is refused") {
    const Folder folder;
    Scene scene = loadScene("arm");
    record(folder / "whole.jrec", scene, 0);
    const std::vector<int>& joints = scene.model.robots[0]->joints;
    const auto closeLoop = [&](ChunkKind kind, int, jrec::Table& table) {
        if (kind == ChunkKind::Model) columnAt(table, "joints.b").values[joints[2]] = scene.model.joints[joints[0]].b;
    };
    CHECK_THAT(refusalOf(folder.write("loop.jrec", rewritten(folder / "whole.jrec", closeLoop))),
               ContainsSubstring("in a tree that starts at its root"));
}

TEST_CASE("A hull whose vertex is missing from its own faces is refused") {
    const Folder folder;
    record(folder / "whole.jrec", sceneOfEverything(), 0);
    const std::string bytes = rewritten(folder / "whole.jrec", [](ChunkKind kind, int, jrec::Table& table) {
        for (int i = 0; kind == ChunkKind::Asset && i < table.size(); ++i) {
            if (table.pathOf(i).ends_with("corners.item")) std::ranges::fill(table[i].values, 0);
        }
    });
    CHECK_THAT(refusalOf(folder.write("torn.jrec", bytes)), ContainsSubstring("not a corner"));
}

TEST_CASE("Nonsense behind good checksums is refused or played, and never crashes") {
    const Folder folder;
    const bool crowd = GENERATE(false, true);
    const Scene scene = crowd ? smallCrowd() : sceneOfEverything();
    record(folder / "whole.jrec", scene, crowd ? 1 : 8, crowd ? Script() : scriptOfEverything(scene));
    const std::vector<jrec::Chunk> chunks = jrec::ChunkFile(folder / "whole.jrec").chunks();
    const char* asked = std::getenv("JOSTLE_FUZZ_ROUNDS");
    const int rounds = (asked == nullptr ? 80 : std::stoi(asked)) / (crowd ? 4 : 1);
    int refused = 0;
    for (int seed = 0; seed < rounds; ++seed) {
        CAPTURE(crowd, seed);
        std::mt19937 random(seed);
        // The first model is the one that is simulated, and a change to it shows unless the next has it too.
        const std::size_t target = random() % (chunks.size() - 1);
        const bool models = seed % 2 == 0;
        std::size_t place = 0;
        const std::string bytes = rewritten(folder / "whole.jrec", [&](ChunkKind kind, int record, jrec::Table& table) {
            std::mt19937 alike = random;
            if (models ? kind == ChunkKind::Model && record < 2 : place++ == target) spoil(table, alike);
        });
        refused += refusalOf(folder.write("spoilt.jrec", bytes)).empty() ? 0 : 1;
    }
    CHECK(refused > rounds / 10);
    CHECK(refused < rounds);
}

TEST_CASE("A record of random bytes is refused or decoded") {
    jrec::TrackWriter writer;
    writer.begin();
    for (const char* name : {"continues", "a", "b"}) writer.table().add(0, name).values = {1, 0, 2, 700};
    std::array<std::string, 2> whole{writer.encode()};
    writer.begin();
    for (int column = 1; column < 4; ++column) writer.table()[column].values = {2, 1, 0};
    whole[1] = writer.encode();
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 2000; ++round) {
        // So short a record is stored uncompressed, and the change reaches the columns.
        std::array<std::string, 2> records = whole;
        std::string& bytes = records[random() % 2];
        bytes[random() % bytes.size()] = static_cast<char>(random() % (round % 2 == 0 ? 256 : 8));
        jrec::TrackReader reader;
        jrec::Allowance allowance = oneMegabyte();
        try {
            reader.decode(records[0], true, allowance);
            reader.decode(records[1], false, allowance);
        } catch (const std::invalid_argument&) {
            ++refused;
        }
    }
    CHECK(refused > 100);
    CHECK(refused < 1900);
}
