#pragma once

#include <filesystem>

#include "app/viewer/physics/snapshot.h"

namespace jostle::app {

/// Asks for a reload when one of the scene's files has changed on disk. It goes by their paths, so it also sees a file
/// that an editor replaces with another.
class FileWatch {
public:
    /// Call it in every frame, and a few times a second while there are none. Returns whether to send Reload.
    bool poll(const SceneInfo& scene) { return poll(scene.files, Clock::now()); }
    bool poll(const std::vector<std::string>& files, Clock::time_point now);

private:
    struct Stamp {
        std::filesystem::file_time_type written;
        std::uintmax_t size = 0;
        bool missing = false;

        bool operator==(const Stamp&) const = default;
    };

    static std::vector<Stamp> stampsOf(const std::vector<std::string>& files);

    std::vector<std::string> files_;
    std::vector<Stamp> loaded_, seen_;  ///< At the last reload, and at the last look.
    Clock::time_point looked_, changed_;
};

}  // namespace jostle::app
