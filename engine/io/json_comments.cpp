#include "engine/io/json_comments.h"

#include <algorithm>

namespace jostle {

std::size_t endOfComment(std::string_view text, std::size_t start) {
    const std::string_view opening = text.substr(start, 2);
    if (opening == "//") return std::min(text.find_first_of("\r\n", start), text.size());
    if (opening != "/*") return start;
    const std::size_t closing = text.find("*/", start + 2);
    return closing == std::string_view::npos ? closing : closing + 2;
}

std::string withoutComments(std::string text) {
    bool inString = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '"') inString = !inString;
        if (inString && text[i] == '\\') ++i;
        if (inString || text[i] != '/') continue;
        const std::size_t end = endOfComment(text, i);
        if (end == std::string::npos) break;
        std::fill(text.data() + i, text.data() + end, ' ');
    }
    return text;
}

}  // namespace jostle
