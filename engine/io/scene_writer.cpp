#include "engine/io/scene_writer.h"

#include <fmt/format.h>

#include "engine/io/atomic_file.h"
#include "engine/io/robot/robot_file.h"
#include "engine/io/writer/parts.h"
#include "engine/learn/trained_model.h"

namespace jostle {
namespace {

using namespace writer;

struct Written {
    std::string text;
    std::vector<std::string> warnings;
};

/// Throws InputError if the text would not load.
Written compose(const std::string& path, const Scene& scene) {
    Draft draft(path, scene);
    for (const auto step : {writeOwnMaterials, writeBodies, updateJoints, listRobots, listCrowd, writeRods,
                            writeReferences, writeSettings, addJoints, adjustRobots, adjustCrowd, addPairs}) {
        step(draft);
    }
    const Model& read = draft.loaded().model;
    if (scene.model.trained && *scene.model.trained != *read.trained) {
        draft.warnings.emplace_back(
            R"(It runs with a trained model that the file does not name. Add "trained_model".)");
    }
    return {draft.root.print(), std::move(draft.warnings)};
}

/// A recording names its robots' files, but they may be on another machine.
Written composeWithoutRobotFiles(const std::string& path, Scene scene, const InputError& cause) {
    scene.model.robots.clear();
    scene.model.arms.clear();
    std::erase_if(scene.expectations, [](const Expectation& each) { return each.point != Vec3{}; });
    for (Expectation& each : scene.expectations) each.link.clear();
    Written written = compose(path, scene);
    written.warnings.push_back(
        fmt::format("The robots are saved as plain bodies and joints, without their looks and controllers, because "
                    "their files cannot be used: {}",
                    cause.what()));
    return written;
}

Written composeSomehow(const std::string& path, const Scene& scene) {
    try {
        return compose(path, scene);
    } catch (const InputError& error) {
        if (scene.origin || scene.model.robots.empty()) throw;
        return composeWithoutRobotFiles(path, scene, error);
    }
}

}  // namespace

std::vector<std::string> writeScene(const std::string& path, const Scene& scene) {
    if (isRobotFile(path, "")) throw InputError(path + ": that names a robot's file. A scene's name ends in .json.");
    Written written;
    try {
        written = composeSomehow(path, scene);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: nothing was written, because it would not load. {}", path, error.what()));
    }
    writeFileAtomically(path, written.text);
    return std::move(written.warnings);
}

std::vector<std::string> writeFrameAsScene(const std::string& path, const Scene& scene, const FrameRecord& frame) {
    std::vector<std::string> warnings;
    Scene next = scene;
    next.model = modelAt(frame, warnings);
    next.params = frame.params;
    next.expectations.clear();
    for (std::string& warning : writeScene(path, next)) warnings.push_back(std::move(warning));
    return warnings;
}

}  // namespace jostle
