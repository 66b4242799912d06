#include "tests/diagnosis/watched.h"

#include <algorithm>
#include <format>
#include <stdexcept>

namespace jostle::test {

void Watched::step() {
    const FrameRecord& frame = observer.observe(simulation, simulation.step());
    events.insert(events.end(), frame.events.begin(), frame.events.end());
}

Watched& Watched::runTo(double time) {
    while (simulation.time() < time - 1e-9 && !observer.frame().report.blownUp) step();
    return *this;
}

void Watched::take(const Input& input) {
    inputs_.emplace_back(simulation.steps(), input);
    simulation.take(input);
    observer.refresh(simulation);
}

const Event& Watched::first(EventKind kind) const {
    const auto event = std::ranges::find(events, kind, &Event::kind);
    if (event != events.end()) return *event;
    throw std::runtime_error(std::format("no {} among:\n{}", kEventKeys[static_cast<std::size_t>(kind)], log()));
}

int Watched::count(EventKind kind) const { return static_cast<int>(std::ranges::count(events, kind, &Event::kind)); }

Watched Watched::trying(const Event& event, const Remedy& remedy) const {
    Watched fork(start_.model(), start_.params());
    auto logged = inputs_.begin();
    while (fork.simulation.steps() < simulation.steps() && !fork.observer.frame().report.blownUp) {
        for (; logged != inputs_.end() && logged->first == fork.simulation.steps(); ++logged) fork.take(logged->second);
        if (fork.simulation.steps() == event.forkStep) {
            fork.events.clear();
            for (const Input& input : remedy.inputs) fork.take(input);
        }
        fork.step();
    }
    return fork;
}

BodyIndex Watched::body(std::string_view name) const {
    const std::vector<BodyInfo>& info = simulation.model().info;
    const auto found = std::ranges::find_if(info, [&](const BodyInfo& it) { return it.name.ends_with(name); });
    if (found == info.end()) throw std::runtime_error(std::format("no body is called {}", name));
    return static_cast<BodyIndex>(found - info.begin());
}

std::string Watched::log() const {
    std::string text;
    for (const Event& event : events) {
        text += std::format("{} (fork {}) {}/{}: {}. {}\n", event.step, event.forkStep,
                            kEventKeys[static_cast<std::size_t>(event.kind)], event.cause, event.summary,
                            event.explanation);
        for (const std::string& line : event.evidence) text += std::format("    - {}\n", line);
        for (const Remedy& remedy : event.remedies) text += std::format("    > {}\n", remedy.text);
    }
    return text;
}

bool cites(const Event& event, std::string_view words) {
    return std::ranges::any_of(event.evidence,
                               [&](const std::string& line) { return line.find(words) != std::string::npos; });
}

}  // namespace jostle::test
