#pragma once

#include <string>
#include <string_view>

namespace jostle {

/// Leaves at `path` either all of `bytes` or what was there before. Throws InputError.
void writeFileAtomically(const std::string& path, std::string_view bytes);

}  // namespace jostle
