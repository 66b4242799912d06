// Where rods come nearest to each other and to solids, on their true centre lines.
// A part of a rod lies within its sagitta of its chord, which prunes the search as it halves.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/rod/arc.h"

namespace jostle::rod {

/// A part of one element that turns by under a radian.
struct Span {
    const Arc* arc = nullptr;
    int element = 0;
    double from = 0, to = 0;  ///< Along the element [m].
    CurvePoint first, last;
    double bend = 0;  ///< The most that it curves [1/m].

    /// The tangents with which the rod comes to it and goes on. They are zero at the rod's ends.
    Vec3 before, after;

    bool straight = false;  ///< Its chord stands for it.

    [[nodiscard]] double length() const { return to - from; }
    [[nodiscard]] double sagitta() const { return bend * length() * length() / 8; }
    [[nodiscard]] CurvePoint at(double s) const;

    /// A span of next to no length, at this one's end.
    [[nodiscard]] Span lastBit() const;

    /// How fast a distance that grows along `away` falls as one leaves the span at `s`. It is 0 inside the span.
    [[nodiscard]] double descentBeyond(double s, const Vec3& away) const;
};

/// Appends a rod's spans, which refer to its arcs. Unless `smooth`, they are straight segments.
void addSpans(std::span<const Arc> arcs, bool smooth, std::vector<Span>& out);

/// Where the chords of two spans are nearest.
struct ChordGap {
    double onA = 0, onB = 0;  ///< Along each one's element [m].
    Vec3 offset;              ///< From a to b.
};
ChordGap gapBetweenChords(const Span& a, const Span& b);

struct Nearest {
    double onA = 0, onB = 0;  ///< Along each one's element [m].
    CurvePoint a, b;
    double distance = 0;
};

/// Nothing unless they come within `reach`. The result is a local minimum, and no pair of points is nearer by over
/// `tolerance`. Spans that are well beyond `touching` get less care: their result may be too far by half of its excess.
std::optional<Nearest> nearestBetween(const Span& a, const Span& b, double reach, double tolerance,
                                      double touching = HUGE_VAL);

/// Of a point from a convex solid: negative inside, with the direction in which it grows.
struct Distance {
    double value = 0;
    Vec3 normal;
};
using DistanceField = std::function<Distance(const Vec3&)>;

struct Approach {
    double s = 0;
    CurvePoint point;
    Distance distance;
};

Approach approachAt(const Span& span, double s, const DistanceField& solid);

/// Of the distance, along the rod.
inline double slopeOf(const Approach& at) { return dot(at.distance.normal, at.point.tangent); }

/// Where the slope is `wanted`. It must be under that at `low`, and over it at `high`.
Approach findSlope(const Span& span, Approach low, Approach high, const DistanceField& solid, double wanted);

/// The nearest point strictly between the span's ends at which its distance has a minimum, if that is under `reach`.
/// It may miss one that is under `tolerance` nearer than an end.
std::optional<Approach> nearestInside(const Span& span, const Approach& first, const Approach& last,
                                      const DistanceField& solid, double reach, double tolerance);

}  // namespace jostle::rod
