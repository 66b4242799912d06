#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/io/expectation.h"
#include "engine/io/input_error.h"
#include "engine/model/model.h"
#include "engine/model/params.h"

namespace jostle {

/// Where a viewer's camera starts.
struct SceneCamera {
    Vec3 eye, target;
};

struct SceneOrigin;

struct Scene {
    std::string name;         ///< A built-in scene's name, or the file's.
    std::string description;  ///< What to watch for; may be empty.
    Model model;
    Params params;
    double duration = 10;  ///< [s]
    std::optional<SceneCamera> camera;
    std::vector<Expectation> expectations;
    std::optional<bool> baselinePasses;  ///< All the expectations, on its defaults. Known for some built-in scenes.
    std::vector<std::string> warnings;
    std::vector<std::string> files{};  ///< All those on disk that it was read from.

    /// The JSON that it was read from, if any. Saving keeps what that says of the parts that have not changed.
    std::shared_ptr<const SceneOrigin> origin{};
};

struct BuiltinScene {
    std::string_view name, category, description;
    Scene (*build)();                      ///< Null if it is an embedded file; loadScene() takes either.
    std::optional<bool> baselinePasses{};  ///< See Scene.

    /// It has 100,000 bodies or more, so it is built only when it is asked for by name.
    bool huge = false;
};

/// In the order that a browser shows them. The first is the opening scene.
std::span<const BuiltinScene> builtinScenes();

/// Loads a built-in scene by name, or else a JSON, URDF or MJCF file. `floating` chooses the base of the last two.
/// Throws InputError.
Scene loadScene(const std::string& nameOrPath, std::optional<bool> floating = {});

}  // namespace jostle
