#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>

#include "engine/io/atomic_file.h"
#include "render/offscreen.h"

namespace jostle::app {

/// An MP4 file that ffmpeg encodes. Its functions throw InputError. Unless it is finished, it leaves nothing behind.
class VideoFile {
public:
    static constexpr int kFrameRate = 60;

    /// Throws, and says what to install, if there is no ffmpeg on the PATH.
    static std::string findEncoder();

    explicit VideoFile(const std::string& path);
    ~VideoFile();
    VideoFile(const VideoFile&) = delete;
    VideoFile& operator=(const VideoFile&) = delete;
    VideoFile(VideoFile&&) = delete;
    VideoFile& operator=(VideoFile&&) = delete;

    /// The first picture sets the size, less an odd row or column. Others are cut or padded to it.
    void add(const render::Image& image);

    /// After at least one picture, call it until it returns true. The file is then at its path.
    [[nodiscard]] bool finish();

private:
    void start();
    [[noreturn]] void fail();

    std::string path_;
    AtomicFile file_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> messages_;  ///< What ffmpeg prints.
    pid_t encoder_ = -1;
    int socket_ = -1;
    int width_ = 0, height_ = 0;
};

}  // namespace jostle::app
