// A Simulation that never steps holds the host's bodies, so that the Observer measures its steps as it does ours.
#include <jostle/recorder.h>

#include <algorithm>
#include <bitset>

#include "engine/api/translation.h"
#include "engine/control/edits.h"
#include "engine/diagnosis/observer.h"
#include "engine/model/body_frames.h"
#include "engine/model/checks.h"
#include "engine/model/time_step.h"
#include "engine/recording/recording.h"
#include "engine/simulation.h"
#include "engine/solver/pass.h"
#include "engine/step.h"

namespace jostle::v1 {
namespace {

constexpr int kMostPairPoints = 256;
constexpr double kHostOutOfRange = 1e9;  ///< [m], [m/s]

/// Friction that is within this share of its limit is at it. An engine that bounds each tangent can pass the limit.
constexpr double kAtLimit = 0.98;

struct Move {
    BodyIndex body = 0;
    jostle::Pose pose;
    Twist velocity;
};

ContactKey keyOfSolved(const jostle::Contact& contact) { return {contact.a, contact.b, contact.point}; }

/// Sorts them by pair and point. Points of a pair that would share a number get free ones.
void putInOrder(std::vector<jostle::Contact>& contacts) {
    std::ranges::stable_sort(contacts, {}, keyOfSolved);
    std::bitset<kMostPairPoints> taken;
    std::size_t kept = 0;
    for (jostle::Contact contact : contacts) {
        if (kept > 0 && bodiesOf(contacts[kept - 1]) != bodiesOf(contact)) taken.reset();
        if (taken.all()) continue;
        while (taken[contact.point]) ++contact.point;
        taken.set(contact.point);
        contacts[kept++] = contact;
    }
    contacts.resize(kept);
    std::ranges::sort(contacts, {}, keyOfSolved);
}

/// What the solver would have told of it, from the velocities that the step ended with.
ContactOutcome judge(const jostle::Contact& contact, std::span<const jostle::Pose> starts,
                     std::span<const Twist> ends) {
    const auto velocityOf = [&](BodyIndex body, const jostle::Vec3& anchor) {
        return cast<float>(pointVelocity(ends[body], rotate(starts[body].orientation, anchor)));
    };
    const Vec3f velocity = velocityOf(contact.b, contact.anchorB) - velocityOf(contact.a, contact.anchorA);
    const Vec3f slip = velocity - dot(velocity, contact.normal) * contact.normal;
    const float pressing = dot(contact.meanForce, contact.normal);
    const bool atLimit = norm(contact.meanForce - pressing * contact.normal) >= kAtLimit * contact.friction * pressing;
    using enum ContactState;
    const ContactState state = pressing <= 0 ? Open : norm(slip) < kReportedSlip ? Stick : atLimit ? Slip : Unconverged;
    return {.predicted = {}, .slip = slip, .state = state};
}

/// What the bodies and their forces show holds for any engine. What it blames on jostle's settings does not.
void disownSettings(Event& event, const std::string& engine) {
    constexpr std::array kOfSettings{"baumgarte", "continuous_off", "diverged",      "few_iterations",
                                     "long_step", "newton_budget",  "no_correction", "overlap_correction"};
    if (std::ranges::count(kOfSettings, event.cause) > 0) {
        event.cause = "host_engine";
        event.explanation = "The cause lies in " + engine + ", or in forces that the recording does not hold.";
        event.remedies.clear();
    }
    std::erase_if(event.remedies, [](const Remedy& remedy) {
        return !std::ranges::all_of(remedy.inputs,
                                    [](const Input& input) { return std::holds_alternative<Edit>(input); });
    });
}

}  // namespace

struct Recorder::Parts {
    std::string path, engine;
    Simulation simulation;

    std::optional<Observer> observer{};  ///< Its frame is written once no more inputs can follow it.
    std::optional<RecordingWriter> writer{};
    std::vector<Input> inputs{};
    bool finished = false;

    std::vector<Move> moves{};
    std::vector<jostle::Contact> contacts{};

    Parts(const Parts&) = delete;
    Parts& operator=(const Parts&) = delete;
    Parts(std::string file, std::string maker, Model model)
        : path(std::move(file)), engine(std::move(maker)), simulation(std::move(model)) {}

    ~Parts() {
        try {
            finish();
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): whoever wants to know calls finish().
        }
    }

    void requireOpen() const {
        if (finished) throw Error(path + ": the recording has been finished");
    }

    void take(const Edit& edit) {
        simulation.apply(edit);
        if (!observer) return;
        inputs.emplace_back(edit);
        observer->refresh(simulation);
    }

    void writeFrame() {
        if (!writer) {
            Scene scene;
            scene.name = engine;
            scene.description =
                "Recorded in " + engine + ". A fork simulates these bodies with jostle, from the start.";
            scene.model = simulation.model();
            writer.emplace(path, scene, kHostDevice);
            observer.emplace(simulation);
        }
        FrameRecord frame = observer->frame();
        for (Event& event : frame.events) disownSettings(event, engine);
        writer->add(frame, inputs);
        inputs.clear();
    }

