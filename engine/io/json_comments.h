#pragma once

#include <string>
#include <string_view>

namespace jostle {

/// Where the `//` or `/* */` comment that begins at `start` is over: at `start` if none begins there, and at npos if it
/// never ends. A line's end is no part of its comment.
std::size_t endOfComment(std::string_view text, std::size_t start);

/// JSON with spaces in place of its comments, so that all else keeps its place. One that never ends stays.
std::string withoutComments(std::string text);

}  // namespace jostle
