#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

namespace jostle::v1 {

/// A thread that does the same job whenever it is told to. The job does not throw.
class Worker {
public:
    explicit Worker(std::function<void()> job) : job_(std::move(job)), thread_([this] { serve(); }) {}
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    Worker(Worker&&) = delete;
    Worker& operator=(Worker&&) = delete;

    ~Worker() {
        wait();
        enter(Phase::Dismissed);
        thread_.join();
    }

    void start() { enter(Phase::Busy); }

    [[nodiscard]] bool isIdle() const {
        const std::scoped_lock lock(mutex_);
        return phase_ == Phase::Idle;
    }

    void wait() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return phase_ == Phase::Idle; });
    }

private:
    enum class Phase { Idle, Busy, Dismissed };

    void enter(Phase phase) {
        const std::scoped_lock lock(mutex_);
        phase_ = phase;
        changed_.notify_all();
    }

    bool awaitOrder() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return phase_ != Phase::Idle; });
        return phase_ == Phase::Busy;
    }

    void serve() {
        while (awaitOrder()) {
            job_();
            enter(Phase::Idle);
        }
    }

    std::function<void()> job_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    Phase phase_ = Phase::Idle;
    std::thread thread_;
};

}  // namespace jostle::v1
