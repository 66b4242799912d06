// How the sandbox loads and saves.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/viewer/physics/kept_changes.h"
#include "app/viewer/physics/live_run.h"
#include "app/viewer/physics/playback.h"
#include "app/viewer/physics/recording_job.h"
#include "app/viewer/physics/sandbox.h"
#include "engine/io/atomic_file.h"
#include "engine/io/crowd/crowd_scene.h"
#include "engine/io/scene_writer.h"

namespace jostle::app {
namespace {

SceneInfo describe(const Scene& scene, const std::string& source, const Settings& initial) {
    SceneInfo info{0,
                   source,
                   scene.name,
                   scene.description,
                   scene.camera,
                   scene.model.bodies.size(),
                   initial,
                   std::make_shared<const Model>(scene.model),
                   scene.duration,
                   scene.baselinePasses,
                   {},
                   scene.files};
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

/// The list goes round, and passes over the huge scenes. A file counts as lying between its end and its start.
std::string builtinAfter(const std::string& source, int places) {
    std::vector<BuiltinScene> scenes;
    std::ranges::copy_if(builtinScenes(), std::back_inserter(scenes),
                         [&](const BuiltinScene& scene) { return !scene.huge || scene.name == source; });
    const auto count = std::ssize(scenes);
    auto index = std::ranges::find(scenes, source, &BuiltinScene::name) - scenes.begin();
    if (index == count && places > 0) --index;
    return std::string(scenes[((index + places) % count + count) % count].name);
}

std::vector<std::filesystem::file_time_type> stampsOf(std::span<const std::string> files) {
    std::vector<std::filesystem::file_time_type> stamps;
    std::error_code missing;
    for (const std::string& file : files) stamps.push_back(std::filesystem::last_write_time(file, missing));
    return stamps;
}

Notice savedNotice(const std::string& path, const std::vector<std::string>& warnings) {
    if (warnings.empty()) return {0, false, "The scene is saved", path, {}};
    return {0, false, "The scene is saved, with warnings", fmt::format("{}\n{}", path, fmt::join(warnings, "\n")), {}};
}

}  // namespace

void Sandbox::tryLoad(const Command& command) {
    const auto* reload = std::get_if<Reload>(&command);
    if (reload != nullptr && !reload->dropEdits && stampsOf(scene_->files) == stamps_) return;
    try {
        if (isOneOf<Restart>(command) && playback() != nullptr) {
            source_->seek(0);
            settings_.paused = settings_.paused && !std::exchange(stopped_, false);
        } else if (isOneOf<Restart>(command) && hasUnsavedEdits()) {
            restartEdited();
        } else if (!mayDropEdits(command)) {
            return;
        } else if (const auto* scene = std::get_if<LoadScene>(&command)) {
            load(scene->source, command);
        } else if (const auto* shift = std::get_if<ShiftScene>(&command)) {
            load(builtinAfter(scene_->source, shift->places), command);
        } else {
            load(scene_->source, command);
        }
    } catch (const std::exception& error) {
        if (reload != nullptr) stamps_.clear();  // Going back to the file as it was is a change too.
        notify({0, true, "The scene did not load, so the last one goes on", error.what(), {}});
    }
}

void Sandbox::load(const std::string& source, const Command& command) {
    const bool restarting = !isOneOf<LoadScene, ShiftScene>(command);
    Settings initial = settings_;
    applyToSettings(command, initial);
    const std::optional<CrowdSettings> wantedCrowd = initial.crowd;
    if (scene_ && !restarting) initial.floating.reset();

    if (!restarting && isRecordingFile(source)) {
        auto playback = std::make_unique<Playback>(source);
        auto scene = std::make_shared<const Scene>(playback->scene());
        static_cast<Tuning&>(initial) = playback->tuning(0);
        SceneInfo info = describe(*scene, source, initial);
        info.name = std::filesystem::path(source).filename().string();
        info.files.clear();
        begin(std::move(playback), std::move(info), scene->warnings);
        recordedScene_ = std::move(scene);
        return;
    }
    const bool recorded = restarting && recordedScene_;
    Scene scene = recorded ? *recordedScene_ : loadScene(source, initial.floating);
    if (options_.applyFlags && !recorded) options_.applyFlags(scene, !scene_);
    static_cast<Tuning&>(initial) = initialTuning(scene);
    if (restarting && initial.crowd && wantedCrowd) {
        const CrowdSettings next = carryCrowd(*scene_->initial.crowd, *wantedCrowd, *initial.crowd);
        if (next != initial.crowd) layOutCrowd(scene, next);
    }
    initial.materials = scene.model.materials;
    SceneInfo info = describe(scene, source, initial);
    if (recorded) std::tie(info.name, info.files) = std::tie(scene_->name, scene_->files);

    const LiveRun* was = liveRun();
    const Carry carry = !restarting                                    ? Carry::Params
                        : initial.floating == scene_->initial.floating ? Carry::All
                                                                       : Carry::World;
    std::vector<Branch> branches;
    for (int i = 0; was != nullptr && i < was->branchCount(); ++i) {
        Start start = carryOver(*scene_, was->tuning(i), carry, scene, initial);
        if (was->branchCount() > 1)
            start.tuning.params.solver = start.scene.params.solver = was->tuning(i).params.solver;
        // The crowd was laid out for the branch in focus.
        const std::optional<CrowdSettings>& own = was->tuning(i).crowd;
        if (restarting && i != focus() && own != was->tuning(focus()).crowd && start.tuning.crowd &&
            sameLayout(*own, *start.tuning.crowd)) {
            start.inputs.emplace_back(SetCrowd{*own});
        }
        branches.emplace_back(std::move(start));
    }
    if (branches.empty()) branches.emplace_back(Start{scene, tuningOf(scene.model, scene.params)});
    begin(std::make_unique<LiveRun>(std::move(branches), was != nullptr ? was->original() : 0), std::move(info),
          std::move(scene.warnings));
    settings_.floating = initial.floating;
    if (!recorded) recordedScene_.reset();
}

void Sandbox::restartEdited() {
    const LiveRun& was = *liveRun();
    std::vector<Branch> branches;
    branches.reserve(was.branchCount());
    for (int i = 0; i < was.branchCount(); ++i) branches.emplace_back(startEdited(*scene_, was.branch(i)));
    const auto file = std::tuple(savedEdits_, stamps_);
    begin(std::make_unique<LiveRun>(std::move(branches), was.original()), *scene_, {});
    std::tie(savedEdits_, stamps_) = file;
}

void Sandbox::begin(std::unique_ptr<FrameSource> source, SceneInfo info, std::vector<std::string> warnings) {
    info.run = scene_ ? scene_->run + 1 : 1;
    source_ = std::move(source);
    scene_ = std::make_shared<const SceneInfo>(std::move(info));
    if (LiveRun* run = liveRun()) run->setBudget(settings_.historyBudget);
    stamps_ = stampsOf(scene_->files);
    savedEdits_ = 0;
    editsWarnedOf_.reset();
    waiting_.clear();
    beforeSeek_.reset();
    settings_.paused = settings_.paused && !stopped_;
    settings_.followed = {};
    pauseAt_ = options_.seconds;
    stopped_ = false;
    stop_.reset();
    notice_.reset();
    std::erase_if(warnings, [&](const std::string& warning) { return isRobotNote(*scene_->model, warning); });
    if (warnings.empty()) return;
    notify({0,
            false,
            playback() != nullptr ? "The recording opened with warnings" : "The scene loaded with warnings",
            fmt::to_string(fmt::join(warnings, "\n")),
            {}});
}

bool Sandbox::mayDropEdits(const Command& command) {
    if (!hasUnsavedEdits()) return true;
    if (const auto* reload = std::get_if<Reload>(&command)) {
        if (reload->dropEdits) return true;
        notify({0,
                false,
                "The scene's file has changed",
                "It was not read again, because you have edits that are not saved.",
                {},
                true});
        return false;
    }
    const std::uint64_t edits = liveRun()->branch(focus()).edited().undo.version();
    if (std::exchange(editsWarnedOf_, edits) == edits) return true;
    notifyBriefly({0, false, "Your edits are not saved", "Ctrl+S saves them. To drop them, do the same again.", {}});
    return false;
}

bool Sandbox::hasUnsavedEdits() const {
    const LiveRun* run = liveRun();
    return run != nullptr && run->branch(focus()).edited().undo.version() != savedEdits_;
}

void Sandbox::save(const Save& save) {
    Save checked = save;
    checked.branch = std::clamp(save.branch, 0, source_->branchCount() - 1);
    std::string_view what = "scene";
    try {
        if (save.kind == SaveKind::Recording) {
            what = "recording";
            saveRecording(checked);
        } else if (save.kind == SaveKind::Problem) {
            what = "problem";
            saveProblem(checked);
        } else {
            saveScene(checked);
        }
    } catch (const std::exception& error) {
        notify({0, true, fmt::format("The {} was not saved", what), error.what(), {}});
    }
}

void Sandbox::saveRecording(const Save& save) {
    if (saving_) throw InputError(saving_->progress().path + " is still being written.");
    if (playback() != nullptr) {
        copyFileAtomically(scene_->source, save.path);
        notify({0, false, "The recording is saved", save.path, {}});
        return;
    }
    const Branch& branch = liveRun()->branch(save.branch);
    if (!branch.keepsHistory() || branch.firstStep() > 0) {
        throw InputError(
            "The history does not reach back to the start. Raise its memory budget and restart, or use `jostle run "
            "--record`.");
    }
    saving_ =
        std::make_unique<RecordingJob>(save.path, branch.script(), save.camera, device_ ? makeDevice_() : nullptr);
}

void Sandbox::saveScene(const Save& save) {
    const LiveRun* run = liveRun();
    Scene scene = run != nullptr ? editedScene(run->branch(save.branch)) : playback()->scene();
    if (save.camera) scene.camera = save.camera;
    if (save.kind == SaveKind::Frame) {
        notify(savedNotice(save.path, writeFrameAsScene(save.path, scene, source_->frame(save.branch))));
        return;
    }
    notify(savedNotice(save.path, writeScene(save.path, scene)));
    if (run == nullptr) return;

    // From now on the scene is that file.
    SceneInfo info = *scene_;
    if (info.source != save.path) {
        info.source = save.path;
        info.name = std::filesystem::path(save.path).filename().string();
        info.camera = scene.camera;
        if (std::ranges::find(info.files, save.path) == info.files.end()) info.files.push_back(save.path);
        std::erase(info.files, scene_->source.ends_with(".json") ? scene_->source : std::string());
        scene_ = std::make_shared<const SceneInfo>(std::move(info));
    }
    recordedScene_.reset();
    stamps_ = stampsOf(scene_->files);
    savedEdits_ = run->branch(save.branch).edited().undo.version();
}

}  // namespace jostle::app
