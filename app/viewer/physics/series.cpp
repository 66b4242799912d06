#include "app/viewer/physics/history.h"

namespace jostle::app {
namespace {

using Step = const StepFigures&;
using enum Series::Kind;

constexpr bool kLog = true, kLinear = false;

double ratio(double part, double whole) { return whole > 0 ? part / whole : NAN; }

constexpr std::array<Series, kSeriesCount> kSeries{{
    {"penetration_mean_m", "Penetration", "m", "Each moving body's deepest overlap, as a mean over the bodies.", kLog,
     1e-9, Mean, [](Step s) { return s.metrics.penetrationMean; }},
    {"jitter_m_per_s", "Jitter", "m/s",
     "Root mean square speed of the bodies that have stayed within 1 mm for a second. Blank while there are none.",
     kLog, 1e-9, Mean, [](Step s) { return shownJitter(s.metrics.jitter); }},
    {"step_time_s", "Step time", "s", "Wall time of one whole step, collision detection included.", kLog, 1e-6, Mean,
     [](Step s) { return s.report.totalMs / 1000; }},
    {"energy_drift_percent_per_s", "Energy drift", "%/s",
     "Change in energy that friction, impacts and your own pushing do not explain. Positive is a gain; a logarithmic "
     "plot shows its size.",
     kLog, 1e-3, Mean, [](Step s) { return 100 * s.metrics.energyDrift; }},
    {"violation_percent", "Constraint violation", "%",
     "Share of the touching contacts and joints that are over 0.1 mm out, or close faster than 1 mm/s.", kLinear, 1e-2,
     Mean, [](Step s) { return 100 * s.metrics.violation; }},
    {"penetration_max_m", "Deepest penetration", "m", "The deepest overlap of any two bodies.", kLog, 1e-9, Peak,
     [](Step s) { return s.metrics.penetrationMax; }},
    {"joint_error_max_m", "Joint error", "m", "The widest gap in any joint.", kLog, 1e-9, Peak,
     [](Step s) { return s.metrics.jointErrorMax; }},
    {"kinetic_energy_j", "Kinetic energy", "J", "Of all bodies, turning included.", kLog, 1e-12, Mean,
     [](Step s) { return s.metrics.kineticEnergy; }},
    {"residual_m_per_s", "Solver residual", "m/s",
     "Root mean square velocity error of the worst island, by the solver's own account.", kLog, 1e-9, Peak,
     [](Step s) { return s.report.solve.residual; }},
    {"sweeps", "Sweeps", "", "The most that any island took, over all its substeps.", kLinear, 1, Mean,
     [](Step s) { return static_cast<double>(s.report.solve.sweeps); }},
    {"contacts", "Contacts", "", "Contact points, open speculative ones included.", kLinear, 1, Mean,
     [](Step s) { return static_cast<double>(s.report.solve.contacts); }},
    {"flow_per_s", "Flow", "/s", "People who cross the layout's counting lines in a second.", kLinear, 0.1, Mean,
     [](Step s) { return s.crowd.flow; }},
    {"density_per_m2", "Density", "/m²", "People on a square metre, at the busiest place.", kLinear, 0.1, Mean,
     [](Step s) { return s.crowd.density; }},
    {"compression_max_n", "Highest compression", "N",
     "The largest force with which other people and walls squeeze one person.", kLinear, 1, Peak,
     [](Step s) { return s.crowd.highestCompression; }},
    {"walking_speed_m_per_s", "Walking speed", "m/s", "Along each person's way, as a mean over the people.", kLinear,
     1e-3, Mean, [](Step s) { return s.crowd.meanSpeed; }},
    {"pushing_pairs", "Pairs that push", "", "Pairs of people whose contact bears load.", kLinear, 1, Mean,
     [](Step s) { return static_cast<double>(s.crowd.loadedContacts); }},
    {"torque_compliance_percent", "Torque compliance", "%",
     "Share of the motors whose limit allows the effort that they need to follow their command.", kLinear, 1, Mean,
     [](Step s) { return 100 * s.metrics.torqueCompliance; }},
    {"potential_energy_j", "Potential energy", "J",
     "In gravity and springs, less all the energy that the scene began with.", kLinear, 1e-9, Total,
     [](Step s) { return s.metrics.ledger.potential - s.metrics.ledger.atStart; }},
    {"motor_work_j", "Work of motors", "J", "Done so far by motors, kinematic bodies and a crowd's legs.", kLinear,
     1e-9, Total, [](Step s) { return s.metrics.ledger.motorWork; }},
    {"user_work_j", "Your work", "J", "Done so far by your grabs, with what your edits brought in or took out.",
     kLinear, 1e-9, Total, [](Step s) { return s.metrics.ledger.userWork; }},
    {"friction_loss_j", "Lost to friction", "J",
     "So far, with rolling resistance and the joints' friction and damping.", kLinear, 1e-9, Total,
     [](Step s) { return s.metrics.ledger.frictionLoss; }},
    {"impact_loss_j", "Lost to impacts", "J", "So far, by their restitution.", kLinear, 1e-9, Total,
     [](Step s) { return s.metrics.ledger.impactLoss; }},
    {"unexplained_energy_j", "Unexplained energy", "J", "What the solver has made so far or, if negative, has lost.",
     kLinear, 1e-9, Total, [](Step s) { return s.metrics.ledger.unexplained; }},
    {"guess_error_percent", "Error of the guesses", "%",
     "Root mean square error of the first guesses for new contacts. Guessing zero gives 100 %.", kLinear, 1, Mean,
     [](Step s) { return 100 * std::sqrt(ratio(s.report.solve.prior.error, s.report.solve.prior.plainError)); }},
    {"guesses_kept_percent", "Guesses kept", "%", "Share of those guesses that did better than zero, and were used.",
     kLinear, 1, Mean, [](Step s) { return 100 * ratio(s.report.solve.prior.kept, s.report.solve.prior.guesses); }},
    {"sweeps_saved", "Sweeps saved", "",
     "By the guesses, as a mean over them. It is 0 unless \"Count sweeps saved\" is on in the Learning tab.", kLinear,
     0.1, Mean, [](Step s) { return s.report.solve.prior.guesses > 0 ? s.report.solve.prior.sweepsSaved : NAN; }},
}};

}  // namespace

const std::array<Series, kSeriesCount>& seriesTable() { return kSeries; }

}  // namespace jostle::app
