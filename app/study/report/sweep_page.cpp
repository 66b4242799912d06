#include <fmt/format.h>

#include <algorithm>

#include "app/study/grid.h"
#include "app/study/report/chart.h"
#include "app/study/report/pages.h"

namespace jostle::app {
namespace {

using enum Figure;
using Settings = std::span<const Combination>;

constexpr std::array kErrors{Penetration, PenetrationMax, Violation, Drift, Jitter, JointError};
constexpr std::size_t kColors = 8;

/// One for each value of the first key, if there are colours enough.
std::vector<std::string> seriesNames(Settings settings) {
    std::vector<std::string> names;
    for (const Combination& setting : settings) {
        names.push_back(setting.labels.empty() ? "" : setting.labels[0].first + '=' + setting.labels[0].second);
    }
    std::vector<std::string> distinct = names;
    distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
    return distinct.size() <= kColors ? names : std::vector<std::string>(names.size());
}

Chart errorChart(Settings settings, Figure error) {
    const FigureInfo& info = infoOf(error);
    const auto pointOf = [&](const Combination& setting) {
        const double cost = setting[StepMean].value, size = setting[error].value;
        return Chart::Point{
            cost, size,
            fmt::format("{}: {} {} at {} ms", setting.text(), numberText(size), info.unit, numberText(cost)),
            setting[error].low(), setting[error].high()};
    };
    Chart chart{std::string(info.label),
                {"ms a step"},
                {std::string(info.unit)},
                {{"best trade-offs", "none", Chart::Mark::Line}}};
    for (const Combination* setting : bestTradeOffs(settings, error))
        chart.series[0].points.push_back(pointOf(*setting));
    const std::vector<std::string> names = seriesNames(settings);
    for (std::size_t i = 0; i < settings.size(); ++i) {
        if (i == 0 || names[i] != names[i - 1])
            chart.series.push_back({names[i], fmt::format("c{}", chart.series.size() - 1)});
        chart.series.back().points.push_back(pointOf(settings[i]));
    }
    return chart;
}

std::string cardsOf(std::span<const Combination* const> best) {
    if (best.empty()) return "";
    const auto card = [](std::string_view label, const Combination& setting) {
        return cardOf(label,
                      fmt::format("{} <small>µm at</small> {} <small>ms a step</small>",
                                  numberText(setting[Penetration].value), numberText(setting[StepMean].value)),
                      setting.text());
    };
    return "<div class='cards'>" + card("Least mean penetration", *best.back()) + card("Cheapest", *best.front()) +
           "</div>\n";
}

Section settingsSection(Settings settings, std::span<const Combination* const> best) {
    std::vector<Figure> shown{StepMean};
    for (const Figure figure : {Penetration, PenetrationMax, Violation, Drift, Jitter, JointError, Compliance, Moved}) {
        const auto hasIt = [&](const Combination& setting) { return std::isfinite(setting[figure].value); };
        if (std::ranges::any_of(settings, hasIt)) shown.push_back(figure);
    }
    std::vector<std::string> headings{"Setting", ">Runs"}, rows;
    for (const Figure figure : shown) headings.push_back('>' + infoOf(figure).heading());
    for (const Combination& setting : settings) {
        std::string row = wordCell(setting.text(), "scene");
        if (std::ranges::count(best, &setting) > 0)
            row += "<small class='good'>best trade-off for mean penetration</small>";
        if (setting.blownUp > 0) row += fmt::format("<small class='bad'>{} blew up</small>", setting.blownUp);
        row += numberCell(setting.runs);
        for (const Figure figure : shown) row += estimateCell(setting[figure]);
        rows.push_back(std::move(row));
    }
    return {"Settings",
            "Means over the seeds, with their 95% confidence intervals. Read the farthest move too: a stack that has "
            "fallen has little penetration.",
            tableOf(headings, rows, true)};
}

}  // namespace

Page sweepPage(const Study& study) {
    const std::vector<Combination> settings = settingsOf(study.runs);
    const std::vector<const Combination*> best = bestTradeOffs(settings, Penetration);
    std::vector<Chart> charts(kErrors.size());
    std::ranges::transform(kErrors, charts.begin(), [&](Figure error) { return errorChart(settings, error); });
    std::vector<std::string> keys;
    for (const auto& [key, value] : study.runs[0].labels) {
        if (key != "solver") keys.push_back(key);
    }
    const auto counted = [](std::size_t count, std::string_view noun) {
        return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
    };
    return {
        "A sweep of " + study.runs[0].scene,
        fmt::format("{} with {}.", counted(settings.size(), "setting"),
                    counted(study.runs.size() / settings.size(), "seed")),
        cardsOf(best),
        {{"Error against cost",
          "Each dot is one setting, and its whisker the 95% confidence interval over the seeds. The line joins those "
          "that no other beats on both. A hollow dot is zero, or too small for its axis. Point at a dot for its "
          "setting.",
          gridOf(charts)},
         settingsSection(settings, best),
         runsSection(study, keys, "To watch a run, give the viewer its values with --set and its seed with --seed.")}};
}

}  // namespace jostle::app
