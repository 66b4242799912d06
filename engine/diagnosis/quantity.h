#pragma once

#include <string>
#include <string_view>

namespace jostle {

/// Three significant digits, with an SI prefix where the unit takes one: "12.3 µm". With `trim`, "2 mm" for "2.00 mm".
/// A value that is not finite is a dash.
std::string quantity(double value, std::string_view unit, bool trim = false, int significant = 3);

}  // namespace jostle
