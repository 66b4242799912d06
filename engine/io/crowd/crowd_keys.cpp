#include "engine/io/crowd/crowd_keys.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/crowd/setting_table.h"
#include "engine/io/input_error.h"
#include "engine/io/names.h"
#include "engine/io/param_settings.h"

namespace jostle {
namespace {

std::vector<std::string_view> layoutKeys() {
    std::vector<std::string_view> keys(kCrowdLayouts.size());
    std::ranges::transform(kCrowdLayouts, keys.begin(), &CrowdLayoutInfo::key);
    return keys;
}

CrowdLayout parseLayout(std::string_view text) {
    const auto keys = layoutKeys();
    const auto found = std::ranges::find_if(keys, [&](std::string_view key) { return sameWord(key, text); });
    if (found != keys.end()) return static_cast<CrowdLayout>(found - keys.begin());
    throw InputError(fmt::format("the crowd's layout must be one of {}, not {}.{}", fmt::join(keys, ", "),
                                 inQuotes(text), didYouMean(text, keys)));
}

}  // namespace

std::vector<std::string_view> crowdKeys() {
    std::vector<std::string_view> keys{"layout"};
    for (const CrowdSettingInfo& info : crowdSettingTable()) keys.push_back(info.key);
    return keys;
}

void setCrowdSetting(CrowdSettings& settings, std::string_view key, std::string_view value) {
    if (sameWord(key, "layout")) {
        settings.layout = parseLayout(value);
        return;
    }
    const auto table = crowdSettingTable();
    const auto info = std::ranges::find_if(table, [&](const CrowdSettingInfo& row) { return sameWord(row.key, key); });
    if (info == table.end()) {
        throw InputError(fmt::format("a crowd has no setting {}.{} It has: {}.", inQuotes(key),
                                     didYouMean(key, crowdKeys()), fmt::join(crowdKeys(), ", ")));
    }
    const std::optional<double> number = parseSetting(value, info->min, info->max, info->isWhole());
    if (!number) {
        throw InputError(fmt::format("the crowd's {} must be a {}number from {}, not {}.", info->key,
                                     info->isWhole() ? "whole " : "", rangeText(info->min, info->max, info->unit),
                                     inQuotes(value)));
    }
    info->set(settings, *number);
}

std::string crowdSettingHelp() {
    std::string help = fmt::format(
        "CROWD SETTINGS, for --set crowd.KEY=VALUE and a scene's \"crowd\":\n  layout={}  ({})",
        kCrowdLayouts.at(static_cast<std::size_t>(CrowdSettings{}.layout)).key, fmt::join(layoutKeys(), ", "));
    for (const CrowdSettingInfo& info : crowdSettingTable()) {
        help += fmt::format("\n  {}={}  ({})\n      {}", info.key, info.get({}),
                            rangeText(info.min, info.max, info.unit), info.help);
    }
    return help;
}

}  // namespace jostle
