#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace jostle::app {

/// One line on standard error, if that is a terminal. It is wiped when the work ends.
class ProgressBar {
public:
    ProgressBar(std::string label, std::int64_t steps, std::string noun = "step");
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void update(std::int64_t stepsDone);

private:
    using Clock = std::chrono::steady_clock;

    std::string label_, noun_;
    std::int64_t steps_;
    bool visible_;
    Clock::time_point start_ = Clock::now(), nextDraw_ = start_;
};

}  // namespace jostle::app
