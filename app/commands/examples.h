#pragma once

#include <string>
#include <string_view>

namespace jostle::app {

/// The end of a command's --help. For no command, that of the program's.
std::string examplesOf(std::string_view command);

}  // namespace jostle::app
