#include "engine/crowd/setting_table.h"

#include <cmath>
#include <string>

#include "engine/base/require.h"
#include "engine/crowd/door.h"
#include "engine/crowd/terrain.h"

namespace jostle {
namespace {

constexpr auto kTable = std::to_array<CrowdSettingInfo>({
    {"count", "People", "", "How many people there are. The arena grows with them.", &CrowdSettings::count, 1, 10000,
     false, true},
    {"speed", "Preferred speed", "m/s", "The mean of the speeds that people choose when nobody is in their way.",
     &CrowdSettings::speed, 0, 3, true},
    {"door_width", "Door width", "m", "The clear width that the door slides to.", &CrowdSettings::doorWidth,
     crowd::kNarrowestDoor, crowd::kWidestDoor, true, false, CrowdLayout::Bottleneck},
    {"roughness", "Roughness", "m", "From the lowest ground to the highest.", &CrowdSettings::roughness, 0,
     crowd::kRoughest, true},
    {"density", "Density", "1/m^2", "People for each square metre of the corridor.", &CrowdSettings::density, 0.25, 5,
     false, false, CrowdLayout::Corridor},
    {"seed", "Seed", "", "Draws other people and other ground.", &CrowdSettings::seed, 0, 1e6},
});

}  // namespace

double CrowdSettingInfo::get(const CrowdSettings& settings) const {
    return std::visit([&](auto member) { return static_cast<double>(settings.*member); }, field);
}

void CrowdSettingInfo::set(CrowdSettings& settings, double value) const {
    if (isWhole()) {
        settings.*std::get<0>(field) = static_cast<int>(std::lround(value));
    } else {
        settings.*std::get<1>(field) = value;
    }
}

std::span<const CrowdSettingInfo> crowdSettingTable() { return kTable; }

void checkCrowdSettings(const CrowdSettings& settings) {
    require(static_cast<std::size_t>(settings.layout) < kCrowdLayouts.size(), "the crowd's layout does not exist");
    for (const CrowdSettingInfo& info : kTable) {
        const double value = info.get(settings);
        const std::string cause = "the crowd's " + std::string(info.key) + " is out of its range";
        require(value >= info.min && value <= info.max, cause.c_str());
    }
}

}  // namespace jostle
