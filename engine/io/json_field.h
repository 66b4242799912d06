#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/io/json_document.h"
#include "engine/math/vector.h"

namespace jostle {

/// The values that a number may take, ends included.
struct Range {
    double min, max;
    std::string_view unit;

    /// Why `value` will not do, as in "must be positive, not -2.", or nothing if it will.
    [[nodiscard]] std::optional<std::string> objection(double value) const;
};

/// Typed access to one value of a document. Whatever is not as asked throws an InputError that says where and why.
class JsonField {
public:
    /// The document's root. Warnings about any part of it are appended to `warnings`.
    JsonField(const JsonDocument& document, std::vector<std::string>& warnings)
        : document_(&document), warnings_(&warnings), value_(&document.root()) {}

    [[noreturn]] void fail(std::string_view cause) const;
    void warn(std::string_view cause) const { warnAt(value_->offset, cause); }

    [[nodiscard]] JsonValue::Type type() const { return value_->type; }
    [[nodiscard]] const std::string& key() const { return value_->key; }

    [[nodiscard]] bool boolean() const;
    [[nodiscard]] double number() const;
    [[nodiscard]] double number(const Range& range) const;
    [[nodiscard]] Vec3 vector(const Range& range) const;
    [[nodiscard]] const std::string& string() const;

    [[nodiscard]] std::vector<JsonField> elements() const;
    /// Of an array that must have `count` of them; `form` shows it, as in "[x, y, z]".
    [[nodiscard]] std::vector<JsonField> elements(std::size_t count, std::string_view form) const;

    [[nodiscard]] std::vector<JsonField> members() const;
    /// Keys match in any letter case.
    [[nodiscard]] std::optional<JsonField> find(std::string_view key) const;
    [[nodiscard]] JsonField require(std::string_view key) const;
    /// The elements of a member that may be left out.
    [[nodiscard]] std::vector<JsonField> list(std::string_view key) const;

    /// Warns of each member whose key is not among these.
    void expectKeys(std::span<const std::string_view> known) const;
    void expectKeys(std::initializer_list<std::string_view> known) const { expectKeys(std::span(known)); }

private:
    [[nodiscard]] JsonField child(const JsonValue& value) const;
    [[nodiscard]] std::vector<JsonField> children() const;
    void expectType(JsonValue::Type type, std::string_view wanted) const;
    void warnAt(std::size_t offset, std::string_view cause) const;

    const JsonDocument* document_;
    std::vector<std::string>* warnings_;
    const JsonValue* value_;
};

}  // namespace jostle
