#include "engine/rod/world/rod_stage.h"

#include <utility>

#include "engine/math/contact_frame.h"
#include "engine/rod/world/assembly.h"
#include "engine/rod/world/rod_model.h"
#include "engine/solver/pass.h"
#include "engine/state.h"

namespace jostle {
namespace {

using namespace rod;

/// A step's work is counted in helices that take a substep. The usual substeps, and those for fast turns, stay within
/// these.
constexpr int kUsualWork = 640, kMostWork = 2560, kClothoidWork = 4;
constexpr int kMostSubsteps = 32;
constexpr double kSubstepTurn = 0.1;  ///< More than this in a substep asks for more of them [rad].

/// A substep that turns more is solved again, with the tensions that it found. A slack rope has come taut [rad].
constexpr double kJerkTurn = 0.2;
constexpr int kMostTries = 3;

constexpr double kSolverBudget = 2e6;  ///< In a step; see ImpulseSolver::solve().

constexpr double kMostPinTravel = 0.1;  ///< To close its error in one substep, in lengths of an element.

constexpr int kElementsPerTask = 128;

/// One rod's scratch data.
struct Strand {
    Six impulse{};  ///< On its clamp.
    bool sound = true;
    std::vector<Vec3> nodeVelocities;
    std::vector<Arc> arcs;
    Wrench load;
    double loss = 0;
};

/// Such a rod has blown up, and finding where its coils meet would take minutes.
bool isOverwound(std::span<const Arc> arcs) {
    return std::ranges::any_of(arcs, [](const Arc& arc) { return arc.mostBend() * arc.length > 2 * kMostElementTurn; });
}

}  // namespace

class RodStage::Work {
public:
    std::span<const Wrench> advance(const Model& model, const Params& params, State& state,
                                    std::span<const Wrench> loads, RodReport& report, StageClock& clock) {
        begin(model, params, state, loads);
        report.substeps = chooseSubsteps();
        h_ = model.dt / report.substeps;
        const int tries = std::clamp(kMostWork / work_ / report.substeps, 1, kMostTries);
        for (int substep = 0; substep < report.substeps; ++substep) {
            for (int attempt = 0; attempt == 0 || (attempt < tries && state.rods.fastestTurn * h_ > kJerkTurn);
                 ++attempt) {
                if (!moveFreely()) return loads;
                clock.lap(Stage::Integration);
                findContacts();
                clock.lap(Stage::NarrowPhase);
                link();
                clock.lap(Stage::Setup);
                solve(report);
                clock.lap(Stage::Sweeps);
                balance();
            }
            book(report, substep == 0);
            project();
            clock.lap(Stage::Projection);
            commit(report);
        }
        clock.lap(Stage::Integration);
        return partners_.handOver(state);
    }

    void finish(State& state) {
        partners_.finish(state);
        forRods([&](int i, const Rod& rod) {
            Stepper& stepper = steppers_[i];
            if (!strands_[i].sound) {
                state.velocities[rod.tip].linear.x = NAN;
                return;
            }
            if (!sound_) return;
            const Pose clamp = rod.clampAt(state.poses);
            if (partners_.placeOf(rod.clampBody) >= 0) {
                const Pose foreseen = rod.clampAt(partners_.poses);
                const std::span<double> none = scaledOf(rod, coasted_);
                std::ranges::fill(none, 0);
                stepper.shift(none, {clamp.position - foreseen.position,
                                     toRotationVector(clamp.orientation * conjugate(foreseen.orientation))});
            }
            placeTip(layArcs(rod.filament, clamp, rod.knotsIn(state.rods.curvatures), strands_[i].arcs),
                     state.poses[rod.tip]);
            state.velocities[rod.tip] = stepper.twistOfNode(rod.filament.elements);
            if (isOverwound(strands_[i].arcs)) state.velocities[rod.tip].linear.x = NAN;
        });
    }

private:
    void begin(const Model& model, const Params& params, State& state, std::span<const Wrench> loads) {
        model_ = &model;
        params_ = &params;
        state_ = &state;
        rods_ = model.rods.get();
        steppers_.resize(rods_->all.size());
        strands_.resize(rods_->all.size());
        views_.resize(rods_->all.size());
        partners_.begin(model, params, state, loads);
        work_ = 0;
        for (const Rod& rod : rods_->all) {
            work_ += rod.filament.elements * (rod.filament.isClothoid() ? kClothoidWork : 1);
            for (const BodyIndex holder : {rod.clampBody, rod.pin ? rod.pin->body : kWorld}) {
                partners_.admit(holder);
                engage(holder);
            }
        }
        std::ranges::fill(state.rods.loads, RodLoads{});
    }

