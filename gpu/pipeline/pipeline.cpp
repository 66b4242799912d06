#include "gpu/pipeline/pipeline.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <numeric>

#include "engine/control/grab.h"
#include "engine/crowd/crowd_control.h"
#include "gpu/pipeline/contact_lists.h"
#include "gpu/pipeline/cpu_islands.h"
#include "gpu/pipeline/model_copy.h"
#include "gpu/pipeline/nudges.h"
#include "gpu/pipeline/schedule.h"
#include "gpu/pipeline/storage.h"

namespace jostle::gpu {
namespace {

/// `now` goes to `before`, and `fresh` takes its place.
template <class Item>
void succeed(std::vector<Item>& before, std::vector<Item>& now, std::span<Item> fresh) {
    before.swap(now);
    now.resize(fresh.size());
    forChunks(sizeOf(fresh), 1 << 14,
              [&](int begin, int end) { std::copy(&fresh[begin], &fresh[begin] + (end - begin), &now[begin]); });
}

class Pipeline final : public DeviceWorld {
public:
    Pipeline(std::unique_ptr<Backend> backend, const CpuShare& share) : backend_(std::move(backend)), heap_{*backend_} {
        world_.handover.mostWeight = share.mostWeight;
        world_.handover.budget = share.budget;
    }

    void load(const std::shared_ptr<const Model>& model, const Params& params, const State& state) override {
        if (model != model_) {
            model_ = nullptr;
            modelCopy_.load(heap_, *model, world_);
            cpu_.reset(*model);
            model_ = model;
        }
        world_.params = params;
        timedContacts_ = std::ranges::any_of(state.contacts, &Contact::timed);
        uploadState(state);
        backend_->startClock();
        if (state.contactsStale) {
            nudges_.look(*model, state);
            sendNudges();
            schedule().listRuns();
            storage_.fitSolved(heap_, world_);
            storage_.swapLists(world_);
        }
        repeats_ = 0;
        finish(state.contactsStale ? Halt::Collision : Halt::Layout, Ending::Plan);
        noteState();
    }

    StepReport step(State& state, LastStep& last, bool measured) override {
        const auto start = std::chrono::steady_clock::now();
        const Counts solved = books().counts;
        armsBefore_ = state.arms;
        jointsBefore_ = state.joints;
        nudges_.apply(*model_, state);
        try {
            solve(state, measured);
            storage_.swapLists(world_);
            finish(Halt::Collision, measured ? Ending::MeasuredStep : Ending::Step);
        } catch (...) {
            nudges_.undo(state);
            state.arms = armsBefore_;
            state.joints = jointsBefore_;
            throw;
        }
        nudges_.undo(state);
        solvedCount_ = solved.contacts;
        StepReport report = reportOf(solved, state.prior.weights());
        bringHome(state, last, measured);
        noteState();
        if (model_->crowd && !report.blownUp)
            readCrowd(*model_, state, last.startPoses, books().step.sums.squeezedPairs);
        report.userWork = workOfPull(*model_, state, nudges_.pulled(), last, books().step.heldBodyLoaded != 0);
        bookTimes(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count(), report);
        return report;
    }

    void fetchState(State& state) override {
        const Storage::List& list = storage_.lists[stateList_];
        std::vector<Contact> contacts;
        std::vector<Resistance> resistances;
        std::vector<NodeMemory> memory;
        std::vector<int> order;
        fetch(heap_, list.contacts.all().first(stateCount_), contacts);
        fetch(heap_, list.resistances.all().first(world_.fixtures.resists ? stateCount_ : 0), resistances);
        fetch(heap_, world_.memory, memory);
        state.memory = std::move(memory);
        sortContacts(contacts, resistances, order, state.contacts, state.resistances);
    }

    void fetchLastStep(LastStep& last) override {
        LastStep found;
        std::vector<IslandNote> notes;
        fetch(heap_, world_.solved.contacts.first(solvedCount_), found.contacts);
        fetch(heap_, world_.problem.outcomes.first(solvedCount_), found.outcomes);
        fetch(heap_, world_.notes, notes);
        found.solve = islandsOf(notes);
        int kept = 0;  // The CPU made its own contacts for its islands.
        for (int i = 0; i < solvedCount_; ++i) {
            if (found.solve.islandAt(found.contacts[i].a, found.contacts[i].b) < 0) continue;
            found.contacts[kept] = found.contacts[i];
            found.outcomes[kept++] = found.outcomes[i];
        }
        found.contacts.resize(kept);
        found.outcomes.resize(kept);
        cpu_.describe(found);

        std::vector<int> order;
        orderByPair(found.contacts, order);
        last.contacts.clear();
        last.outcomes.clear();
        for (const int i : order) {
            last.contacts.push_back(found.contacts[i]);
            last.outcomes.push_back(found.outcomes[i]);
        }
        found.solve.guesses = std::move(last.solve.guesses);
        last.solve = std::move(found.solve);
    }

private:
    enum class Ending : std::uint8_t { Plan, Step, MeasuredStep };

