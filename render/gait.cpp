#include "render/gait.h"

#include <algorithm>
#include <utility>

#include "engine/crowd/crowd.h"
#include "engine/crowd/crowd_state.h"
#include "engine/simulation.h"

namespace jostle::render {
namespace {

// As shares of a person's height.
constexpr float kHalfStance = 0.05F;     ///< From the middle to each foot.
constexpr float kBriskStep = 0.37F;      ///< At kBriskSpeed.
constexpr float kEasyOffset = 0.04F;     ///< A foot this near its place under the body can stay.
constexpr float kOverstretched = 0.23F;  ///< A foot left farther behind hurries the other's step.
constexpr float kFarthest = 0.4F;        ///< And beyond this it is dragged.
constexpr float kHighestLift = 0.028F;

constexpr float kBriskSpeed = 1.34F, kLeastSpeed = 0.15F;  ///< [m/s]
constexpr float kSlowestCadence = 1.5F;                    ///< [steps/s]
constexpr float kBothDown = 0.2F;                          ///< The share of a step before its foot lifts.
constexpr float kLead = 0.48F;                             ///< A foot lands this share of a step ahead of the body.
constexpr float kCommitted = 0.85F;                    ///< From this share of its swing on, a foot keeps to its aim.
constexpr float kLeap = 1;                             ///< Who moves farther in one step was put there [m].
constexpr float kPressed = 120;                        ///< A compression that brings the arms right in [N].
constexpr float kMemory = 0.15F, kGuardMemory = 0.5F;  ///< [s]

Vec3f mix(const Vec3f& a, const Vec3f& b, float share) { return a + share * (b - a); }

Vec3f level(const Vec3f& v) { return {v.x, v.y, 0}; }

}  // namespace

Gait standing(const Vec3f& facing, float height) {
    const Vec3f left = kHalfStance * height * Vec3f{-facing.y, facing.x, 0};
    return {facing, {left, -left}};
}

void Gaits::Pacer::moveFeet(const Vec3f& moved, float height, float dt) {
    const std::array home = standing(now.facing, height).feet;
    const auto leaveBehind = [&](Vec3f& foot) {
        foot = level(foot) - moved;
        foot = std::min(1.0F, kFarthest * height / std::max(norm(foot), 1e-6F)) * foot;
    };
    std::ranges::for_each(now.feet, leaveBehind);
    leaveBehind(footprint);
    landing -= moved;

    if (progress >= 1) {
        // The foot that would be farthest from its place a moment from now.
        const auto astray = [&](int foot) { return norm(now.feet[foot] - home[foot] - 0.3F * velocity); };
        stepping = astray(0) > astray(1) ? 0 : 1;
        if (now.speed < kLeastSpeed && astray(stepping) < kEasyOffset * height) return;
        progress = std::min(progress - 1, kBothDown);
        footprint = now.feet[stepping];
    }
    // People lengthen and quicken their steps alike, so each grows with the root of the speed.
    const float speed = std::max(now.speed, norm(moved) / dt);
    const float cadence = std::max(kSlowestCadence, std::sqrt(speed * kBriskSpeed) / (kBriskStep * height));
    const float hurry = 1 + 12 * std::max(norm(now.feet[1 - stepping]) / height - kOverstretched, 0.0F);
    progress += hurry * cadence * dt;
    const float swung = std::clamp((progress - kBothDown) / (1 - kBothDown), 0.0F, 1.0F);
    if (swung < kCommitted) landing = home[stepping] + (kLead + 1 - progress) / cadence * velocity;
    Vec3f& foot = now.feet[stepping];
    foot = mix(footprint, landing, swung * swung * (3 - 2 * swung));
    // It is highest early on, and skims the ground before it lands.
    foot.z =
        6.75F * swung * (1 - swung) * (1 - swung) * std::min(kHighestLift * height, 0.2F * norm(landing - footprint));
}

void Gaits::follow(const Simulation& simulation) {
    follow(simulation.model(), simulation.steps(), simulation.poses(), simulation.crowd().walkers);
}

void Gaits::follow(const Model& model, std::int64_t steps, std::span<const Pose> poses,
                   std::span<const Walker> walkers) {
    const bool fresh = walkers.size() != pacers_.size() || steps < steps_;
    const auto dt = static_cast<float>(static_cast<double>(steps - std::exchange(steps_, steps)) * model.dt);
    pacers_.resize(walkers.size());
    for (std::size_t i = 0; i < walkers.size(); ++i) {
        const BodyIndex body = model.crowd->people[i].body;
        const Walker& walker = walkers[i];
        const auto height = static_cast<float>(2 * boundingRadius(model.bodies[body].shape));
        const Vec3& position = poses[body].position;
        Pacer& pacer = pacers_[i];
        const Vec3f moved = level(cast<float>(position - std::exchange(pacer.position, position)));
        if (fresh || !(norm(moved) <= (dt > 0 ? kLeap : 0))) {
            const Gait gait = standing(walker.facing, height);
            // Each starts at another point of the stride, or they would march.
            const auto progress = static_cast<float>(std::fmod(0.6180339887 * static_cast<double>(i), 1.0));
            const auto foot = static_cast<int>(i % 2);
            pacer = {gait, gait, position, {}, foot, progress, gait.feet[foot], gait.feet[foot]};
        } else if (dt > 0) {
            Gait& gait = pacer.now;
            pacer.before = gait;
            const float share = dt / (dt + kMemory);
            pacer.velocity = mix(pacer.velocity, moved / dt, share);
            gait.facing = walker.facing;
            gait.speed = norm(pacer.velocity);
            gait.compression = walker.compression;
            gait.guard = std::lerp(gait.guard, std::min(walker.compression / kPressed, 1.0F), dt / (dt + kGuardMemory));
            pacer.moveFeet(moved, height, dt);
        }
    }
}

std::vector<Gait> Gaits::at(double phase) const {
    const auto share = static_cast<float>(phase);
    std::vector<Gait> gaits;
    gaits.reserve(pacers_.size());
    for (const Pacer& pacer : pacers_) {
        const Gait &a = pacer.before, &b = pacer.now;
        gaits.push_back({dot(a.facing, b.facing) > 0 ? normalized(mix(a.facing, b.facing, share)) : b.facing,
                         {mix(a.feet[0], b.feet[0], share), mix(a.feet[1], b.feet[1], share)},
                         std::lerp(a.speed, b.speed, share),
                         std::lerp(a.compression, b.compression, share),
                         std::lerp(a.guard, b.guard, share)});
    }
    return gaits;
}

}  // namespace jostle::render
