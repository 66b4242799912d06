#pragma once

#include <cstddef>

namespace jostle {

/// What the items of these lists take, without what they point to.
template <class... Lists>
std::size_t bytesOf(const Lists&... lists) {
    return ((lists.size() * sizeof(typename Lists::value_type)) + ...);
}

}  // namespace jostle
