// One record of a recording, as named columns of numbers.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jostle::jrec {

/// What reading may still take, so that a small file cannot ask for all memory or all day.
class Allowance {
public:
    static constexpr std::uint64_t kValueBytes = 32;  ///< A value is held in several forms at once.

    explicit Allowance(std::uint64_t fileBytes);

    /// Throws std::invalid_argument if that is more than is left.
    void spend(std::uint64_t count, std::uint64_t bytesEach);

private:
    std::uint64_t left_;
};

/// The values of one field, for all the items that have it. A list's column holds its lengths.
struct Column {
    std::string name;
    int index = 0, parent = 0;  ///< Places in the table.
    std::vector<Column*> children{};

    std::vector<std::uint64_t> values{};
    bool real = false;            ///< The values are the bits of doubles, and otherwise signed integers.
    std::optional<int> grid{};    ///< The reals are meant to be multiples of 2 to this power.
    std::size_t taken = 0;        ///< How many have been read.
    std::vector<int> meanings{};  ///< Of an enumeration's stored codes, once they have been looked up.
    std::size_t likelyChild = 0;  ///< Fields mostly come in the same order.

    [[nodiscard]] Column* find(std::string_view child);
};

/// A tree of columns. The first is the root, and each comes after its parent.
class Table {
public:
    Table() { reset(); }
    Table(const Table&) = delete;
    Table& operator=(const Table&) = delete;

    /// Leaves only the root.
    void reset();

    /// Lets the values be read again.
    void rewind();

    /// Keeps the columns, without values.
    void clear();

    Column& add(int parent, std::string_view name);

    [[nodiscard]] Column& operator[](int index) { return columns_[index]; }
    [[nodiscard]] const Column& operator[](int index) const { return columns_[index]; }
    [[nodiscard]] int size() const { return static_cast<int>(columns_.size()); }

    /// Such as "contacts.force.x".
    [[nodiscard]] std::string pathOf(int index) const;

    /// Of the names and the values.
    [[nodiscard]] std::uint64_t digest() const;

private:
    std::deque<Column> columns_;
};

/// The path of the first column in which two tables differ, if they were each filled once by the same code.
std::optional<std::string> firstDifference(const Table& a, const Table& b);

}  // namespace jostle::jrec
