#include "app/commands/simulation_options.h"

#include <fmt/format.h>

#include "engine/io/names.h"
#include "engine/io/param_settings.h"
#include "engine/io/scene.h"
#include "engine/solver/device_error.h"
#include "gpu/cuda.h"

namespace jostle::app {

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
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos) {
            throw InputError(fmt::format("--set: must be KEY=VALUE, not {}.", inQuotes(setting)));
        }
        set("--set", setting.substr(0, equals), setting.substr(equals + 1));
    }
}

void SimulationOptions::check() const {
    Params params;
    applyTo(params);
    if (wantsCuda() && !gpu::cudaStatus().usable) {
        throw DeviceError(fmt::format("--device cuda: CUDA cannot be used: {}.", gpu::cudaStatus().description));
    }
}

}  // namespace jostle::app
