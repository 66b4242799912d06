#include "app/viewer/physics/sandbox.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/viewer/physics/kept_changes.h"
#include "engine/crowd/crowd.h"
#include "engine/io/crowd/crowd_scene.h"
#include "engine/solver/device_error.h"

namespace jostle::app {
namespace {

/// Sets all that belongs to the scene, but for the arms' commands, which only a simulation knows.
void takeSettings(const Scene& scene, Settings& settings) {
    settings.params = scene.params;
    settings.gravity = scene.model.gravity;
    settings.dt = scene.model.dt;
    settings.drives.clear();
    settings.spheres.clear();
    settings.arms.clear();
    settings.crowd = scene.model.crowd ? std::optional(scene.model.crowd->settings) : std::nullopt;
}

SceneInfo describe(const Scene& scene, const std::string& source, int run) {
    SceneInfo info{run,
                   source,
                   scene.name,
                   scene.description,
                   scene.camera,
                   scene.model.bodies.size(),
                   {},
                   std::make_shared<const Model>(scene.model),
                   scene.duration,
                   scene.baselinePasses,
                   {}};
    for (int robot = 0; robot < std::ssize(scene.model.robots); ++robot)
        info.robots.push_back(factsOf(scene.model, robot));
    return info;
}

/// The Robot tab lists those.
bool isRobotNote(const Model& model, const std::string& warning) {
    return std::ranges::any_of(model.robots, [&](const auto& robot) {
        return std::ranges::any_of(robot->notes,
                                   [&](const RobotNote& note) { return warning.find(note.text) != std::string::npos; });
    });
}

/// What the user did, in words that follow "You".
std::string_view deedOf(const Edit& edit) {
    if (std::holds_alternative<AddBody>(edit)) return "threw a body in";
    if (std::holds_alternative<Grab>(edit) || std::holds_alternative<Release>(edit)) return "grabbed a body";
    if (std::holds_alternative<SetJointDrive>(edit) || std::holds_alternative<SetSpheres>(edit))
        return "changed a joint";
    if (std::holds_alternative<SetArm>(edit)) return "commanded the arm";
    return std::holds_alternative<SetCrowd>(edit) ? "changed the crowd" : "changed the world";
}

/// The list goes round. A file counts as lying between its end and its start.
std::string builtinAfter(const std::string& source, int places) {
    const auto scenes = builtinScenes();
    const auto count = std::ssize(scenes);
    auto index = std::ranges::find(scenes, source, &BuiltinScene::name) - scenes.begin();
    if (index == count && places > 0) --index;
    return std::string(scenes[((index + places) % count + count) % count].name);
}

}  // namespace

Sandbox::Sandbox(ViewerOptions options, DeviceMaker makeDevice)
    : options_(std::move(options)), makeDevice_(std::move(makeDevice)) {
    settings_.split = options_.compare;
    settings_.cuda = options_.cuda;
    settings_.floating = options_.floating;
    load(options_.scene, settings_, false);
    followSettings();
}

void Sandbox::apply(const Command& command) {
    if (isStale(command, scene_->run)) return;
    if (const auto* change = std::get_if<EditWorld>(&command); change != nullptr && !tryEdit(change->edit)) return;
    noteInterference(command);
    if (startsRun(command)) {
        tryLoad(command);
    } else {
        applyToSettings(command, settings_);
    }
    if (std::holds_alternative<StepOnce>(command)) step();
    if (std::holds_alternative<SetPaused>(command)) stopped_ = false;
    followSettings();
}

void Sandbox::step() {
    if (blownUp()) return;
    for (World& world : worlds_) stepWorld(world);
    const bool atLimit = pauseAt_ && reached(*pauseAt_);
    if (atLimit) pauseAt_.reset();
    if (atLimit || blownUp()) settings_.paused = stopped_ = true;
}

void Sandbox::runTo(double time) {
    while (!settings_.paused && !reached(time)) step();
}

Snapshot Sandbox::snapshot() const {
    Snapshot snapshot;
    snapshot.scene = scene_;
    snapshot.settings = settings_;
    for (const World& world : worlds_) snapshot.worlds.push_back(world.snapshot(settings_.wantContacts));
    for (WorldSnapshot& world : snapshot.worlds) world.history = histories_[static_cast<std::size_t>(world.solver)];
    snapshot.steps = worlds_.front().simulation().steps();
    snapshot.time = time();
    snapshot.notice = notice_;
    snapshot.deviceFailure = deviceFailure_;
    snapshot.interference = interference_;
    return snapshot;
}

void Sandbox::load(const std::string& source, const Settings& current, bool restarting) {
    Settings initial = current;
    if (scene_ && !restarting) initial.floating.reset();
    Scene scene = loadScene(source, initial.floating);
    if (options_.applyFlags) options_.applyFlags(scene, !scene_);
    takeSettings(scene, initial);

    Settings next = initial;
    next.paused = current.paused && !stopped_;
    if (scene_) carryParams(*scene_, current, next);
    if (restarting) carryCrowd(*scene_, current, next);
    if (next.crowd != initial.crowd) layOutCrowd(scene, *next.crowd);
    next.materials = initial.materials = scene.model.materials;

    Model& model = scene.model;
    SceneInfo info = describe(scene, source, scene_ ? scene_->run + 1 : 1);
    // On another base a robot has other motors, and stands elsewhere.
    const bool sameBase = restarting && current.floating == scene_->initial.floating;
    if (restarting) carryWorld(*scene_, current, next);
    if (sameBase) carryJoints(*scene_, current, model, next);
    model.gravity = next.gravity;
    model.dt = next.dt;
    model.materials = next.materials;

    Simulation simulation(std::move(model), next.params);
    for (int arm = 0; arm < std::ssize(info.model->arms); ++arm) initial.arms.push_back(simulation.arm(arm).command);
    next.arms = initial.arms;
    if (sameBase) carryArms(*scene_, current, simulation, next);
    Record record(simulation, Checker(std::move(scene.expectations), simulation, scene.duration));
    World world(std::move(simulation), std::move(record), next.params);

    worlds_.clear();
    worlds_.push_back(std::move(world));
    interference_ = keptChanges(initial, next);
    info.initial = std::move(initial);
    scene_ = std::make_shared<const SceneInfo>(std::move(info));
    settings_ = std::move(next);
    histories_ = {};
    pauseAt_ = options_.seconds;
    stopped_ = false;
    notice_.reset();
    std::erase_if(scene.warnings, [&](const std::string& warning) { return isRobotNote(*scene_->model, warning); });
    if (!scene.warnings.empty()) {
        notify({0, false, "The scene loaded with warnings", fmt::to_string(fmt::join(scene.warnings, "\n")), {}});
    }
}

void Sandbox::tryLoad(const Command& command) {
    try {
        Settings wanted = settings_;
        applyToSettings(command, wanted);
        if (const auto* scene = std::get_if<LoadScene>(&command)) {
            load(scene->source, wanted, false);
        } else if (const auto* shift = std::get_if<ShiftScene>(&command)) {
            load(builtinAfter(scene_->source, shift->places), wanted, false);
        } else {
            load(scene_->source, wanted, true);
        }
    } catch (const std::exception& error) {
        notify({0, true, "The scene did not load, so the last one goes on", error.what(), {}});
    }
}

bool Sandbox::tryEdit(const Edit& edit) {
    try {
        for (World& world : worlds_) world.apply(edit);
        if (notice_ && notice_->id == refusal_) notice_.reset();
        return true;
    } catch (const std::invalid_argument& error) {
        notify({0, true, "That change was refused", fmt::format("Cause: {}.", error.what()), {}});
        refusal_ = notices_;
        return false;
    }
}

void Sandbox::noteInterference(const Command& command) {
    if (!interference_.empty() || worlds_.front().record().checks.finished()) return;
    const auto* change = std::get_if<EditWorld>(&command);
    if (change == nullptr && !std::holds_alternative<SetParam>(command)) return;
    interference_ =
        fmt::format("You {} at {:.2f} s", change != nullptr ? deedOf(change->edit) : "changed a setting", time());
}

void Sandbox::followSettings() {
    arrangeWorlds();
    chooseDevice();
    for (World& world : worlds_) {
        world.simulation().setParams(paramsFor(world.solver()));
        world.simulation().setDevice(device_);
    }
    if (blownUp()) settings_.paused = stopped_ = true;
}

void Sandbox::arrangeWorlds() {
    const SolverKind chosen = settings_.params.solver;
    if (!settings_.split && worlds_.size() > 1) {
        std::erase_if(worlds_, [&](const World& world) { return world.solver() != chosen; });
    }
    if (blownUp()) return;  // No other solver can go on from there; the choice holds for the next run.
    if (settings_.split && worlds_.size() == 1) {
        const SolverKind other = otherSolver(worlds_.front().solver());
        World copy(worlds_.front().simulation(), worlds_.front().record(), paramsFor(other));
        worlds_.insert(other == SolverKind::Baseline ? worlds_.begin() : worlds_.end(), std::move(copy));
    } else if (!settings_.split && worlds_.front().solver() != chosen) {
        worlds_.front() = World(std::move(worlds_.front().simulation()), worlds_.front().record(), paramsFor(chosen));
    }
}

void Sandbox::chooseDevice() {
    if (!settings_.cuda) device_.reset();
    if (!settings_.cuda || device_) return;
    try {
        device_ = makeDevice_();
        deviceFailure_.clear();
    } catch (const DeviceError& error) {
        giveUpDevice(error.what());
    }
}

Params Sandbox::paramsFor(SolverKind solver) const {
    Params params = settings_.params;
    params.solver = solver;
    return params;
}

void Sandbox::stepWorld(World& world) {
    History& history = histories_[static_cast<std::size_t>(world.solver())];
    try {
        world.step(history);
    } catch (const DeviceError& error) {
        giveUpDevice(error.what());
        world.step(history);
    }
    if (world.blownUp()) {
        const BodyIndex body = shownBody(world.simulation().model(), *world.blownUp());
        notify(
            {0, true, "The simulation blew up, and is paused",
             fmt::format("Body \"{}\" went out of range at {:.3f} s, under the {}. The "
                         "view shows the step before. R restarts.",
                         world.simulation().model().info[body].name, world.simulation().time(), name(world.solver())),
             body});
    }
}

void Sandbox::giveUpDevice(const std::string& reason) {
    settings_.cuda = false;
    deviceFailure_ = reason;
    device_.reset();
    for (World& world : worlds_) world.simulation().setDevice(nullptr);
    notify({0, false, "The GPU failed, so the CPU goes on", reason, {}});
}

void Sandbox::notify(Notice notice) {
    notice.id = ++notices_;
    notice_ = std::move(notice);
}

bool Sandbox::blownUp() const {
    return std::ranges::any_of(worlds_, [](const World& world) { return world.blownUp().has_value(); });
}

bool Sandbox::reached(double time) const { return this->time() + settings_.dt / 2 >= time; }

}  // namespace jostle::app
