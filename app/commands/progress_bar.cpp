#include "app/commands/progress_bar.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>

#include "app/commands/output.h"

namespace jostle::app {
namespace {

constexpr std::string_view kWipeLine = "\r\033[K";
constexpr std::chrono::milliseconds kRedrawInterval{100};
constexpr std::size_t kBarWidth = 24;

std::size_t terminalColumns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

ProgressBar::ProgressBar(std::string label, std::int64_t steps, std::string noun)
    : label_(std::move(label)), noun_(std::move(noun)), steps_(steps), visible_(messagesGoToTerminal()) {}

ProgressBar::~ProgressBar() {
    if (visible_) std::cerr << kWipeLine;
}

void ProgressBar::update(std::int64_t stepsDone) {
    if (!visible_ || Clock::now() < nextDraw_) return;
    nextDraw_ = Clock::now() + kRedrawInterval;
    const double share = static_cast<double>(stepsDone) / static_cast<double>(steps_);
    const double secondsLeft = std::chrono::duration<double>(Clock::now() - start_).count() * (1 - share) / share;
    const std::string line = fmt::format("{} [{:.<{}}] {:3.0f}%  {} {}/{}  {:.0f} s left", label_,
                                         std::string(static_cast<std::size_t>(share * kBarWidth), '#'), kBarWidth,
                                         100 * share, noun_, stepsDone, steps_, secondsLeft);
    // A line that wraps could not be drawn over.
    std::cerr << std::string(kWipeLine) + line.substr(0, terminalColumns() - 1);
}

}  // namespace jostle::app
