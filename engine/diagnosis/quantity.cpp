#include "engine/diagnosis/quantity.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace jostle {
namespace {

constexpr std::array<std::string_view, 11> kPrefixedUnits{"m", "m/s", "m/s²", "rad", "rad/s", "s",
                                                          "N", "N·m", "N/m",  "J",   "B"};
constexpr std::array<std::string_view, 7> kPrefixes{"p", "n", "µ", "m", "", "k", "M"};
constexpr int kUnprefixed = 4;

/// The power of ten of the first digit, once rounded to `significant`.
int magnitude(double value, int significant) {
    return static_cast<int>(std::floor(std::log10(std::abs(value) / (1 - 0.5 * std::pow(10.0, -significant)))));
}

std::string digits(double value, bool trim, int significant) {
    if (value == 0) return "0";
    const int power = magnitude(value, significant);
    if (power < -4 || power > 5) return fmt::format("{:.2g}", value);
    std::string text = fmt::format("{:.{}f}", value, std::clamp(significant - 1 - power, 0, significant + 1));
    if (trim && text.find('.') != std::string::npos) {
        text.erase(text.find_last_not_of('0') + 1);
        if (text.back() == '.') text.pop_back();
    }
    return text;
}

}  // namespace

std::string quantity(double value, std::string_view unit, bool trim, int significant) {
    if (!std::isfinite(value)) return "–";
    int thousands = 0;
    const bool plainAngle = unit == "rad" && std::abs(value) >= 0.01;
    if (value != 0 && !plainAngle && std::ranges::find(kPrefixedUnits, unit) != kPrefixedUnits.end()) {
        thousands = std::clamp(static_cast<int>(std::floor(magnitude(value, significant) / 3.0)), -kUnprefixed, 2);
        value /= std::pow(1000.0, thousands);
        if (std::abs(value) < 0.1) return fmt::format("0 {}", unit);
    }
    return fmt::format("{}{}{}{}", digits(value, trim, significant), unit.empty() || unit == "×" ? "" : " ",
                       kPrefixes[kUnprefixed + thousands], unit);
}

}  // namespace jostle
