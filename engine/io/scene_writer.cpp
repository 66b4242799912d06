#include "engine/io/scene_writer.h"

namespace jostle {

std::vector<std::string> writeScene(const std::string& path, const Scene& /*scene*/) {
    throw InputError(path + ": scenes cannot be written.");
}

std::vector<std::string> writeFrameAsScene(const std::string& path, const Scene& scene, const FrameRecord& /*frame*/) {
    return writeScene(path, scene);
}

}  // namespace jostle
