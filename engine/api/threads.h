#pragma once

#include <functional>
#include <memory>

namespace jostle::v1 {

/// The threads on which a world or an optimizer works. Without oneTBB that is always the caller's alone.
class Threads {
public:
    Threads();
    ~Threads();
    Threads(const Threads&) = delete;
    Threads& operator=(const Threads&) = delete;
    Threads(Threads&&) = delete;
    Threads& operator=(Threads&&) = delete;

    /// 0 for all cores. Throws Error if it is negative.
    void setCount(int count);

    void run(const std::function<void()>& work);

private:
    struct Arena;
    std::unique_ptr<Arena> arena_;
};

}  // namespace jostle::v1
