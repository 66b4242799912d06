#include "engine/arm/grasp.h"

#include <algorithm>

#include "engine/collision/piece.h"
#include "engine/query/world_query.h"

namespace jostle {
namespace {

constexpr Vec3 kUp{0, 0, 1};

constexpr int kSectors = 8;  ///< Of half a turn. Each may have one direction in which the object is narrowest.
constexpr double kWidestShare = 0.94;

/// The tips stay above the object's bottom, and if they can, the middle of the pads stays under its top. Both are
/// shares of the gripper's opening.
constexpr double kTipClearance = 0.035, kShallowest = 0.08;

constexpr double kTouching = 1e-6, kFlat = 0.001;  ///< [m]
constexpr int kBisections = 14;

Vec3 level(double heading) { return rotate(fromRotationVector(heading * kUp), {1, 0, 0}); }

/// Two flat pads turn an object until it is narrowest between them, so those are the directions to close in.
std::vector<double> narrowestHeadings(const Body& body, const Quat& orientation) {
    const auto widthAt = [&](double heading) {
        const Limits extent = extentOf(body, orientation, level(heading));
        return extent.high - extent.low;
    };
    constexpr double kSector = kPi / kSectors, kNudge = 0.01, kLevel = 1e-7;
    std::vector<double> headings;
    for (int sector = 0; sector < kSectors; ++sector) {
        double low = (sector - 0.5) * kSector, high = low + kSector;
        while (high - low > 1e-5) {
            const double third = (high - low) / 3, rise = widthAt(high - third) - widthAt(low + third);
            // On something round both ends move, and the middle is chosen.
            if (rise > -kLevel * third) high -= third;
            if (rise < kLevel * third) low += third;
            if (std::isnan(rise)) return {};
        }
        const double width = widthAt(low) * (1 - kLevel);
        const bool isNew = headings.empty() || low - headings.back() > kNudge;
        if (isNew && widthAt(low - kNudge) >= width && widthAt(low + kNudge) >= width) headings.push_back(low);
    }
    return headings;
}

/// Lowers an object onto the other bodies, the arm's own aside.
class Lowering {
public:
    Lowering(const Linkage& linkage, BodyIndex object, const Quat& orientation)
        : model_(linkage.model()),
          body_(model_.bodies[object]),
          orientation_(orientation),
          query_(model_, linkage.world()),
          filter_{~0U,
                  [this, &linkage, object](BodyIndex other) {
                      return other != object && !linkage.owns(other) &&
                             body_.filter.accepts(model_.bodies[other].filter);
                  }},
          bottom_(extentOf(body_, orientation, kUp).low),
          farthest_(linkage.arm().reach) {}

    /// From `start` it goes up until it is free, or down until it touches.
    [[nodiscard]] std::optional<Vec3> rest(const Vec3& start) const {
        const bool buried = touches(start);
        const Vec3 step = std::max(-bottom_ / 2, farthest_ / 500) * (buried ? kUp : -kUp);
        Vec3 same = start;
        for (; touches(same + step) == buried; same += step) {
            if (norm(same - start) > farthest_) return std::nullopt;
        }
        Vec3 other = same + step;
        for (int i = 0; i < kBisections; ++i) {
            const Vec3 middle = 0.5 * (same + other);
            (touches(middle) == buried ? same : other) = middle;
        }
        return buried ? other : same;
    }

    [[nodiscard]] bool restsOnLoose(const Vec3& centre) const {
        return std::ranges::any_of(hitsAt(centre - kFlat * kUp),
                                   [&](const OverlapHit& hit) { return model_.bodies[hit.body].moves(); });
    }

    /// Whether the support is flat under the middle of the object.
    [[nodiscard]] bool standsFirm(const Vec3& centre) const {
        for (int k = 0; k < 4; ++k) {
            const Vec3 side = level(k * kPi / 2), from = centre + extentOf(body_, orientation_, side).high / 3 * side;
            if (!query_.castRay({from, -kUp}, kFlat - bottom_, filter_)) return false;
        }
        return true;
    }

private:
    [[nodiscard]] std::vector<OverlapHit> hitsAt(const Vec3& centre) const {
        return query_.overlaps(body_.shape, body_.originPose({centre, orientation_}), filter_);
    }

    [[nodiscard]] bool touches(const Vec3& centre) const {
        return std::ranges::any_of(hitsAt(centre), [](const OverlapHit& hit) { return hit.depth > kTouching; });
    }

    const Model& model_;
    const Body& body_;
    Quat orientation_;
    WorldQuery query_;
    QueryFilter filter_;
    double bottom_, farthest_;
};

}  // namespace

bool canLift(const Model& model, const Gripper& gripper, BodyIndex body) {
    return model.bodies[body].moves() && model.bodies[body].mass * norm(model.gravity) < 2 * gripper.force;
}

Limits extentOf(const Body& body, const Quat& orientation, const Vec3& direction) {
    const Collider whole = makeCollider(body.shape, body.originPose({{}, orientation}));
    Limits extent{HUGE_VAL, -HUGE_VAL};
    for (int i = 0; i < partCount(body.shape); ++i) {
        const Piece part = pieceOf(whole, i);
        extent = {std::min(extent.low, -part.reachAlong(-direction)),
                  std::max(extent.high, part.reachAlong(direction))};
    }
    return extent;
}

std::vector<std::vector<Pose>> findGrasps(const Linkage& linkage, BodyIndex object, double tilt) {
    const Gripper& gripper = linkage.arm().gripper;
    const Body& body = linkage.model().bodies[object];
    const Pose& pose = linkage.world()[object];
    const Limits height = extentOf(body, pose.orientation, kUp);
    const double lowest = std::max(0.0, height.low + gripper.padReach + kTipClearance * gripper.widest);
    const double highest = std::max(lowest, height.high - kShallowest * gripper.widest);
    std::vector<std::vector<Pose>> grasps;
    if (lowest - gripper.padReach >= height.high) return grasps;
    for (const double heading : narrowestHeadings(body, pose.orientation)) {
        for (const Vec3& across : {level(heading), -level(heading)}) {
            const Limits sides = extentOf(body, pose.orientation, across);
            if (sides.high - sides.low > kWidestShare * gripper.widest) continue;
            const Vec3 forward = rotate(fromRotationVector(tilt * across), -kUp);
            const Quat orientation = toQuat({{cross(across, forward), across, forward}});
            const Vec3 middle = pose.position + (sides.low + sides.high) / 2 * across;

            std::vector<Pose>& depths = grasps.emplace_back();
            for (const double share : {0.0, 1.0 / 3, 2.0 / 3, 1.0}) {
                depths.push_back(Pose{middle + (lowest + share * (highest - lowest)) * kUp, orientation} *
                                 inverse(gripper.pinch));
            }
        }
    }
    return grasps;
}

std::optional<Pose> restingPose(const Linkage& linkage, const Transfer& transfer, const Quat& orientation) {
    const Lowering lowering(linkage, transfer.object, orientation);
    const double aside = 1.25 * linkage.arm().gripper.widest;
    for (int k = 0; k <= 8; ++k) {
        const std::optional<Vec3> centre = lowering.rest(transfer.to + (k > 0 ? aside : 0) * level(k * kPi / 4));
        if (!centre) continue;
        // A fixture at the very place is trusted: it may be a cup or a groove.
        if ((k == 0 && !lowering.restsOnLoose(*centre)) || lowering.standsFirm(*centre))
            return Pose{*centre, orientation};
    }
    return std::nullopt;
}

}  // namespace jostle
