// jostle-gpu-check: tests a card and times it. It needs nothing but the driver.
#include <algorithm>
#include <cstdio>
#include <string_view>
#include <vector>

#include "gpu/card.h"
#include "gpu/check/benchmark.h"
#include "gpu/check/trials.h"
#include "gpu/device.h"
#include "gpu/host/host_backend.h"

using namespace jostle;

namespace {

constexpr const char* kUsage = R"(Usage: jostle-gpu-check [--tests | --benchmark] [--emulated]

Runs jostle's GPU tests on the first CUDA card, and then a benchmark from 1,000 to 1,000,000 bodies.
  --tests, --benchmark  Only that part.
  --emulated            On the CPU in the card's place, up to 100,000 bodies. It shows nothing of a card's speed.
Exits with 0 if all is well, 1 if a test failed or a target was missed, and 2 if there is no card to use.
)";

bool passesTrials(const gpu::BackendMaker& makeBackend) {
    bool passed = true;
    for (const gpu::Trial& trial : gpu::trials()) {
        const std::string fault = trial.run(makeBackend);
        std::printf("%s: %s%s%s\n", fault.empty() ? "ok" : "FAILED", trial.claim, fault.empty() ? "" : ": ",
                    fault.c_str());
        std::fflush(stdout);
        passed = passed && fault.empty();
    }
    return passed;
}

}  // namespace

int main(int argc, char** argv) try {
    std::vector<std::string_view> flags(argv + 1, argv + argc);
    const auto take = [&](std::string_view flag) { return std::erase(flags, flag) > 0; };
    const bool help = take("--help"), emulated = take("--emulated"), onlyTests = take("--tests"),
               onlyBenchmark = take("--benchmark");
    if (help || !flags.empty() || (onlyTests && onlyBenchmark)) {
        std::fputs(kUsage, help ? stdout : stderr);
        return help ? 0 : 2;
    }
    // A card that fails the self-check is still tested, to show where it goes wrong.
    const gpu::CardFacts facts = gpu::findCardFacts();
    if (const std::string reason = gpu::whyUnusable(facts); !emulated && !reason.empty()) {
        std::fprintf(stderr, "jostle-gpu-check: %s.\n", reason.c_str());
        return 2;
    }
    const gpu::BackendMaker makeBackend = [=] { return emulated ? gpu::makeHostBackend() : gpu::makeCudaBackend(); };
    std::printf("%s\n\n", emulated ? "The host back end" : facts.name.c_str());
    bool passed = onlyBenchmark || passesTrials(makeBackend);
    if (onlyTests) return passed ? 0 : 1;
    std::puts("");
    const std::shared_ptr<const Device> device = gpu::makeDevice("", "", makeBackend);
    if (emulated) {
        passed = gpu::benchmarkEmulation(device) && passed;
    } else {
        gpu::benchmarkCard(device);
    }
    return passed ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "jostle-gpu-check: %s\n", error.what());
    return 1;
}
