#include "render/figure.h"

#include <algorithm>

#include "engine/query/ray.h"
#include "render/figure_mesh.h"

namespace jostle::render {
namespace {

constexpr double kLeg = kHipHeight - kAnkleHeight;
constexpr double kStraightLeg = 0.999 * kLeg;  ///< A knee that locked would snap as it bent again.
constexpr double kLowestHips = 0.8 * kHipHeight;
constexpr double kHighestBump = 0.25;  ///< That a foot follows, above or below the capsule's bottom [m].

Quat about(int axis, double angle) { return {std::cos(angle / 2), std::sin(angle / 2) * kIdentity.column[axis]}; }

Vec3f asTurn(const Quat& q) { return cast<float>(q.v / q.w); }

float asTurn(double angle) { return static_cast<float>(std::tan(angle / 2)); }

/// The shortest turn from z to `axis`.
Quat tiltTo(const Vec3& axis) {
    return axis.z > -0.999999 ? normalized(Quat{1 + axis.z, {-axis.y, axis.x, 0}}) : Quat{0, {1, 0, 0}};
}

/// On the scale of the mesh, along the way that the figure faces, from the ground under its middle.
struct Foot {
    Vec3 ankle;
    double pitch = 0;  ///< Toes down [rad].
};

/// A foot left behind rolls onto its ball, and one put ahead onto its heel. That point stays where it is.
Foot rolled(const Vec3& sole, double slope) {
    const auto beyond = [](double way, double start) { return way > start ? std::pow(way - start, 1.5) : 0; };
    const double roll = std::min(4.2 * beyond(-sole.x, 0.08), 1.05) - std::min(2.4 * beyond(sole.x, 0.05), 0.35);
    const Vec3 pivot{roll > 0 ? kBallAhead : -kHeelBehind, 0, 0};
    return {sole + rotate(about(1, slope), pivot + rotate(about(1, roll), Vec3{0, 0, kAnkleHeight} - pivot)),
            slope + roll};
}

/// Nearly the lesser of the two, with no kink where they cross.
double softLeast(double a, double b) {
    constexpr double kBlend = 0.01;
    const double overlap = std::max(kBlend - std::abs(a - b), 0.0);
    return std::min(a, b) - overlap * overlap / (4 * kBlend);
}

/// `reach` runs from the hip to the ankle, and `pitch` is the foot's, both in the frame of the hips.
void bendLeg(FigurePose& figure, int side, const Vec3& reach, double pitch) {
    const double halfBend = std::acos(std::clamp(norm(reach) / kLeg, 0.3, 1.0));
    const double back = std::atan2(-reach.x, std::hypot(reach.y, reach.z));
    const double out = std::clamp(std::atan2(reach.y, -reach.z), -1.0, 1.0);
    figure.legs[side] = {asTurn(about(0, out) * about(1, back - halfBend)), asTurn(2 * halfBend)};
    figure.ankles[side] = asTurn(std::clamp(pitch - back - halfBend, -1.2, 1.2));
}

/// `stride` is how far the foot on the arm's own side is ahead of the other.
LimbPose swingArm(double sign, double stride, const Gait& gait) {
    const double guard = gait.guard * gait.guard * (3 - 2 * gait.guard);
    const double back = 0.11 + 0.46 * stride, hurry = std::clamp(gait.speed - 1.5, 0.0, 1.0);
    const double bend = 0.26 + 0.12 * std::min(gait.speed, 1.5F) + hurry - 0.3 * stride;
    const Quat swing = about(0, sign * std::lerp(0.105, 0.04, guard)) * about(1, std::lerp(back, -0.04, guard)) *
                       about(2, -sign * std::lerp(0.1, 0.56, guard));
    return {asTurn(swing), asTurn(-std::lerp(std::max(bend, 0.1), 2.48, guard))};
}

}  // namespace

FigurePose poseFigure(const ShapeView& capsule, const Pose& pose, const Gait& gait, std::span<const Ground> grounds,
                      const Vec3& eye) {
    const double halfHeight = capsule.halfExtents.z + capsule.radius, scale = 2 * halfHeight / kFigureHeight;
    const double girth = std::clamp(capsule.radius / scale / kFigureRadius, 0.84, 1.2);
    const Vec3 axis = rotate(pose.orientation, {0, 0, 1});
    const Quat heading = about(2, std::atan2(gait.facing.y, gait.facing.x));

    // The feet of someone who is knocked over leave the ground, and go with the capsule.
    const double upright = std::clamp((axis.z - 0.75) / 0.17, 0.0, 1.0);
    const Quat footing = tiltTo(normalized(axis + upright * (Vec3{0, 0, 1} - axis))) * heading;
    const double drop = halfHeight - upright * capsule.halfExtents.z * (1 - axis.z);
    const Pose floor{pose.position - rotate(footing, {0, 0, drop}), footing};
    const Quat lean = conjugate(footing) * tiltTo(axis) * heading;
    const Vec3 spine = rotate(lean, {0, 0, 1});

    std::array<Foot, 2> feet;
    for (int side = 0; side < 2; ++side) {
        Vec3 sole = rotate(conjugate(heading), cast<double>(gait.feet[side]));
        double slope = 0;
        const Ray down{toWorld(floor, {sole.x, sole.y, kHighestBump}), {0, 0, -1}};
        for (const Ground& ground : grounds) {
            const auto hit = castRay(down, *ground.shape, ground.origin, 2 * kHighestBump);
            if (!hit) continue;
            sole.z += upright * (kHighestBump - hit->distance);
            slope = upright * std::asin(dot(hit->normal, cast<double>(gait.facing)));
            break;
        }
        feet[side] = rolled(sole / scale, slope);
    }

    // The hips sway over the foot that bears them, and sink as far as the legs need.
    const double stride = feet[0].ankle.x - feet[1].ankle.x;
    Vec3 hips = Vec3{0, 0, drop / scale} + (kHipHeight - kFigureHeight / 2) * spine;
    hips.y += 0.25 * (gait.feet[1].z - gait.feet[0].z);
    const auto hipOffset = [&](int side) { return rotate(lean, {0, (side == 0 ? 1 : -1) * girth * kHipSide, 0}); };
    hips.z += 0.01;
    for (int side = 0; side < 2; ++side) {
        const Vec3 ankle = feet[side].ankle - hipOffset(side);
        const double aside = std::hypot(ankle.x - hips.x, ankle.y - hips.y);
        hips.z = softLeast(hips.z, ankle.z + std::sqrt(std::max(kStraightLeg * kStraightLeg - aside * aside, 0.0)));
    }
    hips.z = std::max(hips.z, kLowestHips);

    const double stoop = 0.035 * std::min(gait.speed, 3.0F);
    const Quat trunk = lean * about(1, stoop), orientation = footing * trunk;
    FigurePose figure;
    figure.position = cast<float>(toWorld(floor, scale * hips) - eye);
    figure.scale = static_cast<float>(scale);
    figure.turnAxis = cast<float>(orientation.v);
    figure.turnCosine = static_cast<float>(orientation.w);
    figure.twist = asTurn(0.17 * stride * (1 - gait.guard));
    figure.girth = static_cast<float>(girth);
    for (int side = 0; side < 2; ++side) {
        const double sign = side == 0 ? 1 : -1;
        bendLeg(figure, side, rotate(conjugate(trunk), feet[side].ankle - hips - hipOffset(side)),
                feet[side].pitch - stoop - std::atan2(spine.x, spine.z));
        figure.arms[side] = swingArm(sign, sign * stride, gait);
    }
    return figure;
}

}  // namespace jostle::render
