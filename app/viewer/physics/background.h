#pragma once

#include <atomic>
#include <functional>
#include <future>

namespace jostle::app {

using Cancelled = std::function<bool()>;

/// Runs `work` in an arena of one thread, so that it takes one core at most.
void runAlone(const std::function<void()>& work);

/// Work on a thread of its own. The destructor cancels it, and waits until it has noticed.
template <class Result>
class Background {
public:
    explicit Background(std::function<Result(const Cancelled&)> work)
        : result_(std::async(std::launch::async, [this, work = std::move(work)] {
              Result result{};
              runAlone([&] { result = work([this] { return cancelled_.load(); }); });
              return result;
          })) {}
    ~Background() { cancel(); }
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;
    Background(Background&&) = delete;
    Background& operator=(Background&&) = delete;

    void cancel() { cancelled_ = true; }
    [[nodiscard]] bool done() const { return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }

    /// Waits, and throws what the work threw. Call it once.
    Result finish() { return result_.get(); }

private:
    std::atomic<bool> cancelled_ = false;
    std::future<Result> result_;  ///< Last, so that it ends before the flag does.
};

}  // namespace jostle::app
