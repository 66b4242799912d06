// What the tests of rods share.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <fstream>
#include <sstream>

#include "engine/rod/world/rod_model.h"
#include "engine/rod/world/rod_state.h"
#include "engine/simulation.h"

namespace jostle::test {

using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;
using rod::Element;

inline constexpr Vec3 kDown{0, 0, -1};

/// The rows of a table in JOSTLE_TEST_DATA/rods. A cell that is no number reads as its leading digits.
inline std::vector<std::vector<double>> rodTable(const std::string& name) {
    const char* folder = std::getenv("JOSTLE_TEST_DATA");  // NOLINT(concurrency-mt-unsafe)
    std::ifstream file(std::string(folder == nullptr ? "" : folder) + "/rods/" + name);
    if (folder == nullptr || !file) SKIP("JOSTLE_TEST_DATA does not name a folder with rods/" << name);
    std::vector<std::vector<double>> rows;
    std::string line, cell;
    for (std::getline(file, line); std::getline(file, line);) {
        std::istringstream cells(line);
        for (rows.emplace_back(); std::getline(cells, cell, ',');)
            rows.back().push_back(std::strtod(cell.c_str(), nullptr));
    }
    REQUIRE_FALSE(rows.empty());
    return rows;
}

/// Straight and round, of a plastic's density.
inline rod::Filament wire(double length, double radius, double young, double damping, int elements,
                          Element element = Element::Helix) {
    rod::Filament filament{length, radius, radius, 1300, young, 0.3, damping, element, elements, false, {}};
    filament.natural.resize(filament.knots());
    return filament;
}

/// The clamp is in the world frame.
inline Rod rodIn(const Model& model, const rod::Filament& filament, const Pose& clamp, BodyIndex body = kWorld) {
    Rod rod;
    rod.name = "rod";
    rod.filament = filament;
    rod.initial = filament.natural;
    rod.contactRadius = filament.radiusY;
    rod.clampBody = body;
    rod.clamp = body == kWorld ? clamp : inverse(model.info[body].initialPose) * clamp;
    return rod;
}

inline Simulation withRods(Model model, std::vector<Rod> rods, const Params& params = {}) {
    setRods(model, {std::move(rods)});
    return Simulation(std::move(model), params);
}

inline BodyIndex addSolid(Model& model, const Shape& shape, double mass, const Pose& pose, const Twist& velocity = {}) {
    BodySpec body{"", shape, mass, 0, pose, velocity, {}};
    body.kinematic = mass == 0 && (velocity.linear != Vec3{} || velocity.angular != Vec3{});
    return model.addBody(body);
}

inline Vec3 tipOf(const Simulation& world, int rod = 0) {
    return world.poses()[world.model().rods->all[rod].tip].position;
}

/// Calls watch() after each step.
inline void runFor(Simulation& world, double seconds, const std::function<void()>& watch = {}) {
    for (long i = std::lround(seconds / world.model().dt); i > 0; --i) {
        if (world.step().blownUp) FAIL("it blew up at " << world.time() << " s");
        if (watch) watch();
    }
}

/// On the body, from all rods.
inline Vec3 rodForceOn(const Simulation& world, BodyIndex body) {
    Vec3 sum;
    for (const ContactRecord& contact : world.rods().contacts) {
        if (contact.a == body) sum -= contact.force;
        if (contact.b == body) sum += contact.force;
    }
    return sum;
}

inline double rodOverlap(const Simulation& world) {
    double depth = 0;
    for (const ContactRecord& contact : world.rods().contacts) depth = std::max(depth, -contact.gap);
    return depth;
}

}  // namespace jostle::test
