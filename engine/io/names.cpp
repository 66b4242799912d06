#include "engine/io/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace jostle {
namespace {

constexpr std::size_t kLongestShown = 60;

/// Insertions, deletions, replacements and swaps of two neighbours that turn a into b.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            std::size_t& best = cost[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            const std::size_t replaced = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
            best = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, replaced});
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped) best = std::min(best, cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a.size()][b.size()];
}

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
