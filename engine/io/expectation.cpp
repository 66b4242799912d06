#include "engine/io/expectation.h"

#include <algorithm>

#include "engine/simulation.h"

namespace jostle {
namespace {

double presentValue(const Expectation& expectation, const Simulation& simulation) {
    const BodyIndex i = expectation.body;
    const Body& body = simulation.model().bodies[i];
    const Pose& pose = simulation.poses()[i];
    const Pose start = body.originPose(simulation.model().info[i].initialPose), now = body.originPose(pose);
    const Twist velocity = body.originVelocity(pose, simulation.velocities()[i]);
    return valueOf(expectation.field, toWorld(start, expectation.point), toWorld(now, expectation.point),
                   {pointVelocity(velocity, rotate(now.orientation, expectation.point)), velocity.angular});
}

Verdict verdictOn(const Expectation& expectation, double value, bool finished) {
    if (value >= expectation.low && value <= expectation.high) return finished ? Verdict::Passed : Verdict::Passing;
    const bool tooFar = (expectation.at == Moment::Max && value > expectation.high) ||
                        (expectation.at == Moment::Min && value < expectation.low);
    return finished || tooFar || std::isnan(value) ? Verdict::Failed : Verdict::Pending;
}

}  // namespace

double valueOf(Quantity quantity, const Vec3& start, const Vec3& position, const Twist& velocity) {
    if (quantity == Quantity::Speed) return norm(velocity.linear);
    if (quantity == Quantity::Spin) return norm(velocity.angular);
    if (quantity == Quantity::Moved) return norm(position - start);
    const std::array vectors{position, velocity.linear, velocity.angular};
    const int index = static_cast<int>(quantity);
    return vectors[index / 3][index % 3];
}

double combined(Moment at, double soFar, double present) {
    if (std::isnan(soFar)) return soFar;
    const bool keep = (at == Moment::Max && present <= soFar) || (at == Moment::Min && present >= soFar);
    return keep ? soFar : present;
}

std::int64_t stepsIn(double seconds, double dt) { return seconds > 0 ? std::max(1LL, std::llround(seconds / dt)) : 0; }

Checker::Checker(std::vector<Expectation> expectations, const Simulation& simulation, double until)
    : expectations_(std::move(expectations)), until_(until), finished_(until <= simulation.time()) {
    results_.reserve(expectations_.size());
    for (const Expectation& expectation : expectations_) results_.push_back({presentValue(expectation, simulation)});
    judge();
}

void Checker::observe(const Simulation& simulation) {
    if (finished_) return;
    for (std::size_t i = 0; i < results_.size(); ++i) {
        const Expectation& expectation = expectations_[i];
        results_[i].value = combined(expectation.at, results_[i].value, presentValue(expectation, simulation));
    }
    finished_ = simulation.time() + simulation.model().dt / 2 > until_;
    judge();
}

void Checker::finish() {
    if (finished_) return;
    finished_ = true;
    judge();
}

void Checker::abandon() {
    if (finished_) return;
    finished_ = true;
    for (CheckResult& result : results_) result.verdict = Verdict::Failed;
}

int Checker::count(Verdict verdict) const {
    return static_cast<int>(std::ranges::count(results_, verdict, &CheckResult::verdict));
}

void Checker::judge() {
    for (std::size_t i = 0; i < results_.size(); ++i) {
        results_[i].verdict = verdictOn(expectations_[i], results_[i].value, finished_);
    }
}

}  // namespace jostle
