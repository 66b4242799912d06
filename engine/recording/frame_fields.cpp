#include <algorithm>
#include <cstring>
#include <mutex>
#include <set>

#include "engine/base/require.h"
#include "engine/math/contact_frame.h"
#include "engine/model/motor_effort.h"
#include "engine/model/robot.h"
#include "engine/recording/fields.h"
#include "engine/recording/track.h"

namespace jostle::jrec {
namespace {

using namespace std::string_view_literals;

// docs/recordings.md lists these.
constexpr Rounding kPose{-24}, kVelocity{-20}, kPoint{-20}, kDirection{-14}, kCurvature{-14};
constexpr Rounding kLoad{{}, 14}, kDetail{{}, 8};

template <class T>
bool sameBits(const T& a, const T& b) {
    return std::memcmp(&a, &b, sizeof a) == 0;  // NOLINT(bugprone-*-memory-*): -0 and NaN count too.
}

/// A view that lasts as long as the program. Texts that no arm would show give an empty one.
std::string_view lasting(const std::string& text) {
    constexpr std::size_t kLongest = 200, kMost = 1000;
    static std::mutex mutex;
    static std::set<std::string> texts;
    const std::scoped_lock lock(mutex);
    if (text.size() > kLongest || (texts.size() >= kMost && !texts.contains(text))) return {};
    return *texts.insert(text).first;
}

}  // namespace

// The summary.

static void keep(const Field& field, PriorReport& r) {
    keepAll(field, r, "guesses", r.guesses, "kept", r.kept, "error", r.error, "plain_error", r.plainError,
            "sweeps_saved", r.sweepsSaved);
}

static void keep(const Field& field, SolveReport& r) {
    keepAll(field, r, "contacts", r.contacts, "islands", r.islands, "clusters", r.clusters, "sweeps", r.sweeps,
            "substeps", r.substeps, "newton_steps", r.newtonSteps, "starved_islands", r.starvedIslands, "residual",
            r.residual, "impact_loss", r.impactLoss, "resistance_loss", r.resistanceLoss, "prior", r.prior,
            "unsolved_islands", r.unsolvedIslands);
}

static void keep(const Field& field, RodReport& r) {
    keepAll(field, r, "contacts", r.contacts, "substeps", r.substeps, "sweeps", r.sweeps, "newton_steps", r.newtonSteps,
            "unsolved_islands", r.unsolvedIslands, "residual", r.residual, "friction_loss", r.frictionLoss,
            "impact_loss", r.impactLoss, "driven_work", r.drivenWork);
}

static void keep(const Field& field, StepReport& r) {
    keepAll(field, r, "solve", r.solve, "user_work", r.userWork, "drive_work", r.driveWork, "sleep_loss", r.sleepLoss,
            "sleeping_bodies", r.sleepingBodies, "total_ms", r.totalMs, "stage_ms", Apart{}, "blown_up", r.blownUp,
            "rods", r.rods, "device", Apart{});  // That tells of the device's buffers, and nothing of the run.
    const Field stages = field["stage_ms"];
    for (std::size_t i = 0; i < kStageNames.size(); ++i) keep(stages[kStageNames[i]], r.stageMs[i]);
}

static void keep(const Field& field, EnergyLedger& l) {
    keepAll(field, l, "kinetic", l.kinetic, "potential", l.potential, "at_start", l.atStart, "motor_work", l.motorWork,
            "user_work", l.userWork, "friction_loss", l.frictionLoss, "impact_loss", l.impactLoss, "unexplained",
            l.unexplained, "scale", l.scale);
}

static void keep(const Field& field, StepMetrics& m) {
    keepAll(field, m, "penetration_mean", m.penetrationMean, "penetration_max", m.penetrationMax, "violation",
            m.violation, "energy_drift", m.energyDrift, "jitter", m.jitter, "joint_error_max", m.jointErrorMax,
            "joint_angle_error_max", m.jointAngleErrorMax, "torque_compliance", m.torqueCompliance, "kinetic_energy",
            m.kineticEnergy, "potential_energy", m.potentialEnergy, "ledger", m.ledger, "deepest_a", m.deepestA,
            "deepest_b", m.deepestB);
}

static void keep(const Field& field, CrowdReading& r) {
    keepAll(field, r, "flow", r.flow, "density", r.density, "mean_speed", r.meanSpeed, "highest_compression",
            r.highestCompression, "loaded_contacts", r.loadedContacts, "passed", r.passed);
}

void keep(const Field& field, Summary& s) {
    FrameFigures& f = s.figures;
    keepAll(field, f, "step", f.step, "time", f.time, "solver", f.solver, "report", f.report, "metrics", f.metrics,
            "crowd", f.crowd, "efforts", f.efforts, "hash", f.hash);
    keepAll(field, s, "figures", Apart{}, "events", s.events, "inputs", s.inputs, "model", s.model);
}

Summary summaryOf(const FrameRecord& frame, std::span<const Input> inputs, int model) {
    Summary summary{
        {frame.step, frame.time, frame.params.solver, frame.report, frame.metrics, frame.crowd.reading, {}, frame.hash},
        frame.events,
        {inputs.begin(), inputs.end()},
        model};
    for (const auto& robot : frame.model->robots) {
        for (const int joint : robot->joints) {
            summary.figures.efforts.push_back(
                static_cast<float>(effortShare(frame.model->joints[joint], frame.joints[joint])));
        }
    }
    return summary;
}

// The rest.

static void keep(const Field& field, ContactState& state) {
    keepChoice(field, state, std::array{"open"sv, "stick"sv, "slip"sv, "unconverged"sv});
}

static void keep(const Field& field, ContactRecord& c) {
    keepAll(field, c, "a", c.a, "b", c.b, "point", c.point, "position", Rounded{c.position, kPoint}, "normal",
            Rounded{c.normal, kDirection}, "tangent1", Apart{}, "tangent2", Apart{}, "force", Rounded{c.force, kLoad},
            "gap", Rounded{c.gap, kLoad}, "friction", c.friction, "cluster", c.cluster, "feature", c.feature,
            "predicted", Rounded{c.predicted, kLoad}, "slip", Rounded{c.slip, kDetail}, "residual",
            Rounded{c.residual, kDetail}, "age", c.age, "state", c.state, "along_a", Rounded{c.alongA, kPoint},
            "along_b", Rounded{c.alongB, kPoint});

    // They are stored only if they do not follow from the normal.
    const Mat3 usual = contactFrame(c.normal);
    std::pair tangents{usual.column[1], usual.column[2]};
    std::optional<std::pair<Vec3, Vec3>> unusual;
    if (!field.reading() && tangents != std::pair(c.tangent1, c.tangent2)) unusual.emplace(c.tangent1, c.tangent2);
    keep(field["tangents"].roundedTo(kDirection), unusual);
    if (field.reading()) std::tie(c.tangent1, c.tangent2) = unusual.value_or(tangents);
}

static void keep(const Field& field, MotorCommand& c) {
    keepAll(field, c, "given", c.given, "target", c.target, "speed", c.speed, "feed_forward", c.feedForward,
            "acceleration", c.acceleration);
}

static void keep(const Field& field, JointState& s) {
    // The guesses serve only the next solve.
    keepAll(field, s, "angle", Rounded{s.angle, kPose}, "speed", Rounded{s.speed, kVelocity}, "command", s.command,
            "force", Rounded{s.force, kLoad}, "torque", Rounded{s.torque, kLoad}, "motor_effort", s.motorEffort,
            "saturated", s.saturated, "motor_work", Rounded{s.motorWork, kLoad}, "loss", Rounded{s.loss, kLoad},
            "guesses", Apart{}, "", Apart{}, "", Apart{}, "", Apart{}, "", Apart{});
}

static void keep(const Field& field, Trajectory& t) { keepAll(field, t, "points", t.points, "interval", t.interval); }

static void keep(const Field& field, TaskStage& stage) {
    keepChoice(field, stage,
               std::array{"deciding"sv, "reaching"sv, "gripping"sv, "carrying"sv, "releasing"sv, "parking"sv});
}

static void keep(const Field& field, TaskState& t) {
    keepAll(field, t, "stage", t.stage, "transfer", t.transfer, "elapsed", t.elapsed, "pause", t.pause, "attempts",
            t.attempts, "passed_over", t.passedOver, "seed", t.seed, "trajectory", t.trajectory, "time", t.time, "rate",
            t.rate, "braking", t.braking, "found", t.found, "in_hand", t.inHand, "bound", t.bound, "putting_back",
            t.puttingBack, "lost_for", t.lostFor);
}

static void keep(const Field& field, ArmState& a) {
    std::string phase(a.phase);
    keepAll(field, a, "command", a.command, "positions", a.positions, "speeds", a.speeds, "target_in_reach",
            a.targetInReach, "target_tries", a.targetTries, "target_rested", a.targetRested, "held", a.held,
            "load_share", a.loadShare, "task", a.task, "phase", phase, "cycles", a.cycles, "drops", a.drops);
    if (field.reading()) a.phase = lasting(phase);
}

static void keep(const Field& field, Walker& w) {
    keepAll(field, w, "facing", Rounded{w.facing, kDirection}, "walked", Rounded{w.walked, kDirection}, "compression",
            Rounded{w.compression, kDetail}, "heading", Rounded{w.heading, kDirection});
}

static void keep(const Field& field, CrowdState& c) { keepAll(field, c, "walkers", c.walkers, "reading", Apart{}); }

static void keep(const Field& field, Convergence& c) {
    keepAll(field, c, "sweeps", Rounded{c.sweeps, kDetail}, "newton", Rounded{c.newton, kDetail});
}

static void keep(const Field& field, IslandReport& r) {
    keepAll(field, r, "sweeps", r.sweeps, "newton_steps", r.newtonSteps, "substeps", r.substeps, "residual",
            Rounded{r.residual, kDetail}, "tolerance", Rounded{r.tolerance, kDetail}, "capped", r.capped, "starved",
            r.starved, "curve", r.curve);
}

static void keep(const Field& field, GuessRecord& g) {
    keepAll(field, g, "predicted", Rounded{g.predicted, kDetail}, "solved", Rounded{g.solved, kDetail}, "kept", g.kept);
}

static void keep(const Field& field, BounceMemory& b) {
    keepAll(field.withoutNan(), b, "pair", b.pair, "shift", b.shift, "simulated", b.simulated, "taught", b.taught,
            "taught_weight", b.taughtWeight, "taught_moment", b.taughtMoment, "last_closing", b.lastClosing,
            "last_parting", b.lastParting);
}

static void keep(const Field& field, SolveDetails& s) {
    keepAll(field, s, "island_of", s.islandOf, "islands", s.islands, "curves", s.curves, "guesses", s.guesses);
}

/// A step begins as the last frame ended, but for the bodies that an input has put somewhere.
template <class T>
static void keepStart(const Field& field, std::vector<T>& start, const std::vector<T>& last) {
    std::vector<std::pair<int, T>> changes;
    for (int i = 0; i < std::ssize(start); ++i) {
        if (i >= std::ssize(last) || !sameBits(start[i], last[i])) changes.emplace_back(i, start[i]);
    }
    const std::size_t count = field.length(start.size(), sizeof(T));
    keep(field["changes"], changes);
    if (!field.reading()) return;
    start = last;
    start.resize(count);
    for (const auto& [body, value] : changes) {
        require(body >= 0 && body < std::ssize(start), "a frame moves a body that it does not have");
        start[body] = value;
    }
}

static void keepFrame(const Field& root, FrameRecord& f, const Precedent& last) {
    // Those apart are in the summary, or below.
    keepAll(root, f, "step", Apart{}, "time", Apart{}, "model", Apart{}, "params", f.params, "before", Apart{}, "poses",
            Rounded{f.poses, kPose}, "velocities_before", Apart{}, "velocities", Rounded{f.velocities, kVelocity},
            "contacts", Apart{}, "joints", f.joints, "asleep", f.asleep, "arms", f.arms, "crowd", f.crowd, "report",
            Apart{}, "solve", f.solve, "metrics", Apart{}, "events", Apart{}, "hash", Apart{}, "bounces", f.bounces,
            "prior", f.prior, "curvatures_before", Apart{}, "curvatures", Rounded{f.curvatures, kCurvature});
    keep(root["contacts"].withoutNan(), f.contacts);
    keepStart(root["before"].roundedTo(kPose), f.before, last.poses);
    keepStart(root["velocities_before"].roundedTo(kVelocity), f.velocitiesBefore, last.velocities);
    keepStart(root["curvatures_before"].roundedTo(kCurvature), f.curvaturesBefore, last.curvatures);
}

void writeFrame(const Field& root, const FrameRecord& frame, const Precedent& last) {
    const Field continues = root["contacts"][kContinues];
    auto passed = last.contacts.begin();
    for (const ContactRecord& contact : frame.contacts) {
        const auto found = std::lower_bound(passed, last.contacts.end(), keyOf(contact));
        const bool same = found != last.contacts.end() && *found == keyOf(contact);
        write(continues, same ? found + 1 - passed : 0);
        if (same) passed = found + 1;
    }
    keepFrame(root, const_cast<FrameRecord&>(frame), last);
}

Precedent precedentOf(const FrameRecord& frame) {
    Precedent precedent{frame.poses, frame.velocities, std::vector<ContactKey>(frame.contacts.size()),
                        frame.curvatures};
    std::ranges::transform(frame.contacts, precedent.contacts.begin(), keyOf);
    return precedent;
}

void readFrame(const Field& root, FrameRecord& frame, const Precedent& last) { keepFrame(root, frame, last); }

Precedent readPrecedent(const Field& root) {
    Precedent precedent;
    keep(root["poses"], precedent.poses);
    keep(root["velocities"], precedent.velocities);
    keep(root["curvatures"], precedent.curvatures);
    return precedent;
}

}  // namespace jostle::jrec
