#pragma once

#include <memory>
#include <span>

#include "engine/report.h"

namespace jostle {

class Simulation;

/// Where the energy has come from and gone since the meter began [J]. It always holds that
///     kinetic + potential = atStart + motorWork + userWork - frictionLoss - impactLoss + unexplained.
struct EnergyLedger {
    double kinetic = 0, potential = 0, atStart = 0;
    double motorWork = 0;     ///< Of motors, kinematic bodies and a crowd's legs.
    double userWork = 0;      ///< Of grabs, and what edits brought in or took out.
    double frictionLoss = 0;  ///< With rolling resistance, and joints' friction and damping.
    double impactLoss = 0;
    double unexplained = 0;
    double scale = 0;  ///< The energy of which StepMetrics::energyDrift is a share.
};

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
    EnergyLedger ledger{};
    BodyIndex deepestA = kWorld, deepestB = kWorld;  ///< The pair with the deepest overlap, if any has one.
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

    /// A copy goes on alike, and leaves the scratch memory behind.
    Meter(const Meter& other);
    Meter& operator=(const Meter& other);
    Meter(Meter&&) noexcept;
    Meter& operator=(Meter&&) noexcept;

    /// Call after every step. Energy that an edit brought in since the last call is not drift.
    /// A step that blew up is left out, and gives zeros but for the ledger.
    StepMetrics measure(const Simulation& simulation, const StepReport& report);

    /// The same, for a caller that already has the simulation's contacts.
    StepMetrics measure(const Simulation& simulation, const StepReport& report,
                        std::span<const ContactRecord> contacts);

    [[nodiscard]] RunMetrics summary() const;

    /// As the last step left it, or before any as the meter began.
    [[nodiscard]] const EnergyLedger& ledger() const;

    /// From now on summary() covers only the later steps. Each step's figures and the ledger go on as they were.
    void restartSummary();

    /// The memory that a copy takes.
    [[nodiscard]] std::size_t bytes() const;

private:
    struct Books;
    std::unique_ptr<Books> books_;
};

}  // namespace jostle
