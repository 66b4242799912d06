#include "engine/simulation.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/arm/arm_control.h"
#include "engine/base/bytes.h"
#include "engine/base/require.h"
#include "engine/contact_records.h"
#include "engine/control/edits.h"
#include "engine/control/waking.h"
#include "engine/crowd/crowd_control.h"
#include "engine/learn/trained_model.h"
#include "engine/solver/motion.h"
#include "engine/step.h"

namespace jostle {

Simulation::Simulation(Model model, const Params& params)
    : model_(std::make_shared<Model>(std::move(model))),
      params_(params),
      state_(std::make_unique<State>()),
      work_(std::make_unique<Workspace>()) {
    extend(*state_, *model_);
    state_->prior = OnlinePrior(trainedPriorOf(*model_));
    startArms(*model_, *state_);
    if (model_->crowd) startCrowd(*model_, *state_);
}

Simulation::Simulation(const Simulation& other, WithoutLastStep /*tag*/)
    : model_(other.model_),
      params_(other.params_),
      device_(other.device_),
      sweeper_(other.sweeper_),
      measured_(other.measured_),
      state_(std::make_unique<State>(other.wholeState())),
      work_(std::make_unique<Workspace>()) {}

Simulation::Simulation(const Simulation& other) : Simulation(other, WithoutLastStep{}) {
    work_->last = other.wholeLastStep();
}

const State& Simulation::wholeState() const {
    work_->link.bringState(*state_);
    return *state_;
}

const LastStep& Simulation::wholeLastStep() const {
    work_->link.bringLastStep(work_->last);
    return work_->last;
}

Simulation Simulation::checkpoint() const { return {*this, WithoutLastStep{}}; }

std::size_t Simulation::stateBytes() const {
    const State& state = wholeState();
    std::size_t bytes =
        sizeof(State) + sizeof(Workspace) +
        bytesOf(state.poses, state.velocities, state.memory, state.contacts, state.resistances, state.joints,
                state.pathStarts, state.sleep.asleep, state.sleep.rest, state.sleep.contacts, state.sleep.resistances,
                state.restingPlaces, state.arms, state.crowd.walkers, state.bounces, state.rods.curvatures,
                state.rods.velocities, state.rods.spins, state.rods.clampVelocities, state.rods.sectionForces,
                state.rods.loads, state.rods.endForces, state.rods.contacts);
    for (const ArmState& arm : state.arms) {
        const auto& points = arm.task.trajectory.points;
        bytes += bytesOf(points) + (points.size() + 3) * bytesOf(arm.positions);
    }
    return bytes;
}

Simulation& Simulation::operator=(const Simulation& other) { return *this = Simulation(other); }
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

StepReport Simulation::step(SolveTap* tap) {
    if (device_ && tap == nullptr && device_->whyNot(*model_, params_).empty()) {
        work_->continues = false;
        if (!state_->sleep.rest.empty()) wakeDriven(*model_, params_, *state_);  // Sleeping has just been turned off.
        return work_->link.step(*device_, model_, params_, *state_, work_->last, measured_);
    }
    work_->link.close(*state_, work_->last);
    return jostle::step(*model_, params_, sweeper_.get(), *state_, *work_, tap);
}

void Simulation::setDevice(std::shared_ptr<const Device> device) {
    if (device == device_) return;
    work_->link.close(*state_, work_->last);
    state_->contactsStale = true;  // Each has its own way with fast bodies.
    device_ = std::move(device);
}

const StepFigures* Simulation::figures() const { return work_->last.figures ? &*work_->last.figures : nullptr; }

void Simulation::apply(const Edit& edit) {
    if (!std::holds_alternative<Grab>(edit) && !std::holds_alternative<Release>(edit))
        work_->link.prepareForChange(*state_);
    applyEdit(edit, model_, *state_);
}

Model& Simulation::modelToChange() {
    if (model_.use_count() > 1) model_ = std::make_shared<Model>(*model_);
    return const_cast<Model&>(*model_);  // No version is made as a constant.
}

void Simulation::setParams(const Params& params) {
    if (params == params_) return;
    work_->link.prepareForChange(*state_);
    state_->contactsStale |= params.continuous != params_.continuous;
    state_->restingPlaces.clear();
    params_ = params;
    work_->continues = false;
    wakeAll(*model_, *state_);
}

void Simulation::take(const Input& input) {
    if (const auto* edit = std::get_if<Edit>(&input)) {
        apply(*edit);
        return;
    }
    Params params = params_;
    if (const auto* set = std::get_if<SetParam>(&input)) set->param->set(params, set->value);
    if (const auto* use = std::get_if<UseSolver>(&input)) params.solver = use->solver;
    setParams(params);
}

void Simulation::solveDetails(SolveDetails& out) const { out = wholeLastStep().solve; }

const PriorWeights& Simulation::priorWeights() const { return state_->prior.weights(); }
std::span<const Lesson> Simulation::lessons() const { return work_->last.lessons; }

std::int64_t Simulation::steps() const { return state_->steps; }
double Simulation::time() const { return state_->timeAt(state_->steps, model_->dt); }
std::span<const Pose> Simulation::poses() const { return state_->poses; }
std::span<const Twist> Simulation::velocities() const { return state_->velocities; }
std::span<const Pose> Simulation::startPoses() const { return work_->last.startPoses; }
std::span<const Twist> Simulation::startVelocities() const { return work_->last.startVelocities; }
std::span<const JointState> Simulation::startJointStates() const { return work_->last.startJoints; }
bool Simulation::asleep(BodyIndex body) const { return sleeps(*model_, *state_, body); }
std::span<const JointState> Simulation::jointStates() const { return state_->joints; }
const ArmState& Simulation::arm(int index) const { return state_->arms.at(index); }
const CrowdState& Simulation::crowd() const { return state_->crowd; }
const RodState& Simulation::rods() const { return state_->rods; }
const RodMotion& Simulation::startRods() const { return work_->last.startRods; }
std::span<const BounceMemory> Simulation::bounces() const { return state_->bounces; }

SphereContactReport Simulation::sphereContact(int joint) const {
    require(joint >= 0 && joint < sizeOf(model_->joints), "the joint does not exist");
    const Joint& pair = model_->joints[joint];
    require(pair.type == JointType::SphereOnSphere, "the joint is not a sphere-on-sphere joint");
    // A step's velocities are those of half a substep ago, and its mean accelerations are half a step older still.
    const auto substepsOf = [&](BodyIndex body) { return body == kWorld ? 1 : wholeState().memory[body].substeps; };
    const double lag = model_->dt / (2 * std::max(substepsOf(pair.a), substepsOf(pair.b)));
    const auto contactAt = [&](double time) {
        const auto end = [&](BodyIndex body) {
            if (body == kWorld) return BodyKinematics{};
            const std::vector<Twist>& means = work_->last.accelerations;
            if (body >= sizeOf(means)) return BodyKinematics{poses()[body], velocities()[body]};
            Twist mean = velocities()[body], then = mean;
            add(mean, lag + time / 2, means[body]);
            add(then, lag + time, means[body]);
            return BodyKinematics{moved(poses()[body], time * mean.linear, time * mean.angular), then, means[body]};
        };
        return jostle::sphereContact(pair, end(pair.a), end(pair.b));
    };
    SphereContact contact = contactAt(0);
    const SphereContact earlier = contactAt(-lag - model_->dt / 2);
    contact.accelerationError = earlier.accelerationError;
    contact.slipAcceleration = earlier.slipAcceleration;
    const Vec3& force = state_->joints[joint].force;
    return {contact, -force, force};
}

void Simulation::contacts(std::vector<ContactRecord>& out) const {
    recordContacts(wholeLastStep(), state_->sleep.contacts, out);
    const std::vector<ContactRecord>& onRods = state_->rods.contacts;
    if (onRods.empty() || work_->last.startPoses.empty()) return;
    const auto middle = out.insert(out.end(), onRods.begin(), onRods.end());
    std::ranges::inplace_merge(out, middle, {}, keyOf);
}

std::uint64_t Simulation::stateHash() const {
    std::uint64_t hash = 0xcbf29ce484222325ULL;
    const auto mix = [&](double x) {
        hash = (hash ^ std::bit_cast<std::uint64_t>(x + 0.0)) * 0x9e3779b97f4a7c15ULL;  // The sum turns -0 into 0.
        hash ^= hash >> 32U;
    };
    for (std::size_t i = 0; i < state_->poses.size(); ++i) {
        const Pose& pose = state_->poses[i];
        mix(pose.orientation.w);
        for (const Vec3& v :
             {pose.position, pose.orientation.v, state_->velocities[i].linear, state_->velocities[i].angular}) {
            for (int k = 0; k < 3; ++k) mix(v[k]);
        }
    }
    for (const auto* list : {&state_->rods.curvatures, &state_->rods.velocities}) {
        for (const Vec3& v : *list) {
            for (int k = 0; k < 3; ++k) mix(v[k]);
        }
    }
    for (const BounceMemory& pair : state_->bounces) {
        if (pair.taught == 0 && pair.shift == 0) continue;  // It has only counted.
        for (const double x : {static_cast<double>(pair.pair), pair.shift, pair.taughtWeight, pair.taughtMoment})
            mix(x);
    }
    return hash;
}

}  // namespace jostle
