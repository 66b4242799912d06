#include "app/viewer/ui/message.h"

#include "app/viewer/ui/format.h"
#include "app/viewer/ui/widgets.h"

namespace jostle::app {
namespace {

constexpr float kLineHeight = 1.2F;  ///< In font sizes.

/// The length of the longest start of `line` that fits and ends where `endsAt` allows; 0 if there is none.
template <class EndsAt>
std::size_t longestStart(std::string_view line, const std::function<bool(std::string_view)>& fits, EndsAt endsAt) {
    std::size_t longest = 0;
    for (std::size_t end = 1; end <= line.size(); ++end) {
        if (end < line.size() && !endsAt(end)) continue;
        if (!fits(line.substr(0, end))) break;
        longest = end;
    }
    return longest;
}

}  // namespace

std::vector<std::string_view> wrapped(std::string_view text, const std::function<bool(std::string_view)>& fits) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        const auto afterWord = [&](std::size_t end) {
            return line[end] == ' ' || (line[end - 1] == '/' && line[end] != '/' && end > 1 && line[end - 2] != ' ');
        };
        const auto afterCharacter = [&](std::size_t end) { return startsCharacter(line[end]); };
        std::size_t length = longestStart(line, fits, afterWord);
        if (length == 0) length = longestStart(line, fits, afterCharacter);
        if (length == 0) length = line.size();
        lines.push_back(line.substr(0, length));
        const bool atBlank = length < text.size() && (text[length] == ' ' || text[length] == '\n');
        text.remove_prefix(length + (atBlank ? 1 : 0));
    }
    return lines;
}

void drawMessage(std::string_view text, Font font, ImU32 color) {
    const float width = ImGui::GetContentRegionAvail().x, height = px(kLineHeight * font.size);
    const auto lines = wrapped(text, [&](std::string_view line) { return textWidth(line, font) <= width; });
    Rect area = reserve(0, height * static_cast<float>(lines.size()));
    for (const std::string_view line : lines) drawText(area.cutTop(height), line, font, color);
}

}  // namespace jostle::app
