#pragma once

#include <numeric>

#include "engine/base/pooled.h"
#include "engine/crowd/grid.h"

namespace jostle::crowd {

/// Items in the order of the cells that hold them, so that a run of cells is a run of items.
template <class Item>
struct CellSort {
    /// placeOf(i) and itemOf(i) describe each of `count` items.
    template <class PlaceOf, class ItemOf>
    CellSort(const Grid& grid, int count, const PlaceOf& placeOf, const ItemOf& itemOf)
        : starts(grid.size() + 2), items(count) {
        for (int i = 0; i < count; ++i) ++starts[grid.cellOf(placeOf(i)) + 2];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (int i = 0; i < count; ++i) items[starts[grid.cellOf(placeOf(i)) + 1]++] = itemOf(i);
    }

    PooledVector<int> starts;  ///< Of each cell in `items`, and then the end.
    PooledVector<Item> items;
};

}  // namespace jostle::crowd
