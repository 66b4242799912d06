// A scene's top-level values, and its lists that only refer to what is listed elsewhere.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/base/parallel.h"
#include "engine/io/scene_reader.h"
#include "engine/io/writer/parts.h"
#include "engine/model/robot.h"

namespace jostle::writer {
namespace {

Json describeCamera(const SceneCamera& camera) {
    const auto rounded = [&](const Vec3& point) {
        // To a ten-thousandth of the distance, or better.
        const double scale = std::pow(10, 4 - std::floor(std::log10(norm(camera.eye - camera.target))));
        return toJson(tidied(
            Vec3{std::round(scale * point.x), std::round(scale * point.y), std::round(scale * point.z)} / scale));
    };
    Json json = Json::object();
    json.put("eye", rounded(camera.eye));
    json.put("target", rounded(camera.target));
    return json;
}

Json describeParams(const Params& params) {
    Json json = Json::object();
    if (params.solver != Params{}.solver) json.put("solver", Json::string(name(params.solver)));
    for (const ParamInfo& info : paramTable()) {
        const double value = info.get(params);
        if (value == info.get({})) continue;
        const bool isSwitch = std::holds_alternative<bool Params::*>(info.field);
        json.put(info.key, isSwitch        ? Json::boolean(value != 0)
                           : info.isWord() ? Json::string(info.wordFor(value))
                                           : Json::number(value));
    }
    return json;
}

/// A reading without the bodies, which could take seconds.
Scene settingsIn(const Json& root) {
    Json part = Json::object();
    part.put("bodies", Json::array());
    for (const std::string_view key : {"description", "gravity", "dt", "duration", "camera", "params"}) {
        if (const Json* value = root.find(key)) part.put(key, *value);
    }
    return readSceneJson("the scene", part.print());
}

Json describeExpectation(const Draft& draft, const Expectation& expectation) {
    Json json = Json::object();
    if (!expectation.what.empty()) json.put("what", Json::string(expectation.what));
    json.put("body", Json::string(expectation.link.empty() ? draft.nameOf(expectation.body) : expectation.link));
    json.put("field", Json::string(kQuantityNames[static_cast<std::size_t>(expectation.field)]));
    json.put("at", Json::string(kMomentNames[static_cast<std::size_t>(expectation.at)]));
    putNumber(json, "low", expectation.low, -HUGE_VAL);
    putNumber(json, "high", expectation.high, HUGE_VAL);
    return json;
}

void addMaterialPair(Draft& draft, const MaterialPair& pair) {
    Json json = Json::object();
    json.put("materials",
             Json::array({Json::string(draft.declareMaterial(pair.a)), Json::string(draft.declareMaterial(pair.b))}));
    for (const auto& [key, value] : {std::pair{"friction", pair.friction},
                                     {"restitution", pair.restitution},
                                     {"rolling_resistance", pair.rollingResistance},
                                     {"spinning_resistance", pair.spinningResistance}}) {
        if (value) json.put(key, Json::number(*value));
    }
    draft.section("material_pairs").children().push_back(std::move(json));
}

/// Each body's place in a reading of the draft, or -1. A crowd's are left out.
std::vector<BodyIndex> placesIn(const Draft& draft, const Model& read) {
    std::vector<BodyIndex> places(draft.model.bodies.size(), -1);
    BodyIndex next = 0;
    for (BodyIndex i = 0; i < sizeOf(places); ++i) {
        if (draft.isOwn(i) && draft.isKept(i)) places[i] = next++;
    }
    for (std::size_t r = 0; r < read.robots.size(); ++r) {
        const Robot& robot = *draft.model.robots[r];
        for (int i = 0; i < robot.bodyCount; ++i) places[robot.firstBody + i] = read.robots[r]->firstBody + i;
    }
    return places;
}

}  // namespace

void writeReferences(Draft& draft) {
    const auto lost = [&](const Json& reference) { return draft.namesLostBody(reference); };
    if (Json* pairs = draft.root.find("excluded_pairs")) {
        std::erase_if(pairs->children(), [&](const Json& pair) { return std::ranges::any_of(pair.children(), lost); });
    }

    const std::vector<Expectation>& wanted = draft.scene.expectations;
    const std::span<Json> written = draft.root.list("expect");
    std::vector<Json> list;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        if (draft.isKept(wanted[i].body)) {
            list.push_back(written.size() == wanted.size() ? written[i] : describeExpectation(draft, wanted[i]));
        } else {
            draft.warnings.push_back(fmt::format("A check of {} is left out, as that body was deleted.",
                                                 draft.model.info[wanted[i].body].name));
        }
    }
    if (list.empty() && !written.empty()) draft.root.erase("expect");
    if (!list.empty()) draft.section("expect").children() = std::move(list);
}

void addPairs(Draft& draft) {
    const Model &model = draft.model, &read = draft.loaded().model;
    const auto namesOf = [](const Model& in, const MaterialPair& pair) {
        return std::multiset{in.materials[pair.a].name, in.materials[pair.b].name};
    };
    std::set<std::multiset<std::string>> mixed;
    for (const MaterialPair& pair : read.materialPairs) mixed.insert(namesOf(read, pair));
    // Of two for the same materials, the later one holds.
    for (auto pair = model.materialPairs.rbegin(); pair != model.materialPairs.rend(); ++pair) {
        if (mixed.insert(namesOf(model, *pair)).second) addMaterialPair(draft, *pair);
    }

    const std::vector<BodyIndex> places = placesIn(draft, read);
    std::set<std::pair<BodyIndex, BodyIndex>> excluded, wanted;
    for (const auto& [a, b] : read.excludedPairs) excluded.insert(std::minmax(a, b));
    for (const auto& [a, b] : model.excludedPairs) {
        wanted.insert(std::minmax(places[a], places[b]));
        if (!draft.isKept(a) || !draft.isKept(b) || !excluded.insert(std::minmax(places[a], places[b])).second)
            continue;
        draft.section("excluded_pairs")
            .children()
            .push_back(Json::array({Json::string(draft.nameOf(a)), Json::string(draft.nameOf(b))}));
    }
    for (const auto& pair : read.excludedPairs) {
        if (wanted.contains(std::minmax(pair.first, pair.second))) continue;
        draft.warnings.push_back(fmt::format("{} and {} overlap at the start, and so will never collide.",
                                             read.info[pair.first].name, read.info[pair.second].name));
    }
}

void writeSettings(Draft& draft) {
    const Scene& scene = draft.scene;
    const Scene read = settingsIn(draft.root);
    if (scene.description != read.description) draft.put("description", Json::string(scene.description));
    if (scene.model.gravity != read.model.gravity) draft.put("gravity", toJson(scene.model.gravity));
    if (scene.model.dt != read.model.dt) draft.put("dt", Json::number(scene.model.dt));
    if (scene.duration != read.duration) draft.put("duration", Json::number(scene.duration));
    if (scene.camera && !(read.camera && describeCamera(*read.camera).matches(describeCamera(*scene.camera)))) {
        draft.put("camera", describeCamera(*scene.camera));
    }
    if (scene.params == read.params) return;
    merge(describeParams(read.params), describeParams(scene.params), draft.section("params", Json::Type::Object));
}

}  // namespace jostle::writer
