// Stands in for the mesh and robot readers in a build without them.
#include "engine/io/mesh_file.h"
#include "engine/io/robot/robot_file.h"

namespace jostle {
namespace {

[[noreturn]] void refuseImport(const std::string& path) {
    throw InputError(path +
                     ": this jostle was built without mesh and robot files: JOSTLE_IMPORTERS needs Assimp and "
                     "TinyXML-2.");
}

}  // namespace

MeshData readMeshFile(const std::filesystem::path& path, UpAxis /*up*/) { refuseImport(path.string()); }

int addRobotFile(Scene& /*scene*/, const std::string& path, const RobotOptions& /*options*/) { refuseImport(path); }

Scene loadRobotScene(const std::string& path, std::optional<bool> /*floating*/) { refuseImport(path); }

}  // namespace jostle
