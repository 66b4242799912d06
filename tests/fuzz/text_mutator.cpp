#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "tests/fuzz/mutators.h"

namespace jostle::fuzz {
namespace {

constexpr std::array<std::string_view, 30> kEdgeNumbers{
    "0",    "-0.0", "1",    "-1",    "2",      "3",     "0.5",    "100",        "1000",       "65536",
    "1e-3", "1e-6", "1e-9", "1e-12", "1e-30",  "1e-46", "1e-160", "1e-300",     "5e-324",     "1e6",
    "1e9",  "-1e9", "1e12", "1e18",  "3.5e38", "1e160", "-1e308", "2147483647", "4294967296", "3.141592653589793"};
constexpr std::array<std::string_view, 4> kNoNumbers{"nan", "inf", "-inf", "1e999"};
constexpr std::array<std::string_view, 10> kJsonValues{"true", "false", "null",      "[]",     "{}",
                                                       "\"\"", "1",     "[0, 0, 0]", "[1, 2]", "[0, 0, 1, 0]"};

struct Stretch {
    std::size_t begin, end;
    std::string_view parent{};  ///< The key or tag of what holds it.

    [[nodiscard]] std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isInWord(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// The numbers, or else the words.
std::vector<Stretch> tokensOf(std::string_view text, bool numbers) {
    std::vector<Stretch> tokens;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t begin = at++;
        const bool number = isDigit(text[begin]) || (text[begin] == '-' && at < text.size() && isDigit(text[at]));
        if (!number && !isInWord(text[begin])) continue;
        if (number) at = std::min(text.find_first_not_of("0123456789.e+-", at), text.size());
        while (!number && at < text.size() && isInWord(text[at])) ++at;
        if (number == numbers) tokens.push_back({begin, at});
    }
    return tokens;
}

std::vector<Stretch> jsonItemsOf(std::string_view text) {
    std::vector<Stretch> items, open;
    std::string_view key;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"') {
            const std::size_t end = std::min(text.find('"', at + 1), text.size());
            key = text.substr(at, end - at);
            at = end;
        } else if (c == '{' || c == '[') {
            // A list and the objects in it are different places, though one key names both.
            const bool inList = key.empty() && !open.empty() && !open.back().parent.empty();
            open.push_back({at + 1, 0, inList ? open.back().parent.substr(1) : key});
            key = {};
        } else if (!open.empty() && (c == ',' || c == '}' || c == ']')) {
            if (at > open.back().begin) items.push_back({open.back().begin, at, open.back().parent});
            open.back().begin = at + 1;
            if (c != ',') open.pop_back();
            key = {};
        }
    }
    return items;
}

std::vector<Stretch> xmlItemsOf(std::string_view text) {
    std::vector<Stretch> items, open;
    for (std::size_t at = text.find('<'); at != std::string::npos; at = text.find('<', at + 1)) {
        const std::size_t end = text.find('>', at);
        if (end == std::string::npos) break;
        if (isInWord(text[at + 1])) open.push_back({at, 0, text.substr(at, text.find_first_of(" />", at) - at)});
        if (open.empty() || (text[at + 1] != '/' && text[end - 1] != '/')) continue;
        const std::size_t begin = open.back().begin;
        open.pop_back();
        if (!open.empty()) items.push_back({begin, end + 1, open.back().parent});
    }
    return items;
}

std::vector<Stretch> itemsOf(std::string_view text, Syntax syntax) {
    if (syntax == Syntax::Json) return jsonItemsOf(text);
    if (syntax == Syntax::Xml) return xmlItemsOf(text);
    std::vector<Stretch> lines;
    for (std::size_t at = 0; at < text.size(); at = lines.back().end)
        lines.push_back({at, std::min(text.find('\n', at), text.size() - 1) + 1});
    return lines;
}

std::string replaced(std::string text, const Stretch& stretch, std::string_view with) {
    return text.replace(stretch.begin, stretch.end - stretch.begin, with);
}

std::string otherNumber(const std::string& old, Syntax syntax, Random& random) {
    const double value = std::strtod(old.c_str(), nullptr);
    switch (random() % 8) {
        case 0: return fmt::format("{}", -value);
        case 1: return fmt::format("{}", value + static_cast<int>(random() % 5) - 2);
        case 2: return fmt::format("{}", value * std::pow(10, static_cast<int>(random() % 13) - 6));
        case 3: return syntax == Syntax::Json ? "0" : std::string(anyOf(kNoNumbers, random));
        default: return std::string(anyOf(kEdgeNumbers, random));
    }
}

std::string withoutItem(const std::string& text, Stretch item, Syntax syntax) {
    if (syntax == Syntax::Json && text[item.end] == ',') {
        ++item.end;
    } else if (syntax == Syntax::Json && text[item.begin - 1] == ',') {
        --item.begin;
    }
    return replaced(text, item, "");
}

std::string withItem(std::string text, const Stretch& before, std::string_view item, Syntax syntax) {
    return text.insert(before.begin, std::string(item) + (syntax == Syntax::Json ? "," : ""));
}

}  // namespace

std::string mutateText(std::string text, Syntax syntax, std::span<const std::string> words, Random& random) {
    const auto numbers = tokensOf(text, true), names = tokensOf(text, false), items = itemsOf(text, syntax);
    if (numbers.empty() || names.empty() || items.empty() || words.empty()) return mutateBytes(std::move(text));
    const Stretch &number = anyOf(numbers, random), &name = anyOf(names, random), &item = anyOf(items, random);
    switch (random() % 10) {
        case 0: return replaced(text, name, anyOf(names, random).in(text));
        case 1: return replaced(text, name, anyOf(words, random));
        case 2: return withoutItem(text, item, syntax);
        case 3: return graftText(text, text, syntax, random);
        case 4: {
            if (syntax != Syntax::Json) return mutateBytes(std::move(text));
            const std::string_view value = random() % 2 == 0 ? anyOf(kJsonValues, random) : anyOf(kEdgeNumbers, random);
            return withItem(text, item, fmt::format(R"("{}": {})", anyOf(words, random), value), syntax);
        }
        case 5: return mutateBytes(std::move(text));
        default: return replaced(text, number, otherNumber(std::string(number.in(text)), syntax, random));
    }
}

std::string graftText(std::string text, std::string_view donor, Syntax syntax, Random& random) {
    const std::vector<Stretch> grafts = itemsOf(donor, syntax);
    if (grafts.empty()) return text;
    const Stretch& graft = anyOf(grafts, random);
    std::vector<Stretch> places = itemsOf(text, syntax);
    std::erase_if(places, [&](const Stretch& place) { return place.parent != graft.parent; });
    if (places.empty()) return text;
    const Stretch& place = anyOf(places, random);
    return random() % 2 == 0 ? withItem(text, place, graft.in(donor), syntax) : replaced(text, place, graft.in(donor));
}

}  // namespace jostle::fuzz
