#include "engine/io/text_file.h"

#include <fmt/format.h>
#include <iconv.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>
#include <system_error>

#include "engine/io/scene.h"

namespace jostle {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kMostBytes = std::size_t{1} << 28;

std::string readBytes(const std::string& path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) {
        throw InputError(fmt::format("{}: this is a directory, not a file.", path));
    }
    std::ifstream in(path, std::ios::binary);
    std::string bytes;
    std::array<char, 1 << 16> block{};
    while (in && bytes.size() <= kMostBytes) {
        in.read(block.data(), block.size());
        bytes.append(block.data(), in.gcount());
    }
    if (bytes.size() > kMostBytes) {
        throw InputError(fmt::format("{}: the file is larger than {} MiB.", path, kMostBytes >> 20));
    }
    if (!in.eof()) {
        throw InputError(fmt::format("{}: cannot read the file: {}.", path, std::generic_category().message(errno)));
    }
    return bytes;
}

/// By the byte order mark, or else by the zero bytes round a first character that is ASCII. Null for 8-bit text.
const char* wideEncoding(std::string_view bytes) {
    const auto zero = [&](std::size_t i) { return i < bytes.size() && bytes[i] == 0; };
    if (zero(0) && zero(1)) return "UTF-32BE";
    if (zero(2) && zero(3)) return "UTF-32LE";
    if (zero(0) || bytes.starts_with("\xFE\xFF"sv)) return "UTF-16BE";
    if (zero(1) || bytes.starts_with("\xFF\xFE"sv)) return "UTF-16LE";
    return nullptr;
}

std::optional<std::string> toUtf8(std::string& bytes, const char* encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
    std::string text(3 * bytes.size(), '\0');
    char *from = bytes.data(), *to = text.data();
    std::size_t unread = bytes.size(), room = text.size();
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    if (unread > 0) return std::nullopt;
    text.resize(text.size() - room);
    return text;
}

}  // namespace

std::string readTextFile(const std::string& path) {
    std::string bytes = readBytes(path);
    const char* wide = wideEncoding(bytes);
    std::optional<std::string> text = toUtf8(bytes, wide != nullptr ? wide : "UTF-8");
    if (!text && wide == nullptr) text = toUtf8(bytes, "WINDOWS-1252");
    if (!text) throw InputError(fmt::format("{}: this is not a text file. Save it as UTF-8.", path));

    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    while (text->starts_with(kByteOrderMark)) text->erase(0, kByteOrderMark.size());
    return *std::move(text);
}

}  // namespace jostle
