#include "engine/io/robot/notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "engine/io/input_error.h"

namespace jostle::robot {
namespace {

constexpr std::size_t kMostListed = 24;

std::string withLine(const std::string& file, int line) { return line > 0 ? fmt::format("{}:{}", file, line) : file; }

std::string briefly(const Place& place) {
    return withLine(std::filesystem::path(place.file).filename().string(), place.line);
}

}  // namespace

void refuse(const Place& place, std::string_view cause) {
    throw InputError(fmt::format("{}: {}", withLine(place.file, place.line), cause));
}

void Notes::add(RobotNote::Kind kind, const Place& place, std::string_view topic, std::string_view subject) {
    auto group = std::ranges::find(groups_, topic, &Group::topic);
    if (group == groups_.end()) group = groups_.insert(group, {kind, std::string(topic), {}});
    auto& subjects = group->subjects;
    auto known = std::ranges::find(subjects, subject, &Subject::text);
    if (known == subjects.end()) known = subjects.insert(known, {std::string(subject), place});
    ++known->count;
}

std::string Notes::listOf(const Group& group) {
    const Place& start = group.subjects[0].first;
    std::string list;
    for (std::size_t i = 0; i < std::min(group.subjects.size(), kMostListed); ++i) {
        const auto& [text, first, count] = group.subjects[i];
        if (text.empty()) continue;
        list += (list.empty() ? ": " : ", ") + text;
        std::string aside = count > 1 ? fmt::format("{} times", count) : "";
        if (first.line > 0 && (first.line != start.line || first.file != start.file)) {
            aside += count > 1 ? " from " : "";
            aside += first.file == start.file ? fmt::format("line {}", first.line) : briefly(first);
        }
        if (!aside.empty()) list += fmt::format(" ({})", aside);
    }
    if (group.subjects.size() > kMostListed) list += fmt::format(", and {} more", group.subjects.size() - kMostListed);
    return list;
}

std::vector<RobotNote> Notes::grouped() const {
    std::vector<Group> groups = groups_;
    for (Group& group : groups) {
        std::ranges::stable_sort(group.subjects, {}, [](const Subject& subject) { return subject.first.line; });
    }
    std::ranges::stable_sort(groups, {}, [](const Group& g) { return std::pair(g.kind, g.subjects[0].first.line); });
    std::vector<RobotNote> notes;
    notes.reserve(groups.size());
    for (const Group& group : groups) {
        notes.push_back({group.kind, briefly(group.subjects[0].first), group.topic + listOf(group) + '.'});
    }
    return notes;
}

}  // namespace jostle::robot
