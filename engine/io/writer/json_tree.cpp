#include "engine/io/writer/json_tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/io/names.h"

namespace jostle::writer {
namespace {

constexpr std::string_view kSpace = " \t\r\n", kIndent = "  ";
constexpr std::size_t kWidth = 118;
constexpr double kRounding = 1e-13;

std::string escaped(std::string_view text) {
    std::string result = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') result += '\\';
        result +=
            static_cast<unsigned char>(c) < ' ' ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
    }
    return result + '"';
}

bool breaksLine(const std::string& space) { return space.find('\n') != std::string::npos; }

}  // namespace

class Json::Parser {
public:
    explicit Parser(std::string_view text) : text_(text) {}

    Json take(const JsonValue& value) {
        Json json;
        json.type_ = value.type;
        json.number_ = value.number;
        json.text_ = value.text;
        json.key_ = value.key;
        if (value.type != Type::Array && value.type != Type::Object) {
            at_ = endOfScalar(value.offset);
            json.literal_ = from(value.offset);
            return json;
        }
        at_ = value.offset + 1;
        skipSpace();
        if (!value.children.empty()) json.opening_ = from(value.offset);
        for (const JsonValue& member : value.children) {
            const std::size_t lead = text_.find_last_not_of(kSpace, member.keyOffset - 1) + 1;
            Json& child = json.children_.emplace_back(take(member));
            child.lead_ = text_.substr(lead, member.keyOffset - lead);
            child.keyLiteral_ = text_.substr(member.keyOffset, member.offset - member.keyOffset);
        }
        const std::size_t last = at_;
        skipSpace();
        ++at_;
        json.closing_ = from(last);
        return json;
    }

private:
    void skipSpace() { at_ = text_.find_first_not_of(kSpace, at_); }
    [[nodiscard]] std::string_view from(std::size_t start) const { return text_.substr(start, at_ - start); }

