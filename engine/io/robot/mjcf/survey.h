#pragma once

#include <deque>
#include <filesystem>

#include "engine/io/robot/xml.h"

namespace jostle::robot {

/// An MJCF file and those that it includes or attaches, as text: where things are written, which MuJoCo forgets.
class MjcfSurvey {
public:
    /// Notes all that has no counterpart here. Throws InputError.
    MjcfSurvey(XmlFile& file, Notes& notes);

    /// Of the element with this name, or else this line, inside a section or with a tag called `kind`.
    /// An empty `kind` stands for any.
    [[nodiscard]] Place placeOf(std::string_view kind, std::string_view name, int line) const;

    /// Of the element whose `file` this path ends with.
    [[nodiscard]] std::optional<Place> placeOfAsset(std::string_view path) const;

private:
    struct Entry {
        Element element;
        std::string tag, section, name;
    };

    void visit(const Element& parent, const std::string& section);
    void include(const Element& element, const std::string& section);
    void attach(const Element& model);
    [[nodiscard]] bool knows(const std::filesystem::path& path) const;
    void noteAttributes(const Entry& entry);
    void logAssets() const;

    Place root_;
    Notes& notes_;
    std::deque<XmlFile> included_;
    std::vector<Entry> entries_;
};

}  // namespace jostle::robot
