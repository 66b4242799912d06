#pragma once

#include "engine/io/robot/description.h"
#include "engine/io/robot/urdf/meshes.h"

namespace jostle::robot {

/// Reads links' <collision>, <visual> and <contact>.
class UrdfShapes {
public:
    UrdfShapes(const Element& robot, const RobotOptions& options, Notes& notes);

    /// Throws InputError.
    void read(const Element& element, Link& link);

private:
    struct Paint {
        Vec3f color;
        bool invisible = false;
    };

    void learnMaterial(const Element& material);
    std::optional<Paint> readPaint(const Element& element);
    std::optional<Finish> readFinish(const Element& link);
    std::optional<Collision> readPrimitive(const Element& shape, const Pose& pose, const Link& link);
    std::optional<Element> shapeOf(const Element& element, const Link& link);

    /// Returns how to draw it.
    std::vector<Visual> readCollision(const Element& element, Link& link, bool wantsVisuals);

    /// Returns false if its mesh cannot be had.
    bool readVisual(const Element& element, const std::optional<Paint>& paint, Link& link);

    Notes& notes_;
    UrdfValues values_;
    UrdfMeshes meshes_;
    std::map<std::string, std::optional<Paint>> paints_;
};

}  // namespace jostle::robot
