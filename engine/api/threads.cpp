#include "engine/api/threads.h"

#include <jostle/common.h>

#if JOSTLE_HAS_THREADS
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#endif

namespace jostle::v1 {

#if JOSTLE_HAS_THREADS
struct Threads::Arena : tbb::task_arena {
    explicit Arena(int count)
        : task_arena(count == 0 || count > tbb::info::default_concurrency() ? automatic : count) {}
};
#else
struct Threads::Arena {
    explicit Arena(int /*count*/) {}
    static void execute(const std::function<void()>& work) { work(); }
};
#endif

Threads::Threads() : arena_(std::make_unique<Arena>(1)) {}
Threads::~Threads() = default;

void Threads::setCount(int count) {
    if (count < 0) throw Error("the number of threads cannot be negative");
    arena_ = std::make_unique<Arena>(count);
}

void Threads::run(const std::function<void()>& work) { arena_->execute(work); }

}  // namespace jostle::v1
