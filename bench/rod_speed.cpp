// rod_speed [STRANDS...]: prints, as JSON, what a step of rods costs: one rod of 10 and of 100 elements, and then a
// head of so many colliding strands of 8 elements (200 and 2000 by default), which is shaken half way through.
#include <oneapi/tbb/global_control.h>

#include <ctime>
#include <iostream>
#include <nlohmann/json.hpp>

#include "engine/io/builtin/rod_scenes.h"
#include "engine/rod/world/rod_model.h"
#include "engine/simulation.h"

using namespace jostle;
using Json = nlohmann::ordered_json;

namespace {

double processorMs() { return 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// A wire that sags and swings. It is too slow to ask for more substeps, so both sizes take the same number.
Simulation oneRod(rod::Element element, int elements) {
    Rod rod;
    rod.filament = {0.3, 5e-4, 5e-4, 1300, 4e9, 0.3, 0.001, element, elements, false, {}};
    rod.filament.natural.assign(rod.filament.knots(), {1, 2, 3});
    rod.initial = rod.filament.natural;
    rod.contactRadius = 5e-4;
    Model model;
    setRods(model, {{rod}});
    Params params;
    params.substeps = 4;
    return Simulation(model, params);
}

Json timeElements(rod::Element element) {
    constexpr int kRounds = 20, kSteps = 30;
    // A second thread's waiting would count as the longer rod's work.
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 1);
    std::array worlds{oneRod(element, 10), oneRod(element, 100)};
    std::array<double, 2> ms{}, substeps{};
    // In turn, so that a change in the machine's load falls on both alike.
    for (int turn = 0; turn < 2 * kRounds; ++turn) {
        const double began = processorMs();
        for (int step = 0; step < kSteps; ++step) substeps[turn % 2] += worlds[turn % 2].step().rods.substeps;
        ms[turn % 2] += (processorMs() - began) / (kRounds * kSteps);
    }
    return {{"cpu_ms_10", ms[0]},
            {"cpu_ms_100", ms[1]},
            {"ratio", ms[1] / ms[0]},
            {"substep_ratio", substeps[1] / substeps[0]}};
}

Json timeHair(int strands, int threads) {
    constexpr int kSteps = 180;
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    Simulation world(builtin::hairOf(strands).model);
    const BodyIndex head = world.model().rods->all[0].clampBody;
    double wallMs = 0, contacts = 0;
    const double began = processorMs();
    for (int step = 0; step < kSteps; ++step) {
        if (step == kSteps / 2) world.apply(SetVelocity{head, {{}, {0, 0, 8}}});
        const StepReport report = world.step();
        if (report.blownUp) throw std::runtime_error("the hair blew up");
        wallMs += report.totalMs;
        contacts += report.rods.contacts;
    }
    return {{"strands", strands},
            {"threads", threads},
            {"contacts", contacts / kSteps},
            {"wall_ms", wallMs / kSteps},
            {"cpu_ms", (processorMs() - began) / kSteps},
            {"real_time_factor", 1e3 * world.time() / wallMs}};
}

}  // namespace

int main(int argc, char** argv) try {
    std::vector<int> counts;
    for (const char* word : std::span(argv, argc).subspan(1)) {
        const long count = std::strtol(word, nullptr, 10);
        if (count < 1 || count > 100'000) throw InputError("usage: rod_speed [STRANDS...], each from 1 to 100000");
        counts.push_back(static_cast<int>(count));
    }
    if (counts.empty()) counts = {200, 2000};
    Json result{{"helix", timeElements(rod::Element::Helix)}, {"clothoid", timeElements(rod::Element::Clothoid)}};
    for (const int strands : counts) result["hair"].push_back(timeHair(strands, 2));
    std::cout << result.dump(2) << '\n';
} catch (const std::exception& error) {
    std::cerr << "rod_speed: " << error.what() << '\n';
    return 1;
}
