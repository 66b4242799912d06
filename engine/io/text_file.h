#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace jostle {

/// A file's bytes. Throws InputError.
std::string readFile(const std::string& path);

/// UTF-8 without a byte order mark, from UTF-8, UTF-16, UTF-32 or Windows-1252. Nothing if it is none of those.
std::optional<std::string> decodeText(std::string bytes);

/// Both of those. Throws InputError.
std::string readTextFile(const std::string& path);

/// The file that another in `folder` means by `reference`. Where none has that very name, it may have been written on
/// Windows: with backslashes, and in other letter case.
std::filesystem::path findFile(const std::filesystem::path& folder, std::string reference);

}  // namespace jostle
