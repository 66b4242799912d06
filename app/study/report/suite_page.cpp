#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "app/study/claims.h"
#include "app/study/findings.h"
#include "app/study/report/pages.h"
#include "app/study/report/suite_charts.h"

namespace jostle::app {
namespace {

using enum Figure;
using Runs = std::span<const RunResult>;

constexpr std::size_t kMostUnfolded = 8;

std::string cardsOf(Runs runs, std::span<const Claim> claims) {
    std::string html;
    for (const Figure figure : {Penetration, Violation, Drift, StepMean}) {
        const PairedMetric both = compare(runs, kWholeSuite, figure);
        if (both.pairs == 0) continue;
        const FigureInfo& info = infoOf(figure);
        html += cardOf(info.label, fmt::format("{} <small>{}</small>", numberText(both.optimizer.value), info.unit),
                       fmt::format("baseline {} {}, {}", numberText(both.baseline.value), info.unit,
                                   changeText(both.optimizer.value / both.baseline.value)));
    }
    const auto count = [&](Verdict verdict) { return std::ranges::count(claims, verdict, &Claim::verdict); };
    html += cardOf(
        "Published claims met",
        fmt::format("{} <small>of {}</small>", count(Verdict::Met), std::ssize(claims) - count(Verdict::NotRun)),
        fmt::format("{} not reproduced, {} not proven", count(Verdict::NotReproduced), count(Verdict::Unproven)));
    return "<div class='cards'>" + html + "</div>\n";
}

Section claimsSection(std::span<const Claim> claims) {
    constexpr std::array<std::string_view, 4> kStyles{"good", "unsure", "bad", "none"};
    std::vector<std::string> rows;
    for (const Claim& claim : claims) {
        rows.push_back(fmt::format("{}<small>{}</small>{}{}{}{}<td><span class='tag {}'>{}</span>",
                                   wordCell(claim.what, "wraps"), escaped(claim.note), wordCell(claim.group),
                                   wordCell(claim.published), wordCell(claim.measured, "strong"), pCell(claim.p),
                                   kStyles[static_cast<std::size_t>(claim.verdict)], name(claim.verdict)));
    }
    return {
        "Claims",
        "What the paper on the Contact Force Optimizer reports, beside what these runs measure. The scenes and the "
        "baseline are ours, so each figure is tested twice: as a level, and as a change from the baseline. A claim "
        "is met if the means meet it, and a one-sided t-test gives p < 0.01. For a change, that test is paired and on "
        "logarithms, because the scenarios' figures span decades. The crowd and the arm are one run each, and have no "
        "p.",
        tableOf({"Claim", "Tested on", "Published", "Measured", ">p", "Verdict"}, rows)};
}

std::string testCell(const Estimate& estimate) {
    const std::string cell = pCell(estimate.pTwoSided());
    return std::isfinite(estimate.t()) ? fmt::format("{}<small>t = {}</small>", cell, numberText(estimate.t())) : cell;
}

std::string comparisonTable(Runs runs, std::string_view group) {
    std::vector<std::string> rows;
    for (const FigureInfo& info : metricTable()) {
        const PairedMetric one = compare(runs, group, info.figure);
        if (one.pairs == 0) continue;
        rows.push_back(wordCell(info.heading()) + numberCell(one.pairs) + estimateCell(one.baseline) +
                       estimateCell(one.optimizer) + estimateCell(one.difference) + testCell(one.difference) +
                       estimateCell(one.logRatio, true) + testCell(one.logRatio) +
                       wordCell(numberText(one.baselineMedian) + " → " + numberText(one.optimizerMedian), "n") +
                       numberCell(one.wins, one.wins > 0 ? "good" : "none") +
                       numberCell(one.losses, one.losses > 0 ? "bad" : "none"));
    }
    if (rows.empty()) return "";
    return tableOf({"Metric", ">Pairs", ">Baseline", ">Optimizer", ">Difference", ">p", ">Ratio", ">p", ">Medians",
                    ">Better", ">Worse"},
                   rows);
}

std::string foldOf(std::string_view title, std::string_view html, bool open) {
    if (html.empty()) return "";
    return fmt::format("<details{}><summary>{}</summary>{}</details>\n", open ? " open" : "", escaped(title), html);
}

std::string failuresOf(Runs runs) {
    std::map<std::string, std::vector<std::string>> scenes;
    for (const RunResult& run : runs) {
        if (failureOf(run).empty()) continue;
        scenes[fmt::format("The {} {}", run.solver, failureOf(run))].push_back(escaped(run.scene));
    }
    std::string html;
    for (const auto& [what, names] : scenes) {
        html += fmt::format("<p class='notice'>{} in <code>{}</code>. No comparison counts such a pair.</p>",
                            escaped(what), fmt::join(names, "</code>, <code>"));
    }
    return html;
}

Section meansSection(Runs runs) {
    std::string html = meanCharts(runs) + comparisonTable(runs, kWholeSuite);
    for (const std::string_view group : std::span(kGroups).subspan(1)) {
        html += foldOf(fmt::format("Only the {}", group), comparisonTable(runs, group), false);
    }
    return {"Means",
            "Means over the scenarios, with their 95% confidence intervals, and two-sided paired t-tests of the "
            "optimizer's figure less the baseline's. A few scenarios can carry a mean, so the same test is made on "
            "logarithms, whose ratio is that of the geometric means. Energy drift counts without its sign.",
            html};
}

std::string lossTable(std::span<const RunPair> losses, Figure figure) {
    std::vector<std::string> rows;
    for (const auto& [baseline, optimizer] : losses) {
        std::string row = wordCell(baseline->scene, "scene") + wordCell(baseline->label("layout"));
        for (const char* key : {"count", "size_m", "mass_ratio", "friction", "restitution", "speed_m_per_s"}) {
            row += wordCell(baseline->label(key), "n");
        }
        rows.push_back(row + numberCell(baseline->size(figure)) + numberCell(optimizer->size(figure), "bad"));
    }
    return tableOf({"Scenario", "Layout", ">Bodies", ">Size (m)", ">Mass ratio", ">Friction", ">Restitution",
                    ">Speed (m/s)", ">Baseline", ">Optimizer"},
                   rows);
}

Section lossesSection(Runs runs) {
    std::string html;
    for (const FigureInfo& info : metricTable()) {
        const std::vector<RunPair> losses = lossesBy(runs, info.figure);
        if (losses.empty()) continue;
        const std::string margin = info.negligible > 0 ? fmt::format("{} {}", info.negligible, info.unit) : "10%";
        html += foldOf(fmt::format("{}: worse by over {} in {} scenario{}", info.heading(), margin, losses.size(),
                                   losses.size() == 1 ? "" : "s"),
                       lossTable(losses, info.figure), !info.timed && losses.size() <= kMostUnfolded);
    }
    return {"Losses",
            html.empty()
                ? "In no pair of sound runs is the optimizer worse than the baseline, by any metric."
                : "Every scenario in which the optimizer is worse than the baseline, the worst first. To watch "
                  "one under both solvers, run jostle NAME --compare.",
            html};
}

}  // namespace

Page suitePage(const Study& study) {
    const Runs runs = study.runs;
    const std::vector<Claim> claims = judgeClaims(runs);
    Page page{
        "The contact-force optimizer against sequential impulses",
        fmt::format("{} seeded scenarios and {} runs in all. Both solvers get the same contacts and the same "
                    "integrator, and the same code measures them from poses and velocities.",
                    pairsIn(runs, kWholeSuite).size(), runs.size()),
        cardsOf(runs, claims) + failuresOf(runs),
        {claimsSection(claims),
         meansSection(runs),
         {"Scenarios",
          "Each dot is one scenario. Below the diagonal the optimizer is better. A hollow dot is zero, or too "
          "small for its axis. Point at a dot for its name.",
          scenarioCharts(runs)},
         lossesSection(runs),
         {"Cost",
          "Solve time is a step without collision detection and integration. Lines are piles of spheres, each run "
          "with nothing beside it, and faint dots are the scenarios. Contact points include the open, speculative "
          "ones. The cluster sizes are all tried on one pile.",
          costCharts(runs)},
         runsSection(study, {"layout", "cluster_size"},
                     "Every scene opens by its name, in the viewer or in jostle run.")}};
    std::erase_if(page.sections,
                  [](const Section& section) { return section.html.empty() && section.title != "Losses"; });
    if (study.head.command != "jostle suite") {
        page.topHtml.insert(
            0, fmt::format("<p class='notice'>This is not the whole suite on its defaults, but <code>{}</code>.</p>",
                           escaped(study.head.command)));
    }
    return page;
}

}  // namespace jostle::app
