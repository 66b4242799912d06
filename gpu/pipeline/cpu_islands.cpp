#include "gpu/pipeline/cpu_islands.h"

#include <algorithm>
#include <numeric>

#include "engine/arm/arm_control.h"
#include "engine/control/resistance.h"
#include "gpu/pipeline/contact_lists.h"

namespace jostle::gpu {
namespace {

/// Up to so many static and kinematic bodies are all in the small world, so that a bounce can meet any of them.
constexpr std::size_t kFewGrounds = 256;

}  // namespace

void CpuIslands::reset(const Model& model) {
    grounds_.clear();
    for (BodyIndex i = 0; i < sizeOf(model.bodies); ++i) {
        if (!model.bodies[i].moves()) grounds_.push_back(i);
    }
    if (grounds_.size() > kFewGrounds) grounds_.clear();
    locals_.assign(model.bodies.size(), -1);
    bodies_.clear();
    model_ = {};
    model_.gravity = model.gravity;
    model_.dt = model.dt;
    model_.materials = model.materials;
    model_.materialPairs = model.materialPairs;
    model_.trained = model.trained;
}

void CpuIslands::chooseBodies(const Model& model, const Leaving& leaving) {
    chosen_ = grounds_;
    const auto takeGround = [&](const auto& constraint) {
        for (const BodyIndex body : {constraint.a, constraint.b}) {
            if (body != kWorld && !model.bodies[body].moves()) chosen_.push_back(body);
        }
    };
    for (const LeavingBody& body : leaving.bodies) chosen_.push_back(body.body);
    if (grounds_.empty()) {
        std::ranges::for_each(leaving.contacts, takeGround);
        for (const int joint : leaving.joints) takeGround(model.joints[joint]);
    }
    std::ranges::sort(chosen_);
    chosen_.erase(std::ranges::unique(chosen_).begin(), chosen_.end());
    chosenJoints_.assign(leaving.joints.begin(), leaving.joints.end());
    std::ranges::sort(chosenJoints_);
}

/// The bodies keep their order, so the lists of contacts do too.
void CpuIslands::buildModel(const Model& model) {
    for (const BodyIndex body : bodies_) locals_[body] = -1;
    bodies_ = chosen_;
    joints_ = chosenJoints_;
    model_.bodies.clear();
    for (const BodyIndex body : bodies_) {
        locals_[body] = sizeOf(model_.bodies);
        model_.bodies.push_back(model.bodies[body]);
    }
    model_.info.resize(bodies_.size());
    model_.joints.clear();
    for (const int index : joints_) {
        Joint& joint = model_.joints.emplace_back(model.joints[index]);
        joint.a = localOf(joint.a);
        joint.b = localOf(joint.b);
        const auto leader = std::ranges::equal_range(joints_, joint.coupling.leader);
        joint.coupling.leader = leader.empty() ? -1 : static_cast<int>(leader.begin() - joints_.begin());
    }
    model_.excludedPairs.clear();
    for (const auto& [a, b] : model.excludedPairs) {
        if (localOf(a) >= 0 && localOf(b) >= 0) model_.excludedPairs.emplace_back(localOf(a), localOf(b));
    }
}

void CpuIslands::takeState(const Leaving& leaving, const State& state) {
    state_.poses.clear();
    state_.velocities.clear();
    for (const BodyIndex body : bodies_) {
        state_.poses.push_back(state.poses[body]);
        state_.velocities.push_back(state.velocities[body]);
    }
    state_.memory.assign(bodies_.size(), {});
    for (const LeavingBody& body : leaving.bodies) state_.memory[localOf(body.body)] = body.memory;
    state_.joints.clear();
    for (const int joint : joints_) state_.joints.push_back(state.joints[joint]);
    state_.contacts = state.contacts;
    state_.resistances = state.resistances;
    const auto localize = [&](auto& constraint) {
        constraint.a = localOf(constraint.a);
        constraint.b = localOf(constraint.b);
    };
    std::ranges::for_each(state_.contacts, localize);
    std::ranges::for_each(state_.resistances, localize);
    state_.contactsStale = true;  // The device's serve as warm starts. It follows no traveller.
    state_.prior = state.prior;
    state_.bounces = state.bounces;
}

void CpuIslands::gatherResults() {
    solved_ = work_.last.contacts;
    if (anyResistance(model_)) spreadResistances(solved_, state_.resistances, resistances_);
    next_.assign(bodies_.size() + 1, 0);
    const auto forEnds = [&](const auto& visit) {
        forEachPair(work_.last.contacts, [&](std::span<const Contact> points) {
            const Run run{static_cast<int>(points.data() - work_.last.contacts.data()), sizeOf(points)};
            for (const BodyIndex local : {points[0].a, points[0].b}) {
                if (model_.bodies[local].moves()) visit(local, run);
            }
        });
    };
    forEnds([&](BodyIndex local, Run /*run*/) { ++next_[local + 1]; });
    std::partial_sum(next_.begin(), next_.end(), next_.begin());
    for (BodyIndex local = 0; local < sizeOf(bodies_); ++local) {
        if (!model_.bodies[local].moves()) continue;
        returning_.push_back({bodies_[local], state_.memory[local], state_.poses[local], state_.velocities[local]});
        starts_.push_back(next_[local]);
    }
    starts_.push_back(next_.back());
    runs_.resize(next_.back());
    forEnds([&](BodyIndex local, Run run) { runs_[next_[local]++] = run; });
    for (Contact& contact : solved_) {
        contact.a = bodies_[contact.a];
        contact.b = bodies_[contact.b];
        contact.cluster =
            bodies_[std::min(contact.cluster / sweep::kMaxClusterSize, sizeOf(bodies_) - 1)] * sweep::kMaxClusterSize +
            contact.cluster % sweep::kMaxClusterSize;
    }
    for (int local = 0; local < sizeOf(joints_); ++local)
        returningJoints_.push_back({joints_[local], state_.joints[local]});
}

void CpuIslands::solve(const Model& model, const Params& params, const Leaving& leaving, State& state) {
    report_ = {};
    work_.last.lessons.clear();
    work_.last.solve.guesses.clear();
    returning_.clear();
    returningJoints_.clear();
    solved_.clear();
    resistances_.clear();
    starts_.clear();
    runs_.clear();
    sortContacts(leaving.contacts, leaving.resistances, order_, state.contacts, state.resistances);
    controlArms(model, state);
    if (std::ranges::none_of(leaving.bodies, [&](const LeavingBody& body) { return model.bodies[body.body].moves(); }))
        return;

    chooseBodies(model, leaving);
    if (chosen_ != bodies_ || chosenJoints_ != joints_) buildModel(model);
    takeState(leaving, state);
    report_ = step(model_, params, nullptr, state_, work_);
    gatherResults();
}

void CpuIslands::send(Heap& heap, Handover& handover) {
    sent_.bodies.send(heap, returning_);
    sent_.joints.send(heap, returningJoints_);
    sent_.contacts.send(heap, solved_);
    sent_.resistances.send(heap, resistances_);
    sent_.starts.send(heap, starts_);
    sent_.runs.send(heap, runs_);
    sent_.lessons.send(heap, work_.last.lessons);
    handover.bodies = sent_.bodies.device;
    handover.joints = sent_.joints.device;
    handover.lessons = sent_.lessons.device;
    handover.solved = {sent_.contacts.device, sent_.resistances.device, sent_.starts.device, sent_.runs.device};
}

void CpuIslands::finish(State& state) const {
    if (!returning_.empty()) state.bounces = state_.bounces;
}

void CpuIslands::describe(LastStep& last) const {
    if (returning_.empty()) return;
    const SolveDetails& own = work_.last.solve;
    last.contacts.insert(last.contacts.end(), solved_.begin(), solved_.end());
    last.outcomes.insert(last.outcomes.end(), work_.last.outcomes.begin(), work_.last.outcomes.end());
    for (BodyIndex local = 0; local < sizeOf(bodies_); ++local) {
        if (own.islandAt(local) >= 0)
            last.solve.islandOf[bodies_[local]] = sizeOf(last.solve.islands) + own.islandAt(local);
    }
    last.solve.islands.insert(last.solve.islands.end(), own.islands.begin(), own.islands.end());
    last.solve.curves = own.curves;
}

}  // namespace jostle::gpu
