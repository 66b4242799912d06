#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/model/friction_limit.h"
#include "engine/model/model.h"
#include "render/camera.h"
#include "render/crowd_colors.h"
#include "render/gait.h"
#include "render/pose_list.h"

namespace jostle::render {

/// The outline of a dot.
enum class Glyph : std::uint8_t { Disc, Triangle, Square, Diamond, Cross, Ring, Quartered };

/// A line, an arrow or (with both ends alike) a dot, of a fixed width on the screen.
struct Stroke {
    Vec3 from, to;
    Vec3f color;      ///< sRGB.
    float width = 1;  ///< [px]
    float head = 0;   ///< Length of the arrowhead at `to` [px].

    /// A part of a curve has no rim of its own, and each of its ends has its own depth.
    bool inCurve = false;
    Glyph glyph = Glyph::Disc;
};

/// A clear sphere with lines on it.
struct Globe {
    Pose pose;
    double radius = 0;
    Vec3f color;  ///< sRGB.
};

/// A clear cone, open at its base.
struct Cone {
    Vec3 apex, base;    ///< The two ends of its axis.
    double radius = 0;  ///< Of the base [m].
    Vec3f color;        ///< sRGB.
};

/// Cuts away all that lies on the side of a plane to which its normal points.
struct Section {
    Vec3 point;
    Vec3 normal;  ///< Of unit length.

    bool operator==(const Section&) const = default;

    /// Positive on the side that is cut away [m].
    [[nodiscard]] double heightOf(const Vec3& at) const { return dot(normal, at - point); }
};

/// How a body is drawn. A veiled one is see-through, and casts no shadow.
enum class Presence : std::uint8_t { Solid, Veiled, Hidden };

enum class Quality : std::uint8_t { Fast, Best };

struct Look {
    Quality quality = Quality::Best;
    bool shadows = true;
    bool grid = true;
    bool glassWalls = true;
    bool muted = false;            ///< Grey bodies, against which overlays stand out.
    bool collisionShapes = false;  ///< In place of robots' visual meshes and people's figures.
    CrowdColoring crowdColoring = CrowdColoring::Group;

    bool operator==(const Look&) const = default;
};

/// All that one view shows.
struct Picture {
    Camera camera;
    Look look;
    std::shared_ptr<const Model> model;
    std::shared_ptr<const std::vector<Vec3f>> colors;  ///< One for each body.
    PoseList poses;                                    ///< Of the mass frames.
    std::vector<bool> asleep;                          ///< By body; may end early.
    std::vector<BodyIndex> highlighted;
    Vec3 gridPoint;  ///< A scene without a plane gets a level grid through this point.

    std::vector<Stroke> strokes;  ///< Faint where they lie more than `strokeReach` behind a surface.
    double strokeReach = 0;       ///< [m]
    std::vector<Stroke> marks;    ///< In front of everything.
    std::vector<Globe> globes;

    std::vector<Gait> gaits{};  ///< One for each of Crowd::people. With none, they stand.

    std::vector<Cone> cones{};                  ///< Hidden as strokes are.
    std::vector<std::optional<Vec3f>> tints{};  ///< By body, in place of all its colours; may be empty.
    std::vector<Presence> presence{};           ///< By body; empty if all are solid.
    std::vector<BodyIndex> sought{};            ///< These show through whatever hides them.
    std::optional<Section> section{};           ///< It spares the ground and the marks.

    /// Another world under the same camera. Its veiled bodies are laid over this one's.
    std::shared_ptr<const Picture> ghost{};

    FrictionLimit friction{};  ///< The solver's. Where it is not round, it is drawn over each cone's base.

    std::vector<Vec3> curvatures{};  ///< Of the model's rods, as in FrameRecord.
    bool fibres = true;              ///< Guides of hair are drawn as the fibres between them.

    [[nodiscard]] Presence presenceOf(BodyIndex body) const {
        return presence.empty() ? Presence::Solid : presence[body];
    }
    [[nodiscard]] bool cutsAway(const Vec3& point) const { return section && section->heightOf(point) > 0; }
};

/// Whether nothing differs by more than a small part of a pixel, so that one picture can stand for the other.
bool looksSame(const Picture& a, const Picture& b);

/// Side of the smallest cells of the ground grid, a power of ten [m].
double gridSpacing(const Camera& camera);

}  // namespace jostle::render
