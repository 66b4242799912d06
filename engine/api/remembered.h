#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace jostle::v1 {

/// What the last solve left, by a host's ids. Hosts mostly keep their order, and then a look-up needs no search.
template <class Value>
class Remembered {
public:
    /// Null if the id is new.
    Value* find(std::uint64_t id) {
        if (next_ < ids_.size() && ids_[next_] == id) return &values_[next_++];
        if (byId_.empty()) {
            byId_.resize(ids_.size());
            std::iota(byId_.begin(), byId_.end(), 0);
            std::ranges::sort(byId_, {}, [&](std::size_t place) { return std::pair(ids_[place], place); });
        }
        const auto found = std::ranges::lower_bound(byId_, id, {}, [&](std::size_t place) { return ids_[place]; });
        if (found == byId_.end() || ids_[*found] != id) return nullptr;
        next_ = *found + 1;
        return &values_[*found];
    }

    [[nodiscard]] std::vector<Value>& values() { return values_; }

    /// Begins a frame's look-ups.
    void rewind() { next_ = 0; }

    void clear() {
        ids_.clear();
        values_.clear();
        byId_.clear();
    }

    void add(std::uint64_t id, const Value& value) {
        ids_.push_back(id);
        values_.push_back(value);
    }

private:
    std::vector<std::uint64_t> ids_;
    std::vector<Value> values_;
    std::vector<std::size_t> byId_;  ///< Empty until a search needs it.
    std::size_t next_ = 0;
};

}  // namespace jostle::v1
