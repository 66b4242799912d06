#include "engine/metrics/metrics.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "engine/base/bytes.h"
#include "engine/collision/overlap_finder.h"
#include "engine/metrics/energy.h"
#include "engine/metrics/energy_account.h"
#include "engine/model/joint_reading.h"
#include "engine/rod/world/rod_gauge.h"
#include "engine/simulation.h"

namespace jostle {
namespace {

constexpr double kAllowedAngle = 1e-3;  ///< The same at 10 cm from a joint [rad].
constexpr double kRestRadius = 1e-3;    ///< [m]
constexpr double kRestTime = 1 - 1e-9;  ///< A second, less the rounding in a sum of steps [s].

struct Mean {
    double sum = 0, count = 0;

    void add(double sample) {
        sum += sample;
        ++count;
    }
    void add(const Mean& other) {
        sum += other.sum;
        count += other.count;
    }
    [[nodiscard]] double value() const { return count > 0 ? sum / count : 0; }
};

/// The means that both a step and a whole run have.
struct Means {
    Mean depth, violation, restingSpeedSquared, compliance;
};

struct Whereabouts {
    Vec3 start;
    Vec3 last;            ///< As the last step left it. If it is elsewhere when the next begins, it was put there.
    Vec3 restPlace;       ///< The body has been within kRestRadius of it...
    double restTime = 0;  ///< ...for this long [s].
};

struct Overlap {
    std::pair<BodyIndex, BodyIndex> bodies;  ///< The lower index first.
    double depth = 0;                        ///< [m]
};

/// As a share of the ledger's scale, in each second.
double driftOf(double unexplained, const EnergyLedger& ledger, double elapsed) {
    return ledger.scale > 0 && elapsed > 0 ? unexplained / (ledger.scale * elapsed) : 0;
}

void measureJoints(const Simulation& simulation, Means& sums, StepMetrics& step) {
    const std::vector<Joint>& joints = simulation.model().joints;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        if (joints[i].removed) continue;
        const JointReading reading =
            readJoint(joints[i], simulation.jointStates()[i], simulation.poses(), simulation.velocities());
        sums.violation.add(reading.linearError > kAllowedError || reading.angularError > kAllowedAngle ? 1 : 0);
        const Motor& motor = joints[i].drive.motor;
        if ((motor.mode == MotorMode::Position || motor.mode == MotorMode::Velocity) && motor.maxEffort < HUGE_VAL) {
            sums.compliance.add(simulation.jointStates()[i].saturated ? 0 : 1);
        }
        step.jointErrorMax = std::max(step.jointErrorMax, reading.linearError);
        step.jointAngleErrorMax = std::max(step.jointAngleErrorMax, reading.angularError);
    }
}

bool hasStepped(const Simulation& simulation) { return simulation.startPoses().size() == simulation.poses().size(); }

}  // namespace

/// What a copy of a meter needs.
struct MeterMemory {
    std::vector<Whereabouts> whereabouts;
    std::vector<Overlap> overlaps;  ///< As the last step left them, sorted by pair.
    bool overlapsStale = false;     ///< A device measured that step, and kept them.
    EnergyLedger ledger;
    double elapsed = 0;  ///< [s]

    /// Since the summary began.
    struct Summary {
        double elapsedBefore = 0, unexplainedBefore = 0;
        Means means{};
        RunMetrics run{};
    } summary;
};

struct Meter::Books : MeterMemory {
    OverlapFinder finder;
    EnergyAccountant accountant;
    RodGauge rodGauge;
    std::vector<ContactRecord> ownContacts, bodyContacts;
    std::vector<double> depths, contactOverlaps;

    /// Begins to watch the bodies that are new.
    void admit(std::span<const Pose> poses) {
        for (const Pose& pose : poses.subspan(whereabouts.size())) {
            whereabouts.push_back({pose.position, pose.position, pose.position});
        }
    }

    /// Notes the overlaps among them for the next step's energy.
    std::span<const PairDistance> findTouchingPairs(const Model& model, std::span<const Pose> poses);

    void measureContacts(const Simulation& simulation, Means& sums, StepMetrics& step);
    void measureMotion(const Simulation& simulation, Means& sums);
    void measureEnergy(const Simulation& simulation, const StepReport& report, std::span<const ContactRecord> contacts,
                       StepMetrics& step);
};

