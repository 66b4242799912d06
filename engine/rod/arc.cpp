#include "engine/rod/arc.h"

#include <algorithm>

#include "engine/base/hot.h"

namespace jostle::rod {
namespace {

/// A clothoid is summed in pieces that turn at most this far [rad]. Over a longer one, the series' terms would grow
/// before they fell, and cancel.
constexpr double kPieceTurn = 1.5;
constexpr int kMostPieces = 256, kMostTerms = 48;
constexpr double kLastTerm = 1e-17;

constexpr int kHelixTerms = 10;
constexpr double kSeriesReach = 4;

constexpr auto kInverseFactorials = [] {
    std::array<double, 2 * kHelixTerms + 4> table{1};
    for (std::size_t n = 1; n < table.size(); ++n) table[n] = table[n - 1] / static_cast<double>(n);
    return table;
}();

constexpr auto kInverses = [] {
    std::array<double, kMostTerms + 3> table{};
    for (std::size_t n = 1; n < table.size(); ++n) table[n] = 1 / static_cast<double>(n);
    return table;
}();

/// Stumpff's functions of the squared angle z: c[n] is the sum over k of (-z)^k / (2k + n)!. Here z is under
/// kSeriesReach.
JOSTLE_INLINE std::array<double, 6> stumpffBySeries(double z) {
    std::array<double, 6> c{};
    const double z2 = z * z;
    JOSTLE_UNROLL
    for (int k = kHelixTerms - 2; k >= 0; k -= 2) {  // Two terms at once, so that fewer wait for each other.
        c[4] = (kInverseFactorials[2 * k + 4] - z * kInverseFactorials[2 * k + 6]) + z2 * c[4];
        c[5] = (kInverseFactorials[2 * k + 5] - z * kInverseFactorials[2 * k + 7]) + z2 * c[5];
    }
    JOSTLE_UNROLL
    for (int n = 3; n >= 0; --n) c[n] = kInverseFactorials[n] - z * c[n + 2];
    return c;
}

/// From half the angle.
std::array<double, 6> stumpffByDoubling(double z) {
    if (!(z < 1e12)) return {};
    const std::array<double, 6> half = z / 4 < kSeriesReach ? stumpffBySeries(z / 4) : stumpffByDoubling(z / 4);
    std::array<double, 6> c{1 - z / 2 * half[1] * half[1], half[0] * half[1]};
    for (int n = 2; n < 6; ++n) c[n] = (kInverseFactorials[n - 2] - c[n - 2]) / z;
    return c;
}

JOSTLE_INLINE std::array<double, 6> stumpff(double z) {
    return z < kSeriesReach ? stumpffBySeries(z) : stumpffByDoubling(z);
}

/// A helix's turn over a length s, as a rotation vector in the world frame, with the powers that its formulas share.
struct HelixTurn {
    double s;
    Vec3 turn, once, twice;  ///< The last two are turn x tangent, and turn x that.
    std::array<double, 6> c;

    HelixTurn(const Arc& arc, double length)
        : s(length),
          turn(arc.start.axes * (s * arc.curvature)),
          once(cross(turn, arc.start.tangent())),
          twice(cross(turn, once)),
          c(stumpff(squaredNorm(turn))) {}

    /// With `n` 0, the axis as it ends up. With 1, its mean on the way.
    [[nodiscard]] Vec3 turned(const Vec3& axis, int n) const {
        const Vec3 across = cross(turn, axis);
        return axis + c[n + 1] * across + c[n + 2] * cross(turn, across);
    }
    [[nodiscard]] Vec3 position(const Section& start) const {
        return start.position + s * (start.tangent() + c[2] * once + c[3] * twice);
    }
    [[nodiscard]] Section section(const Section& start) const {
        const Vec3* axes = start.axes.column;
        return {position(start), {{turned(axes[0], 0), turned(axes[1], 0), turned(axes[2], 0)}}};
    }
};

/// The power series of several vectors w' = w x curvature + source along one piece. Three terms recur, as the curvature
/// is linear. They are stored by component, so that the compiler can take several at once.
template <int Count>
struct Series {
    using Lanes = std::array<double, Count>;
    std::array<Lanes, 3> sum{}, term{}, before{};

    void begin() {
        term = sum;
        before = {};
    }

    void next(const Vec3& a, const Vec3& b, const std::array<Lanes, 3>& source, double perOrder) {
        for (int i = 0; i < Count; ++i) {
            const Vec3 made = perOrder * (cross(at(term, i), a) + cross(at(before, i), b) + at(source, i));
            JOSTLE_UNROLL
            for (int k = 0; k < 3; ++k) {
                before[k][i] = term[k][i];
                term[k][i] = made[k];
                sum[k][i] += made[k];
            }
        }
    }

