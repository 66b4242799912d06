#include <fmt/format.h>

#include <algorithm>

#include "app/study/report/pages.h"

namespace jostle::app {

Section runsSection(const Study& study, const std::vector<std::string>& labels, std::string introduction) {
    std::vector<std::string> headings{"Scene", "Solver"}, rows;
    headings.insert(headings.end(), labels.begin(), labels.end());
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < figureTable().size(); ++i) {
        if (std::ranges::all_of(study.runs, [&](const RunResult& run) { return std::isnan(run.figures[i]); })) continue;
        shown.push_back(i);
        headings.push_back('>' + figureTable()[i].heading());
    }
    for (const RunResult& run : study.runs) {
        std::string row = wordCell(run.scene, "scene") + wordCell(run.solver);
        if (run.blownUp) row += fmt::format("<small class='bad'>blew up in step {}</small>", run.steps);
        for (const std::string& key : labels) row += wordCell(run.label(key));
        for (const std::size_t i : shown) row += numberCell(run.figures[i]);
        rows.push_back(std::move(row));
    }
    return {"Runs", std::move(introduction), tableOf(headings, rows, true)};
}

}  // namespace jostle::app
