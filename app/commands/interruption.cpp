#include "app/commands/interruption.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <string>
#include <tuple>

namespace jostle::app {
namespace {

constexpr unsigned kGraceSeconds = 10;
constexpr std::int64_t kEchoMs =
    100;  ///< `timeout` and batch systems send one request both to a process and its group.
constexpr std::array kInterruptions{SIGINT, SIGTERM, SIGHUP};

// A handler may touch only what is free of locks and of the heap.
std::atomic<int> holds = 0, notedSignal = 0;
std::atomic<std::int64_t> notedAtMs = 0;
std::array<char, 8192> farewell{};
std::atomic<std::size_t> farewellSize = 0;
pid_t mainProcess = 0;

void endBy(int number) {
    std::signal(number, SIG_DFL);
    std::raise(number);
}

void leave(int number) {
    std::ignore = write(STDERR_FILENO, farewell.data(), farewellSize);
    endBy(number);
}

void onInterruption(int number) {
    // The children that read meshes get Ctrl-C too.
    if (getpid() != mainProcess) return endBy(number);
    if (holds == 0) return leave(number);
    const auto now = std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
    if (notedSignal == 0) {
        notedAtMs = now;
        notedSignal = number;
        alarm(kGraceSeconds);
    } else if (now - notedAtMs > kEchoMs) {
        leave(number);
    }
}

/// Unlike SIG_IGN, a handler does not pass to the programs that this one starts.
void onFailedWrite(int /*number*/) {}

void onAlarm(int number) { notedSignal != 0 ? leave(notedSignal) : endBy(number); }

}  // namespace

void handleSignals() {
    mainProcess = getpid();
    adviseOnInterruption("");
    for (const int number : kInterruptions) {
        // What nohup or a shell's & has turned off stays off.
        if (std::signal(number, SIG_IGN) != SIG_IGN) std::signal(number, onInterruption);
    }
    for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, onFailedWrite);
    std::signal(SIGALRM, onAlarm);
}

void adviseOnInterruption(std::string_view advice) {
    // On a terminal the line may hold a progress bar.
    const std::string text = std::string(isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "") + "jostle: interrupted." +
                             (advice.empty() ? "" : " ") + std::string(advice) + '\n';
    farewellSize = 0;
    farewellSize = text.copy(farewell.data(), farewell.size());
}

InterruptionHold::InterruptionHold() { ++holds; }
InterruptionHold::~InterruptionHold() { --holds; }

bool wasInterrupted() { return notedSignal != 0; }

void endIfInterrupted() {
    if (wasInterrupted()) leave(notedSignal);
}

}  // namespace jostle::app
