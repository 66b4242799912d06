#pragma once

#include <ctime>

namespace jostle {

/// Processor time so far [s]: the calling thread's, or with CLOCK_PROCESS_CPUTIME_ID that of all threads.
inline double processorTime(clockid_t clock = CLOCK_THREAD_CPUTIME_ID) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

}  // namespace jostle
