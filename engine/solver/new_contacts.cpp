#include "engine/solver/new_contacts.h"

#include <algorithm>

namespace jostle {

using namespace sweep;
using namespace feature;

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
    for (NewContact& contact : list_) readRows(arrays, contact);
    std::erase_if(list_, [&](const NewContact& contact) { return !strikes(contact, leastSpeed_); });
    changes_.resize(arrays.segmentCount);
    shareBlows();
    for (NewContact& contact : list_) describe(arrays, contact, gravityGain);
    for (NewContact& contact : list_) tryGuess(arrays, weights, contact);
}

/// The features that depend on the other new contacts of the same bodies.
void NewContacts::shareBlows() {
    applyAll(kAlone);
    for (NewContact& contact : list_) noteShared(changes_.data(), contact);
    applyAll(kShared);
    for (NewContact& contact : list_) noteRemainder(changes_.data(), contact);
}

void NewContacts::applyAll(int impulses) {
    for (const NewContact& contact : list_) changes_[contact.hub] = changes_[contact.other] = {};
    for (const NewContact& contact : list_) applyFeature(contact, impulses, changes_.data());
}

}  // namespace jostle
