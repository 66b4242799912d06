#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/collision/overlap_finder.h"
#include "engine/crowd/crowd.h"
#include "engine/crowd/crowd_state.h"
#include "engine/crowd/grid.h"
#include "engine/io/crowd/crowd_scene.h"
#include "engine/simulation.h"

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

/// Of any two bodies [m].
inline double deepestOverlap(const Simulation& simulation) {
    OverlapFinder finder;
    double depth = 0;
    for (const PairDistance& pair : finder.find(simulation.model(), simulation.poses(), 0)) {
        depth = std::max(depth, -pair.gap);
    }
    return depth;
}

}  // namespace jostle::test
