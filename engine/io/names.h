#pragma once

#include <span>
#include <string>
#include <string_view>

namespace jostle {

/// Of the ASCII letters.
std::string lowerCase(std::string text);

/// Lower case, without '_', '-' and spaces: "angularVelocity" and "Angular_Velocity" give the same.
std::string folded(std::string_view word);

/// Whether two keywords differ at most in what folded() removes.
bool sameWord(std::string_view a, std::string_view b);

/// ` Did you mean "x"?` for the known word nearest to a misspelt one, or nothing if none is near.
std::string didYouMean(std::string_view word, std::span<const std::string_view> known);

/// A user's text in double quotes, safe to print: control characters are escaped and a long text is cut.
std::string inQuotes(std::string_view text);

}  // namespace jostle
