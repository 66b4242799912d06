#include "engine/rod/closest.h"

#include <algorithm>

#include "engine/math/scalar.h"

namespace jostle::rod {
namespace {

constexpr double kSpanTurn = 0.8;  ///< [rad]
constexpr int kMostSpans = 64;     ///< Of an element.
constexpr int kDeepest = 16, kNewtonSteps = 10, kHalvings = 4, kRootSteps = 60;
constexpr double kSettled = 1e-9;  ///< Of a span's length.

/// Newton stops at a step of this share of the distance, which is how far the normal may then be off [rad]. A pair that
/// does not touch needs far less, and gets the second share of its gap.
constexpr double kPairSettled = 1e-5, kRoughShare = 0.1;

struct Pair {
    double x = 0, y = 0;
};

/// The minimum, within a box, of gradient . p + (xx x^2 + yy y^2) / 2 + xy x y, which is convex.
Pair lowestInBox(double xx, double xy, double yy, const Pair& gradient, const Pair& low, const Pair& high) {
    const double determinant = xx * yy - xy * xy, descent = xy * gradient.y - yy * gradient.x;
    const double x = clamped(descent / larger(determinant, 1e-14 * xx * yy), low.x, high.x);
    const double wanted = -(gradient.y + xy * x) / yy, y = clamped(wanted, low.y, high.y);
    return {y == wanted ? x : clamped(-(gradient.x + xy * y) / xx, low.x, high.x), y};
}

/// A part of a span.
struct Chord {
    double from, to;
    Vec3 first, last;

    [[nodiscard]] double sagitta(const Span& span) const { return span.bend * square(to - from) / 8; }
};

ChordGap gapBetween(const Chord& a, const Chord& b) {
    const Vec3 alongA = a.last - a.first, alongB = b.last - b.first, offset = a.first - b.first;
    const Pair share = lowestInBox(squaredNorm(alongA), -dot(alongA, alongB), squaredNorm(alongB),
                                   {dot(offset, alongA), -dot(offset, alongB)}, {0, 0}, {1, 1});
    const auto placeOn = [](const Chord& chord, double part) {
        return part == 1 ? chord.to : chord.from + part * (chord.to - chord.from);
    };
    return {placeOn(a, share.x), placeOn(b, share.y), share.y * alongB - share.x * alongA - offset};
}

Chord chordOf(const Span& span) { return {span.from, span.to, span.first.position, span.last.position}; }

class PairSearch {
public:
    PairSearch(const Span& a, const Span& b, double reach, double tolerance, double touching)
        : a_(a), b_(b), tolerance_(tolerance), touching_(touching), limit_(reach) {}

    std::optional<Nearest> run() {
        visit(chordOf(a_), chordOf(b_), 0);
        return best_;
    }

private:
    void visit(const Chord& a, const Chord& b, int depth) {
        const ChordGap gap = gapBetween(a, b);
        const double sagittaA = a.sagitta(a_), sagittaB = b.sagitta(b_);
        const double least = norm(gap.offset) - sagittaA - sagittaB;
        if (!(least < limit_)) return;

        const bool leaf = sagittaA + sagittaB < tolerance_ / 2 || depth == kDeepest;
        if (depth == 0 || leaf) {
            const Nearest here = pairAt(gap.onA, gap.onB);
            if (depth == 0 || here.distance < limit_) take(polished(here));
        }
        if (leaf || !(least < limit_)) return;
        const bool splitsA = sagittaA > sagittaB;
        const Chord& whole = splitsA ? a : b;
        const double middle = (whole.from + whole.to) / 2;
        const Vec3 point = (splitsA ? a_ : b_).at(middle).position;
        for (const Chord& half :
             {Chord{whole.from, middle, whole.first, point}, {middle, whole.to, point, whole.last}}) {
            visit(splitsA ? half : a, splitsA ? b : half, depth + 1);
        }
    }

    void take(const Nearest& found) {
        if (best_ && found.distance >= best_->distance) return;
        best_ = found;
        limit_ = smaller(limit_, found.distance - larger(tolerance_, (found.distance - touching_) / 2));
    }

    [[nodiscard]] Nearest pairAt(double onA, double onB) const {
        const CurvePoint a = a_.at(onA), b = b_.at(onB);
        return {onA, onB, a, b, norm(a.position - b.position)};
    }

    /// Newton on half the squared distance, within the two spans.
    [[nodiscard]] Nearest polished(Nearest at) const {
        const auto moved = [](const Span& span, double s, double by) {
            return by <= span.from - s ? span.from : by >= span.to - s ? span.to : s + by;
        };
        for (int i = 0; i < kNewtonSteps; ++i) {
            const Vec3 offset = at.a.position - at.b.position;
            const double xx = larger(squaredNorm(at.a.tangent) + dot(offset, at.a.bend), 0.1);
            const double yy = larger(squaredNorm(at.b.tangent) - dot(offset, at.b.bend), 0.1);
            const double xy = -dot(at.a.tangent, at.b.tangent);
            const double ridge = larger(1.0, std::abs(xy) / std::sqrt(xx * yy));
            Pair step = lowestInBox(ridge * xx, xy, ridge * yy, {dot(offset, at.a.tangent), -dot(offset, at.b.tangent)},
                                    {a_.from - at.onA, b_.from - at.onB}, {a_.to - at.onA, b_.to - at.onB});
            const double settled =
                kPairSettled * at.distance + kRoughShare * larger(at.distance - 1.1 * touching_, 0.0);
            if (std::abs(step.x) + std::abs(step.y) <= settled) break;
            for (int halving = 0;; ++halving, step = {step.x / 4, step.y / 4}) {
                if (halving == kHalvings) return at;
                const Nearest next = pairAt(moved(a_, at.onA, step.x), moved(b_, at.onB, step.y));
                if (!(next.distance <= at.distance)) continue;
                at = next;
                break;
            }
        }
        return at;
    }

