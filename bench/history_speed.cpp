// history_speed SCENE SECONDS: prints, as JSON, what the viewer's history costs on one thread. Exits with 1 if it
// misses a target.
#include <oneapi/tbb/global_control.h>
#include <sys/resource.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <random>

#include "app/viewer/physics/branch.h"

using namespace jostle;
using namespace jostle::app;

namespace {

constexpr int kSeeks = 200;
constexpr double kLongestSeekMs = 200, kLargestShare = 0.1;

template <class Work>
double millisecondsOf(const Work& work) {
    const Clock::time_point start = Clock::now();
    work();
    return 1000 * Seconds(Clock::now() - start).count();
}

double peakMegabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024 / kMegabyte;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 3) throw InputError("usage: history_speed SCENE SECONDS");
    const tbb::global_control oneThread(tbb::global_control::max_allowed_parallelism, 1);
    const Scene scene = loadScene(argv[1]);
    const Start start{scene, tuningOf(scene.model, scene.params)};
    const std::int64_t steps = stepsIn(std::stod(argv[2]), scene.model.dt);
    World watched(start);
    Branch kept(start);
    const double megabytesBefore = peakMegabytes();

    // Step by step in turn, so that a change in the machine's load falls on both alike. What each spends outside the
    // step proper is set against its own steps.
    std::array<double, 2> stepMs{}, allMs{};
    for (std::int64_t step = 0; step < steps; ++step) {
        allMs[0] += millisecondsOf([&] { watched.step(); });
        allMs[1] += millisecondsOf([&] { kept.advance(); });
        stepMs[0] += watched.frame().report.totalMs;
        stepMs[1] += kept.world().frame().report.totalMs;
    }
    const TimelineInfo timeline = kept.timeline();
    nlohmann::ordered_json result{{"step_ms", stepMs[0] / static_cast<double>(steps)},
                                  {"metrics_and_events_share", allMs[0] / stepMs[0] - 1},
                                  {"history_share", (allMs[1] - allMs[0]) / stepMs[0]},
                                  {"history_share_outside_steps", allMs[1] / stepMs[1] - allMs[0] / stepMs[0]},
                                  {"counted_mb", static_cast<double>(timeline.bytes) / kMegabyte},
                                  {"resident_mb", peakMegabytes() - megabytesBefore},
                                  {"checkpoints", timeline.checkpoints},
                                  {"whole", timeline.keeping == TimelineInfo::Keeping::Whole}};

    // The frame of a checkpoint is the farthest from the one before, so those are the worst seeks.
    std::mt19937 random(0);
    std::vector<double> seekMs;
    for (int i = 0; i < kSeeks; ++i) {
        const std::int64_t target =
            kept.checkpoints().before(std::uniform_int_distribution<std::int64_t>(1, steps)(random)).step;
        seekMs.push_back(millisecondsOf([&] {
            kept.approach(target);
            while (kept.world().steps() < target) {
                if (!kept.advance()) throw std::runtime_error("a frame did not repeat");
            }
        }));
    }
    const StepTimes seeks = summarize(seekMs);
    result["seek_ms"] = {{"median", seeks.median}, {"max", std::ranges::max(seekMs)}};
    const bool met =
        result["whole"] && result["history_share"] < kLargestShare && result["seek_ms"]["max"] < kLongestSeekMs;
    result["targets_met"] = met;
    std::cout << result.dump(2) << '\n';
    return met ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << "history_speed: " << error.what() << '\n';
    return 1;
}
