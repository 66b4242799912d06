// Coulomb's law is two complementarities. The normal impulse and velocity are one. The other joins x = (friction r_N,
// r_T) with z = (slip, u_T), both in the unit cone. The path keeps each product at a common value and takes that to
// zero, so it leads to the law itself and to no relaxation of it.
#include <array>

#include "engine/exact/methods.h"
#include "engine/math/scalar.h"

namespace jostle::exact {
namespace {

using newton::determinant;
using newton::jordanProduct;
using newton::jordanQuotient;

/// Friction can fold the path back on itself, and the steps then shrink to nothing. No one way past that is the best.
struct Style {
    double stepShare;      ///< Of the way to a boundary.
    double leastCentring;  ///< Share of the gap at which a step aims.
    bool damped;           ///< A proximal term grows after a short step, and fades after a long one.
};
constexpr std::array kStyles{Style{0.99, 0, false}, Style{0.99, 0, true}, Style{0.9, 0.1, false},
                             Style{0.9, 0.1, true}};

/// Each time that the styles have all been tried, the first impulses are larger by this factor.
constexpr double kStartGrowth = 3;

constexpr double kShortStep = 0.2, kLongStep = 0.6, kProximalFactor = 10, kLeastProximal = 1e-10;

/// It gives up after this many steps that did not take the error below this share.
constexpr int kPatience = 20;
constexpr double kProgress = 0.7;

/// One finite bound of a row: the room that the impulse has, and the velocity that presses it there.
struct Side {
    int triple, row;
    double sign;  ///< 1 for a lower bound.
    double room, speed;
    double roomChange = 0, speedChange = 0;
    double aim = 0;  ///< The change of the speed if the room stays.
};

struct Cone {
    int triple;
    Vec3 x, z, dx{}, dz{};
    Vec3 aim{};  ///< dz if x stays.
    newton::Scaling scaling{};

    [[nodiscard]] Vec3 stiffnessTimes(const Vec3& a) const {
        return scaling.times(scaled(scaling.stretch, scaling.stretch), a);
    }
};

class InteriorPoint {
public:
    InteriorPoint(System& system, Triples& r, int attempt);

    /// False if it can go no further.
    bool step();

    [[nodiscard]] const Triples& velocities() const { return u_; }

private:
    [[nodiscard]] bool isFixed(int triple, int row) const {
        const Law& law = system_.law(triple);
        return law.low[row] == law.high[row] && !law.hasCone();
    }
    [[nodiscard]] Vec3 stretched(int triple, const Vec3& r) const {
        return {system_.law(triple).friction * r.x, r.y, r.z};
    }
    void enterBounds(int triple, int row, double room, double speed);
    bool factor();
    void findDirection(double centre, bool corrects);
    void adaptProximal(double length);
    [[nodiscard]] double longestStep() const;
    [[nodiscard]] double gapAfter(double length) const;

