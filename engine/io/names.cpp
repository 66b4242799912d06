#include "engine/io/names.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/edit_distance.h"

namespace jostle {
namespace {

constexpr std::size_t kLongestShown = 60;

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool isSeparator(char c) { return c == '_' || c == '-' || c == ' '; }

}  // namespace

std::string lowerCase(std::string text) {
    for (char& c : text) c = lower(c);
    return text;
}

std::string folded(std::string_view word) {
    std::string result = lowerCase(std::string(word));
    std::erase_if(result, isSeparator);
    return result;
}

bool sameWord(std::string_view a, std::string_view b) {
    // Without a copy, as each key of a large scene is compared with many.
    for (std::size_t i = 0, j = 0;; ++i, ++j) {
        while (i < a.size() && isSeparator(a[i])) ++i;
        while (j < b.size() && isSeparator(b[j])) ++j;
        if (i == a.size() || j == b.size()) return i == a.size() && j == b.size();
        if (lower(a[i]) != lower(b[j])) return false;
    }
}

std::string didYouMean(std::string_view word, std::span<const std::string_view> known) {
    const std::string typed = folded(word.substr(0, kLongestShown));
    const std::size_t farthest = std::max<std::size_t>(1, typed.size() / 3);
    std::size_t least = farthest + 1;
    std::string_view nearest;
    for (const std::string_view candidate : known) {
        const std::string meant = folded(candidate.substr(0, kLongestShown));
        std::size_t distance = editDistance(typed, meant);
        if (typed.size() >= 3 && meant.starts_with(typed)) distance = std::min(distance, farthest);
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest.empty() ? "" : fmt::format(" Did you mean {}?", inQuotes(nearest));
}

std::string inQuotes(std::string_view text) {
    return fmt::format("{:?}{}", text.substr(0, kLongestShown), text.size() > kLongestShown ? "..." : "");
}

}  // namespace jostle
