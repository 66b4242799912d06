#include "engine/exact/one_contact.h"

#include <array>
#include <cmath>

#include "engine/exact/law.h"
#include "engine/exact/polynomial.h"

namespace jostle::exact {
namespace {

using newton::jordanProduct;
using newton::jordanQuotient;

constexpr double kTolerance = 1e-13;

/// Below this share of q, an impulse is judged beside its own size, or a light touch could end well outside its cone.
constexpr double kSmallImpulse = 0.1;

constexpr int kNewtonSteps = 12, kHalvings = 6;

/// Each takes back what rounding in an ill-conditioned W cost the one before.
constexpr int kRefinements = 2;

double meanDiagonal(const Mat3& m) { return (m.column[0].x + m.column[1].y + m.column[2].z) / 3; }

/// The square root in the cone's Jordan algebra.
Vec3 jordanRoot(const Vec3& a) {
    const double side = offAxis(a), sum = std::sqrt(a.x + side) + std::sqrt(std::max(0.0, a.x - side));
    return sum > 0 ? Vec3{sum / 2, a.y / sum, a.z / sum} : Vec3{};
}

/// x + y - sqrt(x^2 + y^2) is zero just where x and y lie in the unit cone and are orthogonal. Here x is the impulse
/// and y the velocity with De Saxcé's term, each stretched to that cone.
struct FischerBurmeister {
    const OneContact& contact;
    double weight;
    Vec3 u, x, y, root;

    FischerBurmeister(const OneContact& problem, const Vec3& r)
        : contact(problem),
          weight(meanDiagonal(problem.response)),
          u(problem.response * r + problem.free),
          x(stretchedImpulse(r)),
          y(stretchedVelocity(u, offAxis(u))),
          root(jordanRoot(jordanProduct(x, x) + jordanProduct(y, y))) {}

    [[nodiscard]] Vec3 stretchedImpulse(const Vec3& r) const { return weight * Vec3{contact.friction * r.x, r.y, r.z}; }
    [[nodiscard]] Vec3 stretchedVelocity(const Vec3& v, double slip) const {
        return Vec3{v.x, 0, 0} + contact.friction * Vec3{slip, v.y, v.z};
    }

    [[nodiscard]] Vec3 value() const { return x + y - root; }

