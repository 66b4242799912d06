#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "app/viewer/ui/theme.h"

namespace jostle::app {

/// Cuts a text into lines that fit: at spaces, or in a path after a slash, or failing both between two characters.
std::vector<std::string_view> wrapped(std::string_view text, const std::function<bool(std::string_view)>& fits);

/// A paragraph about files, at the cursor of the present window. ImGui would break it at every dot and quote.
void drawMessage(std::string_view text, Font font, ImU32 color);

}  // namespace jostle::app
