#pragma once

#include <cstddef>
#include <span>

#include "engine/base/short_list.h"
#include "engine/collision/piece.h"

namespace jostle {

/// The memory in which one pair's points are found. Only `patches` can run out; the rest have room for all their
/// points.
struct TouchRoom {
    static constexpr std::size_t kBytesPerPatch =
        sizeof(Patch) + kMaxPairContacts * (2 * sizeof(Touch) + sizeof(Vec3) + sizeof(double) + sizeof(int));

    ShortList<Patch> patches;
    ShortList<Touch> touches, spare;
    ShortList<Vec3> points;
    ShortList<double> worth;
    ShortList<int> places;

    /// After a search: 0 if it had room enough, and otherwise a number of patches with which to try again.
    int patchesWanted = 0;

    /// `memory` is aligned for doubles.
    JOSTLE_INLINE explicit TouchRoom(std::span<std::byte> memory) {
        const std::size_t count = memory.size() / kBytesPerPatch;
        std::byte* next = memory.data();
        lend(patches, count, next);
        lend(touches, kMaxPairContacts * count, next);
        lend(spare, kMaxPairContacts * count, next);
        lend(points, kMaxPairContacts * count, next);
        lend(worth, kMaxPairContacts * count, next);
        lend(places, kMaxPairContacts * count, next);
    }

private:
    template <class Item>
    JOSTLE_INLINE static void lend(ShortList<Item>& list, std::size_t count, std::byte*& next) {
        list = ShortList<Item>({reinterpret_cast<Item*>(next), count});
        next += count * sizeof(Item);
    }
};

}  // namespace jostle
