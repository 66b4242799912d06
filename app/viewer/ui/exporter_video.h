#pragma once

#include "app/viewer/ui/frame.h"
#include "app/viewer/video_file.h"

namespace jostle::app {

/// Seeks through the part of the history that the timeline shows, and films the view. It throws InputError.
class Filming {
public:
    /// In a sentence, what it would film.
    static std::string describe(const Frame& frame);

    Filming(const Frame& frame, const std::string& path);

    /// Call it in each frame that shows the end of the last seek. Returns whether the file is whole.
    bool advance(const Frame& frame);

    /// Whether the frame now being built belongs in the video.
    [[nodiscard]] bool wantsPicture() const { return copiesDue_ > 0; }
    void take(const render::Image& image);

    [[nodiscard]] double share() const;
    [[nodiscard]] std::string summary() const;

private:
    VideoFile file_;
    int run_;
    double from_ = 0, to_ = 0, interval_ = 0;  ///< In simulated time [s].
    std::int64_t frames_ = 0, copiesDue_ = 0;
    std::optional<std::int64_t> filmedStep_;
    bool ended_ = false;
};

}  // namespace jostle::app
