#include "engine/solver/new_contacts.h"

#include <algorithm>

#include "engine/solver/sweep/cluster_formulas.h"
#include "engine/solver/sweep/link_formulas.h"

namespace jostle {
namespace {

using namespace sweep;
using namespace feature;

Ends<float> endsOf(const Arrays& arrays, const NewContact& contact) {
    return {arrays.velocities[contact.hub].value, arrays.velocities[contact.other].value,
            arrays.batches[contact.batch].hubScale.lane[contact.lane],
            arrays.slots[contact.slot].otherScale.lane[contact.lane]};
}

/// The friction that goes with a normal impulse, inside the cone. A contact that shares a blow with others also stops
/// only its share of the slip, or the corners of a box would each stop it all.
Vec3f withFriction(float normal, float share, const Vec3f& speeds, const Response<float>& response, float friction) {
    const Vec3f wanted{-normal * response.normal, share * speeds.y, share * speeds.z};
    return contactStep<Friction::Cone>(Vec3f{}, wanted, response, friction);
}

float errorOf(const Vec3f& impulse, const Vec3f& speeds, const Response<float>& response, float friction) {
    return squaredNorm(wrongSpeeds(contactStep<Friction::Cone>(impulse, speeds, response, friction), response));
}

/// Guesses that were kept before it count, so that two contacts do not both take one blow.
void tryGuess(const Arrays& arrays, const PriorWeights& weights, NewContact& contact) {
    const ScalarLanes access{contact.lane};
    const Slot& slot = arrays.slots[contact.slot];
    const Response<float> response = loadResponse<3>(access, slot.response);
    const float friction = access.load(slot.friction);
    const auto normal = static_cast<float>(Lesson{contact.features}.predictedBy(weights));
    if (!(normal > 0)) return;

    Ends<float> ends = endsOf(arrays, contact);
    const Vec3f speeds = contactSpeeds<3>(access, slot, ends);
    contact.guess = withFriction(normal, std::min(normal / contact.features[kAlone], 1.0F), speeds, response, friction);
    applyImpulse<3>(access, slot, contact.guess, ends);
    contact.kept = errorOf(contact.guess, contactSpeeds<3>(access, slot, ends), response, friction) <
                   errorOf({}, speeds, response, friction);
    if (!contact.kept) return;
    storeRows<3>(access, arrays.slotImpulses(contact.slot), contact.guess);
    access.scatter(arrays.velocities, arrays.batches[contact.batch].hub, ends.hub);
    access.scatter(arrays.velocities, slot.other, ends.other);
}

}  // namespace

bool NewContacts::find(const Arrays& arrays, float leastSpeed) {
    list_.clear();
    leastSpeed_ = leastSpeed;
    for (int index = 0; index < arrays.batchCount; ++index) {
        const Batch& batch = arrays.batches[index];
        for (int slot = batch.firstSlot; slot < batch.firstSlot + batch.slotCount; ++slot) {
            const Lanes &bias = arrays.slots[slot].rows[0].bias, &impulse = *arrays.slotImpulses(slot);
            const auto isNew = [&](int lane) {
                return static_cast<int>(bias.lane[lane] < -leastSpeed) & static_cast<int>(impulse.lane[lane] == 0);
            };
            int left = 0;  // Counted without branches, as most slots have none.
            for (int lane = 0; lane < kLanes; ++lane) left += isNew(lane);
            for (int lane = 0; left > 0 && lane < batch.clusterCount; ++lane) {
                if (isNew(lane) == 0) continue;
                --left;
                list_.push_back({index, slot, lane, batch.hub.lane[lane], arrays.slots[slot].other.lane[lane]});
            }
        }
    }
    return !list_.empty();
}

void NewContacts::guess(const Arrays& arrays, const PriorWeights& weights, const Vec3f& gravityGain) {
    readRows(arrays);
    changes_.resize(arrays.segmentCount);
    shareBlows();
    for (NewContact& contact : list_) describe(arrays, contact, gravityGain);
    for (NewContact& contact : list_) tryGuess(arrays, weights, contact);
}

/// Drops those that the older contacts' impulses already stop.
void NewContacts::readRows(const Arrays& arrays) {
    for (NewContact& contact : list_) {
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
        contact.features[kAlone] = contact.closing * access.load(slot.response.normalMass);
    }
    std::erase_if(list_, [&](const NewContact& contact) {
        return !(contact.closing > leastSpeed_ && contact.features[kAlone] > 0);
    });
}

/// The features that depend on the other new contacts of the same bodies.
void NewContacts::shareBlows() {
    applyAll(kAlone);
    for (NewContact& contact : list_) {
        const float alone = contact.features[kAlone], opening = openingOf(contact);
        contact.features[kShared] = alone * contact.closing / std::max(opening, contact.closing);
        contact.features[kLeftover] = std::clamp(alone - opening / contact.response, 0.0F, alone);
    }
    applyAll(kShared);
    for (NewContact& contact : list_) {
        const float alone = contact.features[kAlone];
        contact.features[kRemainder] =
            std::clamp(alone - openingOf(contact) / contact.response, -contact.features[kShared], alone);
    }
}

void NewContacts::describe(const Arrays& arrays, NewContact& contact, const Vec3f& gravityGain) {
    const ScalarLanes access{contact.lane};
    const Slot& slot = arrays.slots[contact.slot];
    const Ends<float> ends = endsOf(arrays, contact);
    const Response<float> response = loadResponse<3>(access, slot.response);
    auto& features = contact.features;
    const float shared = features[kShared], share = shared / features[kAlone], friction = access.load(slot.friction);
    const auto atMostShared = [&](float speed) {
        return std::clamp(share * speed * response.normalMass, -shared, shared);
    };
    features[kHeld] = atMostShared(contact.closing + access.load(slot.rows[0].bias));
    features[kWeight] = atMostShared(std::abs(dot(gravityGain, load(access, slot.rows[0].direction))));

    const Vec3f blow = withFriction(shared, share, contactSpeeds<3>(access, slot, ends), response, friction);
    features[kFrictionLever] = -(blow.y * response.coupling1 + blow.z * response.coupling2) * response.normalMass;
    features[kFriction] = shared * std::min(friction, 1.0F);

    const float inverseMass = square(ends.hubScale) + square(ends.otherScale);
    const float hubPart = square(ends.hubScale) / inverseMass, otherPart = 1 - hubPart;
    features[kOffCentre] = shared * (1 - inverseMass * response.normalMass);
    features[kLikeness] = shared * 4 * hubPart * otherPart;
    features[kSupported] =
        shared * ((ends.hub.linear != Vec3f{} ? hubPart : 0) + (ends.other.linear != Vec3f{} ? otherPart : 0));
}

/// Segment 0 has a row of zeros, so it stays at rest.
void NewContacts::applyAll(int impulses) {
    for (const NewContact& contact : list_) changes_[contact.hub] = changes_[contact.other] = {};
    const auto add = [](Six<float>& change, float impulse, const Six<float>& row) {
        change.linear += impulse * row.linear;
        change.angular += impulse * row.angular;
    };
    for (const NewContact& contact : list_) {
        add(changes_[contact.hub], contact.features[impulses], contact.onHub);
        add(changes_[contact.other], contact.features[impulses], contact.onOther);
    }
}

float NewContacts::openingOf(const NewContact& contact) const {
    return dot(contact.onHub, changes_[contact.hub]) + dot(contact.onOther, changes_[contact.other]);
}

}  // namespace jostle