    [[nodiscard]] std::size_t endOfScalar(std::size_t i) const {
        if (text_[i] != '"') return std::min(text_.find_first_of(" \t\r\n,]}", i), text_.size());
        for (++i; text_[i] != '"'; ++i) i += text_[i] == '\\' ? 1 : 0;
        return i + 1;
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

class Json::Printer {
public:
    explicit Printer(const Json& root) : newline_(root.opening_.find("\r\n") == std::string::npos ? "\n" : "\r\n") {
        root.opening_.empty() ? printBroken(root, true) : printAsWritten(root);
        out += newline_;
    }

    std::string out;

private:
    static bool nests(const Json& json) { return json.type_ == Type::Array || json.type_ == Type::Object; }

    static std::string keyOf(const Json& parent, const Json& child) {
        if (parent.type_ == Type::Array) return {};
        return child.keyLiteral_.empty() ? escaped(child.key_) + ": " : child.keyLiteral_;
    }

    /// It stops early if it is far too long for a line.
    static std::string inOneLine(const Json& json) {
        if (!json.literal_.empty()) return json.literal_;
        switch (json.type_) {
            case Type::Null: return "null";
            case Type::Boolean: return json.number_ != 0 ? "true" : "false";
            case Type::Number: return fmt::to_string(json.number_ + 0.0);  // Without the sign of a zero.
            case Type::String: return escaped(json.text_);
            default: break;
        }
        std::string line;
        for (const Json& child : json.children_) {
            if (line.size() > kWidth) break;
            line += (line.empty() ? "" : ", ") + keyOf(json, child) + inOneLine(child);
        }
        return json.type_ == Type::Array ? '[' + line + ']' : line.empty() ? "{}" : "{ " + line + " }";
    }

    [[nodiscard]] std::size_t lineStart() const { return out.rfind('\n') + 1; }
    [[nodiscard]] bool fits(std::size_t length) const { return out.size() - lineStart() + length <= kWidth; }

    /// Begins a line that is indented as the present one.
    [[nodiscard]] std::string nextLine() const {
        const std::size_t start = lineStart();
        return newline_ + out.substr(start, out.find_first_not_of(" \t", start) - start);
    }

    void print(const Json& json, bool listed = false) {
        if (!json.opening_.empty() && !json.children_.empty()) return printAsWritten(json);
        const bool ofObjects = !json.children_.empty() && std::ranges::all_of(json.children_, [](const Json& child) {
            return child.type_ == Type::Object;
        });
        const std::string line = inOneLine(json);
        if (json.children_.empty() || (fits(line.size()) && !(listed && ofObjects))) {
            out += line;
        } else {
            printBroken(json, ofObjects);
        }
    }

    /// Its children each have a line, or else fill the lines.
    void printBroken(const Json& json, bool lineEach) {
        const bool isRoot = out.empty(), isArray = json.type_ == Type::Array;
        const std::string outer = nextLine(), inner = outer + std::string(kIndent);
        out += isArray ? '[' : '{';
        for (const Json& child : json.children_) {
            const bool first = &child == json.children_.data();
            const std::string key = keyOf(json, child);
            if (!first) out += ',';
            const bool stays = first ? !isArray : fits(key.size() + inOneLine(child).size() + 1);
            out += (stays && !lineEach ? " " : inner) + key;
            print(child, isRoot);
        }
        out += (lineEach ? outer : " ") + (isArray ? ']' : '}');
    }

    /// A new child gets a line if the others have one each.
    void printAsWritten(const Json& json) {
        const bool isRoot = out.empty();
        std::string inner = nextLine() + std::string(kIndent);
        bool lineEach = breaksLine(json.opening_) || (json.type_ == Type::Array && nests(json.children_.front()));
        if (breaksLine(json.opening_)) inner = newline_ + json.opening_.substr(json.opening_.rfind('\n') + 1);
        out += json.opening_;
        for (const Json& child : json.children_) {
            const bool first = &child == json.children_.data();
            const std::string key = keyOf(json, child);
            if (!first && child.lead_) {
                out += ',' + *child.lead_;
                lineEach = lineEach && breaksLine(*child.lead_);
            } else if (!first) {
                out += ',';
                out += !lineEach && fits(key.size() + inOneLine(child).size() + 1) ? " " : inner;
            }
            out += key;
            print(child, isRoot);
        }
        out += json.closing_;
    }

    std::string newline_;
};

Json Json::parse(const std::string& text) { return Parser(text).take(JsonDocument("the scene", text).root()); }

Json Json::number(double value) {
    Json json;
    json.type_ = Type::Number;
    json.number_ = value;
    return json;
}

Json Json::boolean(bool value) {
    Json json = number(value ? 1 : 0);
    json.type_ = Type::Boolean;
    return json;
}

Json Json::string(std::string_view value) {
    Json json;
    json.type_ = Type::String;
    json.text_ = value;
    return json;
}

Json Json::array(std::vector<Json> elements) {
    Json json;
    json.type_ = Type::Array;
    json.children_ = std::move(elements);
    return json;
}

Json Json::object() {
    Json json;
    json.type_ = Type::Object;
    return json;
}

const Json* Json::find(std::string_view keyword) const {
    const auto found = std::ranges::find_if(children_, [&](const Json& each) { return sameWord(each.key_, keyword); });
    return found == children_.end() ? nullptr : &*found;
}

Json* Json::find(std::string_view keyword) { return const_cast<Json*>(std::as_const(*this).find(keyword)); }

void Json::erase(std::string_view keyword) {
    std::erase_if(children_, [&](const Json& each) { return sameWord(each.key_, keyword); });
}

Json& Json::put(std::string_view keyword, Json value, std::span<const std::string_view> order) {
    Json* member = find(keyword);
    if (member == nullptr) {
        const std::span later(std::ranges::find(order, keyword), order.end());
        const auto place = std::ranges::find_first_of(children_, later, sameWord, &Json::key_);
        member = &*children_.emplace(place);
        member->key_ = keyword;
    }
    member->assign(std::move(value));
    return *member;
}

std::span<Json> Json::list(std::string_view keyword) {
    Json* member = find(keyword);
    return member == nullptr ? std::span<Json>() : member->children_;
}

Json& Json::named(std::string_view name) {
    if (const auto found = std::ranges::find(children_, name, &Json::key_); found != children_.end()) return *found;
    children_.push_back(object());
    children_.back().key_ = name;
    return children_.back();
}

void Json::assign(Json value) {
    value.key_ = std::move(key_);
    value.lead_ = std::move(lead_);
    value.keyLiteral_ = std::move(keyLiteral_);
    *this = std::move(value);
}

bool Json::matches(const Json& other) const {
    return type_ == other.type_ && text_ == other.text_ &&
           std::abs(number_ - other.number_) <= kRounding * std::abs(number_) &&
           std::ranges::equal(children_, other.children_,
                              [](const Json& a, const Json& b) { return a.key_ == b.key_ && a.matches(b); });
}

std::string Json::print() const { return Printer(*this).out; }

}  // namespace jostle::writer
