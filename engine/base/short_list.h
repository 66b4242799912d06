#pragma once

#include <cstddef>
#include <span>

#include "engine/math/portable.h"

namespace jostle {

/// A list in memory that is lent to it, for portable code. Once that is full, further items are refused and counted, so
/// that the lender can try again with more.
template <class Item>
class ShortList {
public:
    ShortList() = default;
    JOSTLE_INLINE explicit ShortList(std::span<Item> room)
        : items_(room.data()), room_(static_cast<int>(room.size())) {}

    [[nodiscard]] JOSTLE_INLINE Item* begin() const { return items_; }
    [[nodiscard]] JOSTLE_INLINE Item* end() const { return items_ + count_; }
    [[nodiscard]] JOSTLE_INLINE int size() const { return count_; }
    [[nodiscard]] JOSTLE_INLINE bool empty() const { return count_ == 0; }
    [[nodiscard]] JOSTLE_INLINE bool full() const { return count_ == room_; }
    [[nodiscard]] JOSTLE_INLINE std::span<Item> items() const { return {items_, static_cast<std::size_t>(count_)}; }
    JOSTLE_INLINE Item& operator[](int i) const { return items_[i]; }

    /// Since it was last cleared.
    [[nodiscard]] JOSTLE_INLINE int refused() const { return refused_; }

    JOSTLE_INLINE void add(const Item& item) {
        if (full()) {
            ++refused_;
        } else {
            items_[count_++] = item;
        }
    }

    JOSTLE_INLINE void clear() { count_ = refused_ = 0; }

    /// Asks of each item once, in their order.
    template <class Test>
    JOSTLE_INLINE void removeIf(const Test& test) {
        int kept = 0;
        for (int i = 0; i < count_; ++i) {
            if (test(items_[i])) continue;
            if (kept < i) items_[kept] = items_[i];
            ++kept;
        }
        count_ = kept;
    }

private:
    Item* items_ = nullptr;
    int room_ = 0, count_ = 0, refused_ = 0;
};

}  // namespace jostle
