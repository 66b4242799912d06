#pragma once

#include <cstddef>
#include <vector>

namespace jostle {

/// Asks the system for huge pages, where it has them and the range holds some. With small ones, finding the pages of a
/// large array costs as much as reading it.
void adviseHugePages(void* begin, std::size_t bytes);

/// Makes `items` at least so long, for an array that is written anew after it. If it must move, its contents become
/// zeros, and the old memory goes before the new comes.
template <class Item>
void growLarge(std::vector<Item>& items, std::size_t count) {
    if (count > items.capacity()) {
        items = std::vector<Item>();
        items.reserve(2 * count);
        adviseHugePages(items.data(), items.capacity() * sizeof(Item));
    }
    if (count > items.size()) items.resize(count);
}

}  // namespace jostle
