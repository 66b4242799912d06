#include "app/viewer/video_file.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <sstream>
#include <utility>

#include "engine/io/input_error.h"

namespace jostle::app {
namespace {

constexpr std::size_t kLongestMessage = 600;

}  // namespace

std::string VideoFile::findEncoder() {
    const char* variable = std::getenv("PATH");
    std::istringstream folders(variable == nullptr ? "" : variable);
    std::error_code ignored;
    for (std::string folder; std::getline(folders, folder, ':');) {
        std::string program = folder + "/ffmpeg";
        if (std::filesystem::is_regular_file(program, ignored) && access(program.c_str(), X_OK) == 0) return program;
    }
    throw InputError(
        "A video needs ffmpeg, and there is none on the PATH. Install it with your package manager, as in "
        "`sudo apt install ffmpeg`, and try again.");
}

VideoFile::VideoFile(const std::string& path) : path_(path), file_(path), messages_(std::tmpfile(), std::fclose) {
    if (!messages_) throw InputError("No temporary file can be made for ffmpeg's messages.");
}

VideoFile::~VideoFile() {
    if (socket_ >= 0) close(socket_);
    if (encoder_ < 0) return;
    kill(encoder_, SIGKILL);
    waitpid(encoder_, nullptr, 0);
}

void VideoFile::start() {
    std::vector<std::string> words{findEncoder()};
    const auto add = [&](std::initializer_list<std::string> more) { words.insert(words.end(), more); };
    add({"-nostdin", "-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgb24"});
    add({"-video_size", fmt::format("{}x{}", width_, height_), "-framerate", std::to_string(kFrameRate)});
    add({"-i", "pipe:0", "-vf", "vflip,scale=out_color_matrix=bt709", "-colorspace", "bt709", "-pix_fmt", "yuv420p"});
    // These keep thin lines sharp, whichever encoder this ffmpeg has.
    add({"-q:v", "2", "-qmax", "20"});
    // "file:" keeps a name with a colon or a leading dash from being read as anything else.
    add({"-movflags", "+faststart", "-f", "mp4", "-y", "file:" + file_.workingPath()});
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

    // Unlike a pipe, a socket can be written to without a signal when ffmpeg has gone.
    std::array<int, 2> ends{};
    int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? 0 : errno;
    if (error == 0) {
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
        for (const int output : {STDOUT_FILENO, STDERR_FILENO})
            posix_spawn_file_actions_adddup2(&actions, fileno(messages_.get()), output);
        error = posix_spawn(&encoder_, arguments[0], &actions, nullptr, arguments.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        socket_ = ends[0];
    }
    if (error == 0) return;
    encoder_ = -1;
    throw InputError(fmt::format("{} cannot be started: {}.", words[0], std::generic_category().message(error)));
}

void VideoFile::add(const render::Image& image) {
    if (width_ == 0) {
        width_ = std::max(image.width / 2, 1) * 2;
        height_ = std::max(image.height / 2, 1) * 2;
        start();
    }
    std::vector<std::uint8_t> pixels(3 * width_ * height_);
    for (int row = 0; row < std::min(height_, image.height); ++row) {
        std::copy_n(&image.rgb[3 * row * image.width], 3 * std::min(width_, image.width), &pixels[3 * row * width_]);
    }
    for (std::size_t done = 0; done < pixels.size();) {
        const ssize_t sent = send(socket_, &pixels[done], pixels.size() - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) fail();
        done += std::max<ssize_t>(sent, 0);
    }
}

bool VideoFile::finish() {
    if (socket_ >= 0) close(std::exchange(socket_, -1));
    int status = -1;
    if (waitpid(encoder_, &status, WNOHANG) == 0) return false;
    encoder_ = -1;
    if (status != 0) fail();
    file_.commit();
    return true;
}

void VideoFile::fail() {
    std::string said(kLongestMessage, '\0');
    said.resize(std::max<ssize_t>(pread(fileno(messages_.get()), said.data(), said.size(), 0), 0));
    said.erase(said.find_last_not_of("\r\n") + 1);
    throw InputError(fmt::format("{}: ffmpeg failed{}{}", path_, said.empty() ? ", and gave no reason." : ":\n", said));
}

}  // namespace jostle::app
