#pragma once

#include "engine/diagnosis/observer.h"
#include "engine/io/scene.h"
#include "engine/simulation.h"

namespace jostle::test {

/// A run, and the events that it has raised.
class Watched {
public:
    Watched(const Model& model, const Params& params)
        : simulation(model, params), observer(simulation), start_(simulation) {}
    explicit Watched(const Scene& scene) : Watched(scene.model, scene.params) {}

    /// Up to that time [s], unless it blows up.
    Watched& runTo(double time);

    void take(const Input& input);

    /// Fails the test if there is none.
    [[nodiscard]] const Event& first(EventKind kind) const;
    [[nodiscard]] int count(EventKind kind) const;

    /// Branch B of the fork that tries the remedy, at the time that this run has reached.
    [[nodiscard]] Watched trying(const Event& event, const Remedy& remedy) const;

    [[nodiscard]] BodyIndex body(std::string_view name) const;
    [[nodiscard]] const Vec3& position(BodyIndex body) const { return simulation.poses()[body].position; }

    /// All that the events say, for a failure's message.
    [[nodiscard]] std::string log() const;

    Simulation simulation;
    Observer observer;
    std::vector<Event> events;

private:
    void step();

    Simulation start_;
    std::vector<std::pair<std::int64_t, Input>> inputs_;
};

/// Whether one of the event's pieces of evidence has these words.
bool cites(const Event& event, std::string_view words);

}  // namespace jostle::test
