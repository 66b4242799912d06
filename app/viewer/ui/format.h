#pragma once

#include <string>
#include <string_view>

namespace jostle::app {

/// Three significant digits, with an SI prefix where the unit takes one: "12.3 µm". With `trim`, "2 mm" for "2.00 mm".
/// A value that is not finite is a dash.
std::string quantity(double value, std::string_view unit, bool trim = false, int significant = 3);

/// With four decimals, and no sign on a zero.
std::string fixed(double value);

/// A coordinate, with as many of those decimals as fit a column.
std::string metres(double value);

/// With commas between the thousands.
std::string count(std::size_t value);

/// "1 body", "2 bodies".
std::string counted(std::size_t value, std::string_view one, std::string_view many);

/// With a capital first letter.
std::string capitalized(std::string_view text);

std::string inCapitals(std::string_view text);

/// Of a byte of UTF-8.
inline bool startsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

}  // namespace jostle::app
