#include "engine/collision/travellers.h"

#include <algorithm>
#include <ranges>

#include "engine/base/disjoint_sets.h"
#include "engine/collision/piece.h"

namespace jostle {
namespace {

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
        outlooks[i].crowded = isCrowded(outlooks[i], sizes[parties.rootOf(i)], neighbours[i]);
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

}  // namespace

bool findTravellers(const Outset& outset, std::span<const BodyPair> pairs, std::span<const Contact> contacts,
                    std::vector<Outlook>& outlooks) {
    if (std::ranges::none_of(outset.travel, isBrisk)) return false;
    outlooks.assign(outset.travel.size(), {});
    for (int i = 0; i < sizeOf(outlooks); ++i) {
        outlooks[i].moves = outset.model.bodies[i].moves();
        outlooks[i].brisk = isBrisk(outset.travel[i]);
    }
    noteCrowds(pairs, contacts, outlooks);
    const auto alone = [&](BodyIndex i) { return isAlone(outlooks[i], outset.travel[i]); };
    if (std::ranges::none_of(std::views::iota(0, sizeOf(outlooks)),
                             [&](int i) { return outlooks[i].brisk && alone(i); })) {
        return false;
    }
    forEachPair(contacts, [&](std::span<const Contact> run) { noteContacts(run, outlooks); });
    noteJoints(outset.model, outlooks);

    bool any = false;
    const auto follow = [&](BodyPair pair) {
        for (const BodyIndex i : {pair.a, pair.b}) any |= outlooks[i].travels = outlooks[i].moves && alone(i);
    };
    forEachPair(contacts, [&](std::span<const Contact> run) {
        if (!outset.sleeps(pairOf(run[0])) && needsFollowing(outset, run, outlooks)) follow(pairOf(run[0]));
    });
    if (std::ranges::none_of(outset.colliders, isComposite, &Collider::shape)) return any;
    for (const BodyPair& pair : pairs) {
        if (!outruns(outset.travel[pair.a], outset.travel[pair.b])) continue;
        if (isComposite(outset.colliders[pair.a].shape) || isComposite(outset.colliders[pair.b].shape)) follow(pair);
    }
    return any;
}

}  // namespace jostle
