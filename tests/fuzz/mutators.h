// Changes that leave a file well formed, and so get past a reader's outer layers.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "tests/fuzz/harness.h"

namespace jostle::fuzz {

using Random = std::mt19937_64;

/// The list is not empty.
auto& anyOf(auto& list, Random& random) { return list[random() % std::size(list)]; }

/// libFuzzer's own change, which knows the dictionary and the values that the reader compared.
std::string mutateBytes(std::string bytes);

/// Changes a number or a word, or removes or repeats a member, element or line. `words` are the reader's own.
std::string mutateText(std::string text, Syntax syntax, std::span<const std::string> words, Random& random);

/// Gives `text` a member, element or line of `donor`, in a place like the one that it had.
std::string graftText(std::string text, std::string_view donor, Syntax syntax, Random& random);

/// Changes a value, a column, a record's bytes or the order of chunks, and compresses and checksums them again.
std::string mutateRecording(const Scratch& scratch, const std::string& bytes, Random& random);

/// Records a few steps of small built-in scenes into the folder.
void writeRecordingSeeds(const std::filesystem::path& folder);

}  // namespace jostle::fuzz
