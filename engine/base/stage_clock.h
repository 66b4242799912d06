#pragma once

#include <array>
#include <chrono>
#include <cstddef>

#include "engine/report.h"

namespace jostle {

/// Books wall time to the stages of a step. Nothing that it reads may change a result.
class StageClock {
public:
    using Times = std::array<double, kStageNames.size()>;

    /// Books the time since the last lap to `stage`.
    void lap(Stage stage) { ms_[static_cast<std::size_t>(stage)] += restart(); }

    /// Books the time since the last lap to several stages, in proportion to `shares`: for work done in parallel.
    void lap(const Times& shares) {
        double total = 0;
        for (const double share : shares) total += share;
        const double elapsed = restart();
        for (std::size_t i = 0; i < shares.size() && total > 0; ++i) ms_[i] += elapsed * shares[i] / total;
    }

    [[nodiscard]] const Times& ms() const { return ms_; }

private:
    using Clock = std::chrono::steady_clock;

    double restart() {
        const Clock::time_point before = last_;
        last_ = Clock::now();
        return std::chrono::duration<double, std::milli>(last_ - before).count();
    }

    Clock::time_point last_ = Clock::now();
    Times ms_{};
};

}  // namespace jostle
