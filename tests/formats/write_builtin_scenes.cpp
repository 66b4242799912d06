// Saves every built-in scene but the huge piles as JSON, in the current folder.
#include "engine/io/scene_writer.h"

int main() {
    for (const jostle::BuiltinScene& builtin : jostle::builtinScenes()) {
        if (builtin.huge) continue;
        const std::string name(builtin.name);
        jostle::writeScene(name + ".json", jostle::loadScene(name));
    }
}
