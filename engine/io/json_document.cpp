#include "engine/io/json_document.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>
#include <unordered_set>

#include "engine/io/input_error.h"
#include "engine/io/json_comments.h"
#include "engine/io/limits.h"
#include "engine/io/names.h"

namespace jostle {
namespace {

using Type = JsonValue::Type;

constexpr std::string_view kSpace = " \t\r\n";

/// `line:column`, both from 1. A column is a character, not a byte, and a line may end in LF, CRLF or CR.
std::string lineAndColumn(std::string_view text, std::size_t offset) {
    int line = 1, column = 1;
    for (std::size_t i = 0; i < std::min(offset, text.size()); ++i) {
        if (text[i] == '\n' || (text[i] == '\r' && !text.substr(i).starts_with("\r\n"))) {
            ++line;
            column = 1;
        } else if ((static_cast<unsigned char>(text[i]) & 0xC0U) != 0x80U) {
            ++column;
        }
    }
    return fmt::format("{}:{}", line, column);
}

/// What a person knows an entry of a list by: its name, and the bodies that it is about.
std::string nameLabel(const JsonValue& object) {
    constexpr std::size_t kMostNames = 3;
    std::string names;
    const auto add = [&](const JsonValue& value) {
        if (value.type == Type::String) names += (names.empty() ? "" : ", ") + inQuotes(value.text);
    };
    for (const std::string_view key : {"name", "body", "bodies"}) {
        for (const JsonValue& member : object.children) {
            if (!sameWord(member.key, key)) continue;
            add(member);
            if (member.children.size() <= kMostNames) std::ranges::for_each(member.children, add);
        }
    }
    return names.empty() ? "" : " (" + names + ")";
}

/// The way down from `root` to the last value or key that begins at or before `offset`.
std::string pathTo(const JsonValue& root, std::size_t offset) {
    std::string path;
    for (const JsonValue* value = &root;;) {
        const auto after = std::ranges::upper_bound(value->children, offset, {}, &JsonValue::keyOffset);
        if (after == value->children.begin()) return path;
        const JsonValue& child = *std::prev(after);
        if (value->type == Type::Array) {
            path += fmt::format("[{}]{}", &child - value->children.data(), nameLabel(child));
        } else {
            const std::string key = inQuotes(child.key);
            path += (path.empty() ? "" : ".") + (key.size() == child.key.size() + 2 ? child.key : key);
        }
        value = &child;
    }
}

/// The text of a value that JSON has no notation for, if it stands for a number that is not finite.
std::string_view nonFiniteWord(std::string_view rest) {
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n,]}"));
    const std::string bare = folded(word.substr(word.starts_with('+') ? 1 : 0));
    return bare == "nan" || bare == "inf" || bare == "infinity" ? word : "";
}

/// Advice for the usual slips. `rest` begins at the offending token.
std::string_view syntaxHint(std::string_view rest, bool afterComma) {
    if (rest.empty()) return " The file may have been cut short.";
    if (rest.starts_with("/*")) return " This comment never ends.";
    if (rest[0] == '#') return " A comment begins with //.";
    if (rest[0] == '\'' || rest.starts_with("\xE2\x80")) return " JSON needs straight double quotes.";
    if (afterComma && (rest[0] == ']' || rest[0] == '}')) return " Remove the comma before it.";
    return "";
}

/// Without parsing: each value but the outermost follows a comma or an opening bracket.
std::size_t countValues(std::string_view json) {
    std::size_t count = 0;
    bool inString = false;
    for (std::size_t i = 0; i < json.size(); ++i) {
        const char c = json[i];
        if (c == '"') inString = !inString;
        if (inString && c == '\\') ++i;
        if (!inString && (c == ',' || c == '[' || c == '{')) ++count;
    }
    return count;
}

}  // namespace

/// Builds the tree from the parser's events. The parser tells no positions, but the stream shows how far it has read.
class JsonDocument::Builder final : public nlohmann::json_sax<nlohmann::json> {
public:
    /// `json` is the document's text without its comments.
    Builder(JsonDocument& document, const std::string& json) : document_(document), text_(json), stream_(json) {}

    void parse() { nlohmann::json::sax_parse(stream_, this); }

