#include "app/viewer/ui/format.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

namespace jostle::app {
namespace {

constexpr std::array<std::string_view, 6> kPrefixedUnits{"m", "m/s", "rad/s", "s", "N", "J"};
constexpr std::array<std::string_view, 7> kPrefixes{"p", "n", "µ", "m", "", "k", "M"};
constexpr int kUnprefixed = 4;

/// The power of ten of the first digit, once rounded to three.
int magnitude(double value) { return static_cast<int>(std::floor(std::log10(std::abs(value) / 0.9995))); }

std::string digits(double value, bool trim) {
    if (value == 0) return "0";
    const int power = magnitude(value);
    if (power < -4 || power > 5) return fmt::format("{:.2g}", value);
    std::string text = fmt::format("{:.{}f}", value, std::clamp(2 - power, 0, 4));
    if (trim && text.find('.') != std::string::npos) {
        text.erase(text.find_last_not_of('0') + 1);
        if (text.back() == '.') text.pop_back();
    }
    return text;
}

}  // namespace

std::string quantity(double value, std::string_view unit, bool trim) {
    if (!std::isfinite(value)) return "–";
    int thousands = 0;
    if (value != 0 && std::ranges::find(kPrefixedUnits, unit) != kPrefixedUnits.end()) {
        thousands = std::clamp(static_cast<int>(std::floor(magnitude(value) / 3.0)), -kUnprefixed, 2);
        value /= std::pow(1000.0, thousands);
        if (std::abs(value) < 0.1) return fmt::format("0 {}", unit);
    }
    return fmt::format("{}{}{}{}", digits(value, trim), unit.empty() || unit == "×" ? "" : " ",
                       kPrefixes[kUnprefixed + thousands], unit);
}

std::string fixed(double value) { return fmt::format("{:.4f}", std::abs(value) < 5e-5 ? 0.0 : value); }

std::string count(std::size_t value) { return fmt::format("{}", fmt::group_digits(value)); }

std::string counted(std::size_t value, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", count(value), value == 1 ? one : many);
}

std::string capitalized(std::string_view text) {
    std::string result(text);
    if (!result.empty()) result[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(result[0])));
    return result;
}

}  // namespace jostle::app
