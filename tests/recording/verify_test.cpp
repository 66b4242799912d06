#include "engine/recording/verify.h"

#include <bit>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/recording/recordings.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::ContainsSubstring;
using jrec::ChunkKind;

namespace {

struct Alteration {
    ChunkKind kind;
    int record;
    std::string column;
    std::int64_t foundAt;
    std::string foundIn = column;
};

/// With the last value of one column a little off.
Recording altered(const Folder& folder, ChunkKind kind, int record, const std::string& path) {
    return Recording(folder.write(
        "altered.jrec", rewritten(folder / "true.jrec", [&](ChunkKind met, int place, jrec::Table& table) {
            if (met != kind || place != record) return;
            jrec::Column& column = columnAt(table, path);
            REQUIRE_FALSE(column.values.empty());
            std::uint64_t& value = column.values.back();
            value = column.real ? std::bit_cast<std::uint64_t>(std::bit_cast<double>(value) + 1e-3) : value ^ 1U;
        })));
}

}  // namespace

TEST_CASE("Verifying finds whatever was altered, although the checksums are good") {
    const Folder folder;
    record(folder / "true.jrec", crateScene(), 12, {{4, Grab{1, {}, {0, 0, 0.6}}}, {9, SetGravity{{0, 0, -5}}}});
    Recording copy(folder.write("copy.jrec", rewritten(folder / "true.jrec", [](ChunkKind, int, jrec::Table&) {})));
    CHECK_FALSE(verifyRecording(copy));

    for (const auto& [kind, record, column, foundAt, foundIn] :
         std::vector<Alteration>{{ChunkKind::Figures, 7, "hash", 7},
                                 {ChunkKind::Figures, 7, "time", 7},
                                 {ChunkKind::Figures, 2, "metrics.ledger.friction_loss", 2},
                                 {ChunkKind::Figures, 4, "inputs.edit.grab.target.x", 5, "hash"},
                                 {ChunkKind::Frame, 12, "poses.position.x", 12},
                                 {ChunkKind::Frame, 3, "contacts.force.z", 3},
                                 {ChunkKind::Frame, 3, "contacts.age", 3},
                                 {ChunkKind::Frame, 6, "params.margin", 6},
                                 {ChunkKind::Scene, 0, "params.margin", 0},
                                 {ChunkKind::Model, 0, "bodies.mass", 0, "model.bodies.mass"},
                                 {ChunkKind::Model, 2, "gravity.z", 9, "model.gravity.z"}}) {
        CAPTURE(column);
        Recording recording = altered(folder, kind, record, column);
        const Mismatch found = verifyRecording(recording).value_or(Mismatch{-1, "nothing"});
        CHECK(found.step == foundAt);
        CHECK(found.field == foundIn);
    }
}

TEST_CASE("Another build, instruction set or device makes a recording incomparable, and it still plays") {
    const Folder folder;
    const std::vector<FrameRecord> frames = record(folder / "true.jrec", crateScene(), 2);
    CHECK(Recording(folder / "true.jrec").whyIncomparable("cpu").empty());
    CHECK_THAT(Recording(folder / "true.jrec").whyIncomparable("cuda"), ContainsSubstring("another device"));
    for (const auto& [column, reason] :
         {std::pair("build.utf8", "another build"), std::pair("instruction_set.utf8", "another instruction set")}) {
        Recording foreign = altered(folder, ChunkKind::Scene, 0, column);
        CHECK_THAT(foreign.whyIncomparable("cpu"), ContainsSubstring(reason));
        CHECK(foreign.frame(2).poses[1].position == frames[2].poses[1].position);
    }
}
