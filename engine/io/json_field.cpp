#include "engine/io/json_field.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/io/edit_distance.h"
#include "engine/io/input_error.h"
#include "engine/io/names.h"

namespace jostle {
namespace {

using Type = JsonValue::Type;

/// A generated scene may repeat one slip for every body.
constexpr std::size_t kMostWarnings = 50;

std::string describe(const JsonValue& value) {
    switch (value.type) {
        case Type::Boolean: return value.number != 0 ? "true" : "false";
        case Type::Number: return fmt::format("the number {}", value.number);
        case Type::String: return "the string " + inQuotes(value.text);
        case Type::Array: return fmt::format("an array of {}", value.children.size());
        case Type::Object: return "an object";
        case Type::Null: break;
    }
    return "null";
}

std::string adviceOnKey(std::string_view key, std::span<const std::string_view> known) {
    if (std::string guess = didYouMean(key, known); !guess.empty()) return guess;
    constexpr std::size_t kLongestCompared = 60;
    const std::string typed = folded(key.substr(0, kLongestCompared));
    std::vector keys(known.begin(), known.end());
    std::ranges::stable_sort(keys, {}, [&](std::string_view each) { return editDistance(typed, folded(each)); });
    return fmt::format(" The keys here are, nearest first: {}.", fmt::join(keys, ", "));
}

}  // namespace

std::optional<std::string> Range::objection(double value) const {
    if (value >= min && value <= max) return std::nullopt;
    if (!std::isfinite(value)) return fmt::format("must be a finite number, not {}.", value);
    if (min > 0 && value <= 0) return fmt::format("must be positive, not {}.", value);
    if (min == 0 && value < 0) return fmt::format("must not be negative, but is {}.", value);
    return fmt::format("must be between {:g} and {:g}{}{}, not {}.", min, max, unit.empty() ? "" : " ", unit, value);
}

void JsonField::fail(std::string_view cause) const { throw InputError(document_->message(value_->offset, cause)); }

bool JsonField::boolean() const {
    expectType(Type::Boolean, "true or false");
    return value_->number != 0;
}

double JsonField::number() const {
    expectType(Type::Number, "a number");
    return value_->number;
}

double JsonField::number(const Range& range) const {
    if (const auto objection = range.objection(number())) fail(*objection);
    return value_->number;
}

Vec3 JsonField::vector(const Range& range) const {
    const auto parts = elements(3, "[x, y, z]");
    return {parts[0].number(range), parts[1].number(range), parts[2].number(range)};
}

const std::string& JsonField::string() const {
    expectType(Type::String, "a string");
    return value_->text;
}

std::vector<JsonField> JsonField::elements() const {
    expectType(Type::Array, "an array");
    return children();
}

std::vector<JsonField> JsonField::elements(std::size_t count, std::string_view form) const {
    if (type() != Type::Array || value_->children.size() != count) {
        fail(fmt::format("must be an array of {}, {}, not {}.", count, form, describe(*value_)));
    }
    return children();
}

std::vector<JsonField> JsonField::members() const {
    expectType(Type::Object, "an object");
    return children();
}

std::optional<JsonField> JsonField::find(std::string_view key) const {
    expectType(Type::Object, "an object");
    std::optional<JsonField> found;
    for (const JsonValue& member : value_->children) {
        if (!sameWord(member.key, key)) continue;
        if (found) child(member).fail(fmt::format("duplicate key: {} means the same.", inQuotes(found->key())));
        found = child(member);
    }
    return found;
}

JsonField JsonField::require(std::string_view key) const {
    if (const auto found = find(key)) return *found;
    for (const JsonValue& member : value_->children) {
        const std::string suggestion = didYouMean(member.key, {&key, 1});
        if (!suggestion.empty()) child(member).fail(fmt::format("unknown key.{}", suggestion));
    }
    fail(fmt::format("{} is missing.", inQuotes(key)));
}

std::vector<JsonField> JsonField::list(std::string_view key) const {
    const auto found = find(key);
    return found ? found->elements() : std::vector<JsonField>{};
}

void JsonField::expectKeys(std::span<const std::string_view> known) const {
    expectType(Type::Object, "an object");
    for (const JsonValue& member : value_->children) {
        if (warnings_->size() > kMostWarnings) return;
        if (std::ranges::any_of(known, [&](std::string_view key) { return sameWord(member.key, key); })) continue;
        warnAt(member.keyOffset, "unknown key, ignored." + adviceOnKey(member.key, known));
    }
}

JsonField JsonField::child(const JsonValue& value) const {
    JsonField field = *this;
    field.value_ = &value;
    return field;
}

std::vector<JsonField> JsonField::children() const {
    std::vector<JsonField> fields;
    fields.reserve(value_->children.size());
    for (const JsonValue& value : value_->children) fields.push_back(child(value));
    return fields;
}

void JsonField::expectType(Type type, std::string_view wanted) const {
    if (value_->type != type) fail(fmt::format("must be {}, not {}.", wanted, describe(*value_)));
}

void JsonField::warnAt(std::size_t offset, std::string_view cause) const {
    if (warnings_->size() > kMostWarnings) return;
    const bool last = warnings_->size() == kMostWarnings;
    warnings_->push_back(document_->message(offset, last ? "warnings from here on are left out." : cause));
}

}  // namespace jostle
