#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "app/viewer/physics/pacer.h"
#include "app/viewer/physics/sandbox.h"

namespace jostle::app {

/// Runs `work` with its parallel parts on at most `threads` threads; 0 is all cores.
void withThreads(int threads, const std::function<void()>& work);

/// Owns a sandbox and steps it in time with the clock. None of its methods waits for a step.
class PhysicsThread {
public:
    /// Publishes the sandbox as it is. Nothing moves until start().
    explicit PhysicsThread(Sandbox sandbox);

    /// Starts the thread, which takes commands at once and its first step after `hold`.
    void start(int threads, Clock::duration hold = {});

    /// Takes effect between two steps, in the order sent.
    void send(Command command);

    /// Throws whatever ended the thread, if anything did.
    [[nodiscard]] std::shared_ptr<const Snapshot> latest() const;

private:
    void run(const std::stop_token& stop);
    std::vector<Command> waitForWork(const std::stop_token& stop);
    void stepWhileDue();
    void publish();

    Sandbox sandbox_;
    Pacer pacer_;
    std::uint64_t commandsApplied_ = 0;
    Clock::time_point published_;

    mutable std::mutex mutex_;  ///< Guards the next three, and is held only to swap them.
    std::vector<Command> queue_;
    std::shared_ptr<const Snapshot> latest_;
    std::exception_ptr failure_;
    std::condition_variable_any wake_;

    std::jthread thread_;  ///< Last, so that it ends before the rest does.
};

}  // namespace jostle::app
