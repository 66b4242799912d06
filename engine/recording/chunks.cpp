#include "engine/recording/chunks.h"

#include <fmt/format.h>
#include <zlib.h>

#include <cerrno>
#include <filesystem>

#include "engine/base/require.h"
#include "engine/io/input_error.h"

namespace jostle::jrec {
namespace {

/// The kind, the key flag, the payload's size and checksum, and the checksum of those.
constexpr std::size_t kHeadBytes = 14, kCheckedBytes = 10;
constexpr std::size_t kStartBytes = kSignature.size() + 4;

void putWord(std::string& bytes, std::uint32_t word) {
    for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
}

std::uint32_t wordAt(std::string_view bytes, std::size_t place) {
    std::uint32_t word = 0;
    for (unsigned i = 0; i < 4; ++i) word |= std::uint32_t{static_cast<std::uint8_t>(bytes[place + i])} << (8 * i);
    return word;
}

std::uint32_t checksumOf(std::string_view bytes) {
    return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

std::string fileStart() {
    std::string bytes(kSignature);
    putWord(bytes, kVersion);
    return bytes;
}

void appendChunk(std::string& bytes, ChunkKind kind, bool key, std::string_view payload) {
    if (payload.size() > UINT32_MAX) throw InputError("a part of the recording would be larger than 4 GB.");
    std::string head{static_cast<char>(kind), static_cast<char>(key)};
    putWord(head, payload.size());
    putWord(head, checksumOf(payload));
    putWord(head, checksumOf(head));
    bytes += head;
    bytes += payload;
}

ChunkFile::ChunkFile(const std::string& path) {
    std::error_code error;
    size_ = std::filesystem::file_size(path, error);
    if (!error) file_.open(path, std::ios::binary);
    if (!error && !file_) error.assign(errno, std::generic_category());
    if (error) throw InputError(fmt::format("{}: cannot read the file: {}.", path, error.message()));
    checkStart(path);

    const std::uint64_t end = sizeWithoutZeros();
    for (std::uint64_t place = kStartBytes; place + kHeadBytes <= end;) {
        const std::string head = bytesAt(place, kHeadBytes);
        if (wordAt(head, kCheckedBytes) != checksumOf(head.substr(0, kCheckedBytes))) {
            throw std::invalid_argument(fmt::format("the checksum at byte {} is wrong", place));
        }
        const Chunk chunk{static_cast<ChunkKind>(head[0]), head[1] != 0, wordAt(head, 2), wordAt(head, 6),
                          place + kHeadBytes};
        place = chunk.start + chunk.size;
        if (place > end) break;
        chunks_.push_back(chunk);
        require(chunk.kind != ChunkKind::End || place == size_, "something follows its end");
    }
}

void ChunkFile::checkStart(const std::string& path) {
    const std::string start = bytesAt(0, std::min<std::uint64_t>(size_, kStartBytes));
    if (start.empty()) throw InputError(fmt::format("{}: the file is empty.", path));
    if (!kSignature.starts_with(start.substr(0, kSignature.size()))) {
        throw InputError(
            fmt::format("{}: this is not a jostle recording{}.", path,
                        start.find("JREC") == std::string::npos ? "" : " any more: it was changed as if it were text"));
    }
    if (start.size() < kStartBytes) return;
    const std::uint32_t version = wordAt(start, kSignature.size());
    require(version > 0, "its version is 0");
    if (version > kVersion) {
        throw InputError(
            fmt::format("{}: the recording has version {} of the format, and this jostle reads up to version {}. "
                        "It needs a newer jostle.",
                        path, version, kVersion));
    }
}

/// A power cut can leave zeros in place of the last writes. No whole file ends in as many as a chunk's head has.
std::uint64_t ChunkFile::sizeWithoutZeros() {
    std::uint64_t end = size_;
    for (std::size_t last = std::string::npos; end > 0 && last == std::string::npos;) {
        const std::uint64_t count = std::min<std::uint64_t>(end, 4096);
        last = bytesAt(end - count, count).find_last_not_of('\0');
        end -= count - (last + 1);
    }
    return size_ - end >= kHeadBytes ? end : size_;
}

std::string ChunkFile::bytesAt(std::uint64_t place, std::uint64_t count) {
    std::string bytes(count, '\0');
    file_.clear();
    file_.seekg(static_cast<std::streamoff>(place));
    require(static_cast<bool>(file_.read(bytes.data(), std::ssize(bytes))),
            "it cannot be read as far as when it was opened");
    return bytes;
}

std::string ChunkFile::payloadOf(const Chunk& chunk) {
    std::string payload = bytesAt(chunk.start, chunk.size);
    if (checksumOf(payload) != chunk.checksum) {
        throw std::invalid_argument(
            fmt::format("the checksum of the {} bytes from byte {} on is wrong", chunk.size, chunk.start));
    }
    return payload;
}

}  // namespace jostle::jrec
