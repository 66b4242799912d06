#include "engine/solver/impacts.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/base/parallel.h"

namespace jostle {
namespace {

/// Bounds the events of a substep. What is left then is solved as inelastic contact.
constexpr int kEventsPerRun = 32;

constexpr int kRunsPerTask = 1024;

constexpr int kFirstPoints = 16;

bool isBouncy(const Problem& problem, const ContactRun& run) { return isBouncy(problem.contacts[run.first]); }

std::array<BodyIndex, 2> movingOf(const Problem& problem, const ContactRun& run) {
    return movingOf(problem, problem.contacts[run.first]);
}

}  // namespace

/// A blow passes from one bouncy pair to the next as a series of events. What has no mass, and what a body rests on
/// with no restitution, takes part at once: a ball bounces on a crate as on the floor beneath.
void Impacts::gather(const SolveContext& context, const Layout& layout, const ContactRun& struck,
                     Strike& strike) const {
    const Problem& problem = context.problem();
    for (int place = 0; place < strike.size(); ++place) {
        const BodyIndex body = strike.body(place);
        for (const int index : runsByNode_[context.tables.place[body]]) {
            const ContactRun& run = layout.runs[index];
            const BodyIndex other = run.a == body ? run.b : run.a;
            const int otherPlace = strike.placeOf(other);
            if (otherPlace >= 0 && otherPlace < place) continue;  // It was offered from there.
            const bool atOnce = !problem.moves(other) || (run.a == struck.a && run.b == struck.b);
            const std::span<const Contact> contacts = problem.contacts.subspan(run.first, run.count);
            const bool supports = problem.contacts[struck.first].restitution > 0 && !isBouncy(problem, run) &&
                                  std::ranges::any_of(contacts, [](const Contact& c) { return c.force != Vec3f{}; });
            if (!atOnce && !supports) continue;
            for (const Contact& contact : contacts) strike.offer(contact);
        }
    }
}

Strike Impacts::strikeOf(const SolveContext& context, const Layout& layout, const ContactRun& struck, double h,
                         double time) {
    const std::array<BodyIndex, 2> moving = movingOf(context.problem(), struck);
    JointedResponse* joints = articulation_.engage(moving) ? &articulation_ : nullptr;
    for (;;) {
        Strike strike(context.bodies, joints, moving, h, time, points_);
        gather(context, layout, struck, strike);
        if (strike.pointsRefused() == 0) return strike;
        points_.resize(points_.size() + strike.pointsRefused() + kFirstPoints);
    }
}

void Impacts::findBouncyRuns(const Problem& problem, const Layout& layout) {
    runCollector_.collect(sizeOf(layout.runs), 4 * kRunsPerTask, bouncy_,
                          [&](int begin, int end, std::vector<int>& out) {
                              for (int i = begin; i < end; ++i) {
                                  if (isBouncy(problem, layout.runs[i])) out.push_back(i);
                              }
                          });
}

double Impacts::resolve(const SolveContext& context, const Layout& layout, PackedGroup& packed, const Pass& pass) {
    const Problem& problem = context.problem();
    if (bouncy_.empty()) return 0;

    const auto contactsOf = [&](int run) {
        return problem.contacts.subspan(layout.runs[run].first, layout.runs[run].count);
    };
    const auto timeOf = [&](int run, double now) {
        double time = HUGE_VAL;
        for (const Contact& contact : contactsOf(run)) {
            time = std::min(time, strikeTime(context.bodies, contact, pass.h, now, pass.bounce.of(contact)));
        }
        return time;
    };
    const auto schedule = [&](int run, double now) {
        const double time = timeOf(run, now);
        ++versions_[run];
        if (!(time < pass.h)) return;
        queue_.emplace_back(time, run, versions_[run]);
        std::ranges::push_heap(queue_, std::greater());
    };
    eventCollector_.collect(sizeOf(bouncy_), kRunsPerTask, queue_, [&](int begin, int end, std::vector<Event>& out) {
        for (int i = begin; i < end; ++i) {
            if (const double time = timeOf(bouncy_[i], 0); time < pass.h) out.emplace_back(time, bouncy_[i], 0);
        }
    });
    if (queue_.empty()) return 0;
    std::ranges::make_heap(queue_, std::greater());
    versions_.assign(layout.runs.size(), 0);

    const std::span<const int> places = context.tables.place;
    runsByNode_.fill(sizeOf(layout.nodes), [&](auto add) {
        for (int run = 0; run < sizeOf(layout.runs); ++run) {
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
        Strike strike = strikeOf(context, layout, layout.runs[struck], pass.h, time);
        loss += strike.resolve();
        for (const VelocityChange& change : strike.changes()) {
            for (const int run : runsByNode_[places[change.body]]) {
                if (isBouncy(problem, layout.runs[run])) schedule(run, time);
            }
        }
    }
    return loss;
}

}  // namespace jostle
