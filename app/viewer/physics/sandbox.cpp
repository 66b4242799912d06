#include "app/viewer/physics/sandbox.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/solver/device_error.h"

namespace jostle::app {
namespace {

/// Sets in `next` the parameters that the user has changed from `initial`.
void carryParams(const Params& initial, const Params& current, Params& next) {
    if (current.solver != initial.solver) next.solver = current.solver;
    for (const ParamInfo& param : paramTable()) {
        if (param.get(current) != param.get(initial)) param.set(next, param.get(current));
    }
}

/// The same for gravity, the time step and the materials, which go by name as the file may have changed.
void carryWorld(const Settings& initial, const Settings& current, Settings& next) {
    if (current.gravity != initial.gravity) next.gravity = current.gravity;
    if (current.dt != initial.dt) next.dt = current.dt;
    for (std::size_t i = 0; i < current.materials.size(); ++i) {
        const Material &was = initial.materials[i], &is = current.materials[i];
        const auto same = std::ranges::find(next.materials, is.name, &Material::name);
        if (same == next.materials.end()) continue;
        if (is.friction != was.friction) same->friction = is.friction;
        if (is.restitution != was.restitution) same->restitution = is.restitution;
    }
}

bool operator==(const SpherePair& a, const SpherePair& b) {
    return a.centerA == b.centerA && a.centerB == b.centerB && a.radiusA == b.radiusA && a.radiusB == b.radiusB &&
           a.rolling == b.rolling;
}

/// The same for joints, each as a whole, if the file still has that joint in that place.
void carryJoints(const Model& initial, const Settings& current, Model& model, Settings& next) {
    const auto remains = [&](int i) {
        if (i >= std::ssize(model.joints)) return false;
        const Joint &was = initial.joints[i], &is = model.joints[i];
        return was.type == is.type && was.a == is.a && was.b == is.b && initial.jointNames[i] == model.jointNames[i];
    };
    for (const auto& [joint, drive] : current.drives) {
        if (remains(joint) && drive != initial.joints[joint].drive) model.setDrive(joint, next.drives[joint] = drive);
    }
    for (const auto& [joint, spheres] : current.spheres) {
        if (remains(joint) && spheres != initial.spheresOf(joint))
            model.setSpheres(joint, next.spheres[joint] = spheres);
    }
}

/// What a run starts with that is not the scene's own; empty if nothing is.
std::string keptChanges(const Settings& initial, const Settings& next) {
    const auto sameSurface = [](const Material& a, const Material& b) {
        return a.friction == b.friction && a.restitution == b.restitution;
    };
    if (next.gravity != initial.gravity || next.dt != initial.dt ||
        !std::ranges::equal(next.materials, initial.materials, sameSurface)) {
        return "Your changes in the World tab still hold";
    }
    if (!next.drives.empty() || !next.spheres.empty()) return "Your changes to the joints still hold";
    Params params = next.params;
    params.solver = initial.params.solver;
    return params == initial.params ? "" : "Your changes to the solver's settings still hold";
}

/// What the user did, in words that follow "You".
std::string_view deedOf(const Edit& edit) {
    if (std::holds_alternative<AddBody>(edit)) return "threw a body in";
    if (std::holds_alternative<Grab>(edit) || std::holds_alternative<Release>(edit)) return "grabbed a body";
    if (std::holds_alternative<SetJointDrive>(edit) || std::holds_alternative<SetSpheres>(edit))
        return "changed a joint";
    return "changed the world";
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
    load(options_.scene, false);
    followSettings();
}

void Sandbox::apply(const Command& command) {
    if (isStale(command, scene_->run)) return;
    if (const auto* change = std::get_if<EditWorld>(&command); change != nullptr && !tryEdit(change->edit)) return;
    noteInterference(command);
    applyToSettings(command, settings_);
    std::visit(Overloaded{[&](const LoadScene& scene) { tryLoad(scene.source, false); },
                          [&](const ShiftScene& shift) { tryLoad(builtinAfter(scene_->source, shift.places), false); },
                          [&](const Restart&) { tryLoad(scene_->source, true); }, [&](const StepOnce&) { step(); },
                          [&](const SetPaused&) { stopped_ = false; }, [](const auto&) {}},
               command);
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
    snapshot.histories = histories_;
    snapshot.steps = worlds_.front().simulation().steps();
    snapshot.time = time();
    snapshot.notice = notice_;
    snapshot.deviceFailure = deviceFailure_;
    snapshot.interference = interference_;
    return snapshot;
}

void Sandbox::load(const std::string& source, bool restarting) {
    Scene scene = loadScene(source);
    if (options_.overrideParams) options_.overrideParams(scene.params);
    Model& model = scene.model;

    Settings initial = settings_;
    initial.params = scene.params;
    initial.gravity = model.gravity;
    initial.dt = model.dt;
    initial.materials = model.materials;
    initial.drives.clear();
    initial.spheres.clear();
    Settings next = initial;
    next.paused = settings_.paused && !stopped_;
    if (scene_) carryParams(scene_->initial.params, settings_.params, next.params);
    auto loaded = std::make_shared<const Model>(model);
    if (restarting) {
        carryWorld(scene_->initial, settings_, next);
        carryJoints(*scene_->model, settings_, model, next);
    }
    model.gravity = next.gravity;
    model.dt = next.dt;
    model.materials = next.materials;

    auto info = std::make_shared<SceneInfo>(SceneInfo{scene_ ? scene_->run + 1 : 1, source, scene.name,
                                                      scene.description, scene.camera, model.bodies.size(), initial,
                                                      std::move(loaded), scene.duration, scene.baselinePasses});
    Simulation simulation(std::move(model), next.params);
    Record record(simulation, Checker(std::move(scene.expectations), simulation, scene.duration));
    World world(std::move(simulation), std::move(record), next.params);

    worlds_.clear();
    worlds_.push_back(std::move(world));
    scene_ = std::move(info);
    interference_ = keptChanges(initial, next);
    settings_ = std::move(next);
    histories_ = {};
    pauseAt_ = options_.seconds;
    stopped_ = false;
    notice_.reset();
    if (!scene.warnings.empty()) {
        notify({0, false, "The scene loaded with warnings", fmt::to_string(fmt::join(scene.warnings, "\n")), {}});
    }
}

void Sandbox::tryLoad(const std::string& source, bool restarting) {
    try {
        load(source, restarting);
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
    if (const auto body = world.blownUp()) {
        notify(
            {0, true, "The simulation blew up, and is paused",
             fmt::format("Body \"{}\" went out of range at {:.3f} s, under the {}. The "
                         "view shows the step before. R restarts.",
                         world.simulation().model().info[*body].name, world.simulation().time(), name(world.solver())),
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
