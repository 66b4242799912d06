#include "engine/diagnosis/watch.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/diagnosis/causes.h"
#include "engine/diagnosis/detectors.h"
#include "engine/diagnosis/gate.h"

namespace jostle {
namespace {

using namespace diagnosis;

/// Each kind has a gate for each of these, so that a pouring pile does not drown a grip beside it.
enum Company : std::uint8_t { Few, Pile, Mechanism, Companies };

constexpr int kPileBodies = 16;

Event explain(const Scrutiny& scene, const Finding& finding) {
    switch (finding.kind) {
        case EventKind::EnergyGain: return explainEnergyGain(scene, finding);
        case EventKind::SlipOnset: return explainSlip(scene, finding);
        case EventKind::Tunnelling: return explainTunnelling(scene, finding);
        case EventKind::SaturatedMotor: return explainSaturation(scene, finding);
        case EventKind::IterationCap: return explainCap(scene, finding);
        case EventKind::NonFinite: return explainBlowUp(scene, finding);
        default: return explainOverlap(scene, finding);
    }
}

}  // namespace

struct Watch::Memory {
    std::shared_ptr<const Model> model;
    Params params;
    std::shared_ptr<const std::vector<BodyFacts>> facts;
    std::int64_t changedAt = 0;
    bool blownUp = false;

    PairDetector pairs;
    CapDetector caps;
    EnergyDetector energy;
    MotorDetector motors;
    std::array<Gate, kEventKeys.size() * Companies> gates;

    void noteChanges(const FrameRecord& frame) {
        if (frame.model == model && frame.params == params) return;
        if (frame.model != model) facts = std::make_shared<const std::vector<BodyFacts>>(factsOf(*frame.model));
        model = frame.model;
        params = frame.params;
        changedAt = std::max<std::int64_t>(0, frame.step - 1);
    }

    std::vector<Event> raise(const Scrutiny& scene, std::vector<Finding>& found) {
        const SolveDetails& solve = scene.frame.solve;
        std::vector<int> sizes(solve.islands.size());
        std::vector<bool> jointed(sizes.size());
        for (BodyIndex i = 0; i < std::ssize(solve.islandOf); ++i) {
            const int island = solve.islandOf[i];
            if (island < 0) continue;
            ++sizes[island];
            if (scene.facts[i].linked) jointed[island] = true;
        }
        const auto companyOf = [&](const Finding& finding) {
            const int island = solve.islandAt(finding.body);
            if (scene.facts[finding.body].linked || (finding.other != kWorld && scene.facts[finding.other].linked))
                return Mechanism;
            if (island < 0) return Few;
            return sizes[island] >= kPileBodies ? Pile : jointed[island] ? Mechanism : Few;
        };
        const auto gateOf = [&](const Finding& finding) {
            return static_cast<std::size_t>(finding.kind) * Companies + companyOf(finding);
        };
        std::ranges::stable_sort(found, {}, gateOf);

        std::vector<Event> events;
        for (auto first = found.begin(); first != found.end();) {
            const std::size_t gate = gateOf(*first);
            const auto last = std::ranges::upper_bound(first, found.end(), gate, {}, gateOf);
            for (const auto& [finding, alike] : gates.at(gate).admit(scene, {first, last})) {
                Event& event = events.emplace_back(explain(scene, finding));
                if (alike > 0) event.evidence.push_back(fmt::format("{} more like it, not listed", alike));
            }
            first = last;
        }
        return events;
    }
};

Watch::Watch() : memory_(std::make_unique<Memory>()) {}
Watch::~Watch() = default;
Watch::Watch(const Watch& other) : memory_(std::make_unique<Memory>(*other.memory_)) {}
Watch& Watch::operator=(const Watch& other) { return *this = Watch(other); }
Watch::Watch(Watch&&) noexcept = default;
Watch& Watch::operator=(Watch&&) noexcept = default;

std::vector<Event> Watch::observe(const FrameRecord& frame) {
    Memory& memory = *memory_;
    memory.noteChanges(frame);
    const Scrutiny scene{frame, *frame.model, *memory.facts, memory.changedAt};

    const bool told = std::exchange(memory.blownUp, frame.report.blownUp.has_value());
    if (memory.blownUp) {
        if (told) return {};
        return {explain(scene, {.kind = EventKind::NonFinite, .body = *frame.report.blownUp, .began = frame.step - 1})};
    }

    std::vector<Finding> found;
    memory.pairs.look(scene, found);
    memory.caps.look(scene, found);
    memory.energy.look(scene, found);
    memory.motors.look(scene, found);
    lookForTunnelling(scene, found);
    return found.empty() ? std::vector<Event>{} : memory.raise(scene, found);
}

std::size_t Watch::bytes() const {
    return sizeof(Memory) + memory_->pairs.bytes() + memory_->caps.bytes() + memory_->motors.bytes();
}

}  // namespace jostle
