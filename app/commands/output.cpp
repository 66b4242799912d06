#include "app/commands/output.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <iostream>
#include <nlohmann/json.hpp>

#include "engine/model/robot.h"

namespace jostle::app {

void printResult(const Json& result) {
    // A file's name need not be UTF-8.
    printText(result.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

void printText(std::string_view text) {
    if ((std::cout << text).flush()) return;
    throw InputError(fmt::format("cannot write to standard output: {}.", std::generic_category().message(errno)));
}

void printMessage(std::string_view message) {
    std::string line = "jostle: ";
    for (const char c : message) {
        const bool control = static_cast<unsigned char>(c) < ' ' && c != '\n';
        line += control ? fmt::format("\\x{:02x}", c) : std::string(1, c);
    }
    std::cerr << line + '\n';
}

bool messagesGoToTerminal() { return isatty(STDERR_FILENO) != 0; }

void refuseToOverwriteScene(std::string_view flag, const std::string& path, const std::string& sceneName) {
    std::error_code ignored;
    if (std::filesystem::equivalent(path, sceneName, ignored)) {
        throw InputError(fmt::format("{}: {} is the scene's own file. Name another.", flag, path));
    }
}

Scene loadSceneAndWarn(const std::string& nameOrPath, std::optional<bool> floating) {
    if (isRecordingFile(nameOrPath)) {
        throw InputError(fmt::format(
            "{}: this is a recording, and no scene. `jostle replay` opens it, and the viewer can save its scene.",
            nameOrPath));
    }
    Scene scene = loadScene(nameOrPath, floating);
    const auto& robots = scene.model.robots;
    if (floating && (robots.empty() || robots[0]->file != nameOrPath)) {
        printMessage(
            R"(warning: --base has no effect but on a URDF or MJCF file. A scene's robots have a "base" key.)");
    }
    for (const std::string& warning : scene.warnings) printMessage("warning: " + warning);
    return scene;
}

Recording openRecordingAndWarn(const std::string& path) {
    Recording recording(path);
    for (const std::string& warning : recording.scene().warnings) printMessage("warning: " + warning);
    return recording;
}

}  // namespace jostle::app
