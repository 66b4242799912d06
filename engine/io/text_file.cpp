#include "engine/io/text_file.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "engine/io/input_error.h"
#include "engine/io/limits.h"
#include "engine/io/names.h"

namespace jostle {
namespace {

using namespace std::string_view_literals;

thread_local FileLog* innermostLog = nullptr;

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

/// The entry of a folder that has this name, or else the only one that has it in other letter case.
std::filesystem::path entryLike(const std::filesystem::path& folder, const std::filesystem::path& name) {
    std::error_code ignored;
    if (std::filesystem::exists(folder / name, ignored)) return folder / name;
    std::vector<std::filesystem::path> alike;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored)) {
        const std::filesystem::path other = entry.path().filename();
        if (lowerCase(other.string()) == lowerCase(name.string())) alike.push_back(other);
    }
    return folder / (alike.size() == 1 ? alike[0] : name);
}

}  // namespace

FileLog::FileLog() : outer_(std::exchange(innermostLog, this)) {}
FileLog::~FileLog() { innermostLog = outer_; }

void FileLog::note(const std::filesystem::path& path) {
    if (innermostLog == nullptr || !isFile(path)) return;
    std::error_code ignored;
    const std::string absolute = std::filesystem::absolute(path, ignored).string();
    if (std::ranges::count(innermostLog->paths_, absolute) == 0) innermostLog->paths_.push_back(absolute);
}

std::string readFile(const std::string& path, const FileSource& files) {
    if (files) {
        if (auto bytes = files(path)) return *std::move(bytes);
        throw InputError(path + ": no such file.");
    }
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) {
        throw InputError(fmt::format("{}: this is a directory, not a file.", path));
    }
    FileLog::note(path);
    const auto checkSize = [&](std::uintmax_t size) {
        if (size <= limits::kFileBytes) return;
        throw InputError(fmt::format("{}: the file is larger than {} MiB.", path, limits::kFileBytes >> 20));
    };
    // A pipe tells its size only by being read.
    if (isFile(path)) checkSize(std::filesystem::file_size(path, ignored));
    std::ifstream in(path, std::ios::binary);
    std::string bytes;
    std::array<char, 1 << 16> block{};
    while (in) {
        in.read(block.data(), block.size());
        bytes.append(block.data(), in.gcount());
        checkSize(bytes.size());
    }
    if (!in.eof()) {
        throw InputError(fmt::format("{}: cannot read the file: {}.", path, std::generic_category().message(errno)));
    }
    return bytes;
}

bool isFile(const std::filesystem::path& path, const FileSource& files) {
    std::error_code ignored;
    return files ? files(path.string()).has_value() : std::filesystem::is_regular_file(path, ignored);
}

std::optional<std::string> decodeText(std::string bytes) {
    const char* wide = wideEncoding(bytes);
    std::optional<std::string> text = toUtf8(bytes, wide != nullptr ? wide : "UTF-8");
    if (!text && wide == nullptr) text = toUtf8(bytes, "WINDOWS-1252");

    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    while (text && text->starts_with(kByteOrderMark)) text->erase(0, kByteOrderMark.size());
    return text;
}

std::string readTextFile(const std::string& path, const FileSource& files) {
    std::optional<std::string> text = decodeText(readFile(path, files));
    if (!text) throw InputError(fmt::format("{}: this is not a text file. Save it as UTF-8.", path));
    return *std::move(text);
}

std::filesystem::path findFile(const std::filesystem::path& folder, std::string reference) {
    std::error_code ignored;
    if (std::filesystem::exists(folder / reference, ignored)) return folder / reference;
    std::ranges::replace(reference, '\\', '/');
    std::filesystem::path path = folder;
    for (const std::filesystem::path& name : std::filesystem::path(reference)) path = entryLike(path, name);
    return path;
}

}  // namespace jostle
