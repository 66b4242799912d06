// The manifold of two convex solids, built round the point at which they are nearest or deepest.
#pragma once

#include "engine/collision/convex/face_contact.h"
#include "engine/collision/convex/witness.h"
#include "engine/collision/features.h"

namespace jostle::collision {

/// The point that is nearest to a place on B.
JOSTLE_PORTABLE int nearestIn(const Manifold& manifold, const Vec3& onB) {
    int nearest = 0;
    for (int i = 1; i < manifold.count; ++i) {
        if (squaredNorm(manifold.points[i].onB - onB) < squaredNorm(manifold.points[nearest].onB - onB)) nearest = i;
    }
    return nearest;
}

class SolidManifold {
public:
    /// The witness is less than `reach` apart. The points go to `out`, and are on the cores.
    JOSTLE_INLINE SolidManifold(const SolidPair& pair, const ManifoldPoint& witness, double reach, Manifold& out)
        : pair_(pair), witness_(witness), range_{witness.distance - kAxisPreference, reach}, out_(out) {}

    JOSTLE_PORTABLE void build(const Vec3& lean) {
        out_.count = 0;
        if (addFace(lean)) return;
        const Edge edgeA = pair_.a.edgeToward(witness_.normal), edgeB = pair_.b.edgeToward(-witness_.normal);
        if (!addSideBySide(edgeA, edgeB)) offer(named(witness_, edgeA, edgeB), true);
    }

private:
    /// A flat that is turned farther from the normal than the angle with this cosine is not about to land.
    static constexpr double kFacing = 0.3;

    [[nodiscard]] JOSTLE_INLINE bool parts(const Vec3& normal) const { return pair_.gapAlong(normal) >= range_.low; }
    [[nodiscard]] JOSTLE_INLINE bool isNearest(double distance) const {
        return distance <= witness_.distance + kAxisPreference;
    }

    /// Gives the points on the flat that is nearest to landing. True if the witness is as good as among them.
    JOSTLE_LONG bool addFace(const Vec3& lean) {
        const Vec3& normal = witness_.normal;
        Flat ofA, ofB;
        const bool hasA = flatToward(pair_.a, normal, kFacing, ofA), hasB = flatToward(pair_.b, -normal, kFacing, ofB);
        const auto tryFace = [&](bool useB) {
            FaceContact(useB ? ofB : ofA, useB ? pair_.a : pair_.b, range_, lean).write(useB, out_);
            return isNearest(out_.leastDistance());
        };
        const bool fitsA = hasA && parts(ofA.normal), fitsB = hasB && parts(-ofB.normal);
        if (fitsA && fitsB) {  // The larger has the steadier normal. Flats that are alike in size must not take turns.
            const bool useB = ofB.radius > 1.37 * ofA.radius;
            return tryFace(useB) || tryFace(!useB);
        }
        if (fitsA || fitsB) return tryFace(fitsB);
        if (hasA || hasB) tryFace(!hasA || (hasB && dot(ofA.normal + ofB.normal, normal) < 0));
        return false;
    }

    /// A round side that lies along an edge or another side rests on the ends of the stretch that they share. True if
    /// the witness is as good as one of them.
    JOSTLE_PORTABLE bool addSideBySide(const Edge& edgeA, const Edge& edgeB) {
        const bool rodIsA = pair_.a.isCylinder();
        const Solid &rod = rodIsA ? pair_.a : pair_.b, &other = rodIsA ? pair_.b : pair_.a;
        const Edge &axis = rodIsA ? edgeA : edgeB, &line = rodIsA ? edgeB : edgeA;
        const double rate = dot(line.axis, axis.axis);
        if (rod.isPolytope() || axis.half == 0 || line.half == 0 || square(rate) < 1 - kSideBySide) return false;
        if (rod.showsCap(witness_.normal) || other.showsCap(witness_.normal)) return false;

        const auto offAxis = [&](const Vec3& point) { return across(point - axis.middle, axis.axis); };
        const Interval shared =
            Interval{-line.half, line.half}.within(dot(line.middle - axis.middle, axis.axis), 1 / rate, axis.half);
        bool complete = false;
        for (int end = 0; end < 2 && shared.low <= shared.high; ++end) {
            Vec3 onOther = line.at(end == 0 ? shared.low : shared.high);
            if (other.isCylinder()) onOther -= other.girth() * normalized(across(offAxis(onOther), line.axis));
            const double apart = norm(offAxis(onOther)), distance = apart - rod.girth();
            const Vec3 outward = offAxis(onOther) / apart, normal = rodIsA ? outward : -outward;
            const bool beyondEnd = std::fabs(dot(onOther - axis.middle, axis.axis)) > axis.half + kAxisPreference;
            // The first test also fails where the line meets the axis, and there is no normal.
            if (!(dot(normal, witness_.normal) > 0.7) || distance < range_.low || distance >= range_.high || beyondEnd)
                continue;
            const bool nearest = isNearest(distance) && parts(normal);
            const ManifoldPoint point{rodIsA ? onOther : onOther - distance * outward, normal, distance};
            if (nearest || !complete || isDistinct(point)) offer(named(point, edgeA, edgeB), nearest);
            complete = complete || nearest;
        }
        return complete;
    }

