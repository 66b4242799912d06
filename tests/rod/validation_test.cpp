// The built-in scenes of rods, against their master curves and closed forms.
#include <catch2/generators/catch_generators.hpp>

#include "engine/io/builtin/rod_scenes.h"
#include "engine/metrics/metrics.h"
#include "engine/rod/study/master_curves.h"
#include "engine/rod/study/study.h"
#include "tests/rod/rods.h"

using namespace jostle;
using namespace jostle::test;

namespace {

std::vector<StudyPoint> studyOf(const Simulation& world) {
    return measureStudy(world.model(), world.poses(), world.rods().curvatures, world.rods().contacts);
}

/// The y of a curve whose x rises with an angle.
double valueAt(rod::CurveValue (*curve)(double), double x) {
    double low = 1e-3, high = kPi / 2;
    for (int i = 0; i < 20; ++i) (curve((low + high) / 2).x < x ? low : high) = (low + high) / 2;
    return curve(low).y;
}

}  // namespace

TEST_CASE("A rope on a drum holds and slips at the capstan ratio") {
    const auto [friction, solver] =
        GENERATE(std::pair(0.15, SolverKind::Optimizer), std::pair(0.3, SolverKind::Optimizer),
                 std::pair(0.6, SolverKind::Optimizer), std::pair(0.3, SolverKind::Exact));
    for (const double share : {0.97, 1.03}) {
        CAPTURE(friction, solver, share);
        Scene scene = builtin::capstanWith(friction, share * std::exp(friction * kPi));
        scene.params.solver = solver;
        Simulation world(scene.model, scene.params);
        runFor(world, 0.4);
        const double height = world.poses()[1].position.z;
        runFor(world, 0.4);
        const double drop = height - world.poses()[1].position.z;
        CAPTURE(drop);
        CHECK((share < 1 ? std::abs(drop) < 1e-4 : drop > 0.005));
    }
}

TEST_CASE("A strip's tip sticks until its friction meets the master curve") {
    const Scene scene = loadScene("stick_slip");
    Simulation world(scene.model);
    std::array<double, 4> slippedAt{};
    runFor(world, scene.duration, [&] {
        for (const StudyPoint& point : studyOf(world)) {
            const bool slips = std::ranges::any_of(world.rods().contacts, [&](const ContactRecord& contact) {
                return contact.b == scene.model.rods->all[point.rod].tip && contact.state == ContactState::Slip;
            });
            if (slips && slippedAt[point.rod] == 0) slippedAt[point.rod] = point.x;
            if (point.rod == 3 && world.steps() % 60 == 0) {
                CHECK_THAT(point.y, WithinRel(valueAt(rod::stickSlipThreshold, point.x), 0.02));
            }
        }
    });
    for (int i = 0; i < 3; ++i) {
        const double friction = scene.model.materials[scene.model.rods->all[i].material].friction;
        CHECK_THAT(valueAt(rod::stickSlipThreshold, slippedAt[i]), WithinRel(friction, 0.02));
    }
    CHECK(slippedAt[3] == 0);
}

TEST_CASE("The three-point bend follows the elastica") {
    Simulation world(loadScene("three_point_bend").model);
    for (int second = 0; second < 9; ++second) {
        runFor(world, 1);
        const std::vector<StudyPoint> points = studyOf(world);
        REQUIRE(points.size() == 1);
        CHECK_THAT(points[0].y, WithinRel(valueAt(rod::threePointBend, points[0].x), 0.03));
    }
}

TEST_CASE("The cantilevers settle on their master curve, and the curled rods on the right side of theirs") {
    Simulation cantilevers(loadScene("cantilever").model);
    runFor(cantilevers, 20);
    CHECK(studyOf(cantilevers).size() == 13);
    for (const StudyPoint& point : studyOf(cantilevers))
        CHECK_THAT(point.y, WithinRel(rod::cantileverAspect(point.x), 0.01));

    Simulation curls(loadScene("bend_twist").model);
    runFor(curls, 15);
    for (const StudyPoint& point : studyOf(curls)) {
        CAPTURE(point.x, point.y);
        const auto range = rod::bendTwistRange(point.x, 0.5);
        CHECK(point.changed == (range && point.y > range->low && point.y < range->high));
    }
}

TEST_CASE("The ledger explains a rod that is dragged, damped and rubbed") {
    Model model;
    addSolid(model, Shape::plane(), 0, {});
    const BodyIndex hand = addSolid(model, Shape::sphere(0.005), 0, {{0, 0, 0.05}, {}}, {{-0.2, 0.1, 0}, {}});
    Simulation world = withRods(model, {rodIn(model, wire(0.4, 0.003, 5e6, 0.05, 10), {{0.005, 0, 0.05}, {}}, hand)});
    Meter meter(world);
    for (int i = 0; i < 120; ++i) meter.measure(world, world.step());
    const EnergyLedger& ledger = meter.ledger();
    CHECK(ledger.motorWork > 0.01);
    CHECK(std::abs(ledger.unexplained) < 0.03 * (ledger.frictionLoss + ledger.impactLoss));
    CHECK(meter.summary().penetrationMean < 5e-6);
}

TEST_CASE("Drift in a weightless rod that is bent slowly is a share of its elastic energy") {
    Simulation world(loadScene("three_point_bend").model);
    Meter meter(world);
    for (int i = 0; i < 240; ++i) meter.measure(world, world.step());
    CHECK_THAT(meter.ledger().scale, WithinRel(meter.ledger().motorWork, 0.03));
}
