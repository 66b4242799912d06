// Shapes, bodies and their contacts, as a World and a Recorder know them.
#pragma once

#include <jostle/common.h>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace jostle::v1 {

/// Geometry that cannot change. Copies share it. The functions that make one throw Error if it is degenerate.
class JOSTLE_API Shape {
public:
    /// No shape yet.
    Shape() = default;

    static Shape sphere(double radius);
    static Shape box(const Vec3& size);  ///< Full edge lengths.

    /// Both lie along z. A capsule's length is between the centres of its caps.
    static Shape capsule(double radius, double length);
    static Shape cylinder(double radius, double length);

    /// Needs the feature "hulls".
    static Shape hull(const std::vector<Vec3>& points);

    /// Of any of those, or of other compounds, each at its pose in the compound.
    static Shape compound(const std::vector<std::pair<Shape, Pose>>& parts);

    // The rest are for static and kinematic bodies only.

    static Shape plane();  ///< The half-space z <= 0.

    /// Each triangle is counter-clockwise as seen from outside.
    static Shape mesh(const std::vector<Vec3>& vertices, const std::vector<std::array<int, 3>>& triangles);

    /// Rows of `columns` heights. Columns run along +x and rows along +y, over a rectangle centred on the origin.
    static Shape heightField(const std::vector<double>& heights, int columns, double sizeX, double sizeY);

private:
    friend struct ShapeAccess;
    std::shared_ptr<const void> geometry_;
};

/// Names one body of a world for good: a removed body's id is not given to another.
enum class BodyId : std::int32_t {};

/// The fixed frame, as one end of a joint.
inline constexpr BodyId kWorld{-1};

enum class BodyKind : std::uint8_t {
    Dynamic,
    Static,
    Kinematic,  ///< It keeps its velocity, whatever pushes it.
};

/// Poses and velocities, here and everywhere, are those of the body's own frame, in which its shape is given.
struct BodyDesc {
    Shape shape{};
    Pose pose{};
    BodyKind kind = BodyKind::Dynamic;
    double mass = 1;  ///< Of a dynamic body.
    Velocity velocity{};

    /// A pair's friction is the geometric mean of its bodies', and the other two are the larger of theirs.
    double friction = 0.5, restitution = 0;
    double rollingResistance = 0;  ///< The largest torque against rolling for a unit of normal force [m].

    /// In the body's frame. By default those of the shape, solid and uniform.
    std::optional<Vec3> centerOfMass{};
    std::optional<std::array<Vec3, 3>> inertia{};  ///< The tensor about the centre of mass [kg m^2].

    /// Two bodies collide only if each is in a group that the other's mask names. A bit stands for a group.
    std::uint32_t groups = 1, mask = 0xffffffffU;

    std::string name{};
};

/// One point at which two bodies met in a step. Vectors are in the world frame, as that step began.
struct Contact {
    BodyId a{}, b{};
    int point = 0;    ///< Names it among the pair's points for as long as it lasts.
    Vec3 position{};  ///< Half way between the two surfaces.
    Vec3 normal{};    ///< From a to b.
    double gap = 0;   ///< Negative in overlap [m].
    Vec3 force{};     ///< On b, as the mean over the step, impacts included [N]. Body a gets the opposite.
    double friction = 0;
};

}  // namespace jostle::v1
