// Which bodies are travellers, whose paths must be followed through the step.
#pragma once

#include <span>

#include "engine/collision/prospect.h"

namespace jostle {

/// What a body's contacts and joints say of its coming step.
struct Outlook {
    double sunk = 0;  ///< Its deepest overlap [m].
    bool moves = false, brisk = false;
    bool held = false;  ///< By a load or a joint, so that it does not fall freely.
    bool jointed = false;
    bool linked = false;   ///< To another body that moves.
    bool crowded = false;  ///< It is one of many that touch or tumble together, whose paths only a solver can tell.
    bool travels = false;  ///< Its path is to be followed.
};

/// A body is brisk if it goes this share of its radius in a step, or this far [m].
inline constexpr double kBriskShare = 0.01, kBriskDistance = 1e-3;

/// Beyond this turn in a step [rad], the straight lines that a solver takes for arcs mislead.
inline constexpr double kWhirl = 0.1;

/// This many brisk bodies are a crowd, and so is one that presses on more than this many resting ones.
inline constexpr int kCrowd = 9, kMostSupports = 2;

JOSTLE_PORTABLE bool whirls(const Travel& travel) { return travel.byTurning > kWhirl * travel.arm; }

JOSTLE_PORTABLE bool outruns(const Travel& a, const Travel& b) {
    return squaredNorm(b.shift - a.shift) > square(lookAhead(a, b));
}

JOSTLE_PORTABLE bool isBrisk(const Travel& travel) {
    return travel.farthest() > smaller(kBriskShare * travel.radius, kBriskDistance);
}

/// `party` counts the brisk bodies that it is joined to through brisk neighbours, and `neighbours` those that move.
JOSTLE_PORTABLE bool isCrowded(const Outlook& outlook, int party, int neighbours) {
    return outlook.brisk ? party >= kCrowd : neighbours > kMostSupports;
}

JOSTLE_PORTABLE bool isAlone(const Outlook& outlook, const Travel& travel) {
    return !outlook.crowded || travel.distance > lookAhead(travel, travel);
}

/// Whether a contact that is open now is about to act.
JOSTLE_PORTABLE bool isDue(const Prospect& prospect, const Contact& contact, bool flying) {
    const Travel &a = prospect.travel[contact.a], &b = prospect.travel[contact.b];
    const auto turned = [&](const Travel& travel, BodyIndex body, const Vec3& anchor) {
        return cross(travel.turn, rotate(prospect.poses[body].orientation, anchor));
    };
    const double depth = prospect.overshoot(contact) +
                         dot(cast<double>(contact.normal),
                             turned(a, contact.a, contact.anchorA) - turned(b, contact.b, contact.anchorB));
    if (flying) return larger<double>(depth, -contact.gap) > -prospect.restMargin;
    return depth > kFlush && (contact.gap > kFlush || !prospect.bearsLoad(contact));
}

JOSTLE_PORTABLE bool needsFollowing(const Prospect& prospect, std::span<const Contact> run,
                                    std::span<const Outlook> outlooks) {
    const auto [a, b] = pairOf(run[0]);
    if (!outlooks[a].brisk && !outlooks[b].brisk) return false;
    const Travel &ofA = prospect.travel[a], &ofB = prospect.travel[b];
    const BodyIndex faster = ofA.farthest() > ofB.farthest() ? a : b;
    const BodyIndex judged = outlooks[faster].moves ? faster : a + b - faster;
    if (!outlooks[faster].brisk || (outlooks[judged].crowded && !outruns(ofA, ofB))) return false;
    if (whirls(ofA) || whirls(ofB)) return true;
    // A plane has one normal and no end, so it is met as its contacts say.
    if (prospect.colliders[a].shape.type == ShapeType::Plane || prospect.colliders[b].shape.type == ShapeType::Plane) {
        return outruns(ofA, ofB);
    }
    const auto flies = [&](BodyIndex i) { return !outlooks[i].held || !outlooks[i].moves; };
    return anyOf(run, [&](const Contact& contact) { return isDue(prospect, contact, flies(a) && flies(b)); });
}

}  // namespace jostle
