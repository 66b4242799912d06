#pragma once

#include <array>

#include "engine/io/mesh_file.h"
#include "engine/io/robot/description.h"
#include "engine/io/robot/urdf/mesh_finder.h"
#include "engine/io/robot/urdf/values.h"

namespace jostle::robot {

/// Reads links' <collision>, <visual> and <contact>. Links that use a mesh at the same scale share its geometry.
class UrdfShapes {
public:
    UrdfShapes(const Element& robot, const RobotOptions& options, Notes& notes);

    /// Throws InputError.
    void read(const Element& element, Link& link);

private:
    struct Mesh {
        std::filesystem::path path;
        std::vector<MeshPart> parts;  ///< Scaled.
        std::optional<Shape> solid{};
        std::vector<Visual> visuals{};  ///< One for each colour.
    };
    struct Paint {
        Vec3f color;
        bool invisible = false;
    };

    void learnMaterial(const Element& material);
    std::optional<Paint> readPaint(const Element& element);
    std::optional<Finish> readFinish(const Element& link);
    std::optional<Collision> readPrimitive(const Element& shape, const Pose& pose, const Link& link);
    std::optional<Element> shapeOf(const Element& element, const Link& link);

    /// Null if there is no such file. Throws InputError if it cannot be read.
    Mesh* load(const Element& shape);
    Shape solidOf(Mesh& mesh, const Place& place);
    static const std::vector<Visual>& visualsOf(Mesh& mesh);

    /// Returns how to draw it.
    std::vector<Visual> readCollision(const Element& element, Link& link, bool wantsVisuals);

    /// Returns false if its mesh cannot be had.
    bool readVisual(const Element& element, const std::optional<Paint>& paint, Link& link);

    Notes& notes_;
    const RobotOptions& options_;
    UrdfValues values_;
    MeshFinder finder_;
    std::map<std::string, std::optional<Paint>> paints_;
    std::map<std::pair<std::string, std::array<double, 3>>, Mesh> meshes_;
};

}  // namespace jostle::robot
