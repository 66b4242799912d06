#include "app/viewer/physics/record.h"

#include <algorithm>

#include "engine/simulation.h"

namespace jostle::app {
namespace {

constexpr std::size_t kLongestTrace = 420, kAllTraces = 4000;  ///< [points]
constexpr std::size_t kMostTrails = 6;
constexpr double kForceMemory = 3;  ///< [s]

Vec3 originOf(const Simulation& simulation, BodyIndex body) {
    return simulation.model().bodies[body].originPose(simulation.poses()[body]).position;
}

}  // namespace

Record::Record(const Simulation& simulation, Checker checker) : checks(std::move(checker)) {
    const std::vector<Joint>& joints = simulation.model().joints;
    for (int i = 0; i < std::ssize(joints); ++i) {
        if (joints[i].type == JointType::SphereOnSphere) spheres.push_back({i, {}, {}});
    }
    for (const Expectation& expectation : checks.expectations()) {
        if (trails.size() == kMostTrails) break;
        const double size = render::middleWidth(simulation.model().bodies[expectation.body].shape);
        trails.try_emplace(expectation.body, originOf(simulation, expectation.body), 0.1 * size);
    }
    refresh(simulation);
}

void Record::observe(const Simulation& simulation) {
    for (auto& [body, trail] : trails) {
        if (!checks.finished()) trail.follow(originOf(simulation, body));
    }
    checks.observe(simulation);
    refresh(simulation);
    const double weight = std::min(simulation.model().dt / std::min(simulation.time(), kForceMemory), 1.0);
    for (SphereRecord& pair : spheres) pair.usualForce += weight * (norm(pair.report.forceOnB) - pair.usualForce);
}

void Record::refresh(const Simulation& simulation) {
    gaits.follow(simulation);
    for (SphereRecord& pair : spheres) {
        pair.report = simulation.sphereContact(pair.joint);
        pair.trace.follow(simulation.model().joints[pair.joint], simulation.poses(),
                          std::min(kLongestTrace, kAllTraces / spheres.size()));
    }
}

}  // namespace jostle::app
