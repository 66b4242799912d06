// The prior's features and guess for one new contact, for the CPU and for a card.
#pragma once

#include "engine/learn/prior.h"
#include "engine/solver/sweep/cluster_formulas.h"
#include "engine/solver/sweep/link_formulas.h"

namespace jostle::sweep {

/// A contact must close this much faster [m/s] than gravity alone would make it. A stack that is put down at rest
/// settles more slowly from a guess than from none.
inline constexpr float kLeastStrike = 0.02F;

/// A solved impulse is trusted if its island's residual is under this share of the speed that it stopped.
inline constexpr double kTrustedShare = 0.1;

/// A contact of two rigid bodies that is closing and has no force to start from.
struct NewContact {
    int batch = 0, slot = 0, lane = 0;
    int hub = 0, other = 0;         ///< Segments.
    Six<float> onHub{}, onOther{};  ///< Its normal row; that on the hub is negated.
    float response = 0;             ///< Of its normal speed to its normal impulse [1/kg].
    float closing = 0;              ///< With the older contacts' first guesses applied [m/s].

    std::array<float, kPriorFeatures> features{};  ///< [N s]
    Vec3f guess{};                                 ///< Along its axes, and inside its cone [N s].
    bool kept = false;
};

JOSTLE_PORTABLE Ends<float> endsOf(const Arrays& arrays, const NewContact& contact) {
    return {arrays.velocities[contact.hub].value, arrays.velocities[contact.other].value,
            arrays.batches[contact.batch].hubScale.lane[contact.lane],
            arrays.slots[contact.slot].otherScale.lane[contact.lane]};
}

/// The friction that goes with a normal impulse, inside the cone. A contact that shares a blow with others also stops
/// only its share of the slip, or the corners of a box would each stop it all.
JOSTLE_PORTABLE Vec3f withFriction(float normal, float share, const Vec3f& speeds, const Response<float>& response,
                                   float friction) {
    const Vec3f wanted{-normal * response.normal, share * speeds.y, share * speeds.z};
    return contactStep<Friction::Cone>(Vec3f{}, wanted, response, friction);
}

JOSTLE_PORTABLE float errorOf(const Vec3f& impulse, const Vec3f& speeds, const Response<float>& response,
                              float friction) {
    return squaredNorm(wrongSpeeds(contactStep<Friction::Cone>(impulse, speeds, response, friction), response));
}

/// Guesses that were kept before it count, so that two contacts do not both take one blow.
JOSTLE_PORTABLE void tryGuess(const Arrays& arrays, const PriorWeights& weights, NewContact& contact) {
    const ScalarLanes access{contact.lane};
    const Slot& slot = arrays.slots[contact.slot];
    const Response<float> response = loadResponse<3>(access, slot.response);
    const float friction = access.load(slot.friction);
    const auto normal = static_cast<float>(Lesson{contact.features}.predictedBy(weights));
    if (!(normal > 0)) return;

    Ends<float> ends = endsOf(arrays, contact);
    const Vec3f speeds = contactSpeeds<3>(access, slot, ends);
    contact.guess =
        withFriction(normal, std::min(normal / contact.features[feature::kAlone], 1.0F), speeds, response, friction);
    applyImpulse<3>(access, slot, contact.guess, ends);
    contact.kept = errorOf(contact.guess, contactSpeeds<3>(access, slot, ends), response, friction) <
                   errorOf({}, speeds, response, friction);
    if (!contact.kept) return;
    storeRows<3>(access, arrays.slotImpulses(contact.slot), contact.guess);
    access.scatter(arrays.velocities, arrays.batches[contact.batch].hub, ends.hub);
    access.scatter(arrays.velocities, slot.other, ends.other);
}

/// Fills in its rows and its closing speed. The arrays' velocities are those of the older contacts' first guesses.
JOSTLE_PORTABLE void readRows(const Arrays& arrays, NewContact& contact) {
    const ScalarLanes access{contact.lane};
    const Slot& slot = arrays.slots[contact.slot];
    const Ends<float> ends = endsOf(arrays, contact);
    const Vec3f normal = load(access, slot.rows[0].direction);
    contact.onHub = {-ends.hubScale * normal, -load(access, slot.rows[0].hubTurn)};
    contact.onOther = {ends.otherScale * normal, load(access, slot.rows[0].otherTurn)};
    contact.response = access.load(slot.response.normal);
    // Older guesses may hold the last step's blow. The sweeps take that back, so nothing should answer it.
    const float older = dot(contact.onHub, ends.hub) + dot(contact.onOther, ends.other);
    contact.closing = -(access.load(slot.rows[0].bias) + std::max(older, 0.0F));
    contact.features[feature::kAlone] = contact.closing * access.load(slot.response.normalMass);
}

/// False if the older contacts' impulses already stop it.
JOSTLE_PORTABLE bool strikes(const NewContact& contact, float leastSpeed) {
    return contact.closing > leastSpeed && contact.features[feature::kAlone] > 0;
}

/// Applies one of its features as its impulse.
JOSTLE_PORTABLE void applyFeature(const NewContact& contact, int which, Segment* changes) {
    const auto add = [&](int segment, const Six<float>& row) {
        if (segment == 0) return;
        changes[segment].value.linear += contact.features[which] * row.linear;
        changes[segment].value.angular += contact.features[which] * row.angular;
    };
    add(contact.hub, contact.onHub);
    add(contact.other, contact.onOther);
}

JOSTLE_PORTABLE float openingOf(const Segment* changes, const NewContact& contact) {
    return dot(contact.onHub, changes[contact.hub].value) + dot(contact.onOther, changes[contact.other].value);
}

/// `changes` are what all the new contacts would do, each with its feature::kAlone.
JOSTLE_PORTABLE void noteShared(const Segment* changes, NewContact& contact) {
    const float alone = contact.features[feature::kAlone], opening = openingOf(changes, contact);
    contact.features[feature::kShared] = alone * contact.closing / std::max(opening, contact.closing);
    contact.features[feature::kLeftover] = std::clamp(alone - opening / contact.response, 0.0F, alone);
}

/// The same with feature::kShared.
JOSTLE_PORTABLE void noteRemainder(const Segment* changes, NewContact& contact) {
    const float alone = contact.features[feature::kAlone];
    contact.features[feature::kRemainder] =
        std::clamp(alone - openingOf(changes, contact) / contact.response, -contact.features[feature::kShared], alone);
}

/// The other features, from the same velocities as readRows().
JOSTLE_PORTABLE void describe(const Arrays& arrays, NewContact& contact, const Vec3f& gravityGain) {
    const ScalarLanes access{contact.lane};
    const Slot& slot = arrays.slots[contact.slot];
    const Ends<float> ends = endsOf(arrays, contact);
    const Response<float> response = loadResponse<3>(access, slot.response);
    auto& features = contact.features;
    const float shared = features[feature::kShared], share = shared / features[feature::kAlone],
                friction = access.load(slot.friction);
    const auto atMostShared = [&](float speed) {
        return std::clamp(share * speed * response.normalMass, -shared, shared);
    };
    features[feature::kHeld] = atMostShared(contact.closing + access.load(slot.rows[0].bias));
    features[feature::kWeight] = atMostShared(std::fabs(dot(gravityGain, load(access, slot.rows[0].direction))));

    const Vec3f blow = withFriction(shared, share, contactSpeeds<3>(access, slot, ends), response, friction);
    features[feature::kFrictionLever] =
        -(blow.y * response.coupling1 + blow.z * response.coupling2) * response.normalMass;
    features[feature::kFriction] = shared * std::min(friction, 1.0F);

    const float inverseMass = square(ends.hubScale) + square(ends.otherScale);
    const float hubPart = square(ends.hubScale) / inverseMass, otherPart = 1 - hubPart;
    features[feature::kOffCentre] = shared * (1 - inverseMass * response.normalMass);
    features[feature::kLikeness] = shared * 4 * hubPart * otherPart;
    features[feature::kSupported] =
        shared * ((ends.hub.linear != Vec3f{} ? hubPart : 0) + (ends.other.linear != Vec3f{} ? otherPart : 0));
}

/// Whether its solved impulse is one to learn from, in an island that was left with this residual [m/s].
JOSTLE_PORTABLE bool isTrusted(const NewContact& contact, float solved, double residual) {
    return residual < kTrustedShare * contact.closing && std::fabs(solved) < HUGE_VALF;
}

}  // namespace jostle::sweep
