#include "engine/recording/field.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

#include "engine/io/names.h"

namespace jostle::jrec {
namespace {

double rounded(double value, const Rounding& rounding) {
    if (!(std::fabs(value) < 0x1p100)) return value;
    // Adding 0 drops the sign of a zero.
    if (rounding.grid) return std::ldexp(std::round(std::ldexp(value, -*rounding.grid)), *rounding.grid) + 0.0;
    const std::uint64_t unit = std::uint64_t{1} << static_cast<unsigned>(53 - rounding.bits);
    return std::bit_cast<double>((std::bit_cast<std::uint64_t>(value) + unit / 2) & ~(unit - 1)) + 0.0;
}

}  // namespace

Field Field::operator[](std::string_view name) const {
    Field child = *this;
    if (column_ == nullptr) return child;
    child.column_ = column_->find(name);
    if (child.column_ == nullptr && !reading()) child.column_ = &archive_->table.add(column_->index, name);
    return child;
}

Field Field::roundedTo(const Rounding& rounding) const {
    Field field = *this;
    if (archive_->rounded) field.rounding_ = &rounding;
    return field;
}

Field Field::withoutNan() const {
    Field field = *this;
    field.withoutNan_ = true;
    return field;
}

void Field::fail(std::string_view fault) const {
    throw std::invalid_argument(
        fmt::format("the field {} {}", inQuotes(archive_->table.pathOf(column_->index)), fault));
}

std::uint64_t Field::next(bool real) const {
    if (column_->taken == column_->values.size()) fail("has too few values");
    if (column_->real != real) fail("has values of the wrong type");
    return column_->values[column_->taken++];
}

bool Field::skipIfAbsent() const {
    if (column_ != nullptr) return false;
    spend(1, Allowance::kValueBytes);  // Or a long list of items with no fields would be free.
    return true;
}

void Field::real(double& value) const {
    if (skipIfAbsent()) return;
    if (reading()) {
        value = std::bit_cast<double>(next(true));
        if (withoutNan_ && std::isnan(value)) fail("is not a number");
        return;
    }
    column_->real = true;
    if (rounding_ != nullptr) column_->grid = rounding_->grid;
    column_->values.push_back(std::bit_cast<std::uint64_t>(rounding_ == nullptr ? value : rounded(value, *rounding_)));
}

void Field::integer(std::int64_t& value, std::int64_t least, std::int64_t most) const {
    if (skipIfAbsent()) return;
    if (!reading()) {
        column_->values.push_back(value);
        return;
    }
    value = static_cast<std::int64_t>(next(false));
    if (value < least || value > most) fail("is out of range");
}

std::size_t Field::length(std::size_t length, std::size_t bytesEach) const {
    auto stored = static_cast<std::int64_t>(length);
    integer(stored, 0, INT32_MAX);
    spend(stored, bytesEach);
    return stored;
}

void Field::spend(std::size_t count, std::size_t bytesEach) const {
    if (reading()) archive_->allowance->spend(count, bytesEach);
}

void Field::text(std::string& value) const {
    const std::size_t size = length(value.size(), 1);
    if (reading()) value.resize(size);
    const Field bytes = (*this)["utf8"];
    for (char& character : value) keep(bytes, reinterpret_cast<std::uint8_t&>(character));
}

void Field::choice(int& value, std::span<const std::string_view> names) const {
    if (skipIfAbsent()) return;
    if (!reading()) {
        if (value >= std::ssize(names)) fail("has a value for which recordings have no name");
        if (column_->values.empty()) write((*this)["names"], std::vector<std::string>(names.begin(), names.end()));
        column_->values.push_back(value);
        return;
    }
    if (column_->taken == 0) {
        std::vector<std::string> stored;
        keep((*this)["names"], stored);
        for (const std::string& name : stored)
            column_->meanings.push_back(static_cast<int>(std::ranges::find(names, name) - names.begin()));
    }
    std::int64_t code = 0;
    integer(code, 0, std::ssize(column_->meanings) - 1);
    value = column_->meanings[code];
    if (value == std::ssize(names)) fail("has a value that only a newer jostle can know");
}

void Field::asset(std::string_view kind, Assets::Handle& asset, const Assets::Contents& contents) const {
    if (column_ != nullptr) archive_->assets->keep(*this, kind, asset, contents);
}

void keep(const Field& field, float& value) {
    double wide = value;
    field.real(wide);
    if (field.reading()) value = static_cast<float>(wide);
}

void keep(const Field& field, std::vector<bool>& values) {
    std::vector<int> numbers(values.begin(), values.end());
    keep(field, numbers);
    if (field.reading()) values.assign(numbers.begin(), numbers.end());
}

void keep(const Field& field, Quat& quat) {
    keep(field["w"], quat.w);
    keep(field, quat.v);
}

void keep(const Field& field, Mat3& matrix) {
    keepAll(field, matrix, "x", matrix.column[0], "y", matrix.column[1], "z", matrix.column[2]);
}

void keep(const Field& field, Pose& pose) {
    keepAll(field, pose, "position", pose.position, "orientation", pose.orientation);
}

void keep(const Field& field, Twist& twist) { keepAll(field, twist, "linear", twist.linear, "angular", twist.angular); }

}  // namespace jostle::jrec
