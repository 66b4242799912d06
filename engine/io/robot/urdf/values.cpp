#include "engine/io/robot/urdf/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "engine/io/names.h"

namespace jostle::robot {
namespace {

constexpr double kLargest = 1e12;

[[noreturn]] void askForXacro(const Element& element, std::string_view what) {
    refuse(element.place(), fmt::format("{} is xacro, not URDF. Run xacro first, as in `xacro robot.urdf.xacro > "
                                        "robot.urdf`, and open the result.",
                                        what));
}

void refuseXacroBelow(const Element& element, bool definitionsToo) {
    const std::string tag = element.tag();
    if (tag == "gazebo" || tag == "transmission" || tag == "ros2_control") return;
    if (tag.starts_with("xacro:")) {
        // Definitions that nothing uses are often left over in a file that is complete.
        const bool defines =
            tag == "xacro:property" || tag == "xacro:arg" || tag == "xacro:macro" || tag == "xacro:include";
        if (definitionsToo || !defines) askForXacro(element, fmt::format("<{}>", tag));
        return;
    }
    for (const auto& [name, value] : element.allAttributes()) {
        if (value.find("${") != std::string::npos) askForXacro(element, shown(element, lowerCase(name)));
    }
    for (const Element& child : element.allChildren()) refuseXacroBelow(child, definitionsToo);
}

std::vector<std::string> wordsOf(const std::string& text) {
    std::istringstream stream(text);
    std::vector<std::string> words;
    for (std::string word; stream >> word;) words.push_back(word);
    return words;
}

/// Splits at commas too, unless the count shows them to be decimal commas.
std::vector<std::string> numberWordsOf(std::string text, int count) {
    std::vector<std::string> words = wordsOf(text);
    if (std::ssize(words) == count && text.find('.') == std::string::npos) {
        for (std::string& word : words) {
            const bool mayBeThousands = word.size() > 4 && word[word.size() - 4] == ',' && word.find("0,") > 1;
            if (!mayBeThousands) std::ranges::replace(word, ',', '.');
        }
        return words;
    }
    std::ranges::replace_if(text, [](char c) { return c == ',' || c == ';'; }, ' ');
    return wordsOf(text);
}

}  // namespace

std::string shown(const Element& element, std::string_view name) {
    return fmt::format("<{} {}={}>", element.tag(), name, inQuotes(element.attribute(name).value_or("")));
}

void refuseRawXacro(const Element& root) {
    const bool hasLinks = root.child("link").has_value();
    refuseXacroBelow(root, !hasLinks || lowerCase(root.place().file).ends_with(".xacro"));
}

std::optional<std::string> UrdfValues::text(const Element& element, std::string_view name) {
    std::optional<std::string> text = element.attribute(name);
    if (!text) return text;
    for (std::size_t start = text->find("$("); start != std::string::npos; start = text->find("$(")) {
        const std::size_t end = text->find(')', start);
        const std::vector<std::string> words = wordsOf(text->substr(start + 2, end - start - 2));
        if (end == std::string::npos || words.size() < 2 || (words[0] != "optenv" && words[0] != "find")) {
            askForXacro(element, shown(element, name));
        }
        std::string replacement = words[0] == "find" ? "package://" + words[1] : "";
        for (std::size_t i = 2; i < words.size(); ++i) replacement += (i > 2 ? " " : "") + words[i];
        notes_.repaired(element.place(),
                        words[0] == "find" ? "$(find) was left by xacro, and is read as package://"
                                           : "$(optenv) was left by xacro, and has its default value",
                        inQuotes(words[1]));
        text->replace(start, end - start + 1, replacement);
    }
    return text;
}

std::vector<double> UrdfValues::numbers(const Element& element, std::string_view name, int count, int orCount) {
    const std::string written = text(element, name).value_or("");
    if (written.empty()) return {};
    bool sloppy = written.find_first_of(",;") != std::string::npos;
    std::vector<double> values;
    for (const std::string& word : numberWordsOf(written, count)) {
        const char* end = word.data() + word.size();
        double& value = values.emplace_back();
        const auto [stop, error] = std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, value);
        const std::string_view rest(stop, end);
        if (error != std::errc{} || std::isnan(value) || (!rest.empty() && rest != "." && rest != "f")) {
            refuse(element.place(), fmt::format("{}: {} is not a number. Write it as in -1.25 or 3e-4.",
                                                shown(element, name), inQuotes(word)));
        }
        sloppy = sloppy || !rest.empty();
    }
    if (std::ssize(values) > count && count > 1) {
        sloppy = true;
        values.resize(count);
    }
    if (std::ssize(values) != count && std::ssize(values) != orCount) {
        refuse(element.place(), fmt::format("{} must be {} number{}, not {}.", shown(element, name), count,
                                            count == 1 ? "" : "s", values.size()));
    }
    if (sloppy) {
        std::string reading;
        for (const double value : values) reading += fmt::format(" {}", value);
        notes_.repaired(element.place(), "sloppy numbers",
                        fmt::format("{} is read as{}", shown(element, name), reading));
    }
    return values;
}

void UrdfValues::checkSize(const Element& element, std::string_view name, std::span<const double> values) {
    if (std::ranges::all_of(values, [](double value) { return std::abs(value) <= kLargest; })) return;
    refuse(element.place(), fmt::format("{} must be within +-{:g}.", shown(element, name), kLargest));
}

std::optional<double> UrdfValues::number(const Element& element, std::string_view name) {
    const std::vector<double> values = numbers(element, name, 1);
    checkSize(element, name, values);
    return values.empty() ? std::nullopt : std::optional(values[0]);
}

std::optional<Vec3> UrdfValues::vector(const Element& element, std::string_view name) {
    const std::vector<double> values = numbers(element, name, 3);
    checkSize(element, name, values);
    return values.empty() ? std::nullopt : std::optional(Vec3{values[0], values[1], values[2]});
}

std::optional<double> UrdfValues::amount(const Element& element, std::string_view name) {
    const std::optional<double> value = number(element, name);
    if (value && *value < 0) refuse(element.place(), fmt::format("{} cannot be negative.", shown(element, name)));
    return value;
}

double UrdfValues::requiredAmount(const Element& element, std::string_view name) {
    if (const auto value = amount(element, name)) return *value;
    refuse(element.place(), fmt::format(R"(<{}> needs {}="...".)", element.tag(), name));
}

Pose UrdfValues::origin(const Element& element) {
    const auto origin = element.child("origin");
    if (!origin) return {};
    const auto [roll, pitch, yaw] = vector(*origin, "rpy").value_or(Vec3{});
    Quat turn = fromRotationVector({0, 0, yaw}) * fromRotationVector({0, pitch, 0}) * fromRotationVector({roll, 0, 0});
    if (const std::vector<double> q = numbers(*origin, "quat_xyzw", 4); !q.empty()) {
        checkSize(*origin, "quat_xyzw", q);
        turn = {q[3], {q[0], q[1], q[2]}};
        if (std::abs(turn.w) + norm(turn.v) < 1e-12) refuse(origin->place(), "a zero quaternion is no rotation.");
    }
    return {vector(*origin, "xyz").value_or(Vec3{}), normalized(turn)};
}

}  // namespace jostle::robot
