#include "engine/exact/one_contact.h"

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <random>

#include "engine/exact/triples.h"
#include "engine/math/contact_frame.h"

using namespace jostle;
using exact::OneContact;

namespace {

class Sampler {
public:
    explicit Sampler(unsigned seed) : random_(seed) {}

    double between(double low, double high) { return low + (high - low) * static_cast<double>(random_()) / 0x1p32; }
    Vec3 direction() { return normalized(Vec3{between(-1, 1), between(-1, 1), between(-1, 1)}); }

    /// W has random axes, a condition number of up to 1e5 and any scale. Most contacts are closing.
    OneContact next() {
        const Mat3 frame = contactFrame(direction());
        const double angle = between(0, 7), cosine = std::cos(angle), sine = std::sin(angle);
        const Vec3 first = cosine * frame.column[1] + sine * frame.column[2], second = cross(frame.column[0], first);
        const double size = std::pow(10, between(-6, 6)), least = std::pow(10, between(-5, 0));
        using exact::operator+, exact::operator*;
        const Mat3 response = least * exact::outer(frame.column[0], frame.column[0]) + exact::outer(first, first) +
                              std::pow(least, between(0, 1)) * exact::outer(second, second);
        Vec3 free = std::pow(10, between(-6, 6)) * direction();
        if (between(0, 1) < 0.8) free.x = -std::abs(free.x);
        return {size * response, free, between(0, 1) < 0.01 ? 0 : between(0, 2)};
    }

private:
    std::mt19937 random_;
};

/// The laws as a textbook states them, and not as the solver measures them. Impulses count beside their own size, and
/// velocities beside q's.
double violation(const OneContact& contact, const Vec3& r) {
    const Vec3 u = (contact.response * r + contact.free) / norm(contact.free);
    if (r == Vec3{}) return std::max(0.0, -u.x);
    const Vec3 unit = r / norm(r);
    const double slip = std::hypot(u.y, u.z), limit = contact.friction * unit.x;
    const double outsideCone = std::max(-unit.x, std::hypot(unit.y, unit.z) - limit);
    // Either it sticks, or friction is at its limit and against the slip.
    const double sliding = std::hypot(limit * u.y + slip * unit.y, limit * u.z + slip * unit.z) / std::max(1.0, slip);
    return std::max({outsideCone, std::abs(u.x), sliding});
}

struct Tally {
    int open = 0, stuck = 0, sliding = 0, failed = 0;
    double worst = 0;

    void add(const OneContact& contact, const Vec3& r) {
        const bool atLimit = std::hypot(r.y, r.z) >= (1 - 1e-9) * contact.friction * r.x;
        ++(r == Vec3{} ? open : atLimit ? sliding : stuck);
        const double error = std::max(violation(contact, r), contact.error(r));
        failed += static_cast<int>(!(error <= 1e-10));
        worst = std::max(worst, error);
    }
};

}  // namespace

TEST_CASE("one contact: a million random problems meet Coulomb's conditions") {
    Sampler sampler(1);
    Tally tally;
    for (int i = 0; i < 1'000'000; ++i) {
        const OneContact contact = sampler.next();
        const double size = norm(contact.free) / contact.response.column[0].x;
        tally.add(contact, contact.solve(i % 2 == 0 ? Vec3{} : size * sampler.direction()));
    }
    CAPTURE(tally.worst);
    CHECK(tally.failed == 0);
    CHECK(std::min({tally.open, tally.stuck, tally.sliding}) > 50'000);
}

TEST_CASE("one contact: the enumeration needs no Newton, and Newton mostly needs no enumeration") {
    Sampler sampler(2);
    Tally enumerated, byNewton;
    for (int i = 0; i < 50'000; ++i) {
        const OneContact contact = sampler.next();
        const Vec3 r = contact.solveByEnumeration();
        enumerated.add(contact, r);
        if (r == Vec3{} || contact.friction == 0) continue;
        const auto near = contact.solveByNewton(r + 1e-3 * norm(r) * sampler.direction());
        if (near) byNewton.add(contact, *near);
    }
    CHECK(enumerated.failed == 0);
    CHECK(byNewton.failed == 0);
    CHECK(byNewton.sliding > 0.8 * enumerated.sliding);
}

TEST_CASE("one contact: a particle has its closed form") {
    const Mat3 response = exact::diagonal({0.5, 0.5, 0.5});  // 2 kg
    CHECK(OneContact{response, {1, 3, 4}, 0.5}.solve() == Vec3{});
    CHECK(norm(OneContact{response, {-1, 0.3, 0.2}, 0.5}.solve() - Vec3{2, -0.6, -0.4}) < 1e-14);
    CHECK(norm(OneContact{response, {-1, 3, 4}, 0.5}.solve() - Vec3{2, -0.6, -0.8}) < 1e-12);
    // Along the axes, the quartic loses its leading terms.
    for (const Vec3& along : {Vec3{0, 1, 0}, Vec3{0, -1, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}}) {
        const OneContact contact{response, Vec3{-1, 0, 0} + 5 * along, 0.5};
        CHECK(norm(contact.solveByEnumeration() - (Vec3{2, 0, 0} - along)) < 1e-12);
    }
}
