#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "engine/recording/recording.h"

namespace jostle::app {

using Json = nlohmann::ordered_json;

/// A command's one result, on standard output. Throws InputError if it cannot be written.
void printResult(const Json& result);

/// The same for any text.
void printText(std::string_view text);

/// A line on standard error. Control characters in it, from a name or a path, do not reach the terminal.
void printMessage(std::string_view message);

bool messagesGoToTerminal();

/// Throws InputError if the output file that `flag` names is the scene's own.
void refuseToOverwriteScene(std::string_view flag, const std::string& path, const std::string& sceneName);

/// loadScene(), with the warnings printed.
Scene loadSceneAndWarn(const std::string& nameOrPath, std::optional<bool> floating = {});

/// The same for a recording.
Recording openRecordingAndWarn(const std::string& path);

}  // namespace jostle::app
