// What a robot file says, in the same terms for URDF and MJCF.
#pragma once

#include <set>

#include "engine/io/robot/notes.h"

namespace jostle::robot {

struct Mass {
    double mass = 0;
    Vec3 center;
    Mat3 inertia{};  ///< About the centre.
};

/// How a surface rubs.
struct Finish {
    Material material;
    int priority = 0;           ///< MJCF: of two that touch, the higher decides alone.
    bool frictionless = false;  ///< MJCF's condim 1: two of these slide freely on each other.
};

struct Collision {
    Shape shape;
    Pose pose;                        ///< In the link's frame.
    std::optional<Finish> finish{};   ///< By default, the default material's.
    std::optional<Shape> ifStatic{};  ///< A truer shape, which only a static body can have.

    /// Two collide if either's type shares a bit with the other's affinity.
    std::uint32_t type = 1, affinity = 1;
};

/// Moves a link against its parent. A link's joints act one after the other.
struct LinkJoint {
    std::string name;
    Place place;
    JointType type = JointType::Hinge;
    Vec3 anchor{}, axis{1, 0, 0};   ///< In the link's frame. The axis has length 1.
    double reference = 0;           ///< The position at which the link has its `pose`.
    std::optional<double> start{};  ///< By default the reference, or a position inside the limits.
    JointDrive drive{};
    double armature = 0;
    double speedLimit = HUGE_VAL;
    bool continuous = false;  ///< It is meant to go round and round.
    Coupling coupling{};      ///< Its leader is a place in Description::joints.

    /// Whether another joint decides its position.
    [[nodiscard]] bool follows() const { return coupling.leader >= 0 && coupling.range.low == coupling.range.high; }
};

struct Link {
    enum class Mount : std::uint8_t {
        Joined,     ///< To its parent, or else to the world: by its joints, or rigidly if it has none.
        Free,       ///< It has no joints, and nothing holds it.
        Kinematic,  ///< It has no joints, and no force moves it.
        Scenery,    ///< A fixed shape of the file's world.
    };

    std::string name;
    Place place;
    int parent = -1;
    Pose pose{};  ///< In the parent's frame, or else the file's.
    Mount mount = Mount::Joined;
    std::vector<int> joints{};  ///< Places in Description::joints. A link without a parent has none.
    std::optional<Mass> mass{};
    std::vector<Collision> collisions{};
    std::vector<Visual> visuals{};  ///< Their poses are in the link's frame.
};

/// A ball or fixed joint that closes a loop by making two frames coincide. A link of -1 is the file's world.
struct Closure {
    std::string name;
    Place place;
    JointType type = JointType::Ball;
    int a = -1, b = -1;
    Pose inA{}, inB{};
};

using LinkPair = std::pair<int, int>;  ///< The lower place first.

struct Description {
    std::string name;
    Place place;
    std::vector<Link> links;        ///< Parents first.
    std::vector<LinkJoint> joints;  ///< In the file's order.
    std::vector<Closure> closures;

    /// Links that never collide, and links that do whatever their shapes' types and affinities say.
    std::set<LinkPair> excluded, paired;

    /// An MJCF file describes a world: it says what is fixed, where all starts, and what drives it.
    bool isWorld = false;
    bool baseIsGiven = false;  ///< The file says whether its base is fixed.
    std::optional<Vec3> gravity;
    std::optional<double> sleepSpeed;  ///< Given if the file asks for sleeping [m/s].
    std::optional<Vec3> viewDirection;

    Notes notes;
};

}  // namespace jostle::robot
