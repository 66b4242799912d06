#include "app/study/report/tables.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "app/study/claims.h"
#include "app/study/findings.h"
#include "app/study/grid.h"
#include "engine/io/csv_cell.h"
#include "engine/io/param_settings.h"

namespace jostle::app {
namespace {

constexpr int kVersion = 1;

using Runs = std::span<const RunResult>;

void addLabels(const Labels& labels, Json& row) {
    constexpr double kMostExact = 1e15;
    for (const auto& [key, text] : labels) {
        if (const auto whole = parseSetting(text, -kMostExact, kMostExact, true)) {
            row[key] = static_cast<std::int64_t>(*whole);
        } else if (const auto number = parseSetting(text, -kMostExact, kMostExact, false)) {
            row[key] = *number;
        } else {
            row[key] = text.empty() ? Json() : Json(text);
        }
    }
}

void addEstimate(const std::string& key, const Estimate& estimate, Json& row) {
    row[key] = estimate.value;
    row[key + "_low"] = estimate.low();
    row[key + "_high"] = estimate.high();
}

Json claimsTable(Runs runs) {
    Json table = Json::array();
    for (const Claim& claim : judgeClaims(runs)) {
        table.push_back({{"claim", claim.what},
                         {"group", claim.group},
                         {"published", claim.published},
                         {"measured", claim.measured},
                         {"bound", claim.bound},
                         {"value", claim.value},
                         {"p", claim.p},
                         {"verdict", name(claim.verdict)},
                         {"note", claim.note}});
    }
    return table;
}

Json comparisonsTable(Runs runs) {
    Json table = Json::array();
    for (const PairedMetric& one : compareAll(runs)) {
        Json row{{"group", one.group}, {"metric", infoOf(one.figure).key}, {"pairs", one.pairs}};
        addEstimate("baseline", one.baseline, row);
        addEstimate("optimizer", one.optimizer, row);
        addEstimate("difference", one.difference, row);
        row.update({{"t", one.difference.t()},
                    {"p", one.difference.pTwoSided()},
                    {"ratio", std::exp(one.logRatio.value)},
                    {"ratio_low", std::exp(one.logRatio.low())},
                    {"ratio_high", std::exp(one.logRatio.high())},
                    {"ratio_t", one.logRatio.t()},
                    {"ratio_p", one.logRatio.pTwoSided()},
                    {"baseline_median", one.baselineMedian},
                    {"optimizer_median", one.optimizerMedian},
                    {"better", one.wins},
                    {"worse", one.losses}});
        table.push_back(std::move(row));
    }
    return table;
}

Json lossesTable(Runs runs) {
    Json table = Json::array();
    for (const FigureInfo& info : metricTable()) {
        for (const auto& [baseline, optimizer] : lossesBy(runs, info.figure)) {
            table.push_back({{"metric", info.key},
                             {"scene", baseline->scene},
                             {"baseline", baseline->size(info.figure)},
                             {"optimizer", optimizer->size(info.figure)}});
        }
    }
    return table;
}

Json settingsTable(Runs runs) {
    Json table = Json::array();
    for (const Combination& setting : settingsOf(runs)) {
        Json row = Json::object();
        addLabels(setting.labels, row);
        row.update({{"runs", setting.runs}, {"blown_up", setting.blownUp}});
        for (const FigureInfo& info : figureTable()) addEstimate(std::string(info.key), setting[info.figure], row);
        table.push_back(std::move(row));
    }
    return table;
}

std::string cellOf(const Json& value) {
    if (value.is_string()) return textCell(value.get_ref<const std::string&>());
    const std::string text = value.dump();  // Which also gives null for what is not finite.
    return text == "null" ? "" : text;
}

}  // namespace

Json runsTable(const Study& study) {
    Json table = Json::array();
    for (const RunResult& run : study.runs) {
        Json row{{"run", run.index}, {"scene", run.scene}, {"solver", nullptr}};
        addLabels(run.labels, row);
        row.update({{"solver", run.solver},
                    {"steps", run.steps},
                    {"blown_up", run.blownUp ? Json(*run.blownUp) : Json()},
                    {"state_hash", run.stateHash}});
        // What never repeats comes last, where it is easily cut off.
        for (const bool timed : {false, true}) {
            for (std::size_t i = 0; i < run.figures.size(); ++i) {
                if (figureTable()[i].timed == timed) row[figureTable()[i].key] = run.figures[i];
            }
        }
        table.push_back(std::move(row));
    }
    return table;
}

Json toJson(const Study& study) {
    std::set<std::string> machines;
    for (const RunResult& run : study.runs) machines.insert(run.machine);
    const StudyHead& head = study.head;
    Json json{{"version", kVersion},   {"kind", head.kind},   {"command", head.command},
              {"commit", head.commit}, {"build", head.build}, {"machines", machines}};
    if (head.kind == "suite") {
        json["claims"] = claimsTable(study.runs);
        json["comparisons"] = comparisonsTable(study.runs);
        json["losses"] = lossesTable(study.runs);
    } else {
        json["settings"] = settingsTable(study.runs);
    }
    json["runs"] = runsTable(study);
    return json;
}

std::string toCsv(const Json& table) {
    std::string header, rows;
    for (const Json& row : table) {
        header.clear();
        for (const auto& item : row.items()) {
            header += textCell(item.key()) + ',';
            rows += cellOf(item.value()) + ',';
        }
        header.back() = rows.back() = '\n';
    }
    return header + rows;
}

}  // namespace jostle::app
