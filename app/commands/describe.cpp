#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/measured_run.h"
#include "engine/model/mobility.h"
#include "engine/model/robot.h"
#include "engine/rod/world/rod_set.h"

namespace jostle::app {
namespace {

/// Carriers and deleted bodies are no bodies to a user.
struct Census {
    int bodies = 0, moving = 0;
    double mass = 0;

    Census(const Model& model, BodyIndex first, std::size_t count) {
        for (std::size_t i = first; i < first + count; ++i) {
            if (!model.info[i].shown()) continue;
            ++bodies;
            moving += model.bodies[i].moves() ? 1 : 0;
            mass += model.bodies[i].mass;
        }
    }
};

/// JSON's writer turns a limit that is infinite into null.
Json describeJoint(const Model& model, int index, double speedLimit) {
    const Joint& joint = model.joints[index];
    Json json{{"name", model.jointNames[index]},
              {"type", joint.type == JointType::Hinge    ? "hinge"
                       : joint.type == JointType::Slider ? "slider"
                                                         : "ball"},
              {"position", joint.startPosition},
              {"limits", {joint.drive.limits.low, joint.drive.limits.high}},
              {"max_effort", joint.drive.motor.maxEffort},
              {"max_speed", speedLimit}};
    if (joint.coupling.leader >= 0) json["coupled_to"] = model.jointNames[joint.coupling.leader];
    return json;
}

Json describeRobot(const Model& model, const Robot& robot) {
    const Census census(model, robot.firstBody, robot.bodyCount);
    Json joints = Json::array();
    for (std::size_t i = 0; i < robot.joints.size(); ++i) {
        joints.push_back(describeJoint(model, robot.joints[i], robot.speedLimits[i]));
    }
    return {{"name", robot.name},
            {"file", robot.file},
            {"base", robot.floating ? "floating" : "fixed"},
            {"links", robot.frames.size()},
            {"bodies", census.bodies},
            {"mass", census.mass + robot.fixedMass},
            {"joints", joints}};
}

Json describeScene(const Scene& scene) {
    const Model& model = scene.model;
    Census census(model, 0, model.bodies.size());
    Json robots = Json::array();
    for (const auto& robot : model.robots) {
        census.mass += robot->fixedMass;
        robots.push_back(describeRobot(model, *robot));
    }
    int dof = degreesOfFreedom(model);
    for (const Rod& rod : rodsOf(model)) {
        census.mass += rod.filament.mass();
        dof += rod.filament.dof() - (!rod.pin ? 0 : rod.filament.planar ? 2 : 3);
    }
    return {{"scene", scene.name},
            {"description", scene.description},
            {"bodies", census.bodies},
            {"moving_bodies", census.moving},
            {"joints", model.joints.size()},
            {"rods", rodsOf(model).size()},
            {"dof", dof},
            {"total_mass", census.mass},
            {"dt", model.dt},
            {"duration", scene.duration},
            {"expectations", scene.expectations.size()},
            {"robots", robots},
            {"warnings", scene.warnings}};
}

Json describeRecording(Recording recording) {
    const RecordingFacts facts = recording.facts();
    const FrameFigures& last = recording.figures().back();
    const auto model = recording.frame(std::ssize(recording.figures()) - 1).model;
    Json about{{"steps", last.step},
               {"seconds", last.time},
               {"solver", name(recording.figures().front().solver)},
               {"state_hash", fmt::format("{:016x}", last.hash)},
               {"inputs", recording.inputs().size()},
               {"build", facts.build},
               {"instruction_set", facts.instructionSet},
               {"device", facts.device},
               {"rounded", facts.rounded},
               {"cut_short", facts.cutShort},
               {"bytes", facts.bytes}};
    about.update(toJson(recording.events(), *model));
    Json result = describeScene(recording.scene());
    result["recording"] = about;
    return result;
}

}  // namespace

ExitStatus scenesCommand() {
    Json scenes = Json::array();
    for (const BuiltinScene& scene : builtinScenes()) {
        scenes.push_back({{"name", scene.name}, {"category", scene.category}, {"description", scene.description}});
        if (scene.baselinePasses) scenes.back()["baseline_passes"] = *scene.baselinePasses;
    }
    printResult({{"scenes", scenes}});
    return ExitStatus::Done;
}

ExitStatus infoCommand(const std::string& sceneName, std::optional<bool> floating) {
    printResult(isRecordingFile(sceneName) ? describeRecording(openRecordingAndWarn(sceneName))
                                           : describeScene(loadSceneAndWarn(sceneName, floating)));
    return ExitStatus::Done;
}

}  // namespace jostle::app
