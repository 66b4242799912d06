#pragma once

#include <string>
#include <string_view>

namespace jostle {

/// Text as a quoted CSV cell. An apostrophe goes before what a spreadsheet would read as a formula.
std::string textCell(std::string_view text);

}  // namespace jostle
