#pragma once

#include <string>

namespace jostle::app {

/// The processor, its widest instruction set and the system, in a line.
std::string machineName();

/// Names all that can change a result; recordings carry the same.
std::string buildName();

/// Of the checkout that this program was built from, with "-dirty" if it had changes; or "unknown".
const char* commitName();

}  // namespace jostle::app