    bool null() override { return add(Type::Null); }
    bool boolean(bool value) override { return add(Type::Boolean, value ? 1 : 0); }
    bool number_integer(std::int64_t value) override { return add(Type::Number, static_cast<double>(value)); }
    bool number_unsigned(std::uint64_t value) override { return add(Type::Number, static_cast<double>(value)); }
    bool number_float(double value, const std::string& /*text*/) override { return add(Type::Number, value); }
    bool string(std::string& value) override { return add(Type::String, 0, std::move(value)); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Type::Object); }
    bool start_array(std::size_t /*size*/) override { return open(Type::Array); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(std::string& key) override {
        JsonValue& member = open_.back().value->children.emplace_back();
        member.keyOffset = takeToken();
        member.key = key;
        if (!open_.back().keys.insert(key).second) {
            throw InputError(document_.message(member.keyOffset, fmt::format("duplicate key {}.", inQuotes(key))));
        }
        return true;
    }

    bool parse_error(std::size_t position, const std::string& token, const nlohmann::json::exception& error) override {
        constexpr int kNumberOverflow = 406;
        // The parser has read `position` bytes. Where it stopped at a comma or a colon, that is the fault.
        const std::size_t start = std::min(nextToken(), position - 1);
        const std::string_view rest = text_.substr(start);
        const std::string_view number = error.id == kNumberOverflow ? token : nonFiniteWord(rest);
        if (!number.empty()) {
            if (!open_.empty() && open_.back().value->type == Type::Array) add(Type::Null);
            throw InputError(document_.message(start, fmt::format("{:.40} is not a finite number.", number)));
        }
        std::string_view cause = error.what();
        cause.remove_prefix(std::min(cause.find(" - ") + 3, cause.size()));
        const bool afterComma = text_.substr(0, start).find(',', consumed_) != std::string_view::npos;
        throw InputError(fmt::format("{}:{}: invalid JSON{}: {}.{}", document_.fileName_,
                                     lineAndColumn(document_.text_, start),
                                     rest.empty() ? "" : " at " + inQuotes(excerpt(rest)),
                                     cause.substr(0, cause.find("; last read")), syntaxHint(rest, afterComma)));
    }

private:
    struct OpenValue {
        JsonValue* value;
        std::unordered_set<std::string> keys;
    };

    static std::string_view excerpt(std::string_view rest) {
        return rest.substr(0, std::min<std::size_t>(rest.find_first_of("\r\n"), 20));
    }

    /// Where the token after the last event begins. Commas and colons raise no event.
    [[nodiscard]] std::size_t nextToken() const {
        const auto skipSpace = [&](std::size_t i) {
            return std::min(text_.find_first_not_of(kSpace, i), text_.size());
        };
        const std::size_t i = skipSpace(consumed_);
        return i < text_.size() && (text_[i] == ',' || text_[i] == ':') ? skipSpace(i + 1) : i;
    }

    /// Where the token of this event begins.
    std::size_t takeToken(Type type = Type::Null) {
        const std::size_t start = nextToken();
        // The parser reads one character beyond a number.
        consumed_ = type == Type::Number
                        ? text_.find_first_not_of("+-.0123456789eE", start)
                        : static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        return start;
    }

    /// The value being read: the root, an array's newest element, or the member whose key came last.
    JsonValue& current() { return open_.empty() ? document_.root_ : open_.back().value->children.back(); }

    bool add(Type type, double number = 0, std::string text = {}) {
        const std::size_t start = takeToken(type);
        if (!open_.empty() && open_.back().value->type == Type::Array) {
            open_.back().value->children.emplace_back().keyOffset = start;
        }
        JsonValue& value = current();
        value.type = type;
        value.number = number;
        value.text = std::move(text);
        value.offset = start;
        return true;
    }

    bool open(Type type) {
        add(type);
        if (open_.size() == limits::kJsonDepth) {
            throw InputError(fmt::format("{}:{}: the JSON is nested more than {} levels deep.", document_.fileName_,
                                         lineAndColumn(document_.text_, current().offset), limits::kJsonDepth));
        }
        open_.push_back({&current(), {}});
        return true;
    }

    bool close() {
        takeToken();
        open_.pop_back();
        return true;
    }

    JsonDocument& document_;
    std::string_view text_;
    std::istringstream stream_;
    std::vector<OpenValue> open_;
    std::size_t consumed_ = 0;
};

JsonDocument::JsonDocument(std::string fileName, std::string text)
    : fileName_(std::move(fileName)), text_(std::move(text)) {
    const std::string json = withoutComments(text_);
    if (json.find_first_not_of(kSpace) == std::string::npos) {
        throw InputError(fmt::format("{}:1:1: the file is empty.", fileName_));
    }
    // The parser would take it for the end, and drop the rest in silence.
    if (const std::size_t zero = text_.find('\0'); zero != std::string::npos) {
        throw InputError(message(zero, "a zero byte: the file is damaged, or is not text."));
    }
    if (countValues(json) > limits::kJsonValues) {
        throw InputError(fmt::format("{}: the file has more than {} JSON values.", fileName_, limits::kJsonValues));
    }
    Builder(*this, json).parse();
}

std::string JsonDocument::message(std::size_t offset, std::string_view cause) const {
    const std::string path = pathTo(root_, offset);
    return fmt::format("{}:{}: {}{}{}", fileName_, lineAndColumn(text_, offset), path, path.empty() ? "" : ": ", cause);
}

}  // namespace jostle
