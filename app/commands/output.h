#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "engine/recording/recording.h"

namespace jostle::app {

using Json = nlohmann::ordered_json;

/// A command's one result, on standard output. Throws OutputError.
void printResult(const Json& result);

/// A line on standard error.
void printMessage(std::string_view message);

bool messagesGoToTerminal();

/// Throws InputError if the output file that `flag` names is the scene's own.
void refuseToOverwriteScene(std::string_view flag, const std::string& path, const std::string& sceneName);

/// loadScene(), with the warnings printed.
Scene loadSceneAndWarn(const std::string& nameOrPath, std::optional<bool> floating = {});

/// The same for a recording.
Recording openRecordingAndWarn(const std::string& path);

}  // namespace jostle::app
