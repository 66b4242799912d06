#include "app/viewer/physics/plot_csv.h"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

namespace jostle::app {
namespace {

/// A cell is empty where there is no figure.
void addCell(std::string& text, float value) {
    text += ',';
    if (std::isfinite(value)) fmt::format_to(std::back_inserter(text), "{}", value);
}

std::string asCell(std::string_view name) {
    if (name.find_first_of(",\"\r\n") == std::string_view::npos) return std::string(name);
    std::string text = "\"";
    for (const char letter : name) text.append(letter == '"' ? 2 : 1, letter);
    return text + '"';
}

}  // namespace

float separationAt(const Snapshot& snapshot, double time) {
    if (snapshot.fork && time >= snapshot.fork->time) {
        if (time == snapshot.fork->time) return 0;
        const SharedLog<Separation>& log = snapshot.fork->separation;
        const std::size_t place = log.countWhile([&](const Separation& item) { return item.time < time; });
        if (place < log.size()) return log[place].distance;
    }
    return std::numeric_limits<float>::quiet_NaN();
}

std::string plotsAsCsv(const Snapshot& snapshot) {
    std::string text = "branch,solver,step,time,steps";
    const auto out = std::back_inserter(text);
    for (const Series& series : seriesTable()) fmt::format_to(out, ",{}", series.key);
    text += ",separation_m";
    for (const std::string_view stage : kStageNames) {
        std::string key(stage);
        std::ranges::replace(key, ' ', '_');
        fmt::format_to(out, ",{}_s", key);
    }
    const Model& model = *snapshot.scene->model;
    std::size_t motors = 0;
    for (const auto& robot : model.robots) {
        for (const int joint : robot->joints) text += ',' + asCell("effort_share:" + model.jointNames[joint]);
        motors += robot->joints.size();
    }
    text += '\n';

    for (std::size_t branch = 0; branch < snapshot.worlds.size(); ++branch) {
        for (const Sample& sample : snapshot.worlds[branch].history.samples().items()) {
            fmt::format_to(out, "{},{},{},{},{}", branch == 0 ? 'A' : 'B', name(sample.solver), sample.step,
                           sample.time, sample.steps);
            for (const float value : sample.values) addCell(text, value);
            addCell(text, separationAt(snapshot, sample.time));
            for (const float ms : sample.stageMs) addCell(text, ms / 1000);
            for (std::size_t i = 0; i < motors; ++i) addCell(text, i < sample.efforts.size() ? sample.efforts[i] : NAN);
            text += '\n';
        }
    }
    return text;
}

}  // namespace jostle::app