    const Span &a_, &b_;
    double tolerance_, touching_;
    double limit_;  ///< What a pair of parts must be able to beat.
    std::optional<Nearest> best_;
};

/// A convex solid lies behind the plane that touches it under each end, so those two planes bound the chord's distance.
double leastDistance(const Approach& first, const Approach& last) {
    const Vec3 chord = last.point.position - first.point.position;
    const double a = first.distance.value, b = last.distance.value;
    const double riseA = dot(first.distance.normal, chord), riseB = dot(last.distance.normal, chord);
    if (riseA >= 0 || riseB <= 0) return smaller(a, b);
    return a + riseA * clamped((a - b + riseB) / (riseB - riseA), 0.0, 1.0);
}

std::optional<Approach> searchBetween(const Span& span, const Approach& first, const Approach& last,
                                      const DistanceField& solid, double reach, double tolerance, int depth) {
    const double least = leastDistance(first, last) - span.bend * square(last.s - first.s) / 8;
    if (!(least < reach)) return std::nullopt;
    if (slopeOf(first) < 0 && slopeOf(last) > 0) {
        const Approach level = findSlope(span, first, last, solid, 0);
        return level.distance.value < reach ? std::optional(level) : std::nullopt;
    }
    if (depth == kDeepest || least > smaller(first.distance.value, last.distance.value) - tolerance)
        return std::nullopt;
    const Approach middle = approachAt(span, (first.s + last.s) / 2, solid);
    const auto early = searchBetween(span, first, middle, solid, reach, tolerance, depth + 1);
    const auto late =
        searchBetween(span, middle, last, solid, early ? early->distance.value : reach, tolerance, depth + 1);
    return late ? late : early;
}

}  // namespace

CurvePoint Span::at(double s) const {
    if (s == from) return first;
    if (s == to) return last;
    return straight ? CurvePoint{first.position + (s - from) * first.tangent, first.tangent, {}} : arc->pointAt(s);
}

Span Span::lastBit() const {
    Span bit = *this;
    bit.from = to - 1e-6 * length();
    bit.first.position = last.position - (to - bit.from) * last.tangent;
    bit.first.tangent = last.tangent;
    return bit;
}

double Span::descentBeyond(double s, const Vec3& away) const {
    return s == from ? dot(before, away) : s == to ? -dot(after, away) : 0;
}

void addSpans(std::span<const Arc> arcs, bool smooth, std::vector<Span>& out) {
    const std::size_t begin = out.size();
    for (const Arc& arc : arcs) {
        const double bend = arc.mostBend(), wanted = bend * arc.length / kSpanTurn;
        const int count = larger(wanted < kMostSpans ? 1 + static_cast<int>(wanted) : kMostSpans, arc.clothoid ? 2 : 1);
        CurvePoint first = arc.pointAt(0);
        for (int i = 0; i < count; ++i) {
            const double from = arc.length * i / count, to = i + 1 == count ? arc.length : arc.length * (i + 1) / count;
            const CurvePoint last = arc.pointAt(to);
            Span& span = out.emplace_back(Span{
                &arc, static_cast<int>(&arc - arcs.data()), from, to, first, last, smooth ? bend : 0, {}, {}, !smooth});
            if (!smooth) {
                span.first = {first.position, (last.position - first.position) / (to - from), {}};
                span.last = {last.position, span.first.tangent, {}};
            }
            first = last;
        }
    }
    for (std::size_t i = begin + 1; i < out.size(); ++i) {
        out[i].before = out[i - 1].last.tangent;
        out[i - 1].after = out[i].first.tangent;
    }
}

ChordGap gapBetweenChords(const Span& a, const Span& b) { return gapBetween(chordOf(a), chordOf(b)); }

std::optional<Nearest> nearestBetween(const Span& a, const Span& b, double reach, double tolerance, double touching) {
    const std::optional<Nearest> best = PairSearch(a, b, reach, tolerance, touching).run();
    return best && best->distance < reach ? best : std::nullopt;
}

Approach approachAt(const Span& span, double s, const DistanceField& solid) {
    const CurvePoint point = span.at(s);
    return {s, point, solid(point.position)};
}

// False position with the Illinois rule.
Approach findSlope(const Span& span, Approach low, Approach high, const DistanceField& solid, double wanted) {
    double slopeLow = slopeOf(low) - wanted, slopeHigh = slopeOf(high) - wanted;
    Approach at = low;
    for (int i = 0, side = 0; i < kRootSteps && high.s - low.s > kSettled * span.length(); ++i) {
        at = approachAt(span, low.s + (high.s - low.s) * slopeLow / (slopeLow - slopeHigh), solid);
        const double slope = slopeOf(at) - wanted;
        if (std::abs(slope) < kSettled) break;
        const int now = slope < 0 ? -1 : 1;
        (now < 0 ? low : high) = at;
        (now < 0 ? slopeLow : slopeHigh) = slope;
        if (now == side) (now < 0 ? slopeHigh : slopeLow) /= 2;
        side = now;
    }
    return at;
}

std::optional<Approach> nearestInside(const Span& span, const Approach& first, const Approach& last,
                                      const DistanceField& solid, double reach, double tolerance) {
    return searchBetween(span, first, last, solid, reach, tolerance, 0);
}

}  // namespace jostle::rod
