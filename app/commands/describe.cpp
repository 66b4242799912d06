#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/output.h"
#include "engine/model/mobility.h"

namespace jostle::app {

ExitStatus scenesCommand() {
    Json scenes = Json::array();
    for (const BuiltinScene& scene : builtinScenes()) {
        scenes.push_back({{"name", scene.name}, {"category", scene.category}, {"description", scene.description}});
        if (scene.baselinePasses) scenes.back()["baseline_passes"] = *scene.baselinePasses;
    }
    printResult({{"scenes", scenes}});
    return ExitStatus::Done;
}

ExitStatus infoCommand(const std::string& sceneName) {
    const Scene scene = loadSceneAndWarn(sceneName);
    const Model& model = scene.model;
    const auto moving = std::ranges::count_if(model.bodies, &Body::moves);
    double mass = 0;
    for (const Body& body : model.bodies) mass += body.mass;
    printResult({{"scene", scene.name},
                 {"description", scene.description},
                 {"bodies", model.bodies.size()},
                 {"moving_bodies", moving},
                 {"joints", model.joints.size()},
                 {"dof", degreesOfFreedom(model)},
                 {"total_mass", mass},
                 {"dt", model.dt},
                 {"duration", scene.duration},
                 {"expectations", scene.expectations.size()},
                 {"warnings", scene.warnings}});
    return ExitStatus::Done;
}

}  // namespace jostle::app