    [[nodiscard]] int chooseSubsteps() const {
        int substeps = std::max(params_->substeps, std::clamp(kUsualWork / work_, 1, params_->rodSubsteps));
        const int most = std::min(kMostWork / work_, kMostSubsteps);
        while (2 * substeps <= most && state_->rods.fastestTurn * model_->dt > substeps * kSubstepTurn) substeps *= 2;
        return substeps;
    }

    template <class Visit>
    void forRods(const Visit& visit) {
        const int count = sizeOf(rods_->all);
        const int chunk = static_cast<int>(1 + static_cast<double>(kElementsPerTask) * count / work_);
        forEach(count, chunk, [&](int i) { visit(i, rods_->all[i]); });
    }

    [[nodiscard]] Assembly assembly() const { return {*rods_, steppers_, partners_}; }

    static std::span<double> scaledOf(const Rod& rod, std::vector<double>& all) {
        return std::span(all).subspan(3 * static_cast<std::size_t>(rod.firstKnot),
                                      3 * static_cast<std::size_t>(rod.filament.knots()));
    }

    void engage(BodyIndex body) {
        if (partners_.placeOf(body) >= 0) partners_.all[partners_.placeOf(body)].engaged = true;
    }

    [[nodiscard]] Twist velocityOf(BodyIndex body, std::span<const double> scaled) const {
        const int place = partners_.placeOf(body);
        if (place < 0) return body == kWorld ? Twist{} : partners_.velocities[body];
        return partners_.all[place].velocityOf(scaled.subspan(assembly().offsetOfPartner(place)));
    }

    [[nodiscard]] Vec3 armOf(int rod) const {
        const BodyIndex body = rods_->all[rod].clampBody;
        return body == kWorld ? Vec3{} : steppers_[rod].shape().origin - partners_.poses[body].position;
    }

    [[nodiscard]] Twist clampTwist(int rod, std::span<const double> scaled) const {
        const Twist velocity = velocityOf(rods_->all[rod].clampBody, scaled);
        return {pointVelocity(velocity, armOf(rod)), velocity.angular};
    }

    /// Writes the scaled velocities of the partners from `first` on, under their steady loads for `time`.
    void movePartners(int first, double time, std::vector<double>& scaled) {
        sums_.clear();
        for (const Partner& partner : partners_.all) {
            Six& sum = sums_.emplace_back(sixOf(time * partner.steady.force, time * partner.steady.torque));
            for (int k = 0; k < 6; ++k) sum[k] += partner.momentum[k];
        }
        for (int i = 0; i < sizeOf(strands_); ++i) {
            const int place = partners_.placeOf(rods_->all[i].clampBody);
            if (place < first) continue;
            const Six impulse = aboutCentre(strands_[i].impulse, armOf(i));
            for (int k = 0; k < 6; ++k) sums_[place][k] += impulse[k];
        }
        scaled.resize(assembly().offsetOfPartner(sizeOf(sums_)));
        for (int place = first; place < sizeOf(sums_); ++place) {
            std::ranges::copy(partners_.all[place].scale(sums_[place]), &scaled[assembly().offsetOfPartner(place)]);
        }
    }