    [[nodiscard]] const Books& books() const { return storage_.books.host[0]; }
    Schedule schedule() { return {*backend_, world_}; }

    void noteState() {
        stateList_ = storage_.current;
        stateCount_ = books().counts.contacts;
    }

    void sendNudges() {
        nudgeList_.send(heap_, nudges_.list());
        world_.nudges = nudgeList_.device;
    }

    void uploadState(const State& state) {
        Books fresh{.counts = {.contacts = sizeOf(state.contacts)}, .step = {}, .prior = state.prior};
        storage_.expectPile(world_.bodyCount());
        storage_.makeRoom(
            {.contacts = fresh.counts.contacts, .runs = state.contactsStale ? 2 * fresh.counts.contacts : 0});
        storage_.fit(heap_, world_);
        storage_.books.send(heap_, {&fresh, 1}, false);
        storage_.poses.send(heap_, state.poses, false);
        storage_.velocities.send(heap_, state.velocities, false);
        storage_.joints.send(heap_, state.joints, false);
        storage_.walkers.send(heap_, state.crowd.walkers, false);
        storage_.memory.assign(heap_, state.memory);
        storage_.places.assign(heap_, std::vector<int>(state.poses.size(), -1));
        Storage::List& list = storage_.lists[storage_.current];
        list.contacts.assign(heap_, state.contacts);
        std::vector<Resistance> resistances;
        if (world_.fixtures.resists) spreadResistances(state.contacts, state.resistances, resistances);
        list.resistances.assign(heap_, resistances);
    }

    /// The CPU solves its islands while the device works through the launches.
    void solve(State& state, bool measured) {
        const Counts& counts = books().counts;
        const Leaving leaving{storage_.leavingBodies.host.first(counts.leavingBodies),
                              storage_.leavingContacts.host.first(counts.leavingContacts),
                              storage_.leavingResistances.host,
                              storage_.leavingJoints.host.first(counts.leavingJoints)};
        backend_->startClock();
        storage_.fitSolved(heap_, world_);
        sendNudges();
        world_.heldBody = state.grab ? state.grab->body : kWorld;
        if (model_->crowd) world_.crowd.occasion = crowd::occasionOf(*model_, state.timeAt(state.steps, model_->dt));
        const bool timed = std::exchange(timedContacts_, false);
        schedule().solve(books().nextSubsteps, world_.fixtures.bouncy || timed);
        cpu_.solve(*model_, world_.params, leaving, state);
        cpu_.send(heap_, world_.handover);
        schedule().endSolve(measured);
    }

    /// Takes a step from one of its parts to its end, and waits for it. Where a buffer was full, it grows and that part
    /// runs again, which it can because each reads only what the parts before it have left.
    void finish(Halt from, Ending ending) {
        for (;; ++repeats_) {
            if (from <= Halt::Collision) schedule().collide();
            if (from <= Halt::Layout) {
                schedule().layOut();
                if (ending != Ending::Plan) schedule().project();
                if (ending == Ending::MeasuredStep) schedule().measure();
            }
            schedule().handOver();
            receive(ending);
            backend_->wait();
            from = books().halt;
            if (from < Halt::Collision) return;
            storage_.makeRoom(books().counts);
            storage_.fit(heap_, world_);
            schedule().launch(Program::Resume);
        }
    }

    void receive(Ending ending) {
        storage_.books.receive();
        storage_.leavingBodies.receive();
        storage_.leavingContacts.receive();
        storage_.leavingResistances.receive();
        storage_.leavingJoints.receive();
        if (ending == Ending::Plan) return;
        storage_.poses.receive();
        storage_.velocities.receive();
        storage_.joints.receive();
        storage_.walkers.receive();
        if (ending == Ending::MeasuredStep) storage_.loadedJoints.receive();
    }

