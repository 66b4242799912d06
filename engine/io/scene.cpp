#include "engine/io/scene.h"

#include <fmt/format.h>

#include <filesystem>

#include "engine/io/builtin/builders.h"
#include "engine/io/builtin/scenarios.h"
#include "engine/io/names.h"
#include "engine/io/robot/robot_file.h"
#include "engine/io/scene_reader.h"
#include "engine/io/text_file.h"
#include "engine/learn/model_file.h"

namespace jostle {
namespace {

Scene withTrainedModel(Scene scene) {
    if (!scene.model.trained) scene.model.trained = shippedModel();
    return scene;
}

Scene build(const BuiltinScene& builtin) {
    Scene scene = builtin.build != nullptr
                      ? builtin.build()
                      : readSceneJson(std::string(builtin.name), std::string(builtin::embeddedScene(builtin.name)));
    scene.name = builtin.name;
    scene.description = builtin.description;
    scene.baselinePasses = builtin.baselinePasses;
    return scene;
}

Scene loadFile(const std::string& path, std::optional<bool> floating) {
    const FileLog log;
    std::string text = readTextFile(path);
    Scene scene = isRobotFile(path, text) ? loadRobotScene(path, floating) : readSceneJson(path, std::move(text));
    scene.files = log.paths();
    return scene;
}

}  // namespace

Scene loadScene(const std::string& nameOrPath, std::optional<bool> floating) {
    const std::filesystem::path path(nameOrPath);
    std::error_code ignored;
    const auto status = std::filesystem::status(path, ignored);

    std::vector<std::string_view> names;
    for (const BuiltinScene& builtin : builtinScenes()) {
        // A file keeps its name against a built-in scene that is only spelt like it.
        const bool alike = sameWord(builtin.name, nameOrPath) && !std::filesystem::is_regular_file(status);
        if (builtin.name == nameOrPath || alike) return withTrainedModel(build(builtin));
        names.push_back(builtin.name);
    }
    const Scenario* scenario = findScenario(nameOrPath);
    if (scenario != nullptr && (scenario->name == nameOrPath || !std::filesystem::is_regular_file(status))) {
        return withTrainedModel(buildScenario(*scenario));
    }
    if (status.type() == std::filesystem::file_type::not_found) {
        if (path.has_extension() || path.has_parent_path()) throw InputError(nameOrPath + ": no such file.");
        if (folded(nameOrPath).starts_with("suite")) {
            throw InputError(
                fmt::format("{}: no such file or scenario. `jostle suite --list` lists those.", inQuotes(nameOrPath)));
        }
        throw InputError(fmt::format("{}: no such file or built-in scene.{} `jostle scenes` lists those.",
                                     inQuotes(nameOrPath), didYouMean(nameOrPath, names)));
    }
    return withTrainedModel(loadFile(nameOrPath, floating));
}

}  // namespace jostle
