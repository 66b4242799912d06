// Rods as smooth tubes, and hair as fibres between its guides.
#pragma once

#include <array>
#include <span>

#include "engine/rod/arc.h"
#include "render/camera.h"
#include "render/meshes.h"

namespace jostle {
struct Model;
struct Rod;
}  // namespace jostle

namespace jostle::render {

/// A piece of a tube or a fibre, as shaders/tube.vert reads it: a cubic between two ends, counted from the eye.
struct TubeInstance {
    struct End {
        Vec3f position;
        float radiusY = 0;
        Vec3f velocity;  ///< The tangent times the piece's length.
        float radiusZ = 0;
        Vec3f side;  ///< The section's y axis.
        float unused = 0;
    };
    End first, last;
    Vec3f color;
    float highlight = 0;
};

/// Sides of a tube's mesh at each level of detail.
inline constexpr std::array kTubeSides{5, 10, 24};

/// A vertex is at `core.x` along the piece, and `normal` has the cosine and the sine of its way round. On the two ends,
/// `core.y` is the distance from the middle and `normal.z` is -1 or 1.
MeshData tubeMesh(int sides);

/// A strip that is turned to the eye.
MeshData fibreMesh();

/// All the rods of a picture, in the world frame.
class RodShapes {
public:
    RodShapes(const Model& model, std::span<const Pose> poses, std::span<const Vec3> curvatures);

    [[nodiscard]] std::span<const rod::Arc> arcsOf(int rod) const { return arcs_[rod]; }

    /// Holds the rod, and its fibres.
    [[nodiscard]] Ball boundOf(int rod) const;

    /// Appends its pieces, like `finish` and no thinner than `leastRadius`.
    void addTube(int rod, const Vec3& eye, const TubeInstance& finish, double leastRadius,
                 std::vector<TubeInstance>& out) const;

    /// Appends that share of a guide's fibres. Each keeps between it and two of the guides next to it, so they fill the
    /// scalp, but do not stretch across a parting.
    void addFibres(int rod, const Vec3& eye, const TubeInstance& finish, double share,
                   std::vector<TubeInstance>& out) const;

private:
    std::span<const Rod> rods_;
    std::vector<std::vector<rod::Arc>> arcs_;
    int samples_ = 0;           ///< Along each guide.
    std::vector<Vec3> guides_;  ///< By rod and then by sample; empty without guides.
};

struct RodHit {
    int rod = 0;
    double distance = 0;
};

/// The first rod that a ray passes within its radius, or within `slack` for each metre of the way.
std::optional<RodHit> pickRod(const Ray& ray, const Model& model, std::span<const Pose> poses,
                              std::span<const Vec3> curvatures, double slack);

}  // namespace jostle::render
