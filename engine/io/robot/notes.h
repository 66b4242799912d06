// What a reader has to say about a robot file.
#pragma once

#include <string>
#include <vector>

#include "engine/model/robot.h"

namespace jostle::robot {

struct Place {
    std::string file;
    int line = 0;  ///< 0 if it is not known.
};

/// Throws InputError.
[[noreturn]] void refuse(const Place& place, std::string_view cause);

/// All that share a `topic` become one note, which lists their subjects. A topic is a clause with no full stop.
class Notes {
public:
    void repaired(const Place& place, std::string_view topic, std::string_view subject = {}) {
        add(RobotNote::Kind::Repaired, place, topic, subject);
    }
    void ignored(const Place& place, std::string_view topic, std::string_view subject = {}) {
        add(RobotNote::Kind::Ignored, place, topic, subject);
    }
    void doubtful(const Place& place, std::string_view topic, std::string_view subject = {}) {
        add(RobotNote::Kind::Doubtful, place, topic, subject);
    }

    /// Kind by kind, in the order of their lines.
    [[nodiscard]] std::vector<RobotNote> grouped() const;

private:
    struct Subject {
        std::string text;
        Place first;
        int count = 0;
    };
    struct Group {
        RobotNote::Kind kind;
        std::string topic;
        std::vector<Subject> subjects;
    };

    void add(RobotNote::Kind kind, const Place& place, std::string_view topic, std::string_view subject);
    static std::string listOf(const Group& group);

    std::vector<Group> groups_;
};

}  // namespace jostle::robot
