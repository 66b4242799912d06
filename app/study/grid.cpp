#include "app/study/grid.h"

#include <fmt/format.h>

#include <algorithm>

namespace jostle::app {
namespace {

Labels withoutSeed(Labels labels) {
    std::erase_if(labels, [](const auto& label) { return label.first == "seed"; });
    return labels;
}

Combination settingOf(std::span<const RunResult> runs) {
    Combination setting{withoutSeed(runs[0].labels), static_cast<int>(runs.size())};
    for (const RunResult& run : runs) setting.blownUp += run.blownUp ? 1 : 0;
    for (std::size_t i = 0; i < setting.figures.size(); ++i) {
        std::vector<double> sample;
        for (const RunResult& run : runs) {
            if (!run.blownUp && std::isfinite(run.figures[i])) sample.push_back(std::abs(run.figures[i]));
        }
        setting.figures[i] = estimateMean(sample);
    }
    return setting;
}

}  // namespace

std::string Combination::text() const {
    std::string text;
    for (const auto& [key, value] : labels) text += fmt::format("{}{}={}", text.empty() ? "" : " ", key, value);
    return text.empty() ? "as given" : text;
}

// The seed varies fastest, so a setting's runs are neighbours.
std::vector<Combination> settingsOf(std::span<const RunResult> runs) {
    std::vector<Combination> settings;
    while (!runs.empty()) {
        const Labels labels = withoutSeed(runs[0].labels);
        const auto end =
            std::ranges::find_if(runs, [&](const RunResult& run) { return withoutSeed(run.labels) != labels; });
        settings.push_back(settingOf({runs.begin(), end}));
        runs = {end, runs.end()};
    }
    return settings;
}

std::vector<const Combination*> bestTradeOffs(std::span<const Combination> settings, Figure error) {
    const auto costAndError = [&](const Combination* setting) {
        return std::pair((*setting)[Figure::StepMean].value, (*setting)[error].value);
    };
    std::vector<const Combination*> candidates, best;
    for (const Combination& setting : settings) {
        const auto [cost, size] = costAndError(&setting);
        if (setting.blownUp == 0 && std::isfinite(cost + size)) candidates.push_back(&setting);
    }
    std::ranges::stable_sort(candidates, {}, costAndError);
    for (const Combination* setting : candidates) {
        if (best.empty() || costAndError(setting).second < costAndError(best.back()).second) best.push_back(setting);
    }
    return best;
}

}  // namespace jostle::app
