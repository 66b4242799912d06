// The judge's distances. They share no code with the engine, so that a fault there cannot hide itself.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace judge {

inline constexpr double kClearanceCap = 0.01;  ///< Gaps are exact up to this [m].

struct Vec {
    double x = 0, y = 0, z = 0;
    double operator[](int i) const { return i == 0 ? x : i == 1 ? y : z; }
};
inline Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec operator*(double s, Vec a) { return {s * a.x, s * a.y, s * a.z}; }
inline double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec cross(Vec a, Vec b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline double norm(Vec a) { return std::sqrt(dot(a, a)); }

enum Kind { Plane, Box, Round };

// A box of half extents `half` grown by `radius`: a sphere's box is a point, a capsule's a segment.
struct Body {
    Kind kind = Plane;
    bool fixed = true, lost = false;
    double mass = 1, radius = 0;
    Vec half, inertia, start, previous, p, v, w;
    std::array<Vec, 3> axis{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

    void orient(double qw, Vec q) {
        const double s = 2 / (qw * qw + dot(q, q));
        axis = Body().axis;
        for (Vec& e : axis) e = e + s * cross(q, cross(q, e) + qw * e);
    }
    Vec local(Vec d) const { return {dot(d, axis[0]), dot(d, axis[1]), dot(d, axis[2])}; }
    Vec world(Vec l) const { return p + l.x * axis[0] + l.y * axis[1] + l.z * axis[2]; }
    double bound() const { return norm(half) + radius; }
    double reach(Vec n) const {
        const Vec l = local(n);
        return half.x * std::abs(l.x) + half.y * std::abs(l.y) + half.z * std::abs(l.z);
    }
    double coreDistance(Vec point) const {
        const Vec l = local(point - p);
        auto out = [&](int i) { return std::max(0.0, std::abs(l[i]) - half[i]); };
        return norm({out(0), out(1), out(2)});
    }
    bool contains(Vec point) const {
        return kind == Plane ? dot(point - p, axis[2]) < 0 : coreDistance(point) <= radius;
    }
};

// Largest gap between two cores over the 15 separating axes: exact when they overlap.
inline double axisGap(const Body& a, const Body& b) {
    double gap = -INFINITY;
    auto test = [&](Vec n) {
        const double length = norm(n);
        if (length > 1e-7) gap = std::max(gap, (std::abs(dot(b.p - a.p, n)) - a.reach(n) - b.reach(n)) / length);
    };
    for (int i = 0; i < 3; ++i) test(a.axis[i]), test(b.axis[i]);
    if (gap > kClearanceCap) return gap;
    for (Vec u : a.axis)
        for (Vec v : b.axis) test(cross(u, v));
    return gap;
}

// Distance from a's core to a segment. It is convex along the segment: golden-section search.
inline double segmentDistance(const Body& a, Vec middle, Vec direction, double half) {
    if (half == 0) return a.coreDistance(middle);
    auto f = [&](double t) { return a.coreDistance(middle + t * direction); };
    const double g = (std::sqrt(5.0) - 1) / 2;
    double lo = -half, hi = half, s = hi - g * (hi - lo), t = lo + g * (hi - lo), fs = f(s), ft = f(t);
    for (int i = 0; i < 50; ++i) {
        if (fs < ft)
            hi = t, t = s, ft = fs, s = hi - g * (hi - lo), fs = f(s);
        else
            lo = s, s = t, fs = ft, t = lo + g * (hi - lo), ft = f(t);
    }
    return std::min(fs, ft);
}

// Distance from a's core to the nearest edge of box b, up to the clearance cap.
inline double edgeDistance(const Body& a, const Body& b) {
    double best = kClearanceCap;
    for (int edge = 0; edge < 12; ++edge) {
        const int i = edge / 4, j = (i + 1) % 3, k = (i + 2) % 3;
        const Vec middle =
            b.p + (edge & 1 ? 1 : -1) * b.half[j] * b.axis[j] + (edge & 2 ? 1 : -1) * b.half[k] * b.axis[k];
        if (a.coreDistance(middle) - b.half[i] < best) {
            best = std::min(best, segmentDistance(a, middle, b.axis[i], b.half[i]));
        }
    }
    return best;
}

// Signed distance, negative in overlap. Exact up to the clearance cap.
inline double separation(const Body& a, const Body& b) {
    if (b.kind < a.kind) return separation(b, a);
    if (a.kind == Plane) return dot(b.p - a.p, a.axis[2]) - b.reach(a.axis[2]) - b.radius;
    if (a.coreDistance(b.p) - a.radius - b.bound() > kClearanceCap) return kClearanceCap;
    if (a.kind == Box)
        if (const double gap = axisGap(a, b); gap <= 0 || gap - b.radius > kClearanceCap) return gap - b.radius;
    if (b.kind == Box) return std::min(edgeDistance(a, b), edgeDistance(b, a));
    return segmentDistance(a, b.p, b.axis[2], b.half.z) - a.radius - b.radius;
}

}  // namespace judge
