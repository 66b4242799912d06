#pragma once

#include <string>
#include <string_view>

#include "engine/diagnosis/quantity.h"

namespace jostle::app {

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
