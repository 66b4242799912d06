#include "engine/collision/travellers.h"

#include <algorithm>
#include <ranges>

#include "engine/base/disjoint_sets.h"
#include "engine/collision/piece.h"

namespace jostle {
namespace {

/// A body is brisk if it goes this share of its radius in a step, or this far [m].
constexpr double kBriskShare = 0.01, kBriskDistance = 1e-3;

/// Beyond this turn in a step [rad], the straight lines that a solver takes for arcs mislead.
constexpr double kWhirl = 0.1;

/// This many brisk bodies are a crowd, and so is one that presses on more than this many resting ones.
constexpr int kCrowd = 9, kMostSupports = 2;

bool whirls(const Travel& travel) { return travel.byTurning > kWhirl * travel.arm; }

bool outruns(const Travel& a, const Travel& b) { return squaredNorm(b.shift - a.shift) > square(lookAhead(a, b)); }

bool isLoaded(std::span<const Contact> run) {
    return std::ranges::any_of(run, [](const Contact& contact) { return contact.force != Vec3f{}; });
}

/// Brisk neighbours are of one party. Resting ones crowd a brisk body only if it presses on several, so that a ball
/// which flies past a stack, or rolls along its top, is alone.
void noteCrowds(std::span<const BodyPair> pairs, std::span<const Contact> contacts, std::span<Outlook> outlooks) {
    thread_local DisjointSets parties;
    thread_local std::vector<int> sizes, neighbours, supports;
    thread_local std::vector<BodyPair> mixed;
    mixed.clear();
    parties.reset(sizeOf(outlooks));
    for (std::vector<int>* counts : {&sizes, &neighbours, &supports}) counts->assign(outlooks.size(), 0);
    for (const BodyPair& pair : pairs) {
        const Outlook &a = outlooks[pair.a], &b = outlooks[pair.b];
        if (!a.moves || !b.moves) continue;
        ++neighbours[pair.a];
        ++neighbours[pair.b];
        if (a.brisk && b.brisk) {
            parties.join(pair.a, pair.b);
        } else if (a.brisk || b.brisk) {
            mixed.push_back(pair);
        }
    }
    for (int i = 0; i < sizeOf(outlooks); ++i) ++sizes[parties.rootOf(i)];
    for (const BodyPair& pair : mixed) {
        const BodyIndex brisk = outlooks[pair.a].brisk ? pair.a : pair.b;
        int& size = sizes[parties.rootOf(brisk)];
        if (size < kCrowd && isLoaded(contactsOf(contacts, pair)) && ++supports[brisk] > kMostSupports) size = kCrowd;
    }
    for (int i = 0; i < sizeOf(outlooks); ++i) {
        outlooks[i].crowded = outlooks[i].brisk ? sizes[parties.rootOf(i)] >= kCrowd : neighbours[i] > kMostSupports;
    }
}

void noteContacts(std::span<const Contact> run, std::span<Outlook> outlooks) {
    float gap = 0;
    for (const Contact& contact : run) gap = smaller(gap, contact.gap);
    const bool loaded = isLoaded(run);
    for (Outlook* outlook : {&outlooks[run[0].a], &outlooks[run[0].b]}) {
        outlook->sunk = larger<double>(outlook->sunk, -gap);
        outlook->held |= loaded;
    }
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
    if (!outlooks[a].brisk && !outlooks[b].brisk) return false;
    const Travel &ofA = outset.travel[a], &ofB = outset.travel[b];
    const BodyIndex faster = ofA.farthest() > ofB.farthest() ? a : b;
    const BodyIndex judged = outlooks[faster].moves ? faster : a + b - faster;
    if (!outlooks[faster].brisk || (outlooks[judged].crowded && !outruns(ofA, ofB)) || outset.sleeps({a, b}))
        return false;
    if (whirls(ofA) || whirls(ofB)) return true;
    // A plane has one normal and no end, so it is met as its contacts say.
    if (outset.colliders[a].shape.type == ShapeType::Plane || outset.colliders[b].shape.type == ShapeType::Plane) {
        return outruns(ofA, ofB);
    }
    const auto flies = [&](BodyIndex i) { return !outlooks[i].held || !outlooks[i].moves; };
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
    for (int i = 0; i < sizeOf(outlooks); ++i) {
        outlooks[i].moves = outset.model.bodies[i].moves();
        outlooks[i].brisk = isBrisk(outset.travel[i]);
    }
    noteCrowds(pairs, contacts, outlooks);
    const auto isAlone = [&](BodyIndex i) {
        return !outlooks[i].crowded || outset.travel[i].distance > lookAhead(outset.travel[i], outset.travel[i]);
    };
    if (std::ranges::none_of(std::views::iota(0, sizeOf(outlooks)),
                             [&](int i) { return outlooks[i].brisk && isAlone(i); })) {
        return false;
    }
    forEachPair(contacts, [&](std::span<const Contact> run) { noteContacts(run, outlooks); });
    noteJoints(outset.model, outlooks);

    bool any = false;
    const auto follow = [&](BodyPair pair) {
        for (const BodyIndex i : {pair.a, pair.b}) any |= outlooks[i].travels = outlooks[i].moves && isAlone(i);
    };
    forEachPair(contacts, [&](std::span<const Contact> run) {
        if (needsFollowing(outset, run, outlooks)) follow(pairOf(run[0]));
    });
    if (std::ranges::none_of(outset.colliders, isComposite, &Collider::shape)) return any;
    for (const BodyPair& pair : pairs) {
        if (!outruns(outset.travel[pair.a], outset.travel[pair.b])) continue;
        if (isComposite(outset.colliders[pair.a].shape) || isComposite(outset.colliders[pair.b].shape)) follow(pair);
    }
    return any;
}

}  // namespace jostle
