#include "gpu/check/trials.h"

#include <sstream>

#include "engine/base/parallel.h"
#include "engine/collision/overlap_finder.h"
#include "engine/model/pile.h"
#include "engine/simulation.h"
#include "engine/step_figures.h"
#include "gpu/check/relay.h"
#include "gpu/check/varied_world.h"
#include "gpu/device.h"
#include "gpu/host/host_backend.h"
#include "gpu/self_check.h"

namespace jostle::gpu {
namespace {

constexpr CpuShare kDeviceAlone{0, 0};

template <class... Parts>
std::string told(const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

Simulation startOn(const BackendMaker& makeBackend, const Model& model, const CpuShare& share = {},
                   const Params& params = {}) {
    Simulation simulation(model, params);
    simulation.setDevice(makeDevice("", "", makeBackend, share));
    simulation.setMeasured(true);
    return simulation;
}

void advance(Simulation& simulation, int steps) {
    for (int i = 0; i < steps; ++i) simulation.step();
}

std::string goAlike(Simulation& first, Simulation& second, int steps) {
    for (int i = 0; i < steps; ++i) {
        const bool blownUp = first.step().blownUp.has_value();
        second.step();
        if (blownUp) return told("it blew up at step ", first.steps());
        if (first.stateHash() != second.stateHash()) return told("they part at step ", first.steps());
    }
    return {};
}

std::string matchesHost(const BackendMaker& makeBackend) {
    const Model varied = variedWorld(), pile = makePile(600, ShapeType::Sphere);
    struct Case {
        const char* name;
        const Model& model;
        CpuShare share;
        Params params;
    };
    for (const auto& [name, model, share, params] :
         {Case{"with the CPU's help", varied, {}, {}}, Case{"alone", varied, kDeviceAlone, {}},
          Case{"under the baseline", varied, kDeviceAlone, {.solver = SolverKind::Baseline}},
          Case{"with a friction polygon", varied, kDeviceAlone, {.friction = FrictionModel::Directions}},
          Case{"in a pile", pile, kDeviceAlone, {}}}) {
        Simulation tried = startOn(makeBackend, model, share, params),
                   onHost = startOn([] { return makeHostBackend(); }, model, share, params);
        if (const std::string fault = goAlike(tried, onHost, 30); !fault.empty()) return told(name, ", ", fault);
    }
    return {};
}

std::string repeats(const BackendMaker& makeBackend) {
    Simulation first = startOn(makeBackend, variedWorld()), second = first;
    std::string fault = goAlike(first, second, 12);
    for (int copies = 0; copies < 6 && fault.empty(); ++copies) {
        second = first.checkpoint();
        fault = goAlike(first, second, 7);
    }
    return fault;
}

/// Every pair that overlaps after a step had its contacts in that step, and the device measures it as the CPU does.
std::string findsEveryOverlap(const BackendMaker& makeBackend) {
    Simulation simulation = startOn(makeBackend, variedWorld(), kDeviceAlone, {.solver = SolverKind::Baseline});
    OverlapFinder finder;
    int repeated = 0;
    for (int step = 0; step < 60; ++step) {
        repeated += simulation.step().device->repeats;
        const std::span<const PairDistance> pairs = finder.find(simulation.model(), simulation.poses(), 1e-5);
        double deepest = 0;
        for (const PairDistance& pair : pairs) deepest = std::max(deepest, -pair.gap);
        const OverlapTally& tally = simulation.figures()->overlaps;
        if (tally.touching != sizeOf(pairs) || tally.deepest != deepest) {
            return told("at step ", step, " it saw ", tally.touching, " pairs and ", tally.deepest, " m, not ",
                        pairs.size(), " and ", deepest);
        }
    }
    return repeated > 0 ? "" : "no buffer had to grow";
}

std::string holdsPile(const BackendMaker& makeBackend) {
    constexpr int kBodies = 400, kSteps = 90;
    Simulation simulation = startOn(makeBackend, makePile(kBodies, ShapeType::Sphere), kDeviceAlone);
    double depths = 0;
    for (int step = 0; step < kSteps; ++step) {
        simulation.step();
        depths += simulation.figures()->overlaps.depths;
    }
    // At rest, the ground bears the pile's weight.
    std::vector<ContactRecord> contacts;
    simulation.contacts(contacts);
    double borne = 0;
    for (const ContactRecord& contact : contacts) borne += contact.a < kPileStatics ? contact.force.z : 0;
    const double weight = simulation.figures()->after.mass * norm(simulation.model().gravity),
                 mean = depths / (kBodies * kSteps);
    if (!(mean < 20e-6)) return told("its mean penetration is ", 1e6 * mean, " um");
    return std::abs(borne / weight - 1) < 0.05 ? "" : told("the ground bears ", borne, " N of ", weight);
}

struct Calls {
    int allocations = 0, waits = 0;
    std::size_t downloaded = 0;
};

class Counter final : public Relay {
public:
    Counter(std::unique_ptr<Backend> next, Calls& calls) : Relay(std::move(next)), calls_(calls) {}

    void* allocate(Place place, std::size_t bytes) override {
        ++calls_.allocations;
        return Relay::allocate(place, bytes);
    }

    void download(void* host, const void* device, std::size_t bytes) override {
        calls_.downloaded += bytes;
        Relay::download(host, device, bytes);
    }

    void wait() override {
        ++calls_.waits;
        Relay::wait();
    }

private:
    Calls& calls_;
};

/// A field of boxes rests on the device, and a heavy stack beside it keeps the CPU busy.
std::string waitsOnce(const BackendMaker& makeBackend) {
    constexpr int kBoxes = 400, kSteps = 10;
    Model model;
    model.addBody({"", Shape::plane(), 0, 0, {}, {}, {}});
    for (int i = 0; i < kBoxes + 3; ++i) {
        const int level = std::max(0, i - kBoxes), place = std::min(i, kBoxes);
        model.addBody(
            {"", Shape::box({1, 1, 1}), level == 2 ? 500.0 : 1.0, 0, {{2.0 * place, 0, 0.5 + level}, {}}, {}, {}});
    }
    Calls calls;
    Simulation simulation = startOn([&] { return std::make_unique<Counter>(makeBackend(), calls); }, model, {64, 32});
    advance(simulation, 10);
    calls = {};
    for (int step = 0; step < kSteps; ++step) {
        if (const int helped = simulation.step().device->bodiesOnCpu; helped != 3)
            return told("the CPU had ", helped, " bodies, not 3");
    }
    if (calls.allocations > 0 || calls.waits != kSteps)
        return told(kSteps, " steps made ", calls.allocations, " allocations and ", calls.waits, " waits");
    // One contact takes more than the room that this leaves for each body.
    const std::size_t perBody = calls.downloaded / kSteps / model.bodies.size();
    return perBody < sizeof(Pose) + sizeof(Twist) + 64 ? "" : told(perBody, " bytes a body came back");
}

}  // namespace

std::span<const Trial> trials() {
    static constexpr Trial kTrials[] = {
        {"it agrees with the CPU in the start-up check", selfCheck},
        {"it gives the host back end's trajectories, bit for bit", matchesHost},
        {"a run repeats, and so does any copy of it", repeats},
        {"it measures every overlap, while its buffers grow", findsEveryOverlap},
        {"a pile holds without the CPU", holdsPile},
        {"a warmed-up step allocates nothing, waits once and brings no contacts back", waitsOnce},
    };
    return kTrials;
}

}  // namespace jostle::gpu
