#include "engine/recording/table.h"

#include <algorithm>
#include <functional>

#include "engine/base/require.h"

namespace jostle::jrec {
namespace {

constexpr std::uint64_t kLeastAllowance = 512U << 20U, kAllowancePerByte = 256;

}  // namespace

Allowance::Allowance(std::uint64_t fileBytes) : left_(kLeastAllowance + kAllowancePerByte * fileBytes) {}

void Allowance::spend(std::uint64_t count, std::uint64_t bytesEach) {
    require(count <= left_ / bytesEach, "it claims far more data than a file of its size can hold");
    left_ -= count * bytesEach;
}

Column* Column::find(std::string_view child) {
    for (std::size_t tries = children.size(); tries > 0; --tries) {
        if (likelyChild >= children.size()) likelyChild = 0;
        if (Column* candidate = children[likelyChild++]; candidate->name == child) return candidate;
    }
    return nullptr;
}

void Table::reset() { columns_.assign(1, {}); }

void Table::rewind() {
    for (Column& column : columns_) {
        column.meanings.clear();
        column.taken = 0;
    }
}

void Table::clear() {
    for (Column& column : columns_) column.values.clear();
}

Column& Table::add(int parent, std::string_view name) {
    Column& column = columns_.emplace_back(Column{std::string(name), size(), parent});
    columns_[parent].children.push_back(&column);
    return column;
}

std::string Table::pathOf(int index) const {
    const Column& column = columns_[index];
    return column.parent == 0 ? column.name : pathOf(column.parent) + "." + column.name;
}

std::uint64_t Table::digest() const {
    std::string bytes;
    for (const Column& column : columns_) {
        bytes += column.name;
        for (const std::uint64_t value : column.values)
            bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    return std::hash<std::string>()(bytes);
}

std::optional<std::string> firstDifference(const Table& a, const Table& b) {
    // Columns part ways only after a length or a kind has differed.
    for (int i = 0; i < std::min(a.size(), b.size()); ++i) {
        if (a[i].name != b[i].name || a[i].values != b[i].values) return a.pathOf(i);
    }
    return {};
}

}  // namespace jostle::jrec
