#include <algorithm>
#include <map>

#include "engine/base/parallel.h"
#include "engine/crowd/crowd.h"
#include "engine/crowd/setting_table.h"
#include "engine/io/writer/overrides.h"
#include "engine/io/writer/parts.h"

namespace jostle::writer {
namespace {

Json describeSettings(const CrowdSettings& settings) {
    Json json = Json::object();
    json.put("layout", Json::string(kCrowdLayouts.at(static_cast<std::size_t>(settings.layout)).key));
    for (const CrowdSettingInfo& info : crowdSettingTable())
        putNumber(json, info.key, info.get(settings), info.get({}));
    return json;
}

Json overridesOfCrowd(Draft& draft) {
    Model read = draft.loaded().model;
    std::map<std::string_view, BodyIndex> places;
    for (BodyIndex i = read.crowd->ground; i < sizeOf(read.info); ++i) places[read.info[i].name] = i;
    const Crowd& crowd = *draft.model.crowd;
    std::vector<Counterpart> bodies;
    for (BodyIndex i = crowd.ground; i <= crowd.people.back().body; ++i) {
        const auto place = places.find(draft.model.info[i].name);
        if (place != places.end()) bodies.push_back({i, place->second, crowd.personOf(i) >= 0});
    }
    return overridesFor(draft, bodies, "crowd.", read);
}

}  // namespace

void listCrowd(Draft& draft) {
    if (!draft.model.crowd) return;
    const auto& old = draft.origin.model.crowd;
    const CrowdSettings& settings = draft.model.crowd->settings;
    Json& written = draft.section("crowd", Json::Type::Object);
    merge(old ? describeSettings(old->settings) : Json::object(), describeSettings(settings), written);
    if (old && !sameLayout(old->settings, settings)) written.erase("overrides");
}

void adjustCrowd(Draft& draft) {
    if (!draft.model.crowd || overridesOfCrowd(draft).children().empty()) return;
    draft.section("crowd").erase("overrides");
    Json overrides = overridesOfCrowd(draft);
    if (!overrides.children().empty()) draft.section("crowd").put("overrides", std::move(overrides));
}

}  // namespace jostle::writer
