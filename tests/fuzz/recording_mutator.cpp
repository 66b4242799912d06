#include <zstd.h>

#include <bit>
#include <cmath>

#include "engine/diagnosis/observer.h"
#include "engine/recording/chunks.h"
#include "engine/recording/recording.h"
#include "engine/recording/track.h"
#include "engine/simulation.h"
#include "tests/fuzz/mutators.h"

namespace jostle::fuzz {
namespace {

using namespace jrec;

constexpr std::array<std::int64_t, 12> kEdgeIntegers{-2,  -1,   0,       1,         2,         3,
                                                     255, 1000, 100'000, INT32_MAX, INT32_MIN, INT64_MIN};
constexpr std::array kEdgeReals{0.0, -1.0, 1.0,  3.0,   1e-300, 1e-30,    1e-9,      1e4,
                                1e9, 1e30, 1e39, 1e300, -1e300, HUGE_VAL, -HUGE_VAL, static_cast<double>(NAN)};

/// A chunk with its payload.
struct Piece {
    ChunkKind kind;
    bool key;
    std::string payload;
};

void mutateColumn(Column& column, Random& random) {
    auto& values = column.values;
    std::uint64_t& value = anyOf(values, random);
    switch (random() % 16) {
        case 0: values.pop_back(); break;
        case 1: column.name += '_'; break;  // Only in a key record, where names are stored.
        case 2: std::ranges::fill(values, std::uint64_t{value}); break;
        case 3: std::swap(value, anyOf(values, random)); break;
        case 4: value ^= std::uint64_t{1} << random() % 64; break;
        case 5:
        case 6:
        case 7:
            value = column.real ? std::bit_cast<std::uint64_t>(std::bit_cast<double>(value) * anyOf(kEdgeReals, random))
                                : value + random() % 5 - 2;
            break;
        default:
            value =
                column.real ? std::bit_cast<std::uint64_t>(anyOf(kEdgeReals, random)) : anyOf(kEdgeIntegers, random);
    }
}

/// So that a list that grew still finds its items.
void padColumns(Column& list) {
    for (Column* child : list.children) {
        const std::vector<std::uint64_t> own = child->values;
        child->values.insert(child->values.end(), own.begin(), own.end());
        if (own.empty()) child->values.push_back(0);
        padColumns(*child);
    }
}

void mutateTable(Table& table, Random& random) {
    std::vector<Column*> columns;
    for (int i = 0; i < table.size(); ++i) {
        const bool dull = table[i].name == "utf8" || table.pathOf(i).find(".names") != std::string::npos;
        if (!table[i].values.empty() && (!dull || random() % 8 == 0)) columns.push_back(&table[i]);
    }
    if (columns.empty()) return;
    Column& column = *anyOf(columns, random);
    mutateColumn(column, random);
    if (random() % 2 == 0) padColumns(column);
}

/// Changes the bytes that zstd hides. Only a key record can be decompressed by itself.
void mutateKeyRecord(std::string& payload) {
    const auto size = ZSTD_getFrameContentSize(payload.data(), payload.size());
    if (size > 1U << 20U) return;
    std::string record(size, '\0');
    if (ZSTD_decompress(record.data(), size, payload.data(), payload.size()) != size) return;
    record = mutateBytes(std::move(record));
    payload.resize(ZSTD_compressBound(record.size()));
    payload.resize(ZSTD_compress(payload.data(), payload.size(), record.data(), record.size(), 1));
}

/// Writes the target's group again, since each record in it is stored against the one before.
void mutateGroup(std::vector<Piece>& pieces, std::size_t target, Random& random) {
    const ChunkKind kind = pieces[target].kind;
    std::size_t first = target;
    while (first > 0 && (pieces[first].kind != kind || !pieces[first].key)) --first;
    TrackReader reader;
    TrackWriter writer;
    Allowance allowance(0);
    allowance.spend(480, 1U << 20U);
    for (std::size_t i = first; i < pieces.size(); ++i) {
        Piece& piece = pieces[i];
        if (piece.kind != kind) continue;
        if (piece.key && i > target) break;
        reader.decode(piece.payload, piece.key, allowance);
        piece.key = writer.begin(piece.key);
        Table &from = reader.table(), &to = writer.table();
        for (int k = 0; k < from.size(); ++k) {
            Column& column = k < to.size() ? to[k] : to.add(from[k].parent, from[k].name);
            column.values = from[k].values;
            column.real = from[k].real;
        }
        if (i == target) mutateTable(to, random);
        piece.payload = writer.encode();
    }
}

void mutatePieces(std::vector<Piece>& pieces, Random& random) {
    // Of two, the larger: that is where the fields are.
    const std::size_t one = random() % pieces.size(), other = random() % pieces.size();
    const std::size_t target = pieces[one].payload.size() > pieces[other].payload.size() ? one : other;
    switch (random() % 24) {
        case 0: pieces.erase(pieces.begin() + one); break;
        case 1: pieces.insert(pieces.begin() + one, Piece(pieces[other])); break;
        case 2: std::swap(pieces[one].payload, pieces[other].payload); break;
        case 3: pieces[one].key = !pieces[one].key; break;
        case 4: pieces.resize(std::max(one, other)); break;
        case 5: pieces[one].payload = mutateBytes(pieces[one].payload); break;
        case 6:
        case 7: mutateKeyRecord(pieces[target].payload); break;
        default: mutateGroup(pieces, target, random);
    }
}

}  // namespace

std::string mutateRecording(const Scratch& scratch, const std::string& bytes, Random& random) {
    try {
        ChunkFile file(scratch.write("parent.jrec", bytes));
        std::vector<Piece> pieces;
        for (const Chunk& chunk : file.chunks()) pieces.push_back({chunk.kind, chunk.key, file.payloadOf(chunk)});
        if (pieces.empty() || random() % 30 == 0) return mutateBytes(bytes);
        mutatePieces(pieces, random);
        std::string changed = fileStart();
        for (const Piece& piece : pieces) appendChunk(changed, piece.kind, piece.key, piece.payload);
        return changed;
    } catch (const std::exception&) {
        return mutateBytes(bytes);  // It was damaged already.
    }
}

void writeRecordingSeeds(const std::filesystem::path& folder) {
    const Scratch scratch;
    std::vector<std::string> scenes{"cue_ball", "rolling", "machines", "weak_grip", "car", "drawn_curve", "materials"};
    for (const auto& seed : std::filesystem::directory_iterator(JOSTLE_SOURCE_FOLDER "/tests/fuzz/seeds/scene")) {
        std::filesystem::copy(seed, scratch.path(""));
        scenes.push_back(scratch.path(seed.path().filename().string()));
    }
    for (const std::string& name : scenes) {
        const Scene scene = loadScene(name);
        Simulation simulation(scene.model, scene.params);
        Observer observer(simulation);
        RecordingWriter writer(folder / std::filesystem::path(name).stem().concat(kRecordingExtension), scene, "cpu");
        writer.add(observer.frame());
        writer.add(observer.observe(simulation, simulation.step()));
        writer.finish();
    }
}

}  // namespace jostle::fuzz
