// A recording's outer layer: a signature, a version, and chunks with checksums.
#pragma once

#include <cstdint>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace jostle::jrec {

inline constexpr std::string_view kSignature = "\x89JREC\r\n\x1a";

/// Rises only with a change that earlier releases could not read past. New columns and kinds of chunk need none.
inline constexpr std::uint32_t kVersion = 1;

enum class ChunkKind : char { Scene = 'S', Asset = 'A', Model = 'M', Frame = 'F', Figures = 'G', End = 'E' };

struct Chunk {
    ChunkKind kind = ChunkKind::End;
    bool key = false;
    std::uint32_t size = 0, checksum = 0;
    std::uint64_t start = 0;  ///< Of its payload, in the file.
};

/// The signature and the version.
std::string fileStart();

void appendChunk(std::string& bytes, ChunkKind kind, bool key, std::string_view payload);

class ChunkFile {
public:
    /// Finds the whole chunks. Throws InputError if it is no recording that this release reads, and
    /// std::invalid_argument if it is damaged.
    explicit ChunkFile(const std::string& path);

    [[nodiscard]] const std::vector<Chunk>& chunks() const { return chunks_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] bool cutShort() const { return chunks_.empty() || chunks_.back().kind != ChunkKind::End; }

    /// Throws std::invalid_argument if it fails its checksum.
    [[nodiscard]] std::string payloadOf(const Chunk& chunk);

private:
    std::string bytesAt(std::uint64_t place, std::uint64_t count);
    void checkStart(const std::string& path);
    std::uint64_t sizeWithoutZeros();

    std::ifstream file_;
    std::uint64_t size_ = 0;
    std::vector<Chunk> chunks_;
};

}  // namespace jostle::jrec
