#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/io/json_document.h"

namespace jostle::writer {

/// JSON that can be changed. What was parsed prints as it was written: its order, spelling, digits, white space and
/// comments. A comment stays with the value that it stands above or after, and goes when that is erased.
class Json {
public:
    using Type = JsonValue::Type;

    /// Null.
    Json() = default;

    /// Throws InputError.
    static Json parse(const std::string& text);

    static Json number(double value);
    static Json boolean(bool value);
    static Json string(std::string_view value);
    static Json array(std::vector<Json> elements = {});
    static Json object();

    [[nodiscard]] Type type() const { return type_; }
    [[nodiscard]] double asNumber() const { return number_; }
    [[nodiscard]] const std::string& asString() const { return text_; }
    [[nodiscard]] const std::string& key() const { return key_; }

    /// An array's elements, or an object's members.
    [[nodiscard]] std::vector<Json>& children() { return children_; }
    [[nodiscard]] const std::vector<Json>& children() const { return children_; }

    // These match a keyword in any spelling, as the reader does.
    [[nodiscard]] Json* find(std::string_view keyword);
    [[nodiscard]] const Json* find(std::string_view keyword) const;
    void erase(std::string_view keyword);

    /// A new member goes last, or before the first of those that follow it in `order`.
    Json& put(std::string_view keyword, Json value, std::span<const std::string_view> order = {});

    /// The elements of the array under that key; none if it is missing.
    [[nodiscard]] std::span<Json> list(std::string_view keyword);

    /// The member with exactly this name, which starts as an empty object if it is new.
    Json& named(std::string_view name);

    /// Takes another value, and keeps its own key and place.
    void assign(Json value);

    /// Equal, but for rounding in the last digits.
    [[nodiscard]] bool matches(const Json& other) const;

    /// As a whole file.
    [[nodiscard]] std::string print() const;

private:
    class Parser;
    class Printer;

    Type type_ = Type::Null;
    double number_ = 0;
    std::string text_, key_;
    std::vector<Json> children_;

    // As it was written. All are empty for what is new.
    std::string literal_;              ///< Of a value without children.
    std::optional<std::string> lead_;  ///< The white space before it.
    std::string keyLiteral_;           ///< With the colon and the space round that.
    std::string opening_, closing_;    ///< The brackets, with the white space inside them.

    /// The comments round a value, each with the white space between it and the value.
    struct Comments {
        std::string above, beforeComma;
        std::string after;  ///< On the same line, after the comma if there is one.
    };
    Comments comments_;
};

}  // namespace jostle::writer
