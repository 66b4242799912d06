#include "engine/io/writer/json_tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/io/json_comments.h"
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

/// Of text between two tokens.
bool hasComment(std::string_view gap) { return gap.find('/') != std::string_view::npos; }

/// Whether the comments in the gap would take in what follows on their line.
bool endsInLineComment(const std::string& gap) { return withoutComments(gap + '!').back() != '!'; }

/// Cuts off the comments that begin on the gap's first line, if it has more lines.
std::string_view takeRestOfLine(std::string_view& gap) {
    std::size_t end = 0, next = gap.find_first_not_of(" \t");
    while (next != std::string_view::npos && gap[next] == '/') {
        end = endOfComment(gap, next);
        next = gap.find_first_not_of(" \t", end);
    }
    if (next == std::string_view::npos) return {};
    const std::string_view comments = gap.substr(0, end);
    gap.remove_prefix(end);
    return comments;
}

}  // namespace

class Json::Parser {
public:
    explicit Parser(const std::string& text) : text_(text), bare_(withoutComments(text)) {}

    Json takeRoot(const JsonValue& value) {
        Json root = take(value);
        const std::string_view before = text_.substr(0, value.offset), after = text_.substr(at_);
        if (hasComment(before)) root.comments_.above = before;
        root.comments_.after = after.substr(0, after.find_last_not_of(kSpace) + 1);
        return root;
    }

private:
    Json take(const JsonValue& value) {
        Json json;
        json.type_ = value.type;
        json.number_ = value.number;
        json.text_ = value.text;
        json.key_ = value.key;
        if (value.type != Type::Array && value.type != Type::Object) {
            at_ = endOfScalar(value.offset);
            json.literal_ = text_.substr(value.offset, at_ - value.offset);
            return json;
        }
        at_ = value.offset + 1;
        std::string_view gap = takeGap();
        if (!value.children.empty() || hasComment(gap)) json.opening_ = text_[value.offset];
        json.opening_ += takeRestOfLine(gap);
        for (const JsonValue& member : value.children) {
            Json& child = json.children_.emplace_back(take(member));
            const std::string lead(gap.substr(0, gap.find('/')));
            if (json.children_.size() == 1) json.opening_ += lead;
            child.lead_ = lead;
            child.keyLiteral_ = text_.substr(member.keyOffset, member.offset - member.keyOffset);
            child.comments_.above = gap.substr(lead.size());
            gap = takeGap();
            if (text_[at_] == ',') {
                if (hasComment(gap)) child.comments_.beforeComma = gap;
                ++at_;
                gap = takeGap();
            }
            child.comments_.after = takeRestOfLine(gap);
        }
        if (!json.opening_.empty()) json.closing_ = gap;
        json.closing_ += text_[at_++];
        return json;
    }

    /// The white space and the comments up to the next token.
    std::string_view takeGap() {
        const std::size_t start = std::exchange(at_, bare_.find_first_not_of(kSpace, at_));
        return text_.substr(start, at_ - start);
    }

    [[nodiscard]] std::size_t endOfScalar(std::size_t i) const {
        if (text_[i] != '"') return std::min(bare_.find_first_of(" \t\r\n,]}", i), text_.size());
        for (++i; text_[i] != '"'; ++i) i += text_[i] == '\\' ? 1 : 0;
        return i + 1;
    }

    std::string_view text_;
    std::string bare_;  ///< The same, without its comments.
    std::size_t at_ = 0;
};

class Json::Printer {
public:
    explicit Printer(const Json& root) : newline_(root.opening_.find("\r\n") == std::string::npos ? "\n" : "\r\n") {
        root.opening_.empty() ? printBroken(root, true) : printAsWritten(root);
        out = root.comments_.above + out + root.comments_.after + newline_;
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
        const bool commented = hasComment(json.opening_) || hasComment(json.closing_);
        if (!json.opening_.empty() && (commented || !json.children_.empty())) return printAsWritten(json);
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
        const std::string outer = nextLine();
        std::string inner = outer + std::string(kIndent);
        const bool ofNests = json.type_ == Type::Array && !json.children_.empty() && nests(json.children_.front());
        bool lineEach = breaksLine(json.opening_) || ofNests;
        if (const std::string bare = withoutComments(json.opening_); breaksLine(bare)) {
            inner = newline_ + bare.substr(bare.rfind('\n') + 1);
        }
        out += json.opening_;
        bool lineIsOver = endsInLineComment(json.opening_);
        for (const Json& child : json.children_) {
            const std::string key = keyOf(json, child);
            std::string lead;
            if (&child != json.children_.data()) {
                const bool stays = !lineEach && fits(key.size() + inOneLine(child).size() + 1);
                lead = child.lead_.value_or(stays ? " " : inner);
                if (child.lead_) lineEach = lineEach && breaksLine(lead);
            }
            out += lineIsOver && lead.find_first_of("\r\n") == std::string::npos ? inner : lead;
            out += child.comments_.above + key;
            print(child, isRoot);
            out += child.comments_.beforeComma + (&child == &json.children_.back() ? "" : ",") + child.comments_.after;
            lineIsOver = endsInLineComment(child.comments_.after);
        }
        const char next = json.closing_[json.closing_.find_first_not_of(" \t")];
        if (lineIsOver && next != '\n' && next != '\r') out += outer;
        out += json.closing_;
    }

    std::string newline_;
};

Json Json::parse(const std::string& text) { return Parser(text).takeRoot(JsonDocument("the scene", text).root()); }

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
    value.comments_ = std::move(comments_);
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
