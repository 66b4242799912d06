#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/base/pooled.h"
#include "engine/crowd/crowd.h"
#include "engine/crowd/crowd_control.h"
#include "engine/crowd/walking.h"

namespace jostle {
namespace {

using namespace crowd;

constexpr double kFlowTime = 3;  ///< Of the smoothing [s].

/// Adds each contact's normal force to those whom it squeezes, and counts the loaded pairs of people.
int sumSqueezes(const Crowd& crowd, std::span<const Contact> contacts, std::span<float> squeezes) {
    int loaded = 0;
    for (std::size_t i = 0; i < contacts.size();) {
        const auto pair = bodiesOf(contacts[i]);
        float force = 0;
        for (; i < contacts.size() && bodiesOf(contacts[i]) == pair; ++i) force += squeezeOf(contacts[i]);
        const int a = crowd.personOf(pair.first), b = crowd.personOf(pair.second);
        if (a >= 0) squeezes[a] += force;
        if (b >= 0) squeezes[b] += force;
        if (a >= 0 && b >= 0 && force > kLeastSqueeze) ++loaded;
    }
    return loaded;
}

}  // namespace

void observeCrowd(const Model& model, State& state, const LastStep& step) {
    const Crowd& crowd = *model.crowd;
    PooledVector<float> squeezes(crowd.people.size());
    const int loaded = sumSqueezes(crowd, step.contacts, squeezes);
    for (int i = 0; i < sizeOf(crowd.people); ++i) feelSqueeze(state.crowd.walkers[i], squeezes[i], model.dt);
    readCrowd(model, state, step.startPoses, loaded);
}

void readCrowd(const Model& model, State& state, std::span<const Pose> startPoses, int loadedContacts) {
    const Crowd& crowd = *model.crowd;
    const FloorPlan& plan = *crowd.plan;
    const CrowdReading before = state.crowd.reading;
    CrowdReading now{.loadedContacts = loadedContacts, .passed = before.passed};
    for (int i = 0; i < sizeOf(crowd.people); ++i) {
        const Person& person = crowd.people[i];
        const Vec3 from = level(startPoses[person.body].position), to = level(state.poses[person.body].position);
        Walker& walker = state.crowd.walkers[i];
        walker.walked += static_cast<float>(norm(to - from));

        now.passed += plan.routes[person.group].crossing(from, to);
        now.density += plan.gauge.weightAt(to) / plan.gauge.area;
        now.meanSpeed += dot(to - from, cast<double>(crowd.ways->directionAt(person.group, cast<float>(to))));
        now.highestCompression = std::max<double>(now.highestCompression, walker.compression);
    }
    now.meanSpeed /= sizeOf(crowd.people) * model.dt;
    now.flow = (kFlowTime * before.flow + (now.passed - before.passed)) / (kFlowTime + model.dt);
    state.crowd.reading = now;
}

}  // namespace jostle
