// XML as people write it: names match in any letter case.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <unordered_set>

#include "engine/io/robot/notes.h"

namespace tinyxml2 {
class XMLDocument;
class XMLElement;  // NOLINT(cppcoreguidelines-virtual-class-destructor): its document owns it.
}  // namespace tinyxml2

namespace jostle::robot {

class XmlFile;

/// Its file remembers which elements and attributes were asked for by name.
class Element {
public:
    Element(XmlFile& file, const tinyxml2::XMLElement& element) : file_(&file), element_(&element) {}

    /// In lower case.
    [[nodiscard]] std::string tag() const;
    [[nodiscard]] Place place() const;

    /// Without the white space round it.
    [[nodiscard]] std::optional<std::string> attribute(std::string_view name) const;
    [[nodiscard]] std::string requiredAttribute(std::string_view name) const;

    [[nodiscard]] std::vector<Element> children(std::string_view tag) const;
    [[nodiscard]] std::optional<Element> child(std::string_view tag) const;
    [[nodiscard]] Element requiredChild(std::string_view tag) const;

    /// These do not count as asking.
    [[nodiscard]] std::vector<Element> allChildren() const;
    [[nodiscard]] std::vector<std::pair<std::string, std::string>> allAttributes() const;

    /// Notes whatever nobody asked for, from here down.
    void noteUnread(Notes& notes) const;

private:
    void noteAsked(std::string_view name) const;

    /// ` (did you mean "x"?)`, of what was asked of elements with this tag; or nothing.
    [[nodiscard]] std::string hintFor(std::string_view name) const;

    XmlFile* file_;
    const tinyxml2::XMLElement* element_;
};

class XmlFile {
public:
    /// Throws InputError.
    XmlFile(std::string path, std::string text, Notes& notes);
    ~XmlFile();
    XmlFile(const XmlFile&) = delete;
    XmlFile& operator=(const XmlFile&) = delete;

    [[nodiscard]] Element root();
    [[nodiscard]] const std::string& path() const { return path_; }

    /// With the same lines, but nothing before the first tag.
    [[nodiscard]] const std::string& text() const { return text_; }

private:
    friend Element;

    std::string path_, text_;
    std::unique_ptr<tinyxml2::XMLDocument> document_;
    std::unordered_set<const void*> read_;
    std::map<std::string, std::set<std::string>> asked_;  ///< By tag, the names of attributes and children.
};

}  // namespace jostle::robot