    void bringHome(State& state, LastStep& last, bool measured) {
        const StepBooks& step = books().step;
        succeed(last.startPoses, state.poses, storage_.poses.host);
        succeed(last.startVelocities, state.velocities, storage_.velocities.host);
        succeed(last.startJoints, state.joints, storage_.joints.host);
        last.startJoints = jointsBefore_;
        std::ranges::copy(storage_.walkers.host, state.crowd.walkers.begin());
        ++state.steps;
        state.prior = books().prior;
        state.contactsStale = false;
        state.restingPlaces.clear();
        cpu_.finish(state);

        last.contacts.clear();
        last.outcomes.clear();
        last.solve.islandOf.clear();
        last.solve.islands.clear();
        last.lessons.assign(step.lessons, step.lessons + step.lessonCount);
        last.solve.guesses.assign(step.guessRecords, step.guessRecords + step.guessCount);
        const auto others = cpu_.guesses().first(step.lessonCount - step.guessCount);
        last.solve.guesses.insert(last.solve.guesses.end(), others.begin(), others.end());
        noteAccelerations(*model_, state, last);
        if (!measured || books().halt == Halt::BlownUp) {
            last.figures.reset();
            return;
        }
        StepFigures& figures = last.figures ? *last.figures : last.figures.emplace();
        figures.before = step.figures.before;
        figures.after = step.figures.after;
        figures.overlaps = step.figures.overlaps;
        figures.contacts = step.contacts;
        figures.contacts.timingLoss = step.figures.timingLoss;
        figures.loadedJoints.assign(storage_.loadedJoints.host.begin(), storage_.loadedJoints.host.end());
    }

    StepReport reportOf(const Counts& solved, const PriorWeights& weights) {
        const StepBooks& step = books().step;
        StepReport report;
        SolveReport& solve = report.solve = cpu_.report().solve;
        solve.contacts += solved.contacts - solved.leavingContacts;
        solve.clusters = solved.clusters;
        solve.islands += step.islands;
        solve.starvedIslands += step.starvedIslands;
        solve.sweeps = std::max(solve.sweeps, step.sweeps);
        solve.substeps = std::max(solve.substeps, step.substeps);
        solve.residual = std::max<double>(solve.residual, std::bit_cast<float>(step.residualBits));
        solve.impactLoss += step.sums.impactLoss;
        solve.resistanceLoss += step.sums.resistanceLoss;
        solve.prior = {solve.prior.guesses + step.guesses, solve.prior.kept + step.keptGuesses};
        for (const Lesson& lesson : std::span(step.lessons, step.lessonCount)) {
            solve.prior.error += square(
                lesson.predictedBy(world_.params.prior == PriorMode::On ? weights : kAnalyticPrior) - lesson.solved);
            solve.prior.plainError += square<double>(lesson.solved);
        }
        report.driveWork = step.sums.driveWork;
        if (books().halt == Halt::BlownUp) report.blownUp = step.blownUp;
        report.device = {cpu_.movingBodies(), std::exchange(repeats_, 0), 0, heap_.bytes};
        return report;
    }

    /// The copies home count as integration.
    void bookTimes(double wallMs, StepReport& report) {
        const Backend::Times times = backend_->times();
        std::copy_n(times.begin(), report.stageMs.size(), report.stageMs.begin());
        report.device->metricsMs = times[Backend::kMetrics];
        report.stageMs[static_cast<std::size_t>(Stage::Integration)] +=
            std::max(0.0, wallMs - std::reduce(times.begin(), times.end()));
        report.totalMs = std::reduce(report.stageMs.begin(), report.stageMs.end());
    }

    /// The device keeps no curves of convergence.
    static SolveDetails islandsOf(std::span<const IslandNote> notes) {
        SolveDetails details;
        details.islandOf.assign(notes.size(), -1);
        for (BodyIndex body = 0; body < sizeOf(notes); ++body) {
            const IslandNote& note = notes[body];
            if (note.island < 0) continue;
            details.islandOf[body] = note.island == body ? sizeOf(details.islands) : details.islandOf[note.island];
            if (note.island != body) continue;
            details.islands.push_back({.sweeps = note.sweeps,
                                       .substeps = note.substeps,
                                       .residual = note.residual,
                                       .tolerance = note.tolerance,
                                       .capped = note.residual > note.tolerance,
                                       .starved = note.starved});
        }
        return details;
    }

    std::unique_ptr<Backend> backend_;
    Heap heap_;
    std::shared_ptr<const Model> model_;
    World world_;
    ModelCopy modelCopy_;
    Storage storage_;
    CpuIslands cpu_;
    Nudges nudges_;
    Mirror<Nudge> nudgeList_;
    std::vector<ArmState> armsBefore_;
    std::vector<JointState> jointsBefore_;
    int stateList_ = 0, stateCount_ = 0;  ///< The State's contacts, as the last step that ended left them.
    int solvedCount_ = 0;
    int repeats_ = 0;
    bool timedContacts_ = false;  ///< The CPU foresaw blows among those that were loaded.
};

}  // namespace

std::unique_ptr<DeviceWorld> makePipeline(std::unique_ptr<Backend> backend, const CpuShare& share) {
    return std::make_unique<Pipeline>(std::move(backend), share);
}

}  // namespace jostle::gpu
