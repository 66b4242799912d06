#include "app/viewer/ui/format.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "engine/diagnosis/quantity.h"

namespace jostle::app {

std::string quantity(double value, std::string_view unit, bool trim, int significant) {
    return jostle::quantity(value, unit, trim, significant);
}

std::string fixed(double value) { return fmt::format("{:.4f}", std::abs(value) < 5e-5 ? 0.0 : value); }

std::string metres(double value) {
    return (std::abs(value) < 1000 ? fixed(value) : fmt::format("{:.2f}", value)) + " m";
}

std::string count(std::size_t value) { return fmt::format("{}", fmt::group_digits(value)); }

std::string counted(std::size_t value, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", count(value), value == 1 ? one : many);
}

std::string capitalized(std::string_view text) {
    std::string result(text);
    if (!result.empty()) result[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(result[0])));
    return result;
}

std::string inCapitals(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), [](unsigned char c) { return std::toupper(c); });
    return result;
}

}  // namespace jostle::app