    static Vec3 at(const std::array<Lanes, 3>& lanes, int i) { return {lanes[0][i], lanes[1][i], lanes[2][i]}; }
};

/// From a series that bounds them all. The twists' are up to three orders behind the frame's.
int termsNeeded(double a, double b) {
    double term = 1, before = 0;
    int n = 0;
    while (n < kMostTerms && term + b * before > kLastTerm) {
        const double made = (a * term + b * before) * kInverses[++n];
        before = term;
        term = made;
    }
    return n + 2;
}

/// The rows of the axes, and twists in the section's own frame, all obey that equation.
template <bool WithTwists>
void sumClothoid(const Arc& arc, double s, Reach& out) {
    const double turn = s * (norm(arc.curvature) + s * norm(arc.slope));
    const int pieces = turn < kMostPieces * kPieceTurn ? 1 + static_cast<int>(turn / kPieceTurn) : kMostPieces;
    const double step = s / pieces;
    // The rows come first, then six spins and their six speeds.
    constexpr int kCount = WithTwists ? 16 : 4, kSpins = 4, kSpeeds = 10;
    Series<kCount> series;
    decltype(series.sum) source{};
    for (int i = 0; i < 9; ++i) series.sum[i / 3][i % 3] = arc.start.axes.column[i / 3][i % 3];
    Vec3 travel;
    for (int piece = 0; piece < pieces; ++piece) {
        const double from = piece * step;
        const Vec3 a = step * (arc.curvature + from * arc.slope), b = step * step * arc.slope;
        // The terms of the two knots' shares in the curvature.
        const double shares[3][2] = {
            {1 - from / arc.length, from / arc.length}, {-step / arc.length, step / arc.length}, {}};
        series.begin();
        for (int n = 0, terms = termsNeeded(norm(a), norm(b)); n < terms; ++n) {
            const double perOrder = kInverses[n + 1];
            travel += step * perOrder * Vec3{series.term[0][0], series.term[0][1], series.term[0][2]};
            if constexpr (WithTwists) {
                for (int j = 0; n < 3 && j < 6; ++j) source[j % 3][kSpins + j] = step * shares[n][j / 3];
                for (int j = 0; j < 6; ++j) {
                    source[1][kSpeeds + j] = step * series.term[2][kSpins + j];
                    source[2][kSpeeds + j] = -step * series.term[1][kSpins + j];
                }
            }
            series.next(a, b, source, perOrder);
        }
    }
    Section& section = out.section;
    section.position = arc.start.position + travel;
    for (int k = 0; k < 3; ++k) section.axes.column[k] = {series.sum[k][0], series.sum[k][1], series.sum[k][2]};
    for (int j = 0; WithTwists && j < 6; ++j) {
        out.by[j] = {section.axes * Series<kCount>::at(series.sum, kSpeeds + j),
                     section.axes * Series<kCount>::at(series.sum, kSpins + j)};
    }
}

JOSTLE_HOT void sectionOnClothoid(const Arc& arc, double s, Reach& out) { sumClothoid<false>(arc, s, out); }
JOSTLE_HOT void reachOnClothoid(const Arc& arc, double s, Reach& out) { sumClothoid<true>(arc, s, out); }

}  // namespace

Section Arc::sectionAt(double s) const {
    if (s == 0) return start;
    if (!clothoid) return HelixTurn(*this, s).section(start);
    Reach reach;
    sectionOnClothoid(*this, s, reach);
    return reach.section;
}

CurvePoint Arc::pointAt(double s) const {
    if (clothoid) {
        const Section section = sectionAt(s);
        return {section.position, section.tangent(), cross(section.axes * (curvature + s * slope), section.tangent())};
    }
    const HelixTurn helix(*this, s);
    const Vec3 tangent = start.tangent() + helix.c[1] * helix.once + helix.c[2] * helix.twice;
    return {helix.position(start), tangent, cross(start.axes * curvature, tangent)};
}

void Arc::reachAt(double s, Reach& out) const {
    if (clothoid) {
        reachOnClothoid(*this, s, out);
        return;
    }
    const HelixTurn helix(*this, s);
    const auto& c = helix.c;
    out.section = helix.section(start);
    const Vec3 byAngle = (2 * c[4] - c[3]) * helix.once + (3 * c[5] - c[4]) * helix.twice;
    for (int k = 0; k < 3; ++k) {
        const Vec3 &axis = start.axes.column[k], across = cross(axis, start.tangent());
        const Vec3 shift = c[2] * across + c[3] * (cross(axis, helix.once) + cross(helix.turn, across)) +
                           dot(helix.turn, axis) * byAngle;
        out.by[k] = {s * s * shift, s * helix.turned(axis, 1)};
    }
}

double Arc::mostBend() const {
    const Vec3 last = curvature + length * slope;
    return std::sqrt(
        std::max(curvature.y * curvature.y + curvature.z * curvature.z, last.y * last.y + last.z * last.z));
}

}  // namespace jostle::rod
