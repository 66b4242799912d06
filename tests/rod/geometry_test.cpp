// Elements, the recursive factor and the closest points, each against a slower way to the same numbers.
#include <catch2/generators/catch_generators.hpp>

#include "engine/rod/chain.h"
#include "engine/rod/closest.h"
#include "tests/engine/worlds.h"
#include "tests/rod/rods.h"

using namespace jostle;
using namespace jostle::rod;
using namespace jostle::test;

namespace {

Arc randomArc(Random& random, bool clothoid, double turn) {
    return {Section::of({random.vector(0.3), random.orientation()}), random.vector(turn),
            clothoid ? random.vector(turn) : Vec3{}, 1, clothoid};
}

double apart(const Section& a, const Section& b) {
    double sum = norm(a.position - b.position);
    for (int k = 0; k < 3; ++k) sum += norm(a.axes.column[k] - b.axes.column[k]);
    return sum;
}

}  // namespace

TEST_CASE("A helix and Cornu's spiral end where their closed forms say") {
    for (const double angle : {1e-9, 0.1, 1.0, 1.5, 7.0, 45.0}) {
        // Twist and curvature as 3 to 4 wind it round an axis at that slope.
        const Vec3 axis{0.6, 0, 0.8}, across{0.8, 0, -0.6};
        const Vec3 end =
            0.6 * axis + 0.8 / angle * (std::sin(angle) * across + Vec3{0, 2 * std::pow(std::sin(angle / 2), 2), 0});
        for (const bool clothoid : {false, true}) {
            CHECK(norm(Arc{{}, angle * axis, {}, 1, clothoid}.sectionAt(1).position - end) < 3e-15);
        }
    }
    const Arc spiral{{}, {}, {0, 0, kPi}, 5, true};  // Fresnel's integrals at 1 and at 5.
    CHECK(norm(spiral.sectionAt(1).position - Vec3{0.7798934003768228, 0.4382591473903548, 0}) < 1e-15);
    CHECK(norm(spiral.sectionAt(5).position - Vec3{0.5636311887040122, 0.4991913819171169, 0}) < 1e-14);
}

TEST_CASE("An element is the same in two parts, and moves as its finite differences do") {
    Random random(1);
    for (int trial = 0; trial < 200; ++trial) {
        const Arc arc = randomArc(random, trial % 2 == 1, trial % 3 == 0 ? 0.05 : 6);
        const double s = random.between(0.1, 1);
        const Arc rest{arc.sectionAt(s / 3), arc.curvature + s / 3 * arc.slope, arc.slope, 1, arc.clothoid};
        CHECK(apart(rest.sectionAt(2 * s / 3), arc.sectionAt(s)) <
              3e-14);  // Of a sum over 12 numbers, after up to 20 rad.

        Reach reach;
        arc.reachAt(s, reach);
        for (int j = 0; j < (arc.clothoid ? 6 : 3); ++j) {
            const auto changed = [&](double by) {
                Arc other = arc;
                if (j < 3) other.curvature[j] += by;
                if (arc.clothoid) other.slope[j % 3] += j < 3 ? -by : by;
                return other.sectionAt(s);
            };
            const Section more = changed(1e-5), less = changed(-1e-5);
            CHECK(norm((more.position - less.position) / 2e-5 - reach.by[j].linear) < 1e-9);
            CHECK(norm(toRotationVector(toQuat(more.axes) * conjugate(toQuat(less.axes))) / 2e-5 -
                       reach.by[j].angular) < 1e-9);
        }
    }
}

