#include "engine/diagnosis/detectors.h"

#include <algorithm>

#include "engine/collision/hold_back.h"
#include "engine/collision/shape_distance.h"

namespace jostle::diagnosis {
namespace {

constexpr double kMemory = 0.5;  ///< In which an error or a gain fades to 1/e [s].

/// An island's error matters from this share of its smallest body's size, and is over below a tenth of that.
constexpr double kErrorShare = 0.02, kOverShare = 0.1;

/// A gain counts from this share of the recent kinetic energy, plus this share of what lifts each body by its size.
constexpr double kGainShare = 0.1, kLiftShare = 0.05;

/// Without gravity, a pull of this many sizes in a step squared sets that scale.
constexpr double kLeastPull = 1e-4;

/// A gain that leaves less than this share of itself as motion only lifts a body out of an overlap.
constexpr double kMotionShare = 0.1;

/// A motor counts as saturated after this long, and as recovered after this long [s].
constexpr double kSaturatedTime = 0.15, kRestedTime = 1;

/// Continuous collision has vetted the others, and a pouring pile has hundreds.
constexpr std::ptrdiff_t kMostSuspects = 8;

double fading(const Scrutiny& scene) { return kMemory / (kMemory + scene.model.dt); }

/// Whether it ended in the other body, but on the side that it came from, and so will be pushed back out.
bool stuckIn(const Scrutiny& scene, const Passage& passage) {
    const Body &a = scene.model.bodies[passage.body], &b = scene.model.bodies[passage.through];
    const auto distanceAt = [&](std::span<const Pose> poses, double reach) {
        return distanceBetween(a.shape, a.originPose(poses[passage.body]), b.shape,
                               b.originPose(poses[passage.through]), reach);
    };
    const auto after = distanceAt(scene.frame.poses, 0);
    if (!after) return false;
    const auto before = distanceAt(scene.frame.before, 1e9);
    return before && dot(before->normal, after->normal) > 0;
}

}  // namespace

void CapDetector::look(const Scrutiny& scene, std::vector<Finding>& found) {
    const SolveDetails& solve = scene.frame.solve;
    if (bodies_.empty() && std::ranges::none_of(solve.islands, &IslandReport::capped)) return;
    bodies_.resize(scene.facts.size());

    struct Tally {
        double worst = 0;
        BodyIndex body = 0;
        bool raised = false;
    };
    thread_local std::vector<Tally> tallies;
    tallies.assign(solve.islands.size(), {});
    const auto fade = static_cast<float>(fading(scene)), dt = static_cast<float>(scene.model.dt);
    bool any = false;
    for (BodyIndex i = 0; i < std::ssize(bodies_); ++i) {
        Shortfall& body = bodies_[i];
        const int island = solve.islandAt(i);
        const bool capped = island >= 0 && solve.islands[island].capped;
        body.error = fade * body.error + (capped ? dt * solve.islands[island].residual : 0);
        const float threshold = static_cast<float>(kErrorShare) * scene.facts[i].size;
        if (body.error < kOverShare * threshold) {
            body = {body.error > 1e-3F * threshold || capped ? body.error : 0};
            any = any || body.error > 0;
            continue;
        }
        any = true;
        if (body.steps < UINT16_MAX) ++body.steps;
        if (!capped) continue;
        Tally& tally = tallies[island];
        tally.raised = tally.raised || body.raised;
        if (body.error > tally.worst * threshold) tally = {body.error / threshold, i, tally.raised};
    }
    if (!any) bodies_.clear();
    for (const Tally& tally : tallies) {
        if (tally.raised || tally.worst < 1) continue;
        const Shortfall& body = bodies_[tally.body];
        found.push_back(
            {EventKind::IterationCap, tally.body, kWorld, -1, body.error, tally.worst, scene.frame.step - body.steps});
    }
    for (BodyIndex i = 0; i < std::ssize(bodies_); ++i) {
        const int island = solve.islandAt(i);
        if (island >= 0 && (tallies[island].raised || tallies[island].worst >= 1)) bodies_[i].raised = true;
    }
}

void EnergyDetector::look(const Scrutiny& scene, std::vector<Finding>& found) {
    const FrameRecord& frame = scene.frame;
    if (scene.followsChange()) {
        lift_ = 0;
        for (BodyIndex i = 0; i < std::ssize(scene.facts); ++i) {
            const double size = scene.facts[i].size;
            if (size == HUGE_VAL) continue;
            lift_ +=
                scene.mass(i) * size * larger(norm(scene.model.gravity), kLeastPull * size / square(scene.model.dt));
        }
    }
    const EnergyLedger& ledger = frame.metrics.ledger;
    const double step = ledger.unexplained - unexplained_.value_or(frame.step == 1 ? 0 : ledger.unexplained);
    unexplained_ = ledger.unexplained;
    gain_ = larger(0.0, fading(scene) * gain_ + step);
    kinetic_ = larger(fading(scene) * kinetic_, ledger.kinetic);

    // Once all has come to rest, what is left of a larger energy is rounding.
    const double threshold = larger(kGainShare * kinetic_ + kLiftShare * lift_, 1e-6 * ledger.scale);
    if (gain_ <= kOverShare * threshold) {
        began_ = frame.step;
        raised_ = false;
    } else if (!raised_ && gain_ > threshold && step > 0 && kinetic_ > kMotionShare * gain_) {
        raised_ = true;
        found.push_back({EventKind::EnergyGain, 0, kWorld, -1, gain_, gain_ / threshold, began_});
    }
}

void MotorDetector::look(const Scrutiny& scene, std::vector<Finding>& found) {
    const std::vector<JointState>& joints = scene.frame.joints;
    const auto isSaturated = [&](int i) { return joints[i].saturated && !scene.model.joints[i].removed; };
    for (int i = 0; i < std::ssize(joints); ++i) {
        if (isSaturated(i) && std::ranges::find(motors_, i, &Strain::joint) == motors_.end()) {
            motors_.push_back({.joint = i, .began = scene.frame.step - 1});
        }
    }
    for (Strain& motor : motors_) {
        const bool saturated = isSaturated(motor.joint);
        motor.rested = saturated ? 0 : motor.rested + scene.model.dt;
        motor.saturated = saturated ? motor.saturated + scene.model.dt : larger(0.0, motor.saturated - scene.model.dt);
        if (motor.raised || motor.saturated < kSaturatedTime) continue;
        motor.raised = true;
        const Joint& joint = scene.model.joints[motor.joint];
        const BodyIndex body = scene.moves(joint.b) ? joint.b : joint.a;
        found.push_back(
            {EventKind::SaturatedMotor, body, otherThan(body, joint), motor.joint, motor.saturated, 1, motor.began});
    }
    std::erase_if(motors_, [](const Strain& motor) { return motor.rested > kRestedTime; });
}

void lookForTunnelling(const Scrutiny& scene, std::vector<Finding>& found) {
    const FrameRecord& frame = scene.frame;
    const auto wayOf = [&](BodyIndex i) {
        return norm(frame.poses[i].position - frame.before[i].position) +
               smaller(norm(frame.velocitiesBefore[i].angular) * scene.model.dt, 2.0) * scene.facts[i].arm;
    };
    thread_local std::vector<std::pair<double, BodyIndex>> fast;
    fast.clear();
    for (BodyIndex i = 0; i < std::ssize(scene.facts); ++i) {
        const BodyFacts& facts = scene.facts[i];
        // A sum is at most twice its larger part, so most bodies need no root.
        const double part2 =
            larger(squaredNorm(frame.poses[i].position - frame.before[i].position),
                   squaredNorm(frame.velocitiesBefore[i].angular) * square(scene.model.dt * facts.arm));
        if (4 * part2 <= square(facts.halfWidth) || facts.halfWidth == 0) continue;
        const double widths = wayOf(i) / facts.halfWidth;
        if (widths > 1 && scene.model.info[i].shown()) fast.emplace_back(widths, i);
    }
    if (fast.empty()) return;
    if (frame.params.continuous && std::ssize(fast) > kMostSuspects) {
        std::ranges::nth_element(fast, fast.begin() + kMostSuspects, std::greater{});
        fast.resize(kMostSuspects);
    }
    std::vector<int> suspects(fast.size());
    std::ranges::transform(fast, suspects.begin(), &std::pair<double, BodyIndex>::second);
    std::ranges::sort(suspects);

    const std::vector<Passage> passages =
        findPassages(scene.model, frame.before, frame.velocitiesBefore, frame.poses, frame.velocities, suspects);
    for (const Passage& passage : passages) {
        const BodyIndex body = passage.body, other = passage.through;
        const auto isReverse = [&](const Passage& it) { return it.body == other && it.through == body; };
        const bool slower = std::pair(wayOf(body), body) < std::pair(wayOf(other), other);
        if (!scene.moves(body) && !scene.moves(other)) continue;
        if ((slower && std::ranges::any_of(passages, isReverse)) || stuckIn(scene, passage)) continue;
        const Vec3 shift = frame.poses[body].position - frame.before[body].position -
                           (frame.poses[other].position - frame.before[other].position);
        const double way = larger(norm(shift), wayOf(body));
        found.push_back({EventKind::Tunnelling, body, other, -1, way,
                         way / (scene.facts[body].halfWidth + scene.facts[other].halfWidth), frame.step - 1});
    }
}

}  // namespace jostle::diagnosis
