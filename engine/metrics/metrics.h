#pragma once

#include <memory>

#include "engine/report.h"

namespace jostle {

class Simulation;

/// The outcome of one step. docs/metrics.md defines each figure.
struct StepMetrics {
    double penetrationMean = 0;     ///< Over the moving bodies [m].
    double penetrationMax = 0;      ///< [m]
    double violation = 0;           ///< Share of the touching contacts and joints, 0 to 1.
    double energyDrift = 0;         ///< Since the meter began, as a share per second; positive is a gain.
    double jitter = 0;              ///< [m/s]
    double jointErrorMax = 0;       ///< [m]
    double jointAngleErrorMax = 0;  ///< [rad]
    double torqueCompliance = 1;    ///< Share of the position and velocity motors that were within their effort limits.
    double kineticEnergy = 0;       ///< [J]
    double potentialEnergy = 0;     ///< In gravity and in the joints' springs [J].
};

/// The same over all the steps measured.
struct RunMetrics {
    double penetrationMean = 0, penetrationMax = 0;
    double violation = 0;
    double energyDrift = 0;
    double jitter = 0;
    double jointErrorMax = 0, jointAngleErrorMax = 0;
    std::optional<double> torqueCompliance;  ///< None without such motors.
    double movedMax = 0;                     ///< Farthest that a body has been from where the meter first saw it [m].
};

/// Measures either solver alike, from poses, velocities and the forces applied.
class Meter {
public:
    /// Begins at the simulation's present state.
    explicit Meter(const Simulation& simulation);
    ~Meter();
    Meter(const Meter&) = delete;
    Meter& operator=(const Meter&) = delete;
    Meter(Meter&&) noexcept;
    Meter& operator=(Meter&&) noexcept;

    /// Call after every step. Energy that an edit brought in since the last call is not drift.
    /// A step that blew up is left out, and gives zeros.
    StepMetrics measure(const Simulation& simulation, const StepReport& report);

    [[nodiscard]] RunMetrics summary() const;

private:
    struct Ledger;
    std::unique_ptr<Ledger> ledger_;
};

}  // namespace jostle
