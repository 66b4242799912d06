#pragma once

#include <string>
#include <vector>

#include "app/commands/commands.h"

namespace jostle::app {

/// Runs the command that the arguments, less the program's name, ask for. Errors go to standard error.
ExitStatus runCommandLine(std::vector<std::string> arguments);

}  // namespace jostle::app