std::span<const PairDistance> Meter::Books::findTouchingPairs(const Model& model, std::span<const Pose> poses) {
    const auto pairs = finder.find(model, poses, kTouchingGap);
    overlapsStale = false;
    overlaps.clear();
    for (const PairDistance& pair : pairs) {
        if (pair.gap < 0) overlaps.push_back({{pair.a, pair.b}, -pair.gap});
    }
    return pairs;
}

void Meter::Books::measureContacts(const Simulation& simulation, Means& sums, StepMetrics& step) {
    if (const StepFigures* figures = simulation.figures()) {
        const OverlapTally& tally = figures->overlaps;
        sums.depth.add(Mean{tally.depths, 1.0 * tally.bodies});
        sums.violation.add(Mean{1.0 * tally.violating, 1.0 * tally.touching});
        step.penetrationMax = tally.deepest;
        step.deepestA = tally.deepestA;
        step.deepestB = tally.deepestB;
        overlapsStale = true;
        return;
    }
    const Model& model = simulation.model();
    const auto now = simulation.poses();
    depths.assign(model.bodies.size(), 0);
    double deepest = 0;
    const auto noteGap = [&](BodyIndex a, BodyIndex b, double gap) {
        for (const BodyIndex i : {a, b}) depths[i] = std::max(depths[i], -gap);
        if (-gap <= deepest) return;
        deepest = -gap;
        step.deepestA = a;
        step.deepestB = b;
    };
    for (const rod::Meeting& meeting : rodGauge.find(model, now, simulation.rods(), kTouchingGap)) {
        noteGap(meeting.a.body, meeting.b.body, meeting.gap);
        sums.violation.add(-meeting.gap > kAllowedError ? 1 : 0);
    }
    for (const PairDistance& pair : findTouchingPairs(model, now)) {
        noteGap(pair.a, pair.b, pair.gap);
        const Vec3 velocity = relativeVelocity(now, simulation.velocities(), pair.a, pair.b, pair.position);
        sums.violation.add(violates(pair.gap, pair.normal, velocity) ? 1 : 0);
    }
    for (std::size_t i = 0; i < depths.size(); ++i) {
        if (!model.movesByForces(static_cast<BodyIndex>(i)) || model.info[i].carrier) continue;
        sums.depth.add(depths[i]);
        step.penetrationMax = std::max(step.penetrationMax, depths[i]);
    }
}

void Meter::Books::measureMotion(const Simulation& simulation, Means& sums) {
    const Model& model = simulation.model();
    const auto before = simulation.startPoses(), now = simulation.poses();
    const auto velocities = simulation.velocities();
    admit(before);
    for (std::size_t i = 0; i < now.size(); ++i) {
        if (!model.bodies[i].moves() || model.info[i].carrier) continue;
        const Vec3 &from = before[i].position, &position = now[i].position;
        Whereabouts& body = whereabouts[i];
        if (from != body.last) body = {from, from, from};
        body.last = position;
        summary.run.movedMax = std::max(summary.run.movedMax, norm(position - body.start));
        body.restTime += model.dt;
        if (norm(position - body.restPlace) > kRestRadius) body = {body.start, position, position};
        // A sleeper is not simulated, so its stillness is no credit to the solver.
        if (body.restTime < kRestTime || simulation.asleep(static_cast<BodyIndex>(i))) continue;
        // A solver may move a body without giving it a velocity, which shakes just as visibly.
        const Vec3 seenVelocity = (position - from) / model.dt;
        sums.restingSpeedSquared.add(std::max(squaredNorm(velocities[i].linear), squaredNorm(seenVelocity)));
    }
}

