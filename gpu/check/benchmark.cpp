#include "gpu/check/benchmark.h"

#include <chrono>
#include <cstdio>
#include <ctime>

#include "engine/model/pile.h"
#include "engine/simulation.h"
#include "engine/step_figures.h"

namespace jostle::gpu {
namespace {

/// The first second has the fall and the landing. The CPU is too slow for all of it, so the two are compared on a few
/// steps after it.
constexpr int kTimedSteps = 60, kComparedSteps = 3;

struct Cost {
    double ms = 0;  ///< A step, without the metrics.
    double bytesPerBody = 0;
};

using Clock = double (*)();

double wallMs() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}
double processorMs() { return 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// After a step that loads the world.
double msOfNextSteps(Simulation& simulation, Clock now) {
    simulation.setMeasured(false);
    simulation.step();
    const double start = now();
    for (int i = 0; i < kComparedSteps; ++i) simulation.step();
    return (now() - start) / kComparedSteps;
}

void printHeading() {
    std::printf("| pile | contacts | ms a step |");
    for (const std::string_view stage : kStageNames) std::printf(" %s |", std::string(stage).c_str());
    std::printf(" metrics | bytes a body | penetration (um) | CPU's time over this |\n");
    for (std::size_t i = 0; i < kStageNames.size() + 7; ++i) std::printf("| --- ");
    std::printf("|\n");
}

Cost measurePile(const std::shared_ptr<const Device>& device, int bodies, ShapeType shape, Clock now) {
    Simulation simulation(makePile(bodies, shape));
    simulation.setDevice(device);
    simulation.setMeasured(true);
    simulation.step();
    std::array<double, kStageNames.size()> stageMs{};
    double contacts = 0, metricsMs = 0, depths = 0;
    Cost cost;
    for (int step = 1; step < kTimedSteps; ++step) {
        const double start = now();
        const StepReport report = simulation.step();
        // The report is in wall time, which gives the shares.
        const double scale = (now() - start) / (report.totalMs + report.device->metricsMs) / (kTimedSteps - 1);
        for (std::size_t i = 0; i < stageMs.size(); ++i) stageMs[i] += scale * report.stageMs[i];
        cost = {cost.ms + scale * report.totalMs, static_cast<double>(report.device->bytes) / bodies};
        metricsMs += scale * report.device->metricsMs;
        contacts += report.solve.contacts / (kTimedSteps - 1.0);
        depths += simulation.figures()->overlaps.depths / (kTimedSteps - 1.0);
    }
    Simulation onCpu = simulation.checkpoint();
    onCpu.setDevice(nullptr);
    const double ratio = msOfNextSteps(onCpu, now) / msOfNextSteps(simulation, now);
    std::printf("| %d %s | %.0f | %.2f |", bodies, shape == ShapeType::Box ? "boxes" : "spheres", contacts, cost.ms);
    for (const double ms : stageMs) std::printf(" %.2f |", ms);
    std::printf(" %.2f | %.0f | %.1f | %.2f |\n", metricsMs, cost.bytesPerBody, 1e6 * depths / bodies, ratio);
    std::fflush(stdout);
    return cost;
}

}  // namespace

void benchmarkCard(const std::shared_ptr<const Device>& device) {
    printHeading();
    for (const int bodies : {1000, 3000, 10'000, 100'000, 1'000'000})
        measurePile(device, bodies, ShapeType::Sphere, wallMs);
    measurePile(device, 100'000, ShapeType::Box, wallMs);
}

bool benchmarkEmulation(const std::shared_ptr<const Device>& device) {
    constexpr double kMostGrowth = 1.5, kMostBytes = 4096;
    printHeading();
    const Cost small = measurePile(device, 10'000, ShapeType::Sphere, processorMs),
               large = measurePile(device, 100'000, ShapeType::Sphere, processorMs);
    const double time = large.ms / small.ms / 10, memory = large.bytesPerBody / small.bytesPerBody;
    std::printf("\nFor each body, time grows %.2f times and memory %.2f; the target is under %.1f.\n", time, memory,
                kMostGrowth);
    std::printf("A body takes %.0f bytes; the target is under %.0f.\n", large.bytesPerBody, kMostBytes);
    return time < kMostGrowth && memory < kMostGrowth && large.bytesPerBody < kMostBytes;
}

}  // namespace jostle::gpu
