#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <ranges>
#include <vector>

namespace jostle {

/// A list that grows and shrinks at its end. Copies share all its full chunks, so they are cheap however long it is,
/// and other threads can read theirs while the original goes on.
template <class Item>
class SharedLog {
public:
    using value_type = Item;

    [[nodiscard]] std::size_t size() const { return full_.size() * kChunk + tail_.size(); }
    [[nodiscard]] bool empty() const { return tail_.empty(); }

    const Item& operator[](std::size_t i) const {
        return i / kChunk < full_.size() ? (*full_[i / kChunk])[i % kChunk] : tail_[i % kChunk];
    }
    [[nodiscard]] const Item& back() const { return tail_.back(); }
    Item& back() { return tail_.back(); }

    /// A random-access range. It refers to this log.
    [[nodiscard]] auto items() const {
        return std::views::iota(std::ptrdiff_t{0}, static_cast<std::ptrdiff_t>(size())) |
               std::views::transform([this](std::ptrdiff_t i) -> const Item& { return (*this)[i]; });
    }

    /// How many items pass a test that holds up to some item and not after.
    template <class Test>
    [[nodiscard]] std::size_t countWhile(const Test& test) const {
        const auto all = items();
        return std::ranges::partition_point(all, test) - all.begin();
    }

    void add(Item item) {
        if (tail_.size() == kChunk) {
            full_.push_back(std::make_shared<const std::vector<Item>>(std::move(tail_)));
            tail_.clear();
        }
        tail_.push_back(std::move(item));
    }

    /// Keeps the first `count`.
    void truncate(std::size_t count) {
        if (count >= size()) return;
        const std::size_t chunks = count == 0 ? 0 : (count - 1) / kChunk;
        if (chunks < full_.size()) tail_ = *full_[chunks];
        full_.resize(chunks);
        tail_.erase(tail_.begin() + static_cast<std::ptrdiff_t>(count - chunks * kChunk), tail_.end());
    }

    /// It copies the rest.
    void dropFirst(std::size_t count) {
        SharedLog rest;
        for (std::size_t i = count; i < size(); ++i) rest.add((*this)[i]);
        *this = std::move(rest);
    }

private:
    static constexpr std::size_t kChunk = 64;

    std::vector<std::shared_ptr<const std::vector<Item>>> full_;
    std::vector<Item> tail_;  ///< Empty only if the log is.
};

}  // namespace jostle
