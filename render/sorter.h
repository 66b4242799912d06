#pragma once

#include <algorithm>

#include "render/batches.h"
#include "render/scenery.h"

namespace jostle {
struct Person;
}  // namespace jostle

namespace jostle::render {

inline const Vec3f kGlassColor = colorFromHex(0xB8D1F2);

BodyInstance placed(BodyInstance instance, const ShapeView& shape, const Vec3& fromEye, const Quat& orientation);

/// The batch whose mesh strays from the shape by no more than `tolerance` [m].
Batch& batchFor(Batches& batches, const Shape& shape, double tolerance);

/// Puts each thing that a picture shows into the batch that draws it at the right detail, and into that of its shadow.
class Sorter {
public:
    /// `sought` is the picture's, in order.
    Sorter(const Picture& picture, const SortingRules& rules, std::span<const BodyIndex> sought, SortedBodies& sorted);

    /// Returns false, having done nothing, for a body that needs addBody().
    bool addImpostor(BodyIndex body, ImpostorShard& shard);

    void addBody(BodyIndex index, const Vec3f& color, Role role);
    void addVisual(const Visual& visual, VisualCache& cache);
    void addPeople(std::span<const Person> people);
    void addRods();

private:
    [[nodiscard]] bool isHighlighted(BodyIndex index) const;

    /// As the state of its body shows it.
    [[nodiscard]] Vec3f toned(Vec3f color, BodyIndex index) const;

    /// What all pieces of a body share.
    [[nodiscard]] BodyInstance finishOf(BodyIndex index, const Vec3f& color) const;

    /// How far from the true surface a mesh may stray at a point [m].
    [[nodiscard]] double toleranceAt(const Vec3& point) const;

    /// `local` is along the camera's axes, from the eye, here and below.
    [[nodiscard]] bool inView(const Vec3& local, double radius) const {
        const auto within = [&](double across, double slope) {
            return std::abs(across) + slope * local.z < radius * (1 + slope);
        };
        return within(local.x, slopeX_) && within(local.y, slopeY_);
    }

    [[nodiscard]] bool isSought(BodyIndex body) const { return std::ranges::binary_search(sought_, body); }

    [[nodiscard]] double heightOverSection(const Ball& bound) const {
        return picture_.section ? picture_.section->heightOf(bound.centre) : -HUGE_VAL;
    }

    /// Whether the shadow of a solid ball is to be drawn. The map is fitted to it in any case, and so stays as it is
    /// whatever is culled.
    bool castsShadow(const Ball& bound) {
        return picture_.look.shadows && (rules_.sunlight.take(bound, sorted_.shading) || !rules_.culling);
    }

    /// For a ball of a body that is in view.
    void cover(BodyIndex body, const Vec3& local, double radius);

    template <class Put>
    void addCaster(const Ball& bound, Put put) {
        put(sorted_.casters, 3 * toleranceAt(bound.centre));
    }

    template <class Put>
    void addSeen(BodyIndex body, const Ball& bound, Put put) {
        const Vec3 local = axes_.transposedTimes(bound.centre - eye_);
        if (inView(local, bound.radius)) {
            cover(body, local, bound.radius);
        } else if (rules_.culling) {
            return;
        }
        const double tolerance = toleranceAt(bound.centre);
        Batches& solid = heightOverSection(bound) > -bound.radius ? sorted_.cut : sorted_.seen;
        put(picture_.presenceOf(body) == Presence::Solid ? solid : sorted_.veiled, tolerance);
        if (isSought(body)) put(sorted_.sought, tolerance);
    }

    /// Calls `put(batches, tolerance)` if the ball's shadow may be in view, and again if the ball is.
    template <class Put>
    void add(BodyIndex body, const Ball& bound, Put put) {
        const Presence presence = picture_.presenceOf(body);
        if (presence == Presence::Hidden || heightOverSection(bound) > bound.radius) return;
        if (presence == Presence::Solid && castsShadow(bound)) addCaster(bound, put);
        addSeen(body, bound, put);
    }

    void addPiece(BodyIndex body, const BodyInstance& finish, const Shape& piece, const Pose& origin);

    /// With no tint it is barely seen.
    void addGlass(const Shape& box, const Pose& origin, const std::optional<Vec3f>& tint);

    /// A pane with a kerb, posts and a rail. Bare glass would not show the lie of a crowd's walls.
    void addBarrier(BodyIndex body, const BodyInstance& kerb, const Shape& wall, const Pose& origin);

    void addFigure(BodyIndex body, int kind, Outfit outfit, const Gait& gait, std::span<const Ground> grounds);

    const Picture& picture_;
    const Model& model_;
    const SortingRules& rules_;
    std::span<const BodyIndex> sought_;
    SortedBodies& sorted_;
    Vec3 eye_;
    Mat3 axes_;
    double focal_;
    double slopeX_, slopeY_;  ///< Of the sides of the view.
};

}  // namespace jostle::render
