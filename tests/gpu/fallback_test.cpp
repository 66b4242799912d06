// Each way in which a card can be missing or fail, injected.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/io/scene.h"
#include "engine/model/pile.h"
#include "gpu/check/trials.h"
#include "gpu/check/varied_world.h"
#include "gpu/choice.h"
#include "tests/engine/worlds.h"
#include "tests/gpu/devices.h"
#include "tests/gpu/faults.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::ContainsSubstring;
using gpu::DeviceChoice;
using gpu::DeviceWish;

namespace {

const gpu::CardFacts kGoodCard{13000, 13010, 1, "Test card", 86, true};

const Model& largeModel() {
    static const Model model = makePile(gpu::kLeastBodiesForGpu, ShapeType::Sphere);
    return model;
}

gpu::CardFinder finding(const gpu::Card& card) {
    return [&card]() -> const gpu::Card& { return card; };
}

}  // namespace

TEST_CASE("a card that cannot be used leaves auto on the CPU with the reason, and is an error for cuda") {
    struct Case {
        gpu::CardFacts facts;
        gpu::BackendMaker makeBackend;
        const char* reason;
    };
    const gpu::BackendMaker sound = hostBackend({});
    for (const auto& [facts, makeBackend, reason] : {
             Case{{}, sound, "no CUDA part"},
             Case{{13000}, sound, "no NVIDIA driver"},
             Case{{13000, 12040}, sound, "driver is for CUDA 12, and this build needs 13"},
             Case{{13000, 13000}, sound, "sees no CUDA card"},
             Case{{13000, 13000, 1, "Old card", 61, true}, sound, "Old card has CUDA compute capability 6.1"},
             Case{{13000, 13000, 1, "Test card", 86, false}, sound, "no cooperative"},
             Case{{13000, 13000, 0, "", 0, false, "unknown error"}, sound, "did not start: unknown error"},
             Case{kGoodCard, backendThatFails(Fault::Wrong, 0), "failed the CUDA self-check: its sliding box"},
             Case{kGoodCard, backendThatFails(Fault::OutOfMemory, 5), "self-check: CUDA: out of memory"},
             Case{kGoodCard, backendThatFails(Fault::Lost, 30), "self-check: CUDA: the card fell off"},
         }) {
        const gpu::Card card = gpu::openCard(facts, makeBackend);
        const DeviceChoice choice(DeviceWish::Auto, largeModel(), {}, finding(card));
        CHECK(choice.key() == "cpu");
        CHECK_THAT(choice.offReason(), ContainsSubstring(reason));
        CHECK_THROWS_WITH(DeviceChoice(DeviceWish::Cuda, {}, {}, finding(card)),
                          ContainsSubstring("CUDA") && ContainsSubstring(reason));
    }
}

TEST_CASE("auto takes a good card for a large scene only, and for what it can do") {
    const gpu::Card card = gpu::openCard(kGoodCard, hostBackend({}));
    CHECK(card.description == "Test card");
    CHECK(DeviceChoice(DeviceWish::Auto, largeModel(), {}, finding(card)).key() == "cuda");
    CHECK(DeviceChoice(DeviceWish::Auto, largeModel(), paramsFor(SolverKind::Baseline), finding(card)).key() == "cuda");
    CHECK(DeviceChoice(DeviceWish::Cuda, onFloor(), {}, finding(card)).key() == "cuda");
    CHECK(DeviceChoice(DeviceWish::Cpu, largeModel(), {}, finding(card)).key() == "cpu");
    CHECK_THAT(DeviceChoice(DeviceWish::Auto, onFloor(), {}, finding(card)).offReason(),
               ContainsSubstring("moving bodies"));
    CHECK_THAT(DeviceChoice(DeviceWish::Cuda, onFloor(), paramsFor(SolverKind::Exact), finding(card)).offReason(),
               ContainsSubstring("exact"));
}

TEST_CASE("wherever the device fails, the step is not taken, and the CPU goes on from the same state") {
    const Fault fault = GENERATE(Fault::OutOfMemory, Fault::Lost);
    const Model model = gpu::variedWorld();
    constexpr int kSteps = 14;
    std::vector<std::uint64_t> hashes;
    for (Simulation sound = onHost(model); sound.steps() <= kSteps; sound.step()) hashes.push_back(sound.stateHash());

    int whileLoading = 0, later = 0;
    for (int spared = 0;; spared += 3) {
        Simulation simulation(model);
        simulation.setDevice(deviceThatFails(fault, spared));
        try {
            run(simulation, kSteps);
            break;
        } catch (const DeviceError&) {
            ++(simulation.steps() == 0 ? whileLoading : later);
        }
        CAPTURE(spared, simulation.steps());
        REQUIRE(simulation.stateHash() == hashes[simulation.steps()]);
        simulation.setDevice(nullptr);
        run(simulation, 2);
        REQUIRE(deepestOverlap(simulation) < 2e-3);
    }
    CHECK(whileLoading > 3);
    CHECK(later > 3);
}

TEST_CASE("a run on auto finishes on the CPU when the card's memory runs out, and one on cuda stops") {
    const gpu::Card card{deviceThatFails(Fault::OutOfMemory, 20), "Faulty card"};
    Simulation simulation(largeModel());
    DeviceChoice insisting(DeviceWish::Cuda, largeModel(), {}, finding(card)),
        choice(DeviceWish::Auto, largeModel(), {}, finding(card));
    simulation.setDevice(choice.device());
    CHECK_THROWS_WITH(insisting.step(simulation), ContainsSubstring("out of memory"));
    CHECK_FALSE(choice.step(simulation).device);
    CHECK(choice.failed());
    CHECK(choice.key() == "cpu");
    CHECK(choice.offReason() == "the GPU failed at step 1: CUDA: out of memory");
    CHECK(simulation.stateHash() == hashAfter(Simulation(largeModel()), 1));
}

TEST_CASE("the card passes its trials, and steers a crowd as the host back end does") {
    if (!gpu::card().device && !gpu::whyUnusable(gpu::findCardFacts()).empty())
        SKIP("no card: " << gpu::card().description);
    REQUIRE(gpu::card().device);
    for (const gpu::Trial& trial : gpu::trials()) {
        INFO(trial.claim);
        CHECK_THAT(trial.run(gpu::makeCudaBackend), Catch::Matchers::Equals(""));
    }
    const Simulation emulated = onHost(loadScene("crowd").model);
    Simulation onCard = emulated;
    onCard.setDevice(gpu::card().device);
    CHECK(hashAfter(onCard, 60) == hashAfter(emulated, 60));
}
