// What is known of a robot beside its bodies and joints.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/model/model.h"

namespace jostle {

/// Triangles that are only drawn. They are counter-clockwise as seen from outside.
struct VisualMesh {
    std::vector<Vec3f> vertices, normals;  ///< One normal for each vertex.
    std::vector<TriangleIndices> triangles;
};

/// A part of one colour that is drawn in place of its body's collision shape.
struct Visual {
    BodyIndex body = 0;
    Pose pose;  ///< In the body frame.
    std::shared_ptr<const VisualMesh> mesh;
    Shape shape;                 ///< Drawn if there is no mesh.
    std::optional<Vec3f> color;  ///< sRGB; by default the body's.
};

/// A link of the file. Links that are fixed to each other share a body.
struct LinkFrame {
    std::string name;
    BodyIndex body = 0;
    Pose pose;  ///< In the body frame.
};

/// Something in the file that was not taken as it stands.
struct RobotNote {
    enum class Kind : std::uint8_t {
        Repaired,
        Ignored,
        Doubtful,  ///< It was taken as it stands after all, but may not be what its author meant.
    };

    Kind kind = Kind::Repaired;
    std::string place;  ///< Such as "panda.urdf:12".
    std::string text;
};

inline std::string_view name(RobotNote::Kind kind) {
    return kind == RobotNote::Kind::Repaired ? "repaired" : kind == RobotNote::Kind::Ignored ? "ignored" : "doubtful";
}

struct Robot {
    std::string name;
    std::string file;
    bool floating = false;

    /// Its bodies stand together in the model, the root first. A fixed base is a static body.
    BodyIndex firstBody = 0;
    int bodyCount = 0;
    double fixedMass = 0;  ///< What the file gives to the links that became static bodies [kg].

    std::vector<int> joints;          ///< Those that move, in the file's order, as places in Model::joints.
    std::vector<double> speedLimits;  ///< One for each of those; infinite where the file has none.
    std::vector<LinkFrame> frames;

    /// A body with none of these is drawn by its collision shape. One whose filter has no groups has no such shape.
    std::vector<Visual> visuals;
    std::vector<RobotNote> notes;
};

}  // namespace jostle
