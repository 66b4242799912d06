// The few of std::ranges' algorithms that portable code needs. A card cannot call those, as they are objects.
#pragma once

#include <span>
#include <utility>

#include "engine/math/portable.h"

namespace jostle {

template <class Range, class Test>
JOSTLE_INLINE bool anyOf(const Range& range, const Test& test) {
    auto item = range.begin();
    while (item != range.end() && !test(*item)) ++item;
    return item != range.end();
}

template <class Range, class Test>
JOSTLE_INLINE bool noneOf(const Range& range, const Test& test) {
    return !anyOf(range, test);
}

template <class Range, class Test>
JOSTLE_INLINE bool allOf(const Range& range, const Test& test) {
    return !anyOf(range, [&](const auto& item) { return !test(item); });
}

/// The first place in [0, count) that is not before(place), or `count`. Those that are come first.
template <class Before>
JOSTLE_INLINE int firstNotBefore(int count, const Before& before) {
    int low = 0;
    while (low < count) {
        const int middle = low + (count - low) / 2;
        if (before(middle)) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

/// Shell's method with Knuth's gaps: an insertion sort for short lists, and under n^1.5 for long ones. It is not
/// stable.
template <class Item, class Less>
JOSTLE_PORTABLE void sortBy(std::span<Item> items, const Less& less) {
    const auto count = static_cast<int>(items.size());
    int gap = 1;
    while (gap < count / 9) gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3) {
        for (int next = gap; next < count; ++next) {
            if (!less(items[next], items[next - gap])) continue;
            const Item item = items[next];
            int place = next;
            for (; place >= gap && less(item, items[place - gap]); place -= gap) items[place] = items[place - gap];
            items[place] = item;
        }
    }
}

}  // namespace jostle
