#pragma once

#include <string>

namespace jostle {

/// A text file's contents as UTF-8 without a byte order mark, whether it was saved as UTF-8, UTF-16, UTF-32 or
/// Windows-1252. Throws InputError.
std::string readTextFile(const std::string& path);

}  // namespace jostle
