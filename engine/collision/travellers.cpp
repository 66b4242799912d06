#include "engine/collision/travellers.h"

#include <algorithm>

#include "engine/collision/piece.h"

namespace jostle {
namespace {

/// A body is brisk if it goes this share of its radius in a step, or this far [m].
constexpr double kBriskShare = 0.01, kBriskDistance = 1e-3;

/// Beyond this turn in a step [rad], the straight lines that a solver takes for arcs mislead.
constexpr double kWhirl = 0.1;

/// A body keeps another company if it goes this share of that one's way.
constexpr double kCompanyShare = 0.25;

bool whirls(const Travel& travel) { return travel.byTurning > kWhirl * travel.arm; }

bool outruns(const Travel& a, const Travel& b) { return squaredNorm(b.shift - a.shift) > square(lookAhead(a, b)); }

void noteContacts(const Outset& outset, std::span<const Contact> run, std::vector<Outlook>& outlooks) {
    const auto [a, b] = pairOf(run[0]);
    double gap = HUGE_VAL;
    bool loaded = false;
    for (const Contact& contact : run) {
        gap = smaller<double>(gap, contact.gap);
        loaded |= contact.force != Vec3f{};
    }
    const auto note = [&](BodyIndex body, BodyIndex other) {
        Outlook& outlook = outlooks[body];
        outlook.sunk = larger(outlook.sunk, -gap);
        outlook.held |= loaded;
        const bool along = outset.travel[other].farthest() > kCompanyShare * outset.travel[body].farthest();
        outlook.company += static_cast<int>((along || gap < outset.restMargin) && outset.model.bodies[other].moves());
    };
    note(a, b);
    note(b, a);
}

void noteJoints(const Model& model, std::vector<Outlook>& outlooks) {
    for (const Joint& joint : model.joints) {
        const auto note = [&](BodyIndex body, BodyIndex other) {
            if (body == kWorld) return;
            outlooks[body].held = outlooks[body].jointed = true;
            outlooks[body].linked |= other != kWorld && !model.bodies[other].isStatic();
        };
        note(joint.a, joint.b);
        note(joint.b, joint.a);
    }
}

/// Whether a contact that is open now is about to act.
bool isDue(const Outset& outset, const Contact& contact, bool flying) {
    const Travel &a = outset.travel[contact.a], &b = outset.travel[contact.b];
    const auto turned = [&](const Travel& travel, BodyIndex body, const Vec3& anchor) {
        return cross(travel.turn, rotate(outset.poses[body].orientation, anchor));
    };
    const double depth =
        outset.overshoot(contact) + dot(cast<double>(contact.normal),
                                        turned(a, contact.a, contact.anchorA) - turned(b, contact.b, contact.anchorB));
    if (flying) return larger<double>(depth, -contact.gap) > -outset.restMargin;
    return depth > kFlush && (contact.gap > kFlush || !outset.bearsLoad(contact));
}

bool needsFollowing(const Outset& outset, std::span<const Contact> run, std::span<const Outlook> outlooks) {
    const auto [a, b] = pairOf(run[0]);
    const Travel &ofA = outset.travel[a], &ofB = outset.travel[b];
    const auto crowded = [&](BodyIndex i) { return outlooks[i].crowded() && outset.model.bodies[i].moves(); };
    const BodyIndex faster = ofA.farthest() > ofB.farthest() ? a : b;
    const BodyIndex judged = outset.model.bodies[faster].moves() ? faster : a + b - faster;
    if (!outlooks[faster].brisk || (crowded(judged) && !outruns(ofA, ofB)) || outset.sleeps({a, b})) return false;
    if (whirls(ofA) || whirls(ofB)) return true;
    // A plane has one normal and no end, so it is met as its contacts say.
    if (outset.colliders[a].shape.type == ShapeType::Plane || outset.colliders[b].shape.type == ShapeType::Plane) {
        return outruns(ofA, ofB);
    }
    const auto flies = [&](BodyIndex i) { return !outlooks[i].held || !outset.model.bodies[i].moves(); };
    return std::ranges::any_of(run,
                               [&](const Contact& contact) { return isDue(outset, contact, flies(a) && flies(b)); });
}

}  // namespace

bool findTravellers(const Outset& outset, std::span<const BodyPair> pairs, std::span<const Contact> contacts,
                    std::vector<Outlook>& outlooks) {
    const auto isBrisk = [](const Travel& travel) {
        return travel.farthest() > smaller(kBriskShare * travel.radius, kBriskDistance);
    };
    if (std::ranges::none_of(outset.travel, isBrisk)) return false;
    outlooks.assign(outset.travel.size(), {});
    for (std::size_t i = 0; i < outlooks.size(); ++i) outlooks[i].brisk = isBrisk(outset.travel[i]);
    forEachPair(contacts, [&](std::span<const Contact> run) { noteContacts(outset, run, outlooks); });
    noteJoints(outset.model, outlooks);

    bool any = false;
    const auto follow = [&](BodyPair pair) {
        for (const BodyIndex i : {pair.a, pair.b}) {
            const Travel& travel = outset.travel[i];
            const bool alone = !outlooks[i].crowded() || travel.distance > lookAhead(travel, travel);
            any |= outlooks[i].travels = outset.model.bodies[i].moves() && alone;
        }
    };
    forEachPair(contacts, [&](std::span<const Contact> run) {
        if (needsFollowing(outset, run, outlooks)) follow(pairOf(run[0]));
    });
    for (const BodyPair& pair : pairs) {
        if (!outruns(outset.travel[pair.a], outset.travel[pair.b])) continue;
        if (isComposite(outset.colliders[pair.a].shape) || isComposite(outset.colliders[pair.b].shape)) follow(pair);
    }
    return any;
}

}  // namespace jostle
