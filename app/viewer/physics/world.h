#pragma once

#include "app/viewer/physics/snapshot.h"
#include "engine/simulation.h"

namespace jostle::app {

/// A simulation under one solver, and the measurements of it since that solver took over.
class World {
public:
    /// Goes on from `simulation` and its record, with `params`.
    World(Simulation simulation, Record record, const Params& params);

    /// Throws DeviceError, with nothing changed, if the device fails.
    void step(History& history);

    void apply(const Edit& edit);

    [[nodiscard]] Simulation& simulation() { return simulation_; }
    [[nodiscard]] const Simulation& simulation() const { return simulation_; }
    [[nodiscard]] const Record& record() const { return record_; }
    [[nodiscard]] SolverKind solver() const { return simulation_.params().solver; }
    [[nodiscard]] std::optional<BodyIndex> blownUp() const { return report_.blownUp; }

    /// Before its first step, the contacts are those that step will solve. After a blow-up, the poses are the last that
    /// made sense.
    [[nodiscard]] WorldSnapshot snapshot(bool withContacts) const;

private:
    Simulation simulation_;
    Record record_;
    double since_;
    Meter meter_;
    std::vector<Pose> before_;
    StepReport report_;
    std::int64_t measuredSteps_ = 0;
    std::deque<double> stepMs_;
};

}  // namespace jostle::app
