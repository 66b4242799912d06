#include "engine/io/writer/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "engine/base/parallel.h"
#include "engine/io/names.h"
#include "engine/io/reader/overrides.h"
#include "engine/io/scene_reader.h"
#include "engine/model/revision.h"

namespace jostle::writer {
namespace {

namespace fs = std::filesystem;

constexpr auto kRootKeys = std::to_array<std::string_view>(
    {"$schema", "version",       "description", "gravity",        "dt",     "duration", "camera",
     "params",  "trained_model", "materials",   "material_pairs", "bodies", "robots",   "excluded_pairs",
     "joints",  "arms",          "crowd",       "rod_study",      "rods",   "expect"});

const SceneOrigin& originOf(const Scene& scene) {
    static const SceneOrigin kNone{"{}", {}, {}, {"default"}, {}};
    return scene.origin ? *scene.origin : kNone;
}

std::string claim(const std::string& wanted, std::set<std::string>& taken) {
    std::string name = wanted;
    for (int number = 2; !taken.insert(name).second; ++number) name = fmt::format("{}_{}", wanted, number);
    return name;
}

}  // namespace

Json describeMaterial(const Material& material) {
    Json json = Json::object();
    if (!material.preset.empty()) json.put("preset", Json::string(material.preset));
    json.put("friction", Json::number(material.friction));
    if (material.statesRestitution()) json.put("restitution", Json::number(material.restitution));
    putNumber(json, "rolling_resistance", material.rollingResistance);
    putNumber(json, "spinning_resistance", material.spinningResistance);
    return json;
}

Draft::Draft(const std::string& path, const Scene& wanted)
    : scene(wanted), model(wanted.model), origin(originOf(wanted)), root(Json::parse(origin.text)), path_(path) {
    std::error_code ignored;
    folder_ = fs::absolute(path, ignored).parent_path();
    if (!wanted.origin) put("version", Json::number(kSceneVersion));
    nameBodies();

    // A file's own "default" keeps that name.
    std::set<std::string> taken;
    materialNames_.resize(model.materials.size());
    for (int i = 1; i <= sizeOf(model.materials); ++i) {
        const int material = i % sizeOf(model.materials);
        materialNames_[material] = claim(model.materials[material].name, taken);
    }
}

void Draft::nameBodies() {
    names_.resize(model.bodies.size());
    std::set<std::string> taken{"world"};
    for (const auto& robot : model.robots) {
        const std::string prefix = reader::prefixOf(model, *robot);
        for (const LinkFrame& frame : robot->frames) {
            taken.insert(prefix + frame.name);
            if (names_[frame.body].empty()) names_[frame.body] = prefix + frame.name;
        }
    }
    for (BodyIndex i = 0; i < sizeOf(names_); ++i) {
        const std::string& name = model.info[i].name;
        if (names_[i].empty()) names_[i] = isOwn(i) && isKept(i) ? claim(name.empty() ? "body" : name, taken) : name;
    }
}

Json& Draft::put(std::string_view key, Json value) { return root.put(key, std::move(value), kRootKeys); }

Json& Draft::section(std::string_view key, Json::Type type) {
    Json* known = root.find(key);
    return known != nullptr ? *known : put(key, type == Json::Type::Array ? Json::array() : Json::object());
}

const Scene& Draft::loaded() {
    if (std::string text = root.print(); text != loadedText_) {
        loaded_ = readSceneJson(path_, text);
        loadedText_ = std::move(text);
    }
    return loaded_;
}

std::string Draft::pathTo(const fs::path& file) const {
    // Only the folder's links are followed, as what a file names is relative to where it is named.
    std::error_code ignored;
    const fs::path whole = fs::absolute(file, ignored);
    const fs::path folder = fs::proximate(whole.parent_path(), folder_, ignored);
    return (folder.empty() ? whole : (folder / whole.filename()).lexically_normal()).generic_string();
}

void Draft::rebase(Json& reference) const {
    std::error_code ignored;
    if (fs::path(reference.asString()).is_absolute() || fs::equivalent(origin.folder, folder_, ignored)) return;
    reference.assign(Json::string(pathTo(findFile(origin.folder, reference.asString()))));
}

bool Draft::isOwn(BodyIndex body) const {
    return robotWith(model, body) == nullptr && !isInCrowd(model, body) && (body == kWorld || model.info[body].rod < 0);
}

bool Draft::isKept(BodyIndex body) const {
    return body == kWorld || !(model.info[body].removed || model.info[body].thrown);
}

bool Draft::namesLostBody(const Json& reference) const {
    const auto known = std::span(names_).first(std::min(origin.model.bodies.size(), names_.size()));
    const std::string& name = reference.asString();
    auto found = std::ranges::find(known, name);
    if (found == known.end())
        found = std::ranges::find_if(known, [&](const auto& each) { return sameWord(each, name); });
    return found != known.end() && !isKept(static_cast<BodyIndex>(found - known.begin()));
}

bool Draft::isUnnamedDefault(int material) const {
    return material == 0 && describeMaterial(model.materials[0]).matches(describeMaterial({}));
}

std::string Draft::declareMaterial(int material) {
    const std::string& name = materialNames_[material];
    if (isUnnamedDefault(material) && name == model.materials[0].name) return name;
    Json& materials = section("materials", Json::Type::Object);
    if (std::ranges::count(materials.children(), name, &Json::key) == 0) {
        materials.named(name).assign(describeMaterial(model.materials[material]));
    }
    return name;
}

}  // namespace jostle::writer
