// Keeps bodies from catching on edges and faces that are hidden in a surface made of several pieces.
#pragma once

#include <span>
#include <vector>

#include "engine/collision/piece.h"

namespace jostle {

/// The plane of a contact, on the side of the surface that a body stands on or is near to.
struct Footing {
    Vec3 normal;     ///< Towards the body.
    Vec3 point;      ///< On the surface.
    double gap = 0;  ///< To the body.

    /// Whether a contact of the same body, made at `other`, lies in this plane or behind it and yet looks another way.
    [[nodiscard]] bool hides(const Footing& other, double graze) const;
};

/// Adds the footing unless its plane is there already, or there are many. Give it the nearest first.
void addFooting(const Footing& footing, double graze, std::vector<Footing>& footings);

/// Body B and the ground A, which may be any body.
struct SeamQuery {
    const Collider &ground, &body;
    double margin;
    double slide;                        ///< How far they may move along each other in the step [m].
    std::span<const Footing> elsewhere;  ///< The body's footings on other ground.
};

/// Removes the points that the body's footings hide, or makes them again on the face that the body will meet there.
/// It sorts the patches by gap, and may leave some empty. False if it changed no point.
bool mendSeams(const SeamQuery& query, std::vector<Patch>& patches);

}  // namespace jostle
