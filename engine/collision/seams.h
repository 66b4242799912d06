// Keeps bodies from catching on edges and faces that are hidden in a surface made of several pieces.
#pragma once

#include <span>

#include "engine/base/short_list.h"
#include "engine/collision/piece.h"

namespace jostle {

/// Only the nearest planes hide others, so that the cost stays linear.
inline constexpr int kMostFootings = 24;

/// The plane of a contact, on the side of the surface that a body stands on or is near to.
struct Footing {
    Vec3 normal;     ///< Towards the body.
    Vec3 point;      ///< On the surface.
    double gap = 0;  ///< To the body.

    /// Whether a contact of the same body, made at `other`, lies in this plane or behind it and yet looks another way.
    [[nodiscard]] JOSTLE_OUT_OF_LINE bool hides(const Footing& other, double graze) const;
};

/// The planes that may hide a body's other contacts.
class Footings {
public:
    /// Adds the footing unless its plane is there already, or there are many. Give it the nearest first.
    JOSTLE_OUT_OF_LINE void add(const Footing& footing, double graze);

    [[nodiscard]] JOSTLE_INLINE std::span<const Footing> all() const { return std::span(footings_).first(count_); }

private:
    Footing footings_[kMostFootings];
    int count_ = 0;
};

/// Body B and the ground A, which may be any body.
struct SeamQuery {
    const Collider &ground, &body;
    double margin;
    double slide;               ///< How far they may move along each other in the step [m].
    const Footings* elsewhere;  ///< The body's footings on other ground; may be null.
};

/// Removes the points that the body's footings hide, or makes them again on the face that the body will meet there.
/// It sorts the patches by gap, and may leave some empty. False if it changed no point.
JOSTLE_OUT_OF_LINE bool mendSeams(const SeamQuery& query, ShortList<Patch>& patches);

}  // namespace jostle
