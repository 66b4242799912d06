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

/// Puts each thing that a picture shows into the batch that draws it at the right detail, and into that of its shadow.
class Sorter {
public:
    Sorter(const Picture& picture, SortedBodies& sorted);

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

    [[nodiscard]] bool inView(const Vec3& local, double radius) const;

    /// The batches for a ball of a body that is in view, at `local` along the camera's axes. `height` is over the
    /// section.
    Batches& batchesFor(BodyIndex body, const Vec3& local, double radius, double height);

    /// Calls `put(batches, tolerance)` for the shadows, and again if the ball is in view.
    template <class Put>
    void add(BodyIndex body, const Ball& bound, Put put) {
        const Presence presence = picture_.presenceOf(body);
        const double height = picture_.section ? picture_.section->heightOf(bound.centre) : -HUGE_VAL;
        if (presence == Presence::Hidden || height > bound.radius) return;
        const double tolerance = toleranceAt(bound.centre);
        if (picture_.look.shadows && presence == Presence::Solid) {
            put(sorted_.casters, 3 * tolerance);
            sorted_.shading.push_back(bound);
        }
        const Vec3 local = axes_.transposedTimes(bound.centre - eye_);
        if (!inView(local, bound.radius)) return;
        put(batchesFor(body, local, bound.radius, height), tolerance);
        sorted_.cover.include(picture_.camera, local, bound.radius);
        if (std::ranges::find(picture_.sought, body) != picture_.sought.end()) put(sorted_.sought, tolerance);
    }

    void addPiece(BodyIndex body, const BodyInstance& finish, const Shape& piece, const Pose& origin);

    /// With no tint it is barely seen.
    void addGlass(const Shape& box, const Pose& origin, const std::optional<Vec3f>& tint);

    /// A pane with a kerb, posts and a rail. Bare glass would not show the lie of a crowd's walls.
    void addBarrier(BodyIndex body, const BodyInstance& kerb, const Shape& wall, const Pose& origin);

    void addFigure(BodyIndex body, int kind, Outfit outfit, const Gait& gait, std::span<const Ground> grounds);

    const Picture& picture_;
    const Model& model_;
    SortedBodies& sorted_;
    Vec3 eye_;
    Mat3 axes_;
    double focal_;
};

}  // namespace jostle::render
