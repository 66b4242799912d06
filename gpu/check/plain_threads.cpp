// Stands for oneTBB, which cannot be linked statically, so that the CPU's side of the benchmark has all the cores.
#include <condition_variable>
#include <mutex>
#include <thread>

#include "engine/base/parallel.h"

namespace jostle {
namespace {

struct Job {
    int count;
    void (*task)(const void* context, int index);
    const void* context;
    std::atomic<int> next = 0, helpers = 0;

    void work() {
        for (int i = next++; i < count; i = next++) task(context, i);
    }
};

/// A task may start a job of its own. Idle threads help with the latest that has work left.
class Helpers {
public:
    Helpers() {
        for (unsigned i = 1; i < std::thread::hardware_concurrency(); ++i) {
            threads_.emplace_back([this](const std::stop_token& stop) { help(stop); });
        }
    }

    void run(Job& job) {
        std::unique_lock lock(mutex_);
        jobs_.push_back(&job);
        lock.unlock();
        posted_.notify_all();
        job.work();
        lock.lock();
        std::erase(jobs_, &job);
        lock.unlock();
        while (job.helpers > 0) std::this_thread::yield();
    }

private:
    void help(const std::stop_token& stop) {
        for (std::unique_lock lock(mutex_); posted_.wait(lock, stop, [&] { return !jobs_.empty(); });) {
            Job& job = *jobs_.back();
            ++job.helpers;
            lock.unlock();
            job.work();
            lock.lock();
            std::erase(jobs_, &job);
            --job.helpers;
        }
    }

    std::mutex mutex_;
    std::condition_variable_any posted_;
    std::vector<Job*> jobs_;
    std::vector<std::jthread> threads_;
};

}  // namespace

bool runsAlone() {
    static const bool alone = std::thread::hardware_concurrency() < 2;
    return alone;
}

void runTasks(int count, void (*task)(const void* context, int index), const void* context) {
    static Helpers helpers;
    Job job{count, task, context};
    helpers.run(job);
}

}  // namespace jostle
