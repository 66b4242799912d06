#include "engine/io/robot/xml.h"

#include <fmt/format.h>
#include <tinyxml2.h>

#include <algorithm>

#include "engine/io/names.h"

namespace jostle::robot {
namespace {

constexpr const char* kSpace = " \t\r\n";

std::string_view causeOf(tinyxml2::XMLError error) {
    switch (error) {
        case tinyxml2::XML_ERROR_MISMATCHED_ELEMENT: return "the element that begins here ends with another's tag";
        case tinyxml2::XML_ERROR_PARSING_ATTRIBUTE:
            return R"(an attribute is repeated, or is not written name="value")";
        case tinyxml2::XML_ERROR_PARSING_COMMENT: return "a comment never ends";
        case tinyxml2::XML_ERROR_PARSING_ELEMENT: return "a tag is malformed or cut short";
        case tinyxml2::XML_ELEMENT_DEPTH_EXCEEDED: return "its elements are nested too deeply";
        default: return "what begins here never ends. The file may have been cut short";
    }
}

/// Keeps the line ends, so that all lines keep their numbers.
void blankOut(std::string& text, std::size_t from, std::size_t until) {
    std::replace_if(text.begin() + from, text.begin() + until, [](char c) { return c != '\n'; }, ' ');
}

int lineAt(const std::string& text, std::size_t offset) {
    return 1 + static_cast<int>(std::count(text.begin(), text.begin() + offset, '\n'));
}

}  // namespace

XmlFile::XmlFile(std::string path, std::string text, Notes& notes)
    : path_(std::move(path)), text_(std::move(text)), document_(std::make_unique<tinyxml2::XMLDocument>()) {
    if (text_.find('\n') == std::string::npos) std::ranges::replace(text_, '\r', '\n');
    const std::size_t start = text_.find_first_not_of(kSpace), firstTag = text_.find('<');
    if (start == std::string::npos) refuse({path_}, "the file is empty.");
    if (const std::size_t zero = text_.find('\0'); zero < text_.rfind('>')) {
        refuse({path_, lineAt(text_, zero)}, "a zero byte: the file is damaged, or is not text.");
    }
    if (firstTag == std::string::npos) refuse({path_, 1}, "this is not XML: it has no tags.");
    if (start < firstTag) notes.ignored({path_, lineAt(text_, start)}, "text before the first tag");
    blankOut(text_, 0, firstTag);

    // tinyxml2 refuses a declaration that follows a comment, and has no use for one.
    for (std::size_t at = text_.find("<?xml"); at != std::string::npos; at = text_.find("<?xml", at + 1)) {
        const std::size_t end = text_.find('>', at);
        if (end != std::string::npos && text_[end - 1] == '?') blankOut(text_, at, end + 1);
    }
    const tinyxml2::XMLError error = document_->Parse(text_.data(), text_.size());
    if (error != tinyxml2::XML_SUCCESS && error != tinyxml2::XML_ERROR_EMPTY_DOCUMENT) {
        refuse({path_, document_->ErrorLineNum()}, fmt::format("broken XML: {}.", causeOf(error)));
    }
    const tinyxml2::XMLElement* first = document_->RootElement();
    if (first == nullptr) refuse({path_, 1}, "the file has no elements.");
    if (const auto* second = first->NextSiblingElement()) {
        notes.ignored({path_, second->GetLineNum()}, "all that follows the end of the root element");
    }
}

XmlFile::~XmlFile() = default;

Element XmlFile::root() { return {*this, *document_->RootElement()}; }

std::string Element::tag() const { return lowerCase(element_->Name()); }

Place Element::place() const { return {file_->path_, element_->GetLineNum()}; }

std::optional<std::string> Element::attribute(std::string_view name) const {
    noteAsked(name);
    for (const auto* each = element_->FirstAttribute(); each != nullptr; each = each->Next()) {
        if (lowerCase(each->Name()) != name) continue;
        file_->read_.insert(each);
        std::string value = each->Value();
        value.erase(value.find_last_not_of(kSpace) + 1);
        return value.erase(0, value.find_first_not_of(kSpace));
    }
    return std::nullopt;
}

std::string Element::requiredAttribute(std::string_view name) const {
    std::string value = attribute(name).value_or("");
    if (value.empty()) refuse(place(), fmt::format(R"(<{}> needs {}="...".)", tag(), name));
    return value;
}

std::vector<Element> Element::allChildren() const {
    std::vector<Element> all;
    for (const auto* each = element_->FirstChildElement(); each != nullptr; each = each->NextSiblingElement()) {
        all.emplace_back(*file_, *each);
    }
    return all;
}

std::vector<std::pair<std::string, std::string>> Element::allAttributes() const {
    std::vector<std::pair<std::string, std::string>> all;
    for (const auto* each = element_->FirstAttribute(); each != nullptr; each = each->Next()) {
        all.emplace_back(each->Name(), each->Value());
    }
    return all;
}

std::vector<Element> Element::children(std::string_view tag) const {
    noteAsked(tag);
    std::vector<Element> named = allChildren();
    std::erase_if(named, [&](const Element& each) { return each.tag() != tag; });
    for (const Element& each : named) file_->read_.insert(each.element_);
    return named;
}

std::optional<Element> Element::child(std::string_view tag) const {
    noteAsked(tag);
    for (const Element& each : allChildren()) {
        if (each.tag() != tag) continue;
        file_->read_.insert(each.element_);
        return each;
    }
    return std::nullopt;
}

Element Element::requiredChild(std::string_view tag) const {
    if (const auto found = child(tag)) return *found;
    refuse(place(), fmt::format("<{}> needs a <{}> inside it.", this->tag(), tag));
}

void Element::noteAsked(std::string_view name) const { file_->asked_[tag()].emplace(name); }

std::string Element::hintFor(std::string_view name) const {
    const std::set<std::string>& asked = file_->asked_[tag()];
    if (asked.contains(lowerCase(std::string(name)))) return {};
    const std::string guess = didYouMean(name, std::vector<std::string_view>(asked.begin(), asked.end()));
    return guess.empty() ? guess : fmt::format(" ({})", lowerCase(guess.substr(1)));
}

void Element::noteUnread(Notes& notes) const {
    for (const auto* each = element_->FirstAttribute(); each != nullptr; each = each->Next()) {
        const std::string_view name = each->Name();
        const bool isLabel =
            name == "name" || name == "version" || name.starts_with("xmlns") || name.starts_with("xsi:");
        if (isLabel || file_->read_.contains(each)) continue;
        notes.ignored(place(), "attributes that have no effect here",
                      fmt::format("<{} {}>{}", tag(), name, hintFor(name)));
    }
    for (const Element& each : allChildren()) {
        if (file_->read_.contains(each.element_)) {
            each.noteUnread(notes);
        } else {
            notes.ignored(each.place(), "elements that have no effect here",
                          fmt::format("<{}>{}", each.tag(), hintFor(each.tag())));
        }
    }
}

}  // namespace jostle::robot