TEST_CASE("The recursive factor solves the rod's dense equations, and its rows are the points' velocities") {
    Filament filament = wire(0.7, 0.01, 1e6, 0, 5, GENERATE(Element::Helix, Element::Clothoid));
    filament.radiusZ = 0.004;
    Random random(2);
    std::vector<Vec3> curvatures(filament.knots()), moments(filament.knots()), forces(filament.points());
    for (auto* list : {&curvatures, &moments, &forces}) std::ranges::generate(*list, [&] { return random.vector(6); });
    const Pose clamp{{1, 2, 3}, fromRotationVector({0.3, 1, -2})};
    rod::Shape shape;
    shape.place(filament, clamp, curvatures);
    Chain chain;
    REQUIRE(chain.factor(filament, shape, {1, 0.01}));
    std::vector<double> scaled(3 * curvatures.size());
    chain.gather(shape, {forces, {}, moments}, scaled);
    Rates rates;
    chain.spread(shape, scaled, {}, rates);

    std::vector<Vec3> left = moments;
    addElastic(filament, -0.01, rates.knots, left);
    for (std::size_t i = 0; i < scaled.size(); ++i) {
        rod::Shape more, less;
        curvatures[i / 3][i % 3] += 1e-5;
        more.place(filament, clamp, curvatures);
        curvatures[i / 3][i % 3] -= 2e-5;
        less.place(filament, clamp, curvatures);
        curvatures[i / 3][i % 3] += 1e-5;
        double rest = left[i / 3][i % 3];
        for (std::size_t p = 0; p < forces.size(); ++p) {
            const Vec3 column = (more.points[p].section.position - less.points[p].section.position) / 2e-5;
            rest += dot(column, forces[p] - shape.masses[p % shape.masses.size()] * rates.points[p].linear);
        }
        CHECK_THAT(rest, WithinAbs(0, 1e-6));
    }

    const Twist base{{1, -2, 3}, {4, 5, -6}};
    chain.spread(shape, scaled, base, rates);
    const Site site{3, 0.05};
    const Vec3 arm{0.01, 0.02, -0.01};
    std::vector<Vec3> rows(chain.reachOf(site));
    const auto onClamp = chain.jacobian(shape, site, shape.arcs[3].pointAt(site.s).position + arm, kIdentity, rows);
    Vec3 velocity;
    for (std::size_t i = 0; i < rows.size(); ++i) velocity += scaled[i] * rows[i];
    for (int i = 0; i < 6; ++i) velocity += sixOf(base.linear, base.angular)[i] * onClamp[i];
    CHECK(norm(velocity - pointVelocity(rates.at(shape, site), arm)) < 1e-9 * norm(velocity));
}

TEST_CASE("No sampled pair of points is nearer than the one that the search finds") {
    Random random(3);
    for (int trial = 0; trial < 150; ++trial) {
        const std::array arcs{randomArc(random, trial % 2 == 1, 3), randomArc(random, trial % 3 == 1, 3)};
        std::array<std::vector<Span>, 2> spans;
        std::array<std::vector<Vec3>, 2> samples;
        for (int i = 0; i < 2; ++i) {
            addSpans({&arcs[i], 1}, true, spans[i]);
            for (int k = 0; k <= 100; ++k) samples[i].push_back(arcs[i].pointAt(k / 100.0).position);
        }
        double sampled = HUGE_VAL, found = HUGE_VAL, toBall = HUGE_VAL, sampledToBall = HUGE_VAL;
        const DistanceField ball = [](const Vec3& point) { return Distance{norm(point) - 0.1, normalized(point)}; };
        for (const Vec3& a : samples[0]) {
            sampledToBall = std::min(sampledToBall, ball(a).value);
            for (const Vec3& b : samples[1]) sampled = std::min(sampled, norm(a - b));
        }
        for (const Span& a : spans[0]) {
            for (const Span& b : spans[1]) {
                if (const auto nearest = nearestBetween(a, b, found, 1e-5)) found = nearest->distance;
            }
            const Approach first = approachAt(a, a.from, ball), last = approachAt(a, a.to, ball);
            toBall = std::min({toBall, first.distance.value, last.distance.value});
            if (const auto inside = nearestInside(a, first, last, ball, toBall, 1e-5)) toBall = inside->distance.value;
        }
        CHECK(found < sampled + 1e-5);
        CHECK(found > sampled - 0.01);  // The samples' spacing.
        CHECK(toBall < sampledToBall + 1e-5);
        CHECK(toBall > sampledToBall - 0.005);
    }
}
