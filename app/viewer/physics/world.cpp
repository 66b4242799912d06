#include "app/viewer/physics/world.h"

#include <fmt/format.h>

#include "engine/base/bytes.h"

namespace jostle::app {

World::World(const Start& start)
    : simulation_(start.scene.model, start.scene.params),
      observer_(simulation_),
      notes_{Record(frame(), simulation_, Checker(start.scene.expectations, simulation_, start.scene.duration)),
             start.tuning, start.undo, start.interference} {
    simulation_.setMeasured(true);
    notes_.tuning.arms.clear();
    for (const ArmState& arm : frame().arms) notes_.tuning.arms.push_back(arm.command);
}

World::World(Simulation simulation, Observer observer, Notes notes)
    : simulation_(std::move(simulation)), observer_(std::move(observer)), notes_(std::move(notes)) {}

void World::step() {
    const StepReport report = simulation_.step();
    observer_.observe(simulation_, report);
    if (report.blownUp) {
        notes_.record.checks.abandon();
        return;
    }
    notes_.record.observe(frame(), &simulation_);
    notes_.stepMs.push_back(report.totalMs);
    if (notes_.stepMs.size() > StepTimes::kSteps) notes_.stepMs.pop_front();
}

void World::take(const Input& input, EditRole role) {
    UndoStack undo = notes_.undo;
    if (const auto* edit = std::get_if<Edit>(&input); edit != nullptr && role != EditRole::Passing)
        undo.note(role, *edit, simulation_);
    simulation_.take(input);
    notes_.undo = std::move(undo);
    applyToTuning(input, notes_.tuning);
    notes_.tuning.materials = simulation_.model().materials;
    notes_.holdsBody = editOf<Grab>(input) != nullptr || (notes_.holdsBody && editOf<Release>(input) == nullptr);

    if (std::holds_alternative<UseSolver>(input)) {
        restartFigures();
    } else if (notes_.interference.empty() && !notes_.record.checks.finished()) {
        notes_.interference = fmt::format("You {} at {:.2f} s", deedOf(input), simulation_.time());
    }
    observer_.refresh(simulation_);
    if (!blownUp()) notes_.record.refresh(frame(), &simulation_);
}

std::vector<Input> World::takeDue(const SharedLog<LoggedInput>& log) {
    std::vector<Input> taken;
    const std::int64_t now = steps();
    for (std::size_t i = log.countWhile([&](const LoggedInput& logged) { return logged.step < now; });
         i < log.size() && log[i].step == now; ++i) {
        try {
            take(log[i].input, log[i].role);
            taken.push_back(log[i].input);
        } catch (const std::invalid_argument&) {
            continue;  // It was made for the other branch of a fork, in which that body was still there.
        }
    }
    return taken;
}

bool World::ignores(const Input& input) const {
    if (std::holds_alternative<Edit>(input)) return editOf<Release>(input) != nullptr && !notes_.holdsBody;
    Tuning next{notes_.tuning.params, {}, 0, {}, {}, {}, {}, {}};
    applyToTuning(input, next);
    return next.params == notes_.tuning.params;
}

void World::restartFigures() {
    observer_.restartSummary();
    notes_.figuresFrom = steps();
    notes_.figuresSince = simulation_.time();
    notes_.stepMs.clear();
}

World World::checkpoint() const { return {simulation_.checkpoint(), observer_.checkpoint(), notes_}; }

std::size_t World::checkpointBytes() const {
    return sizeof(World) + simulation_.stateBytes() + observer_.checkpointBytes() + notes_.record.bytes() +
           bytesOf(notes_.stepMs, notes_.tuning.materials, notes_.tuning.drives);
}

WorldSnapshot World::snapshot(bool withContacts) const {
    WorldSnapshot world = snapshotOf(frame(), withContacts);
    world.tuning = notes_.tuning;
    world.measuredSteps = steps() - notes_.figuresFrom;
    world.run = observer_.meter().summary();
    world.stepTimes = summarize({notes_.stepMs.begin(), notes_.stepMs.end()});
    world.since = notes_.figuresSince;
    world.record = notes_.record;
    world.undo = notes_.undo;
    if (withContacts && steps() == 0 && !blownUp()) {
        Simulation trial = simulation_;
        trial.setDevice(nullptr);
        if (trial.step().blownUp) return world;
        trial.contacts(world.contacts);
        trial.solveDetails(world.solve);
    }
    return world;
}

}  // namespace jostle::app
