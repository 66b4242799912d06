#pragma once

#include <map>

#include "engine/recording/chunks.h"
#include "engine/recording/field.h"

namespace jostle::jrec {

/// Gives each asset a number when it first meets it.
class AssetWriter final : public Assets {
public:
    /// `number` takes the asset's record.
    explicit AssetWriter(std::function<std::int64_t(const Table&)> number) : number_(std::move(number)) {}

    void keep(const Field& field, std::string_view kind, Handle& asset, const Contents& contents) override;

private:
    struct Known {
        std::weak_ptr<const void> asset;  ///< Once that is gone, another may have its address.
        std::int64_t number = 0;
    };

    std::function<std::int64_t(const Table&)> number_;
    std::map<const void*, Known> known_;
};

/// Reads an asset when it is first needed, and shares it for as long as it is used.
class AssetReader final : public Assets {
public:
    /// Both must outlive it.
    AssetReader(ChunkFile& file, Allowance& allowance);

    void keep(const Field& field, std::string_view kind, Handle& asset, const Contents& contents) override;

private:
    struct Entry {
        Chunk chunk;
        std::weak_ptr<const void> asset{};
        std::string_view kind{};
    };

    ChunkFile& file_;
    Allowance& allowance_;
    std::vector<Entry> entries_;
    int depth_ = 0;
};

}  // namespace jostle::jrec
