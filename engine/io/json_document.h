#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace jostle {

/// A JSON value that remembers where it was written.
struct JsonValue {
    enum class Type : std::uint8_t { Null, Boolean, Number, String, Array, Object };

    Type type = Type::Null;
    double number = 0;  ///< 0 or 1 for a boolean.
    std::string text;
    std::vector<JsonValue> children;        ///< In the file's order.
    std::string key;                        ///< As a member of an object.
    std::size_t offset = 0, keyOffset = 0;  ///< Bytes from the start of the text.
};

/// A parsed JSON text, which can say where any of its values stands.
class JsonDocument {
public:
    /// Throws InputError for broken JSON, a repeated key, a number that is not finite, or absurd nesting.
    JsonDocument(std::string fileName, std::string text);

    [[nodiscard]] const JsonValue& root() const { return root_; }

    /// `file:line:column: bodies[1] ("crate").mass: cause`, for the value or key that begins at `offset`.
    [[nodiscard]] std::string message(std::size_t offset, std::string_view cause) const;

private:
    class Builder;

    std::string fileName_, text_;
    JsonValue root_;
};

}  // namespace jostle
