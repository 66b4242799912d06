#include "engine/recording/asset_store.h"

#include "engine/base/require.h"
#include "engine/recording/track.h"

namespace jostle::jrec {
namespace {

constexpr int kDeepest = 4;

}  // namespace

void AssetWriter::keep(const Field& field, std::string_view /*kind*/, Handle& asset, const Contents& contents) {
    if (asset && known_[asset.get()].asset.expired()) {
        Table table;
        Archive archive{table, this};
        contents(archive.root());
        known_[asset.get()] = {asset, number_(table)};
    }
    write(field, asset ? known_[asset.get()].number : -1);
}

AssetReader::AssetReader(ChunkFile& file, Allowance& allowance) : file_(file), allowance_(allowance) {
    for (const Chunk& chunk : file.chunks()) {
        if (chunk.kind == ChunkKind::Asset) entries_.push_back({chunk});
    }
}

void AssetReader::keep(const Field& field, std::string_view kind, Handle& asset, const Contents& contents) {
    std::int64_t number = -1;
    field.integer(number, -1, std::ssize(entries_) - 1);
    if (number < 0) return;
    Entry& entry = entries_[number];
    asset = entry.asset.lock();
    require(!asset || entry.kind == kind, "one part of the scene is used as two kinds of thing");
    if (asset) return;

    require(depth_ < kDeepest, "a part of the scene holds itself");
    TrackReader track;
    track.decode(file_.payloadOf(entry.chunk), true, allowance_);
    Archive archive{track.table(), this, &allowance_};
    ++depth_;
    try {
        asset = contents(archive.root().withoutNan());
    } catch (...) {
        --depth_;
        throw;
    }
    --depth_;
    entry.asset = asset;
    entry.kind = kind;
}

}  // namespace jostle::jrec
