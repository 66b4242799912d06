#include "engine/io/scene_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/arm/arm_scene.h"
#include "engine/io/crowd/crowd_scene.h"
#include "engine/io/limits.h"
#include "engine/io/names.h"
#include "engine/io/param_settings.h"
#include "engine/io/reader/parts.h"
#include "engine/io/scene_origin.h"
#include "engine/learn/presets.h"
#include "engine/model/time_step.h"

namespace jostle {
namespace {

using namespace reader;
using Type = JsonValue::Type;

constexpr Range kGravity{-1e9, 1e9, "m/s^2"}, kTimeStep{kShortestTimeStep, kLongestTimeStep, "s"},
    kDuration{1e-9, 1e9, "s"};

Expectation readExpectation(const JsonField& field, const NameTable& bodies, const LinkOrigins& links) {
    field.expectKeys({"what", "body", "field", "at", "low", "high"});
    Expectation expectation;
    if (const auto what = field.find("what")) expectation.what = what->string();
    expectation.body = resolveBody(bodies, field.require("body"));
    const std::string& name = field.require("body").string();
    const auto alike = [&](const auto& link) {
        return sameWord(link.first, name) && bodies.find(link.first) == expectation.body;
    };
    if (const auto link = links.contains(name) ? links.find(name) : std::ranges::find_if(links, alike);
        link != links.end()) {
        std::tie(expectation.link, expectation.point) = *link;
    }
    expectation.field = static_cast<Quantity>(readChoice(field.require("field"), "field", kQuantityNames));
    expectation.at = static_cast<Moment>(readChoice(field.require("at"), "moment", kMomentNames));
    const auto low = field.find("low"), high = field.find("high");
    if (!low && !high) field.fail(R"(it needs "low" or "high", or it could not fail.)");
    if (low) expectation.low = low->number();
    if (high) expectation.high = high->number();
    if (expectation.low > expectation.high) low->fail(R"("low" is above "high", so it could not pass.)");
    return expectation;
}

SceneCamera readCamera(const JsonField& field) {
    field.expectKeys({"eye", "target"});
    const SceneCamera camera{field.require("eye").vector(kPosition), field.require("target").vector(kPosition)};
    if (norm(camera.eye - camera.target) < kSize.min) field.fail("the eye and the target are the same point.");
    return camera;
}

Params readParams(const JsonField& field) {
    const auto keys = paramKeys();
    field.expectKeys(keys);
    Params params;
    for (const std::string_view key : keys) {
        const auto value = field.find(key);
        if (!value) continue;
        const std::string text = value->type() == Type::String    ? value->string()
                                 : value->type() == Type::Boolean ? fmt::to_string(value->boolean())
                                                                  : fmt::to_string(value->number());
        try {
            setParam(params, key, text);
        } catch (const InputError& error) {
            value->fail(error.what());
        }
    }
    return params;
}

/// Before any of them is built.
void checkCounts(const JsonField& root) {
    for (const auto& [key, most] : {std::pair("bodies", limits::kBodies), std::pair("joints", limits::kJoints),
                                    std::pair("rods", limits::kRods), std::pair("robots", limits::kRobots)}) {
        const std::size_t count = root.list(key).size();
        if (count > most) root.require(key).fail(fmt::format("there are {}, and a scene may have {}.", count, most));
    }
}

}  // namespace

Scene readSceneJson(const std::string& fileName, std::string text, const FileSource& files) {
    const JsonDocument document(fileName, text);
    const auto origin = std::make_shared<SceneOrigin>();
    origin->text = std::move(text);
    Scene scene;
    const JsonField root(document, scene.warnings);
    if (root.type() != Type::Object) root.fail(R"(a scene must be a JSON object, as in {"version": 1, "bodies": []}.)");
    if (const auto version = root.find("version")) checkVersion(*version, kSceneVersion);
    root.expectKeys({"$schema",        "version",   "description",    "gravity", "dt",
                     "duration",       "materials", "material_pairs", "bodies",  "robots",
                     "excluded_pairs", "joints",    "arms",           "crowd",   "rods",
                     "rod_study",      "expect",    "camera",         "params",  "trained_model"});
    checkCounts(root);
    const std::filesystem::path path(fileName);
    scene.name = path.filename().string();

    Model& model = scene.model;
    if (const auto gravity = root.find("gravity")) model.gravity = gravity->vector(kGravity);
    readNumber(root, "dt", kTimeStep, model.dt);
    readTrainedModel(root, path.parent_path(), files, scene);
    const NameTable materials = readMaterials(root, model);
    NameTable bodies = readBodies(root, materials, path.parent_path(), origin->groups, model);
    const LinkOrigins links = readRobots(root, materials, path.parent_path(), files, bodies, scene);
    readExcludedPairs(root, bodies, model);
    origin->joints = readJoints(root, bodies, model);
    readArms(root, bodies, scene);
    if (const auto crowd = root.find("crowd")) readCrowd(*crowd, materials, scene);
    readRods(root, materials, path.parent_path(), files, bodies, model);
    for (const JsonField& field : root.list("expect"))
        scene.expectations.push_back(readExpectation(field, bodies, links));

    for (const std::string& lack : missingLaws(model)) root.require("materials").warn(lack);
    readNumber(root, "duration", kDuration, scene.duration);
    if (const auto description = root.find("description")) scene.description = description->string();
    if (const auto camera = root.find("camera")) scene.camera = readCamera(*camera);
    if (const auto params = root.find("params")) scene.params = readParams(*params);

    std::error_code ignored;
    origin->folder = std::filesystem::absolute(path, ignored).parent_path();
    origin->model = model;
    scene.origin = origin;
    return scene;
}

}  // namespace jostle
