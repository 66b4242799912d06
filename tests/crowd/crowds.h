#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/crowd/crowd.h"
#include "engine/crowd/crowd_state.h"
#include "engine/crowd/grid.h"
#include "engine/io/crowd/crowd_scene.h"
#include "tests/engine/worlds.h"

namespace jostle::test {

inline constexpr std::array kLayouts{CrowdLayout::Streams, CrowdLayout::Bottleneck, CrowdLayout::Crossing,
                                     CrowdLayout::Crush, CrowdLayout::Corridor};

inline Simulation crowdOf(const CrowdSettings& settings, SolverKind solver = SolverKind::Optimizer) {
    Scene scene;
    layOutCrowd(scene, settings);
    return Simulation(scene.model, {.solver = solver});
}

/// Calls watch(report) after each step.
template <class Watch>
void runFor(Simulation& simulation, double seconds, const Watch& watch) {
    for (auto steps = std::lround(seconds / simulation.model().dt); steps > 0; --steps) watch(simulation.step());
}

inline void runFor(Simulation& simulation, double seconds) {
    runFor(simulation, seconds, [](const StepReport& /*report*/) {});
}

inline const std::vector<Person>& peopleOf(const Simulation& simulation) { return simulation.model().crowd->people; }

inline Vec3 placeOf(const Simulation& simulation, const Person& person) {
    return crowd::level(simulation.poses()[person.body].position);
}

/// The cosine of the largest lean.
inline double leastUpright(const Simulation& simulation) {
    double least = 1;
    for (const Person& person : peopleOf(simulation)) {
        least = std::min(least, rotate(simulation.poses()[person.body].orientation, {0, 0, 1}).z);
    }
    return least;
}

}  // namespace jostle::test
