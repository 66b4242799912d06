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

/// A joint's name comes from a file. The prefix keeps a spreadsheet from reading it as a formula. One that expects
/// another separator would overlook the quotes, so those become spaces.
std::string effortColumn(std::string_view joint) {
    constexpr std::string_view kSeparators = ";\t\r\n";
    std::string text = "\"effort_share:";
    for (const char letter : joint)
        text.append(letter == '"' ? 2 : 1, kSeparators.find(letter) == std::string_view::npos ? letter : ' ');
    return text + '"';
}

}  // namespace

Separation separationAt(const Snapshot& snapshot, double time) {
    if (!snapshot.fork || time < snapshot.fork->time) return {time, std::numeric_limits<float>::quiet_NaN()};
    const SharedLog<Separation>& log = snapshot.fork->separation;
    const std::size_t count = log.countWhile([&](const Separation& item) { return item.time <= time; });
    return count > 0 ? log[count - 1] : Separation{snapshot.fork->time, 0};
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
        for (const int joint : robot->joints) text += ',' + effortColumn(model.jointNames[joint]);
        motors += robot->joints.size();
    }
    text += '\n';

    for (std::size_t branch = 0; branch < snapshot.worlds.size(); ++branch) {
        for (const Sample& sample : snapshot.worlds[branch].history.samples().items()) {
            fmt::format_to(out, "{},{},{},{},{}", branch == 0 ? 'A' : 'B', name(sample.solver), sample.step,
                           sample.time, sample.steps);
            for (const float value : sample.values) addCell(text, value);
            const Separation separation = separationAt(snapshot, sample.time);
            addCell(text, separation.time == sample.time ? separation.distance : NAN);
            for (const float ms : sample.stageMs) addCell(text, ms / 1000);
            for (std::size_t i = 0; i < motors; ++i) addCell(text, i < sample.efforts.size() ? sample.efforts[i] : NAN);
            text += '\n';
        }
    }
    return text;
}

}  // namespace jostle::app