    [[nodiscard]] Mat3 jacobian() const {
        const double slip = offAxis(u);
        Mat3 result;
        for (int k = 0; k < 3; ++k) {
            const Vec3& du = contact.response.column[k];
            const Vec3 dx = stretchedImpulse(kIdentity.column[k]);
            const Vec3 dy = stretchedVelocity(du, slip > 0 ? (u.y * du.y + u.z * du.z) / slip : 0);
            result.column[k] = dx + dy - jordanQuotient(jordanProduct(x, dx) + jordanProduct(y, dy), root);
        }
        return result;
    }
};

Vec3 stickingImpulse(const OneContact& contact) {
    const Mat3 mass = inverse(contact.response);
    Vec3 r = -(mass * contact.free);
    for (int i = 0; i < kRefinements; ++i) r -= mass * (contact.response * r + contact.free);
    return r;
}

/// Take-off, no friction, or sticking.
std::optional<Vec3> solveWithoutSliding(const OneContact& contact) {
    if (contact.free.x >= 0) return Vec3{};
    if (contact.friction == 0) return Vec3{-contact.free.x / contact.response.column[0].x, 0, 0};
    const Vec3 r = stickingImpulse(contact);
    return offAxis(r) <= contact.friction * r.x ? std::optional(r) : std::nullopt;
}

/// Newton on the equations of sliding, u_N = 0 and u_T = speed t, in the load, the direction t and the speed.
Vec3 refineSliding(const OneContact& contact, double load, Vec3 direction) {
    const auto impulse = [&] { return load * (Vec3{1, 0, 0} - contact.friction * direction); };
    Vec3 best = impulse();
    for (int i = 0; i < kRefinements && contact.error(best) > kTolerance; ++i) {
        const Vec3 u = contact.response * impulse() + contact.free, across{0, -direction.z, direction.y};
        const double speed = dot(u, direction);
        const Mat3 jacobian{{contact.response * (Vec3{1, 0, 0} - contact.friction * direction),
                             -contact.friction * load * (contact.response * across) - speed * across, -direction}};
        const Vec3 step = inverse(jacobian) * (speed * direction - u);
        load += step.x;
        direction = normalized(direction + step.y * across);
        if (contact.error(impulse()) < contact.error(best)) best = impulse();
    }
    return best;
}

/// Sliding along the unit tangent t takes r = load (e_N - friction t), and u_N = 0 fixes the load. What is left is
/// that u_T lie along t: a quartic in the tangent of half t's angle. Each half of the circle gets its own, so that no
/// root is large.
Vec3 solveSliding(const OneContact& contact) {
    const Vec3& q = contact.free;
    // u, times the load's denominator, is a + b cos + c sin.
    const auto part = [&](const Vec3& column) { return column.x * q - q.x * column; };
    const Vec3* w = contact.response.column;
    const Vec3 a = part(w[0]), b = -contact.friction * part(w[1]), c = -contact.friction * part(w[2]);

    Vec3 best = projectOnCone(stickingImpulse(contact), contact.friction);
    double leastError = contact.error(best);
    for (const double side : {1.0, -1.0}) {
        const double cosine = side * a.z, sine = -side * a.y, mixed = c.z - b.y;
        const std::array quartic{b.z + cosine, 2 * (sine + mixed), -2 * b.z - 4 * c.y, 2 * (sine - mixed),
                                 b.z - cosine};
        for (const double x : rootsAndTurns(quartic)) {
            const Vec3 direction = side / (1 + x * x) * Vec3{0, 1 - x * x, 2 * x};
            const double load = -q.x / (w[0].x - contact.friction * (contact.response * direction).x);
            if (!(load > 0)) continue;
            const Vec3 r = refineSliding(contact, load, direction);
            if (const double error = contact.error(r); !(error >= leastError) && std::isfinite(error)) {
                leastError = error;
                best = r;
            }
            if (leastError <= kTolerance) return best;
        }
    }
    return best;
}

}  // namespace

double OneContact::error(const Vec3& impulse) const {
    const double wrong = norm(coulombResidual(meanDiagonal(response) * impulse, response * impulse + free, friction));
    return wrong == 0 ? 0 : wrong / norm(free);
}

std::optional<Vec3> OneContact::solveByNewton(const Vec3& guess) const {
    Vec3 r = guess;
    for (int step = 0; step < kNewtonSteps; ++step) {
        const double size = meanDiagonal(response) * norm(r) / norm(free);
        if (error(r) <= kTolerance * std::min(1.0, size / kSmallImpulse)) return r;
        const FischerBurmeister here(*this, r);
        Vec3 change = -(inverse(here.jacobian()) * here.value());
        const double merit = squaredNorm(here.value());
        for (int i = 0; !(squaredNorm(FischerBurmeister(*this, r + change).value()) < merit); ++i) {
            if (i == kHalvings) return std::nullopt;
            change = 0.5 * change;
        }
        r += change;
    }
    return std::nullopt;
}

Vec3 OneContact::solveByEnumeration() const {
    const std::optional<Vec3> r = solveWithoutSliding(*this);
    return r ? *r : solveSliding(*this);
}

Vec3 OneContact::solve(const Vec3& guess) const {
    std::optional<Vec3> r = solveWithoutSliding(*this);
    if (!r) r = solveByNewton(guess.x > 0 ? guess : Vec3{-free.x / response.column[0].x, 0, 0});
    return r ? *r : solveSliding(*this);
}

}  // namespace jostle::exact
