#include "engine/solver/impacts.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/base/parallel.h"

namespace jostle {
namespace {

/// Bounds the events of a substep. What is left then is solved as inelastic contact.
constexpr int kEventsPerRun = 32;

/// The run's moving bodies; the second is kWorld if there is only one.
std::array<BodyIndex, 2> movingOf(const Problem& problem, const ContactRun& run) {
    if (problem.moves(run.a) && problem.moves(run.b)) return {run.a, run.b};
    return {problem.moves(run.a) ? run.a : run.b, kWorld};
}

}  // namespace

double Impacts::resolve(const SolveContext& context, const Layout& layout, PackedGroup& packed, const Pass& pass,
                        const BounceThreshold& threshold) {
    const Problem& problem = context.problem();
    bouncy_.clear();
    for (int i = 0; i < sizeOf(layout.runs); ++i) {
        const Contact& contact = problem.contacts[layout.runs[i].first];
        if (contact.restitution > 0 || contact.timed) bouncy_.push_back(i);
    }
    if (bouncy_.empty()) return 0;

    const auto contactsOf = [&](int run) {
        return problem.contacts.subspan(layout.runs[run].first, layout.runs[run].count);
    };
    const auto schedule = [&](int run, double now) {
        double time = HUGE_VAL;
        for (const Contact& contact : contactsOf(run)) {
            time = std::min(time, strikeTime(context.bodies, contact, pass.h, now, threshold.of(contact)));
        }
        ++versions_[run];
        if (!(time < pass.h)) return;
        queue_.emplace_back(time, run, versions_[run]);
        std::ranges::push_heap(queue_, std::greater());
    };
    queue_.clear();
    versions_.assign(layout.runs.size(), 0);
    for (const int run : bouncy_) schedule(run, 0);
    if (queue_.empty()) return 0;

    const std::vector<int>& places = context.tables.place;
    runsByNode_.fill(sizeOf(layout.nodes), [&](auto add) {
        for (const int run : bouncy_) {
            for (const BodyIndex body : movingOf(problem, layout.runs[run])) {
                if (body != kWorld) add(places[body], run);
            }
        }
    });
    articulation_.begin(context, layout, packed, pass);
    double loss = 0;
    for (int left = kEventsPerRun * sizeOf(bouncy_); left > 0 && !queue_.empty();) {
        std::ranges::pop_heap(queue_, std::greater());
        const auto [time, struck, version] = queue_.back();
        queue_.pop_back();
        if (version != versions_[struck]) continue;
        --left;
        const std::array moving = movingOf(problem, layout.runs[struck]);
        strike_.begin(context.bodies, articulation_, moving, pass.h, time);
        for (const int run : runsByNode_[places[moving[0]]]) {
            if (movingOf(problem, layout.runs[run]) != moving) continue;
            for (const Contact& contact : contactsOf(run)) strike_.offer(contact);
        }
        loss += strike_.resolve();
        for (const Articulation::Change& change : strike_.changes()) {
            for (const int run : runsByNode_[places[change.body]]) schedule(run, time);
        }
    }
    return loss;
}

}  // namespace jostle