    /// As Simulation::step() leaves things. Returns the first body that is out of range.
    std::optional<BodyIndex> adoptStep() {
        State& state = simulation.stateToChange();
        LastStep& last = simulation.workspace().last;
        last.startPoses = state.poses;
        last.startVelocities = state.velocities;
        ++state.steps;
        for (const auto& [body, pose, velocity] : std::exchange(moves, {})) {
            if (isBlownUp(pose, velocity)) return body;
            state.poses[body] = pose;
            state.velocities[body] = velocity;
        }
        const std::vector<BodyInfo>& info = simulation.model().info;
        std::erase_if(contacts,
                      [&](const auto& contact) { return info[contact.a].removed || info[contact.b].removed; });
        putInOrder(contacts);
        last.outcomes.clear();
        for (jostle::Contact& contact : contacts) {
            last.outcomes.push_back(judge(contact, last.startPoses, state.velocities));
            if (last.outcomes.back().state == ContactState::Open) continue;
            const auto before = std::ranges::equal_range(last.contacts, keyOfSolved(contact), {}, keyOfSolved);
            contact.age = static_cast<std::uint16_t>(before.empty() ? 1 : std::min(before.front().age + 1, 0xffff));
        }
        last.contacts = std::exchange(contacts, {});
        return std::nullopt;
    }

    void finish() {
        if (std::exchange(finished, true)) return;
        writeFrame();
        writer->finish();
    }
};

Recorder::Recorder(const std::string& path, const std::string& engine, double timeStep, const Vec3& gravity) {
    if (!isTimeStep(timeStep)) throw Error(kTimeStepRule);
    if (!(norm(inward(gravity)) < kHostOutOfRange)) throw Error("gravity must be finite, and under 1e9");
    Model model;
    model.dt = timeStep;
    model.gravity = inward(gravity);
    parts_ = std::make_unique<Parts>(path, engine, std::move(model));
}

Recorder::~Recorder() = default;
Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;

BodyId Recorder::addBody(const BodyDesc& body) {
    parts_->requireOpen();
    Simulation& simulation = parts_->simulation;
    const BodyIndex index = sizeOf(simulation.model().bodies);
    BodyDesc named = body;
    if (named.name.empty()) named.name = "body " + std::to_string(index);
    if (!parts_->observer) {
        addTo(simulation.modelToChange(), named);
        extend(simulation.stateToChange(), simulation.model());
        return BodyId{index};
    }
    const Material material = materialOf(named);
    guarded([&] { parts_->take(AddBody{specOf(named)}); });
    parts_->take(SetBodyMaterial{index, material});
    return BodyId{index};
}

void Recorder::removeBody(BodyId body) {
    parts_->requireOpen();
    const BodyIndex index = indexOf(parts_->simulation.model(), body);
    parts_->take(RemoveBody{index});
    std::erase_if(parts_->moves, [&](const Move& move) { return move.body == index; });
}

void Recorder::excludePair(BodyId a, BodyId b) {
    parts_->requireOpen();
    const Model& model = parts_->simulation.model();
    const std::pair pair{indexOf(model, a), indexOf(model, b)};
    parts_->simulation.modelToChange().excludedPairs.push_back(pair);
}

void Recorder::moveBody(BodyId body, const Pose& pose, const Velocity& velocity) {
    parts_->requireOpen();
    const BodyIndex index = indexOf(parts_->simulation.model(), body);
    const Body& own = parts_->simulation.model().bodies[index];
    const jostle::Pose origin{inward(pose.position), normalized(inward(pose.orientation))};
    const jostle::Pose center = own.framesDiffer ? origin * inverse(own.frame) : origin;
    parts_->moves.push_back({index, center, massVelocity(own, center, inward(velocity))});
}

void Recorder::addContact(const Contact& contact) {
    parts_->requireOpen();
    const Model& model = parts_->simulation.model();
    const BodyIndex a = indexOf(model, contact.a), b = indexOf(model, contact.b);
    if (a == b) throw Error("a contact's two bodies are the same");
    const double sign = a < b ? 1 : -1;
    const jostle::Vec3 position = inward(contact.position), normal = sign * normalized(inward(contact.normal));
    const Vec3f force = cast<float>(sign * inward(contact.force));
    // Such a contact comes with a blow-up, which the bodies will tell of.
    if (!isFinite(position) || !isFinite(normal) || !isFinite(cast<double>(force)) ||
        !(std::fabs(contact.gap) + std::fabs(contact.friction) < kHostOutOfRange)) {
        return;
    }
    jostle::Contact& own = parts_->contacts.emplace_back();
    std::tie(own.a, own.b) = std::minmax(a, b);
    own.anchorA = toBody(parts_->simulation.poses()[own.a], position - contact.gap / 2 * normal);
    own.anchorB = toBody(parts_->simulation.poses()[own.b], position + contact.gap / 2 * normal);
    own.normal = cast<float>(normal);
    own.force = own.meanForce = force;
    own.friction = static_cast<float>(contact.friction);
    own.point = static_cast<std::uint8_t>(contact.point);
    own.cluster = own.b;
}

void Recorder::endStep() {
    parts_->requireOpen();
    if (parts_->observer && parts_->observer->frame().report.blownUp) {
        parts_->moves.clear();
        parts_->contacts.clear();
        return;
    }
    guarded([&] { parts_->writeFrame(); });
    StepReport report;
    report.blownUp = parts_->adoptStep();
    report.solve.contacts = sizeOf(parts_->simulation.workspace().last.contacts);
    parts_->observer->observe(parts_->simulation, report);
}

void Recorder::finish() {
    guarded([&] { parts_->finish(); });
}

}  // namespace jostle::v1
