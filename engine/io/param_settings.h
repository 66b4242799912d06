#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/params.h"

namespace jostle {

/// The number that the text is, if it is one within the range.
std::optional<double> parseSetting(std::string_view text, double min, double max, bool whole);

/// As in "0 to 0.1 m".
std::string rangeText(double min, double max, std::string_view unit);

/// "solver", and the keys of paramTable().
std::vector<std::string_view> paramKeys();

/// Sets a parameter from text: a number, on or off for a switch, or a solver's name. Keys and words match in any
/// letter case. Throws InputError with the cause alone, for the caller to say where the setting came from.
void setParam(Params& params, std::string_view key, std::string_view value);

/// A value as setParam() takes it.
std::string paramText(const ParamInfo& info, const Params& params);

/// What setParam() accepts, as in "0 to 0.1 m" or "on or off".
std::string paramRangeText(const ParamInfo& info);

}  // namespace jostle
