#pragma once

#include <string>
#include <vector>

#include "engine/learn/restitution_fit.h"

namespace jostle {

/// The user's measurements of one pair of materials.
struct DropTests {
    std::string a, b;  ///< In lower case.
    std::vector<BounceSample> samples;
};

/// From a CSV file's text, by pair; docs/restitution.md lists the columns. Throws InputError.
std::vector<DropTests> readDropTests(const std::string& fileName, std::string_view text,
                                     std::vector<std::string>& warnings);

/// Fits a law to each pair, in place of the one that the table has. A material that it lacks becomes a new preset.
/// Returns the new laws.
std::vector<PairLaw> fitDropTests(std::span<const DropTests> tests, RestitutionTable& table,
                                  std::vector<std::string>& warnings);

}  // namespace jostle