    [[nodiscard]] JOSTLE_INLINE static ManifoldPoint named(ManifoldPoint point, const Edge& edgeA, const Edge& edgeB) {
        point.feature = pairFeature(Solid::featureOn(edgeA, point.onB - point.distance * point.normal),
                                    Solid::featureOn(edgeB, point.onB));
        return point;
    }

    [[nodiscard]] JOSTLE_PORTABLE bool isDistinct(const ManifoldPoint& point) const {
        const auto length = [](const Solid& solid) {
            return solid.isPolytope() ? largestOf(solid.shape.halfExtents) : solid.shape.halfExtents.z;
        };
        if (out_.count == 0) return true;
        const double apart = norm(across(out_.points[nearestIn(out_, point.onB)].onB - point.onB, point.normal));
        return pair_.b.shape.halfExtents.z + pair_.b.girth() > 0 &&
               apart > kRepeatShare * smaller(length(pair_.a), length(pair_.b));
    }

    /// Adds the point. If it repeats one, or there is no room, the nearer of the two stays, or this one if it `must`.
    JOSTLE_LONG void offer(const ManifoldPoint& point, bool must) {
        if (out_.count < kMaxPairContacts && isDistinct(point)) {
            out_.points[out_.count++] = point;
            return;
        }
        ManifoldPoint& twin = out_.points[nearestIn(out_, point.onB)];
        if (must || point.distance < twin.distance) twin = point;
    }

    const SolidPair& pair_;
    const ManifoldPoint& witness_;
    Interval range_;  ///< Of the distances that points may have. A flat can show a deeper overlap than there is.
    Manifold& out_;
};

/// The radius of the ball about a cylinder's axis that touches it at `point`, with the `outward` normal there. That
/// ball holds the whole ring through the point, so a contact that is anchored at its centre stays put as the cylinder
/// rolls. 0 on a cap, and on a rim that lies so flat that the ball would be huge.
JOSTLE_PORTABLE double rollingRadius(const Solid& solid, const Vec3& point, const Vec3& outward) {
    constexpr double kLeastCosine = 0.05, kMostSlant = 0.05;
    if (!solid.isCylinder()) return 0;
    const Vec3 spoke = across(point - solid.pose.position, solid.axis()) / solid.girth();
    const double cosine = dot(spoke, outward), slant = dot(cross(solid.axis(), spoke), outward);
    if (squaredNorm(spoke) < 0.999 || cosine < kLeastCosine || std::fabs(slant) > kMostSlant) return 0;
    return solid.girth() * squaredNorm(spoke) / cosine;
}

/// Gives points on the cores their radii, and names that differ.
JOSTLE_PORTABLE void finishManifold(const SolidPair& pair, Manifold& out) {
    for (int i = 0; i < out.count; ++i) {
        ManifoldPoint& p = out.points[i];
        const double rollA = rollingRadius(pair.a, p.onB - p.distance * p.normal, p.normal);
        const double rollB = rollingRadius(pair.b, p.onB, -p.normal);
        p.onB += rollB * p.normal;
        p.distance += rollA + rollB;
        p.radiusA = pair.a.shape.radius + rollA;
        p.radiusB = pair.b.shape.radius + rollB;
    }
    makeFeaturesUnique(out);
}

}  // namespace jostle::collision