    /// False if a rod has blown up.
    bool moveFreely() {
        std::vector<double>& velocities = problem_.velocities;
        coasted_.resize(assembly().offsetOfPartner(sizeOf(partners_.all)));
        velocities.resize(coasted_.size());
        RodState& own = state_->rods;
        forRods([&](int i, const Rod& rod) {
            const StateView view{rod.knotsIn(own.curvatures), rod.pointsIn(own.velocities), rod.pointsIn(own.spins),
                                 rod.knotsIn(own.sectionForces)};
            strands_[i].sound = steppers_[i].begin(rod.filament, rod.clampAt(partners_.poses), view, h_);
            if (strands_[i].sound) strands_[i].impulse = steppers_[i].coast(scaledOf(rod, coasted_));
        });
        sound_ = std::ranges::all_of(strands_, &Strand::sound);
        if (!sound_) return false;

        partners_.weigh(0);
        for (int i = 0; i < sizeOf(strands_); ++i) {
            const int place = partners_.placeOf(rods_->all[i].clampBody);
            if (place >= 0) partners_.all[place].addRod(steppers_[i].chain().atClamp(), armOf(i));
        }
        for (Partner& partner : partners_.all) partner.factor();
        movePartners(0, 0, coasted_);
        forRods([&](int i, const Rod& rod) {
            const bool carried = partners_.placeOf(rod.clampBody) >= 0;
            strands_[i].impulse =
                steppers_[i].accelerate(carried ? clampTwist(i, coasted_) : own.clampVelocities[i], model_->gravity,
                                        scaledOf(rod, coasted_), scaledOf(rod, velocities));
        });
        movePartners(0, h_, velocities);
        forRods([&](int i, const Rod& rod) {
            steppers_[i].move(scaledOf(rod, velocities), clampTwist(i, velocities));
            std::vector<Vec3>& nodes = strands_[i].nodeVelocities;
            nodes.resize(rod.filament.elements + 1);
            for (int node = 0; node < sizeOf(nodes); ++node) nodes[node] = steppers_[i].twistOfNode(node).linear;
            strands_[i].sound = std::isfinite(squaredNorm(nodes.back())) && !isOverwound(steppers_[i].shape().arcs);
            views_[i] = {steppers_[i].shape().arcs, nodes};
        });
        return sound_ = std::ranges::all_of(strands_, &Strand::sound);
    }

    void findContacts() {
        finder_.find({*model_, partners_.poses, partners_.velocities, views_, state_->rods.contacts, h_,
                      params_->margin, params_->smoothRods},
                     meetings_);
        const int known = sizeOf(partners_.all);
        for (const Meeting& meeting : meetings_) {
            partners_.admit(meeting.a.body);
            partners_.admit(meeting.b.body);
        }
        if (known == sizeOf(partners_.all)) return;
        partners_.weigh(known);
        for (Partner& partner : std::span(partners_.all).subspan(known)) partner.factor();
        movePartners(known, 0, coasted_);
        movePartners(known, h_, problem_.velocities);
    }

    [[nodiscard]] bool projects() const {
        return params_->solver != SolverKind::Baseline && params_->projectionSweeps > 0;
    }

    /// As much of it as a substep may close.
    [[nodiscard]] static Vec3 errorOf(const Link& pin) {
        const Vec3 error = pin.b.point - pin.a.point;
        const double most = kMostPinTravel * pin.b.site.s;
        return most / std::max(most, norm(error)) * error;
    }

    /// The contacts come first, then the pins, then the partners' own.
    void link() {
        links_.clear();
        const bool baseline = params_->solver == SolverKind::Baseline;
        std::pair materials{-1, -1};
        double friction = 0;
        for (const Meeting& meeting : meetings_) {
            const std::pair now{model_->bodies[meeting.a.body].material, model_->bodies[meeting.b.body].material};
            if (std::exchange(materials, now) != now) friction = model_->surfaceOf(now.first, now.second).friction;
            const double push = baseline ? std::max(params_->baumgarte * meeting.gap / h_, -kBaselinePushSpeed) : 0;
            links_.push_back({meeting.a,
                              meeting.b,
                              contactFrame(meeting.normal),
                              true,
                              false,
                              friction,
                              {meeting.gap > 0 ? meeting.gap / h_ : push, 0, 0},
                              meeting.force});
        }
        for (int i = 0; i < sizeOf(strands_); ++i) {
            const Rod& rod = rods_->all[i];
            if (!rod.pin) continue;
            const Vec3 anchor = anchorInWorld(partners_.poses, rod.pin->body, rod.pin->anchor);
            const Vec3 tip = steppers_[i].shape().ends.back().section.position;
            const double length = rod.filament.elementLength();
            Link& pin = links_.emplace_back(
                Link{{rod.pin->body, anchor}, {rod.tip, tip, i, {rod.filament.elements - 1, length}}, kIdentity});
            pin.force = state_->rods.endForces[i];
            if (!projects()) pin.allowed = params_->baumgarte / h_ * errorOf(pin);
        }
        ownLinks_ = sizeOf(links_);
        partners_.addLinks(h_, links_);
        for (Link& each : links_) each.force = params_->warmStart ? each.force : Vec3{};
        assembly().build(links_, h_, problem_);
    }

