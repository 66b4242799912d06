#include "app/viewer/physics/world.h"

#include <numeric>

namespace jostle::app {
namespace {

constexpr std::size_t kTimedSteps = 600;

StepTimes summarize(const std::deque<double>& stepMs) {
    if (stepMs.empty()) return {};
    std::vector<double> sorted(stepMs.begin(), stepMs.end());
    std::ranges::sort(sorted);
    const std::size_t count = sorted.size();
    return {std::reduce(sorted.begin(), sorted.end()) / static_cast<double>(count), sorted[count / 2],
            sorted[count * 99 / 100]};
}

std::vector<float> effortShares(const Simulation& simulation) {
    const Model& model = simulation.model();
    std::vector<float> shares;
    for (const auto& robot : model.robots) {
        for (const int joint : robot->joints) {
            shares.push_back(static_cast<float>(effortShare(model.joints[joint], simulation.jointStates()[joint])));
        }
    }
    return shares;
}

}  // namespace

World::World(Simulation simulation, Record record, const Params& params)
    : simulation_(std::move(simulation)),
      record_(std::move(record)),
      since_(simulation_.time()),
      meter_(simulation_),
      before_(simulation_.poses().begin(), simulation_.poses().end()) {
    simulation_.setParams(params);
}

void World::step(History& history) {
    const double start = simulation_.time();
    before_.assign(simulation_.poses().begin(), simulation_.poses().end());
    report_ = simulation_.step();
    if (report_.blownUp) {
        record_.checks.abandon();
        return;
    }
    record_.observe(simulation_);
    history.add(
        start, simulation_.time(),
        {meter_.measure(simulation_, report_), report_, simulation_.crowd().reading, effortShares(simulation_)});
    ++measuredSteps_;
    stepMs_.push_back(report_.totalMs);
    if (stepMs_.size() > kTimedSteps) stepMs_.pop_front();
}

void World::apply(const Edit& edit) {
    simulation_.apply(edit);
    if (!report_.blownUp) record_.refresh(simulation_);
    const auto added = simulation_.poses().subspan(before_.size());
    before_.insert(before_.end(), added.begin(), added.end());
}

WorldSnapshot World::snapshot(bool withContacts) const {
    WorldSnapshot world;
    world.solver = solver();
    world.params = simulation_.params();
    world.step = simulation_.steps();
    world.time = simulation_.time();
    world.model = simulation_.sharedModel();
    world.before = world.poses = before_;
    world.report = report_;
    world.measuredSteps = measuredSteps_;
    world.run = meter_.summary();
    world.stepTimes = summarize(stepMs_);
    world.since = since_;
    world.record = record_;
    world.crowd = simulation_.crowd();
    for (int arm = 0; arm < std::ssize(world.model->arms); ++arm) world.arms.push_back(simulation_.arm(arm));
    world.joints.assign(simulation_.jointStates().begin(), simulation_.jointStates().end());
    for (BodyIndex i = 0; simulation_.params().sleeping && i < std::ssize(before_); ++i) {
        world.asleep.push_back(simulation_.asleep(i));
    }
    world.velocities.assign(simulation_.velocities().begin(), simulation_.velocities().end());
    if (report_.blownUp) {
        std::ranges::fill(world.joints, JointState{});
        return world;
    }
    std::ranges::copy(simulation_.poses(), world.poses.begin());
    if (withContacts && measuredSteps_ > 0) simulation_.contacts(world.contacts);
    if (withContacts && measuredSteps_ == 0) {
        Simulation trial = simulation_;
        trial.setDevice(nullptr);
        if (!trial.step().blownUp) trial.contacts(world.contacts);
    }
    return world;
}

}  // namespace jostle::app
