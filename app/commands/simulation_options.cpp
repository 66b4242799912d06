#include "app/commands/simulation_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/commands/output.h"
#include "engine/crowd/crowd.h"
#include "engine/io/crowd/crowd_keys.h"
#include "engine/io/crowd/crowd_scene.h"
#include "engine/io/names.h"
#include "engine/io/param_settings.h"
#include "engine/io/scene.h"
#include "engine/io/text_file.h"
#include "engine/io/variation.h"
#include "engine/learn/model_file.h"
#include "engine/learn/presets.h"
#include "gpu/choice.h"

namespace jostle::app {
namespace {

constexpr std::string_view kCrowdPrefix = "crowd.";

bool isForCrowd(const std::string& setting) { return lowerCase(setting).starts_with(kCrowdPrefix); }

std::pair<std::string, std::string> keyAndValue(const std::string& setting) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) {
        throw InputError(fmt::format("--set: must be KEY=VALUE, not {}.", inQuotes(setting)));
    }
    return {setting.substr(0, equals), setting.substr(equals + 1)};
}

CrowdSettings overlaid(CrowdSettings crowd, const std::vector<std::string>& settings) {
    for (const std::string& setting : settings) {
        if (!isForCrowd(setting)) continue;
        const auto [key, value] = keyAndValue(setting);
        try {
            setCrowdSetting(crowd, key.substr(kCrowdPrefix.size()), value);
        } catch (const InputError& error) {
            throw InputError(fmt::format("--set: {}", error.what()));
        }
    }
    return crowd;
}

void applyToCrowd(const std::vector<std::string>& settings, Scene& scene) {
    const auto first = std::ranges::find_if(settings, isForCrowd);
    if (first == settings.end()) return;
    if (!scene.model.crowd) {
        throw InputError(fmt::format("--set: {} is for a crowd, and {} has none.", inQuotes(*first), scene.name));
    }
    const CrowdSettings before = scene.model.crowd->settings, after = overlaid(before, settings);
    const std::optional<SceneCamera> camera = scene.camera;
    try {
        layOutCrowd(scene, after);
    } catch (const std::invalid_argument& error) {
        throw InputError(fmt::format("--set: {}.", error.what()));
    }
    if (sameLayout(before, after)) scene.camera = camera;
}

}  // namespace

void SimulationOptions::applyTo(Params& params) const {
    const auto set = [&](std::string_view flag, std::string_view key, const std::optional<std::string>& value) {
        try {
            if (value) setParam(params, key, *value);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", flag, error.what()));
        }
    };
    set("--solver", "solver", solver);
    set("--substeps", "substeps", substeps);
    set("--iterations", "sweeps", iterations);
    set("--iterations", "baseline_sweeps", iterations);
    for (const std::string& setting : settings) {
        const auto [key, value] = keyAndValue(setting);
        if (!isForCrowd(setting)) set("--set", key, value);
    }
}

void SimulationOptions::applyTo(Scene& scene) const {
    applyTo(scene.params);
    applyTrainedModel(scene);
    applyToCrowd(settings, scene);
    varyBySeed(scene.model, seed);
}

SimulationOptions SimulationOptions::withoutCrowdSettings() const {
    SimulationOptions rest = *this;
    std::erase_if(rest.settings, isForCrowd);
    return rest;
}

void SimulationOptions::applyTrainedModel(Scene& scene) const {
    if (!trainedModel) return;
    std::vector<std::string> warnings;
    scene.model.trained =
        std::make_shared<const TrainedModel>(readModel(*trainedModel, readTextFile(*trainedModel), warnings));
    for (std::string& lack : missingLaws(scene.model)) warnings.push_back(std::move(lack));
    for (const std::string& warning : warnings) printMessage("warning: " + warning);
}

void SimulationOptions::check() const {
    Params params;
    applyTo(params);
    overlaid({}, settings);
    std::ignore = gpu::DeviceChoice(deviceWish(), {}, params);
}

gpu::DeviceWish SimulationOptions::deviceWish() const {
    using enum gpu::DeviceWish;
    return device == "cpu" ? Cpu : device == "cuda" ? Cuda : device == "emulated" ? Emulated : Auto;
}

}  // namespace jostle::app