void Meter::Books::measureEnergy(const Simulation& simulation, const StepReport& report,
                                 std::span<const ContactRecord> contacts, StepMetrics& step) {
    if (simulation.model().rods) {  // Their contacts' work is in the report.
        bodyContacts.clear();
        std::ranges::remove_copy_if(contacts, std::back_inserter(bodyContacts), &ContactRecord::onRod);
        contacts = bodyContacts;
    }
    if (simulation.figures() != nullptr) {
        contacts = {};
    } else if (overlapsStale && hasStepped(simulation)) {
        findTouchingPairs(simulation.model(), simulation.startPoses());
    }
    contactOverlaps.resize(contacts.size());
    auto overlap = overlaps.begin();
    for (std::size_t i = 0; i < contacts.size(); ++i) {
        const std::pair bodies{contacts[i].a, contacts[i].b};
        while (overlap != overlaps.end() && overlap->bodies < bodies) ++overlap;
        contactOverlaps[i] = overlap != overlaps.end() && overlap->bodies == bodies ? overlap->depth : 0;
    }
    if (hasStepped(simulation)) {
        accountant.book(simulation, report, contacts, contactOverlaps, ledger);
        elapsed += simulation.model().dt;
    }
    step.ledger = ledger;
    step.kineticEnergy = ledger.kinetic;
    step.potentialEnergy = ledger.potential;
    step.energyDrift = driftOf(ledger.unexplained, ledger, elapsed);
}

Meter::Meter(const Simulation& simulation) : books_(std::make_unique<Books>()) {
    books_->admit(simulation.poses());
    books_->ledger = openLedger(simulation);
    books_->overlapsStale = simulation.device() != nullptr;
    if (!books_->overlapsStale) books_->findTouchingPairs(simulation.model(), simulation.poses());
}

Meter::Meter(const Meter& other) : books_(std::make_unique<Books>()) {
    static_cast<MeterMemory&>(*books_) = static_cast<const MeterMemory&>(*other.books_);
}

Meter& Meter::operator=(const Meter& other) { return *this = Meter(other); }
Meter::~Meter() = default;
Meter::Meter(Meter&&) noexcept = default;
Meter& Meter::operator=(Meter&&) noexcept = default;

StepMetrics Meter::measure(const Simulation& simulation, const StepReport& report) {
    if (!report.blownUp && simulation.figures() == nullptr) simulation.contacts(books_->ownContacts);
    return measure(simulation, report, books_->ownContacts);
}

StepMetrics Meter::measure(const Simulation& simulation, const StepReport& report,
                           std::span<const ContactRecord> contacts) {
    if (report.blownUp) return {.ledger = books_->ledger};
    StepMetrics step;
    Means sums;
    books_->measureEnergy(simulation, report, contacts, step);  // While the overlaps are still those before the step.
    books_->measureContacts(simulation, sums, step);
    measureJoints(simulation, sums, step);
    if (hasStepped(simulation)) books_->measureMotion(simulation, sums);
    step.penetrationMean = sums.depth.value();
    step.violation = sums.violation.value();
    step.jitter = std::sqrt(sums.restingSpeedSquared.value());
    if (sums.compliance.count > 0) step.torqueCompliance = sums.compliance.value();

    Means& means = books_->summary.means;
    means.compliance.add(sums.compliance);
    means.depth.add(sums.depth);
    means.violation.add(sums.violation);
    means.restingSpeedSquared.add(sums.restingSpeedSquared);
    RunMetrics& run = books_->summary.run;
    run.penetrationMax = std::max(run.penetrationMax, step.penetrationMax);
    run.jointErrorMax = std::max(run.jointErrorMax, step.jointErrorMax);
    run.jointAngleErrorMax = std::max(run.jointAngleErrorMax, step.jointAngleErrorMax);
    return step;
}

const EnergyLedger& Meter::ledger() const { return books_->ledger; }

std::size_t Meter::bytes() const { return sizeof(Books) + bytesOf(books_->whereabouts, books_->overlaps); }

void Meter::restartSummary() {
    books_->summary = {books_->elapsed, books_->ledger.unexplained};
    for (Whereabouts& body : books_->whereabouts) body.start = body.last;
}

RunMetrics Meter::summary() const {
    const auto& [elapsedBefore, unexplainedBefore, means, maxima] = books_->summary;
    RunMetrics run = maxima;
    run.penetrationMean = means.depth.value();
    run.violation = means.violation.value();
    run.energyDrift =
        driftOf(books_->ledger.unexplained - unexplainedBefore, books_->ledger, books_->elapsed - elapsedBefore);
    run.jitter = std::sqrt(means.restingSpeedSquared.value());
    if (means.compliance.count > 0) run.torqueCompliance = means.compliance.value();
    return run;
}

}  // namespace jostle
