#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/crowd/crowd_settings.h"

namespace jostle {

/// "layout", and the keys of crowdSettingTable().
std::vector<std::string_view> crowdKeys();

/// Sets one from text. Keys and words match in any letter case. Throws InputError with the cause alone, for the caller
/// to say where the setting came from.
void setCrowdSetting(CrowdSettings& settings, std::string_view key, std::string_view value);

/// A section for `--help`.
std::string crowdSettingHelp();

}  // namespace jostle
