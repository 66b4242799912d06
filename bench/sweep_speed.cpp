// sweep_speed SCENE: prints, as JSON, the milliseconds a step that the optimizer's sweeps take on one thread with
// each instruction set, from scalar to widest. All sets give the same bits, so they do the same work.
#include <oneapi/tbb/global_control.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "engine/io/scene.h"
#include "engine/simulation.h"
#include "engine/solver/sweep/device.h"

using namespace jostle;

int main(int argc, char** argv) try {
    constexpr int kSteps = 120;
    if (argc != 2) throw InputError("usage: sweep_speed SCENE");
    const tbb::global_control oneThread(tbb::global_control::max_allowed_parallelism, 1);
    const Scene scene = loadScene(argv[1]);
    const std::vector<InstructionSet>& sets = availableInstructionSets();
    std::vector<Simulation> worlds;
    for (const InstructionSet set : sets) worlds.emplace_back(scene.model, scene.params).setSweeper(makeCpuDevice(set));

    // Step by step in turn, so that a change in the machine's load falls on all alike.
    std::vector<double> ms(sets.size());
    for (int step = 0; step < kSteps; ++step) {
        for (std::size_t i = 0; i < sets.size(); ++i) {
            ms[i] += worlds[i].step().stageMs[static_cast<int>(Stage::Sweeps)];
        }
    }
    nlohmann::ordered_json result;
    for (std::size_t i = 0; i < sets.size(); ++i) {
        if (worlds[i].stateHash() != worlds[0].stateHash()) throw std::runtime_error("the instruction sets disagree");
        result[name(sets[i])] = ms[i] / kSteps;
    }
    std::cout << result.dump() << '\n';
} catch (const std::exception& error) {
    std::cerr << "sweep_speed: " << error.what() << '\n';
    return 1;
}
