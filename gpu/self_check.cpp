#include "gpu/self_check.h"

#include <sstream>

#include "engine/base/parallel.h"
#include "engine/simulation.h"
#include "gpu/device.h"

namespace jostle::gpu {
namespace {

constexpr int kSteps = 30;

/// The two solve in different orders, and only the CPU has Newton, which this world does not need [m], [m/s].
constexpr double kMostDistance = 1e-4, kMostSpeed = 2e-3;

/// One island for each kind of program, none of them chaotic.
Model checkedWorld() {
    Model model;
    model.materials.push_back({"bouncy", 0.5, 0.6});
    const auto add = [&](const char* name, const Shape& shape, double mass, const Vec3& position,
                         const Vec3& velocity = {}, int material = 0) {
        return model.addBody({name, shape, mass, material, {position, {}}, {velocity, {}}, {}});
    };
    const Shape cube = Shape::box({0.2, 0.2, 0.2});
    add("floor", Shape::plane(), 0, {});
    add("sliding box", cube, 1, {0, 0, 0.1}, {3, 0, 0});
    add("lower box", cube, 1, {0, 1, 0.1});
    add("upper box", cube, 1, {0.02, 1, 0.305});
    add("rolling ball", Shape::sphere(0.1), 1, {0, 2, 0.1}, {1, 0, 0});
    add("bouncing ball", Shape::sphere(0.1), 1, {0, 3, 0.3}, {}, 1);
    add("standing cylinder", Shape::cylinder(0.2, 0.1), 1, {0, 4, 0.055});
    add("hill", Shape::heightFieldOf(std::vector<double>(9, 0.5), 3, 1, 1), 0, {0, 6, 0});
    add("box on the hill", cube, 1, {0.03, 6.05, 0.605});
    model.addBallJoint(kWorld, add("pendulum", cube, 1, {0.5, 8, 2}), {0, 8, 2});
    return model;
}

}  // namespace

std::string selfCheck(const BackendMaker& makeBackend) {
    Simulation onCpu(checkedWorld()), onDevice = onCpu;
    onDevice.setDevice(makeDevice("", "", makeBackend, {0, 0}));
    onDevice.setMeasured(true);
    try {
        for (int step = 0; step < kSteps; ++step) {
            onCpu.step();
            onDevice.step();
        }
    } catch (const DeviceError& error) {
        return error.what();
    }
    for (BodyIndex i = 0; i < sizeOf(onCpu.poses()); ++i) {
        const double distance = norm(onDevice.poses()[i].position - onCpu.poses()[i].position),
                     speed = norm(onDevice.velocities()[i].linear - onCpu.velocities()[i].linear);
        if (distance <= kMostDistance && speed <= kMostSpeed) continue;
        std::ostringstream fault;
        fault << "its " << onCpu.model().info[i].name << " ended " << distance << " m and " << speed
              << " m/s from the CPU's";
        return fault.str();
    }
    return {};
}

}  // namespace jostle::gpu
