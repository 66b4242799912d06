#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "app/study/plan.h"
#include "engine/io/csv_table.h"
#include "engine/io/names.h"
#include "engine/io/param_settings.h"
#include "engine/io/variation.h"

namespace jostle::app {
namespace {

constexpr std::size_t kMostRuns = 100'000;

/// One key of the grid.
struct Dimension {
    std::string key;
    std::vector<std::string> values;
};

std::vector<std::string> listIn(std::string_view text) {
    std::vector<std::string> items;
    for (const auto item : std::views::split(text, ',')) items.push_back(trimmed({item.begin(), item.end()}));
    return items;
}

Dimension seedsIn(std::string_view text) {
    Dimension seeds{"seed", {}};
    for (const std::string& item : listIn(text)) {
        const std::size_t dash = item.find('-');
        const auto first = parseSetting(item.substr(0, dash), 0, kMostSeed, true);
        const auto last = parseSetting(item.substr(dash + 1), first.value_or(0), kMostSeed, true);
        if (!first || !last) {
            throw InputError(fmt::format("--seeds: must be whole numbers from 0 to {} or ranges, as in 0-9,20; not {}.",
                                         kMostSeed, inQuotes(item)));
        }
        for (auto seed = static_cast<int>(*first); seed <= *last && seeds.values.size() <= kMostRuns; ++seed) {
            seeds.values.push_back(std::to_string(seed));
        }
    }
    return seeds;
}

Dimension dimensionIn(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
        throw InputError(fmt::format("--vary: must be KEY=A,B,..., not {}.", inQuotes(text)));
    }
    std::string key = lowerCase(trimmed(std::string(text.substr(0, equals))));
    if (key == "seed") return seedsIn(text.substr(equals + 1));
    for (const std::string_view known : paramKeys()) {
        if (sameWord(known, key)) key = known;
    }
    return {key, listIn(lowerCase(std::string(text.substr(equals + 1))))};
}

/// After the flags, so that the grid overrides them.
void apply(const std::string& key, const std::string& value, SimulationOptions& options) {
    if (key == "seed") {
        options.seed = std::stoi(value);
    } else if (key == "iterations") {
        options.settings.insert(options.settings.end(), {"sweeps=" + value, "baseline_sweeps=" + value});
    } else {
        options.settings.push_back(key + '=' + value);
    }
}

/// Tries each value by itself, so that no mistake waits for its turn.
void check(const Dimension& dimension, const Scene& scene, const SimulationOptions& options) {
    if (dimension.values.empty()) throw InputError(fmt::format("--vary: {} has no values.", inQuotes(dimension.key)));
    std::set<std::string> seen;
    for (const std::string& value : dimension.values) {
        if (!seen.insert(value).second) {
            throw InputError(fmt::format("{} has the value {} twice.", inQuotes(dimension.key), inQuotes(value)));
        }
        if (dimension.key == "seed") continue;
        SimulationOptions varied = options;
        apply(dimension.key, value, varied);
        try {
            Scene copy = scene;
            varied.applyTo(copy);
        } catch (const InputError& error) {
            const std::string_view message = error.what();
            throw InputError(fmt::format("--vary{}", message.substr(message.find(':'))));
        }
    }
}

/// The seed comes last.
std::vector<Dimension> gridOf(const std::vector<std::string>& vary, const std::optional<std::string>& seeds, int seed) {
    std::vector<Dimension> grid(vary.size());
    std::ranges::transform(vary, grid.begin(), dimensionIn);
    if (seeds || std::ranges::count(grid, "seed", &Dimension::key) == 0) {
        grid.push_back(seedsIn(seeds.value_or(std::to_string(seed))));
    }
    std::ranges::stable_partition(grid, [](const Dimension& dimension) { return dimension.key != "seed"; });
    for (const Dimension& dimension : grid) {
        if (std::ranges::count(grid, dimension.key, &Dimension::key) > 1) {
            throw InputError(fmt::format("--vary: {} is varied twice.", inQuotes(dimension.key)));
        }
    }
    return grid;
}

}  // namespace

Plan planSweep(const std::string& scene, const SimulationOptions& options, const std::vector<std::string>& vary,
               const std::optional<std::string>& seeds) {
    if (vary.empty() && !seeds) throw InputError("there is nothing to sweep. Give --vary KEY=A,B,... or --seeds.");
    const std::vector<Dimension> grid = gridOf(vary, seeds, options.seed);
    // The words make a command line, in which a name must not pass for a flag.
    Plan plan{"sweep", {scene.starts_with('-') ? "./" + scene : scene}, {}, {}};
    plan.add({scene, options, {}});
    const Job plain = plan.jobs[0];
    plan.jobs.clear();
    Scene copy = plan.scenes.at(scene);
    plain.options.applyTo(copy);  // A mistake in the other flags must not be laid at --vary's door.

    std::size_t count = 1;
    for (const Dimension& dimension : grid) {
        count *= dimension.values.size();
        if (count > kMostRuns) throw InputError(fmt::format("the sweep has over {} runs.", kMostRuns));
        check(dimension, plan.scenes.at(scene), plain.options);
        const std::string values = fmt::to_string(fmt::join(dimension.values, ","));
        const bool isSeed = dimension.key == "seed";
        plan.words.insert(plan.words.end(),
                          {isSeed ? "--seeds" : "--vary", isSeed ? values : dimension.key + '=' + values});
    }
    for (std::size_t index = 0; index < count; ++index) {
        Job job = plain;
        job.bundle = static_cast<int>(index);
        std::size_t stride = count;
        for (const auto& [key, values] : grid) {
            stride /= values.size();
            const std::string& value = values[index / stride % values.size()];
            apply(key, value, job.options);
            job.labels.emplace_back(key, value);
        }
        plan.add(std::move(job));
    }
    return plan;
}

}  // namespace jostle::app
