#pragma once

#include <functional>
#include <optional>
#include <string>

namespace jostle {

/// Runs `work` in a child process and returns its bytes, so that a library that crashes on a damaged file takes nothing
/// else with it. Returns nothing if the work crashed or ran for over two minutes. If it throws, this throws an
/// InputError with the same message.
std::optional<std::string> runIsolated(const std::function<std::string()>& work);

}  // namespace jostle
