#include "engine/io/isolated.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "engine/io/input_error.h"

namespace jostle {
namespace {

constexpr unsigned kMostSeconds = 120;

/// Comes before the bytes, so that the parent knows when it has them all.
struct Header {
    std::size_t size, threw;
};

void writeAll(int pipe, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(pipe, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) return;
        if (count > 0) bytes.remove_prefix(count);
    }
}

std::string readAll(int pipe) {
    std::string bytes;
    std::array<char, 1 << 16> block{};
    for (;;) {
        const ssize_t count = read(pipe, block.data(), block.size());
        if (count == 0 || (count < 0 && errno != EINTR)) return bytes;
        if (count > 0) bytes.append(block.data(), count);
    }
}

[[noreturn]] void beTheChild(const std::function<std::string()>& work, int pipe) {
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM}) std::signal(number, SIG_DFL);
    const rlimit noCoreFile{};
    setrlimit(RLIMIT_CORE, &noCoreFile);
    alarm(kMostSeconds);
    std::string bytes;
    bool threw = false;
    try {
        bytes = work();
    } catch (const std::exception& error) {
        bytes = error.what();
        threw = true;
    }
    const Header header{bytes.size(), threw ? 1U : 0U};
    writeAll(pipe, {reinterpret_cast<const char*>(&header), sizeof header});
    writeAll(pipe, bytes);
    _exit(0);
}

}  // namespace

std::optional<std::string> runIsolated(const std::function<std::string()>& work) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "no pipe");
    const pid_t child = fork();
    const int forkError = errno;
    if (child == 0) beTheChild(work, ends[1]);
    close(ends[1]);
    std::string bytes = readAll(ends[0]);
    close(ends[0]);
    if (child < 0) throw std::system_error(forkError, std::generic_category(), "cannot start a process");
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }

    Header header{};
    if (bytes.size() < sizeof header) return std::nullopt;
    std::memcpy(&header, bytes.data(), sizeof header);
    bytes.erase(0, sizeof header);
    if (bytes.size() != header.size) return std::nullopt;
    if (header.threw != 0) throw InputError(bytes);
    return bytes;
}

}  // namespace jostle
