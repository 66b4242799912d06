#include "engine/model/params.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

namespace jostle {
namespace {

using enum ParamGroup;

constexpr std::array<std::string_view, 3> kPriorModes{"off", "on", "analytic"};
constexpr std::array<std::string_view, 3> kFrictionModels{"cone", "directions", "box"};

constexpr std::array kTable{
    ParamInfo{"substeps", "Substeps", "", "Least number of parts into which each step is divided.", Both,
              &Params::substeps, 1, 256, true},
    ParamInfo{"warm_start", "Warm start", "", "Start each solve from the forces of the step before.", Both,
              &Params::warmStart, 0, 1},
    ParamInfo{"margin", "Contact margin", "m",
              "A speculative contact is made within this gap, plus as far as the bodies can fall or travel in a step.",
              Both, &Params::margin, 0, 0.1, true},
    ParamInfo{"bounce_threshold", "Bounce threshold", "m/s",
              "Faster impacts always bounce. Slower ones do if gravity would not end the bounce within a step.", Both,
              &Params::bounceThreshold, 0.001, 5, true},
    ParamInfo{"continuous", "Continuous collision", "",
              "Look ahead along each body's way. Off, a fast body can pass through a thin one.", Both,
              &Params::continuous, 0, 1},
    ParamInfo{"sleeping", "Sleeping", "", "Stop simulating an island that is at rest, until something disturbs it.",
              Both, &Params::sleeping, 0, 1},
    ParamInfo{"sleep_speed", "Sleep speed", "m/s", "No point of an island that falls asleep is faster than this.", Both,
              &Params::sleepSpeed, 1e-6, 1, true},
    ParamInfo{"sleep_time", "Sleep time", "s", "How long an island must rest before it falls asleep.", Both,
              &Params::sleepTime, 0.05, 60, true},

    ParamInfo{"baseline_sweeps", "Sweeps", "", "Passes over all contacts in each substep.", Baseline,
              &Params::baselineSweeps, 1, 1000, true},
    ParamInfo{"baumgarte", "Baumgarte factor", "",
              "Share of the overlap that each substep turns into a separating velocity.", Baseline, &Params::baumgarte,
              0, 1},

    ParamInfo{"sweeps", "Sweeps", "",
              "Most passes over all clusters in each substep. Rescue and joint substeps take half as many.", Optimizer,
              &Params::sweeps, 1, 1000, true},
    ParamInfo{"tolerance", "Tolerance", "m/s", "Sweeps stop when the root mean square velocity error is below this.",
              Optimizer, &Params::tolerance, 0, 0.01, true},
    ParamInfo{"cluster_size", "Cluster size", "",
              "Most contact points solved jointly. The points of one pair of bodies always stay together.", Optimizer,
              &Params::clusterSize, 1, 8},
    ParamInfo{"inner_steps", "Inner steps", "",
              "Most steps inside a cluster in one sweep. Only clusters far worse than their island take more than one.",
              Optimizer, &Params::innerSteps, 1, 5},
    ParamInfo{"acceleration", "Conjugate gradients", "", "Accelerate the sweeps by nonsmooth conjugate gradients.",
              Optimizer, &Params::acceleration, 0, 1},
    ParamInfo{"newton_steps", "Newton steps", "",
              "Most interior-point steps on an island that the sweeps leave unsolved. 0 turns Newton off.", Optimizer,
              &Params::newtonSteps, 0, 100},
    ParamInfo{"newton_threshold", "Newton threshold", "m/s",
              "An island whose error stays above this goes to Newton. A resting one is steadied from a fiftieth of it.",
              Optimizer, &Params::newtonThreshold, 1e-7, 0.1, true},
    ParamInfo{"newton_budget", "Newton budget", "",
              "Scales the work that Newton may do. It counts operations, never time, so runs repeat.", Optimizer,
              &Params::newtonBudget, 0, 1000, true},
    ParamInfo{"rescue_substeps", "Rescue substeps", "",
              "Most substeps for an island that needs Newton and cannot have it within the budget. Its load decides "
              "how many.",
              Optimizer, &Params::rescueSubsteps, 1, 64, true},
    ParamInfo{"joint_substeps", "Joint substeps", "",
              "Substeps for an island with joints. It takes more while a jointed body spins fast.", Optimizer,
              &Params::jointSubsteps, 1, 64, true},
    ParamInfo{"projection_sweeps", "Projection sweeps", "",
              "Most passes that move bodies out of overlap after a step, without touching velocities.", Optimizer,
              &Params::projectionSweeps, 0, 200, true},
    ParamInfo{"dead_band", "Dead band", "m", "The velocity solve treats a gap or overlap smaller than this as zero.",
              Optimizer, &Params::deadBand, 0, 1e-3, true},

    ParamInfo{"rod_substeps", "Substeps", "",
              "Substeps for rods. They take more while one turns fast, and fewer where there are hundreds of elements.",
              Rods, &Params::rodSubsteps, 1, 64, true},
    ParamInfo{"smooth_rods", "Smooth contact", "",
              "Find rods' contacts on their true curves. Off, on straight segments, whose corners make forces jump.",
              Rods, &Params::smoothRods, 0, 1},

    ParamInfo{"friction_model", "Friction limit", "",
              "Coulomb's round cone, the best of a few fixed directions, or a bound on each tangent by itself.",
              Friction, &Params::friction, 0, 2, false, kFrictionModels},
    ParamInfo{"friction_directions", "Directions", "",
              "How many the friction model \"directions\" chooses among. An odd number is rounded up.", Friction,
              &Params::frictionDirections, 4, 64, true},

    ParamInfo{"prior", "First guess", "",
              "For a new contact: none, the learned prior, or the impulse that would stop it alone.", Learning,
              &Params::prior, 0, 2, false, kPriorModes},
    ParamInfo{"learning", "Learn while running", "",
              "Go on fitting the prior and the restitution of named materials. Off freezes them.", Learning,
              &Params::learning, 0, 1},
    ParamInfo{"prior_audit", "Count sweeps saved", "",
              "Also sweep without the first guesses, to compare. It changes no result, and costs time.", Learning,
              &Params::priorAudit, 0, 1},

    ParamInfo{"exact_tolerance", "Tolerance", "m/s",
              "Each island is solved until its root mean square velocity error is below this.", Exact,
              &Params::exactTolerance, 1e-12, 1e-3, true},
    ParamInfo{"exact_rounds", "Rounds", "",
              "Most rounds of its chain of methods on one island. Each is twice as long as the one before.", Exact,
              &Params::exactRounds, 1, 10},
};

}  // namespace

std::string_view name(SolverKind solver) {
    constexpr std::array<std::string_view, kSolvers.size()> kNames{"baseline", "optimizer", "exact"};
    return kNames[static_cast<std::size_t>(solver)];
}

double ParamInfo::get(const Params& params) const {
    return std::visit([&](auto member) { return static_cast<double>(params.*member); }, field);
}

void ParamInfo::set(Params& params, double value) const {
    std::visit(
        [&](auto member) {
            using Value = std::remove_reference_t<decltype(params.*member)>;
            if constexpr (std::is_floating_point_v<Value>) {
                params.*member = value;
            } else {
                params.*member = static_cast<Value>(std::lround(value));
            }
        },
        field);
}

std::string_view ParamInfo::wordFor(double value) const {
    if (choices.empty()) return value != 0 ? "on" : "off";
    return choices[static_cast<std::size_t>(std::lround(std::clamp(value, min, max)))];
}

std::span<const ParamInfo> paramTable() { return kTable; }

}  // namespace jostle