    void solve(RodReport& report) {
        const Effort effort =
            solver_.solve(problem_, *params_, params_->newtonBudget * kSolverBudget / report.substeps);
        for (std::size_t i = 0; i < links_.size(); ++i)
            links_[i].force = links_[i].axes * problem_.constraints[i].impulse / h_;
        residual_ = effort.residual;
        report.sweeps = std::max(report.sweeps, effort.sweeps);
        report.newtonSteps += effort.newtonSteps;
        report.unsolvedIslands += effort.unsolved;
        report.residual = std::max(report.residual, effort.residual);
    }

    void balance() {
        for (const Link& each : std::span(links_).first(ownLinks_)) {
            if (each.force == Vec3{}) continue;
            if (each.a.rod >= 0) steppers_[each.a.rod].noteImpulse(each.a.site, each.a.point, -h_ * each.force);
            if (each.b.rod >= 0) steppers_[each.b.rod].noteImpulse(each.b.site, each.b.point, h_ * each.force);
        }
        forRods([&](int i, const Rod& rod) {
            if (solver_.touches(i) || partners_.placeOf(rod.clampBody) >= 0) {
                steppers_[i].move(scaledOf(rod, problem_.velocities), clampTwist(i, problem_.velocities));
            }
            strands_[i].load = steppers_[i].balance(model_->gravity);
        });
        double& fastest = state_->rods.fastestTurn = 0;
        for (const Stepper& stepper : steppers_) fastest = std::max(fastest, stepper.fastestTurn());
    }

    /// What a kinematic body does for a rod with that force on it [W].
    [[nodiscard]] double drivenPower(const Attachment& end, const Vec3& force) const {
        if (end.body == kWorld || end.rod >= 0 || !model_->bodies[end.body].kinematic) return 0;
        return dot(force,
                   pointVelocity(partners_.velocities[end.body], end.point - partners_.poses[end.body].position));
    }

    [[nodiscard]] ContactRecord recordOf(int index, const Vec3& speed, bool firstSubstep) const {
        const Meeting& meeting = meetings_[index];
        const Link& solved = links_[index];
        const Constraint& constraint = problem_.constraints[index];
        const Vec3 &impulse = constraint.impulse, slip = solved.axes * Vec3{0, speed.y, speed.z};
        const bool atLimit = square(impulse.y) + square(impulse.z) >= square(0.99 * solved.friction * impulse.x);
        const ContactState state = !(impulse.x > 0)                        ? ContactState::Open
                                   : norm(slip) < kReportedSlip            ? ContactState::Stick
                                   : atLimit && norm(slip) > 2 * residual_ ? ContactState::Slip
                                                                           : ContactState::Unconverged;
        return {.a = meeting.a.body,
                .b = meeting.b.body,
                .point = meeting.point,
                .position = 0.5 * (meeting.a.point + meeting.b.point),
                .normal = meeting.normal,
                .tangent1 = solved.axes.column[1],
                .tangent2 = solved.axes.column[2],
                .force = solved.force,
                .gap = meeting.gap,
                .friction = solved.friction,
                .cluster = meeting.b.body,
                .predicted = cast<float>(meeting.force),
                .slip = cast<float>(slip),
                .residual = static_cast<float>(std::sqrt(constraint.squaredError)),
                .age = std::max(meeting.age + (firstSubstep ? 1 : 0), 0),
                .state = state,
                .alongA = static_cast<float>(meeting.a.along),
                .alongB = static_cast<float>(meeting.b.along)};
    }