    System& system_;
    Triples& r_;
    Style style_;
    Triples u_, dr_;
    std::vector<Side> sides_;
    std::vector<Cone> cones_;
    std::vector<Mat3> gains_;
    double proximal_ = kLeastProximal;
};

InteriorPoint::InteriorPoint(System& system, Triples& r, int attempt)
    : system_(system), r_(r), style_(kStyles[attempt % sizeOf(kStyles)]) {
    for (int i = 0; i < system.size(); ++i) r[i] = system.law(i).project({});
    system.velocities(r, u_);
    const double speed = length(u_) / std::sqrt(system.size());
    double room = speed;
    for (int tried = sizeOf(kStyles); tried <= attempt; tried += sizeOf(kStyles)) room *= kStartGrowth;
    for (int i = 0; i < system.size(); ++i) {
        for (int k = 0; k < 3; ++k) enterBounds(i, k, room, speed);
        if (!system.law(i).hasCone()) continue;
        const Vec3 x = stretched(i, r[i]);
        cones_.push_back({i, x, room * speed / determinant(x) * Vec3{x.x, -x.y, -x.z}});
    }
    system.velocities(r, u_);
}

void InteriorPoint::enterBounds(int triple, int row, double room, double speed) {
    const double low = system_.law(triple).low[row], high = system_.law(triple).high[row];
    if (low == high) return;
    double& r = r_[triple][row];
    const double inset = std::min(room, (high - low) / 2);
    r = system_.law(triple).isContact ? r + room : std::clamp(r, low + inset, std::max(low + inset, high - inset));
    if (low > -HUGE_VAL) sides_.push_back({triple, row, 1, r - low, room * speed / (r - low)});
    if (high < HUGE_VAL) sides_.push_back({triple, row, -1, high - r, room * speed / (high - r)});
}

/// Each triple's laws, made linear, read du + D dr = b. Its gain is the inverse of D.
bool InteriorPoint::factor() {
    gains_.assign(system_.size(), proximal_ * kIdentity);
    for (const Side& side : sides_) gains_[side.triple].column[side.row][side.row] += side.speed / side.room;
    for (Mat3& gain : gains_) gain = diagonal({1 / gain.column[0].x, 1 / gain.column[1].y, 1 / gain.column[2].z});
    for (int i = 0; i < system_.size(); ++i) {
        for (int k = 0; k < 3; ++k) {
            if (isFixed(i, k)) gains_[i].column[k][k] = 0;
        }
    }
    for (Cone& cone : cones_) {
        cone.scaling = newton::nesterovTodd(cone.x, determinant(cone.x), cone.z, determinant(cone.z));
        // The scaling's axes split the tangent plane into a direction along the slip and one across it.
        const Vec3 squares = scaled(cone.scaling.stretch, cone.scaling.stretch), &across = cone.scaling.axes.column[2];
        const Vec3 along{0, across.z, -across.y};
        const double alongGain = 1 / ((squares.x + squares.y) / 2 + proximal_);
        Mat3& gain = gains_[cone.triple];
        const double byLoad = -system_.law(cone.triple).friction * (squares.x - squares.y) / 2 * alongGain;
        gain = gain.column[0].x * outer(Vec3{1, 0, 0} + byLoad * along, {1, 0, 0}) + alongGain * outer(along, along) +
               1 / (squares.z + proximal_) * outer(across, across);
    }
    return system_.factor(gains_);
}

/// Aims at products of `centre`. With `corrects` it allows for the curvature that the direction before showed.
void InteriorPoint::findDirection(double centre, bool corrects) {
    dr_ = u_;
    for (Vec3& b : dr_) b = -b;
    for (Side& side : sides_) {
        side.aim = (centre - (corrects ? side.roomChange * side.speedChange : 0)) / side.room - side.speed;
        dr_[side.triple][side.row] += side.sign * (side.speed + side.aim);
    }
    for (Cone& cone : cones_) {
        const newton::Scaling& w = cone.scaling;
        const Vec3 shrink{1 / w.stretch.x, 1 / w.stretch.y, 1 / w.stretch.z};
        Vec3 wanted{centre, 0, 0};
        if (corrects) wanted -= jordanProduct(w.times(w.stretch, cone.dx), w.times(shrink, cone.dz));
        const Vec3 next = w.times(w.stretch, jordanQuotient(wanted, w.times(w.stretch, cone.x)));
        cone.aim = next - cone.z;
        dr_[cone.triple] += {0, next.y, next.z};
    }
    for (int i = 0; i < system_.size(); ++i) dr_[i] = gains_[i] * dr_[i];
    system_.solveClosely(dr_);
    for (Side& side : sides_) {
        side.roomChange = side.sign * dr_[side.triple][side.row];
        side.speedChange = side.aim - side.speed / side.room * side.roomChange;
    }
    for (Cone& cone : cones_) {
        cone.dx = stretched(cone.triple, dr_[cone.triple]);
        cone.dz = cone.aim - cone.stiffnessTimes(cone.dx);
    }
}

double InteriorPoint::longestStep() const {
    double tightest = 0;
    for (const Side& side : sides_) {
        tightest = std::max({tightest, -side.roomChange / side.room, -side.speedChange / side.speed});
    }
    for (const Cone& cone : cones_) {
        tightest = std::max({tightest, newton::inverseReach(cone.x, 1 / determinant(cone.x), cone.dx),
                             newton::inverseReach(cone.z, 1 / determinant(cone.z), cone.dz)});
    }
    return tightest > style_.stepShare ? style_.stepShare / tightest : 1;
}

/// The mean product.
double InteriorPoint::gapAfter(double length) const {
    double sum = 0;
    for (const Side& side : sides_) {
        sum += (side.room + length * side.roomChange) * (side.speed + length * side.speedChange);
    }
    for (const Cone& cone : cones_) sum += dot(cone.x + length * cone.dx, cone.z + length * cone.dz);
    return sum / std::max(1, sizeOf(sides_) + sizeOf(cones_));
}

void InteriorPoint::adaptProximal(double length) {
    if (length < kShortStep) {
        const double barrierStiffness = gapAfter(0) * system_.size() / square(exact::length(r_));
        proximal_ = std::min(1.0, std::max(kProximalFactor * proximal_, barrierStiffness));
    } else if (length > kLongStep) {
        proximal_ = std::max(kLeastProximal, proximal_ / kProximalFactor);
    }
}

/// Mehrotra's predictor and corrector.
bool InteriorPoint::step() {
    if (!factor()) return false;
    findDirection(0, false);
    if (!sides_.empty()) {
        const double gap = gapAfter(0), share = std::min(1.0, gapAfter(longestStep()) / gap);
        findDirection(std::max(style_.leastCentring, share * share * share) * gap, true);
    }
    if (!std::isfinite(exact::length(dr_))) return false;
    const double length = longestStep();
    if (style_.damped) adaptProximal(length);
    for (int i = 0; i < system_.size(); ++i) r_[i] += length * dr_[i];
    for (Side& side : sides_) {
        side.room += length * side.roomChange;
        side.speed += length * side.speedChange;
    }
    for (Cone& cone : cones_) {
        cone.x += length * cone.dx;
        cone.z += length * cone.dz;
    }
    system_.velocities(r_, u_);
    return true;
}

}  // namespace

void interiorPoint(System& system, Progress& progress, Triples& r, int iterations, int attempt) {
    if (progress.finished()) return;
    InteriorPoint method(system, r, attempt);
    Triples best = r;
    double leastError = HUGE_VAL, mark = HUGE_VAL;
    for (int done = 0, idle = 0; done < iterations && idle < kPatience && !progress.finished(); ++done) {
        if (!method.step()) break;
        const double error = progress.report(Method::InteriorPoint, r, method.velocities());
        if (error < leastError) {
            leastError = error;
            best = r;
        }
        idle = error < kProgress * mark ? 0 : idle + 1;
        if (idle == 0) mark = error;
    }
    r = best;
}

}  // namespace jostle::exact
