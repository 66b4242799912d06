#pragma once

#include <array>

#include "engine/io/mesh_file.h"
#include "engine/io/robot/urdf/mesh_finder.h"
#include "engine/io/robot/urdf/values.h"

namespace jostle::robot {

/// A URDF file's meshes. Links that use one at the same scale share its geometry.
class UrdfMeshes {
public:
    struct Mesh {
        std::filesystem::path path;
        std::vector<MeshPart> parts;  ///< Scaled.
        std::optional<Shape> solid{};
        std::vector<Visual> visuals{};

        /// One for each colour.
        const std::vector<Visual>& drawn();

        /// Its triangles. Throws std::invalid_argument if it has none.
        [[nodiscard]] Shape surface() const;
    };

    UrdfMeshes(const std::string& urdfPath, const RobotOptions& options, Notes& notes)
        : notes_(notes), options_(options), values_(notes), finder_(urdfPath, options, notes) {}

    /// Of a <mesh>; null if there is no such file. Throws InputError if it cannot be read.
    Mesh* load(const Element& shape);

    /// For one that load() did not find.
    std::string advice(const Element& shape) { return finder_.advice(*values_.text(shape, "filename")); }

    /// Its hull, or its objects' hulls. Throws std::invalid_argument if it is absurd.
    Shape solidOf(Mesh& mesh, const Place& place);

private:
    Notes& notes_;
    const RobotOptions& options_;
    UrdfValues values_;
    MeshFinder finder_;
    std::map<std::pair<std::string, std::array<double, 3>>, Mesh> meshes_;
};

}  // namespace jostle::robot