    /// Keeps the contacts, and counts what they took and gave.
    void book(RodReport& report, bool firstSubstep) {
        RodState& own = state_->rods;
        own.contacts.clear();
        for (int i = 0; i < ownLinks_; ++i) {
            const Link& each = links_[i];
            Constraint& constraint = problem_.constraints[i];
            report.drivenWork += h_ * (drivenPower(each.a, each.force) + drivenPower(each.b, -each.force));
            if (!each.cone) {
                own.endForces[each.b.rod] = each.force;
                own.loads[each.b.rod].end -= each.force / static_cast<double>(report.substeps);
                continue;
            }
            const Vec3 speed = problem_.speedOf(constraint, problem_.velocities), &impulse = constraint.impulse;
            constraint.error.x = meetings_[i].gap + h_ * speed.x;
            own.contacts.push_back(recordOf(i, speed, firstSubstep));
            if (impulse == Vec3{}) continue;
            engage(each.a.body);
            engage(each.b.body);
            const Vec3 mean = 0.5 * (speed + problem_.speedOf(constraint, coasted_));
            report.frictionLoss += std::max(0.0, -impulse.y * mean.y - impulse.z * mean.z);
            report.impactLoss += std::max(0.0, -impulse.x * mean.x);
        }
        std::ranges::sort(own.contacts, {}, keyOf);
        report.contacts = sizeOf(own.contacts);
    }

    /// The partners take part. Their own overlaps are the solver's to undo, and only must not grow.
    void project() {
        for (int i = sizeOf(meetings_); i < sizeOf(links_); ++i) {
            const Link& each = links_[i];
            Constraint& constraint = problem_.constraints[i];
            if (i < ownLinks_) constraint.error = errorOf(each);
            if (!each.cone) continue;
            constraint.error.x =
                h_ * std::max(0.0, each.allowed.x + problem_.speedOf(constraint, problem_.velocities).x);
        }
        displaced_ = projects() && solver_.project(problem_, *params_, displacements_);
        if (!displaced_) return;
        forRods([&](int i, const Rod& rod) {
            const bool carried = partners_.placeOf(rod.clampBody) >= 0;
            if (!carried && !solver_.touches(i)) return;
            steppers_[i].shift(scaledOf(rod, displacements_), carried ? clampTwist(i, displacements_) : Twist{});
        });
    }

    void commit(RodReport& report) {
        forRods([&](int i, const Rod& /*rod*/) { strands_[i].loss = steppers_[i].end(); });
        const double share = 1.0 / report.substeps;
        for (int i = 0; i < sizeOf(strands_); ++i) {
            const Wrench& load = strands_[i].load;
            Wrench& mean = state_->rods.loads[i].clamp;
            mean = {mean.force + share * load.force, mean.torque + share * load.torque};
            report.frictionLoss += strands_[i].loss;
            state_->rods.clampVelocities[i] = steppers_[i].twistOfNode(0);
            const BodyIndex body = rods_->all[i].clampBody;
            if (body != kWorld && model_->bodies[body].kinematic) {
                report.drivenWork -= h_ * powerOf(load, clampTwist(i, problem_.velocities));
            }
        }
        for (const Partner& partner : partners_.all) {
            partners_.velocities[partner.body] = velocityOf(partner.body, problem_.velocities);
        }
        partners_.advance(std::span(links_).subspan(ownLinks_), h_);
        for (Partner& partner : partners_.all) {
            if (displaced_) partners_.displace(partner, velocityOf(partner.body, displacements_));
        }
    }

    // Of the present step.
    const Model* model_ = nullptr;
    const Params* params_ = nullptr;
    State* state_ = nullptr;
    const RodSet* rods_ = nullptr;
    int work_ = 0;
    double h_ = 0;
    bool sound_ = true, displaced_ = false;

    std::vector<Stepper> steppers_;
    std::vector<Strand> strands_;
    std::vector<RodView> views_;
    Partners partners_;
    std::vector<Six> sums_;
    std::vector<double> coasted_, displacements_;
    MeetingFinder finder_;
    std::vector<Meeting> meetings_;
    std::vector<Link> links_;
    int ownLinks_ = 0;
    ImpulseProblem problem_;
    ImpulseSolver solver_;
    double residual_ = 0;
};

RodStage::RodStage() = default;
RodStage::~RodStage() = default;

std::span<const Wrench> RodStage::advance(const Model& model, const Params& params, State& state,
                                          std::span<const Wrench> loads, RodReport& report, StageClock& clock) {
    if (!work_) work_ = std::make_unique<Work>();
    return work_->advance(model, params, state, loads, report, clock);
}

void RodStage::finish(State& state) { work_->finish(state); }

}  // namespace jostle
