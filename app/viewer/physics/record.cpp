#include "app/viewer/physics/record.h"

#include <algorithm>

#include "engine/simulation.h"

namespace jostle::app {
namespace {

constexpr std::size_t kLongestTrace = 420, kAllTraces = 4000;  ///< [points]
constexpr double kForceMemory = 3;                             ///< [s]

}  // namespace

Record::Record(const Simulation& simulation, Checker checker) : checks(std::move(checker)) {
    const std::vector<Joint>& joints = simulation.model().joints;
    for (int i = 0; i < std::ssize(joints); ++i) {
        if (joints[i].type == JointType::SphereOnSphere) spheres.push_back({i, {}, {}});
    }
    refresh(simulation);
}

void Record::observe(const Simulation& simulation) {
    checks.observe(simulation);
    refresh(simulation);
    const double weight = std::min(simulation.model().dt / std::min(simulation.time(), kForceMemory), 1.0);
    for (SphereRecord& pair : spheres) pair.usualForce += weight * (norm(pair.report.forceOnB) - pair.usualForce);
}

void Record::refresh(const Simulation& simulation) {
    for (SphereRecord& pair : spheres) {
        pair.report = simulation.sphereContact(pair.joint);
        pair.trace.follow(simulation.model().joints[pair.joint], simulation.poses(),
                          std::min(kLongestTrace, kAllTraces / spheres.size()));
    }
}

}  // namespace jostle::app
