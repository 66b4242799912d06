// The plug-in for C++. It only wraps jostle/plugin.h, which describes the structs and the functions.
#pragma once

#include <jostle/common.h>
#include <jostle/plugin.h>

#include <memory>
#include <string>
#include <vector>

namespace jostle::v1 {

/// A host engine's world as a step begins.
struct Frame {
    double timeStep = 1.0 / 60;
    Vec3 gravity{0, 0, -9.81};
    std::vector<JostleBody> bodies{};
    std::vector<JostleContact> contacts{};
    std::vector<JostleJoint> joints{};
    std::vector<JostleRow> rows{};
};

/// Its functions throw Error where those in C fail.
class Optimizer {
public:
    Optimizer() : handle_(jostleCreateOptimizer(), jostleDestroyOptimizer) {
        if (!handle_) throw Error("no optimizer could be made: is the jostle library older than its headers?");
    }

    /// The result lasts until the next solve begins.
    const JostleResult& solve(const Frame& frame) {
        const JostleFrame plain = viewOf(frame);
        return *checked(jostleSolve(handle_.get(), &plain));
    }

    /// The same on a thread of its own. The frame is free again as soon as start() returns.
    void start(const Frame& frame) {
        const JostleFrame plain = viewOf(frame);
        checked(jostleStart(handle_.get(), &plain));
    }
    [[nodiscard]] bool isDone() const { return jostleIsDone(handle_.get()) != 0; }
    const JostleResult& wait() { return *checked(jostleWait(handle_.get())); }

    void setParameter(const std::string& key, double value) {
        checked(jostleSetParameter(handle_.get(), key.c_str(), value));
    }
    void setThreads(int count) { checked(jostleSetThreads(handle_.get(), count)); }
    void forget() { checked(jostleForget(handle_.get())); }

private:
    static JostleFrame viewOf(const Frame& f) {
        return {f.timeStep,        f.gravity,       f.bodies.data(), f.bodies.size(), f.contacts.data(),
                f.contacts.size(), f.joints.data(), f.joints.size(), f.rows.data(),   f.rows.size()};
    }

    template <class Answer>
    Answer checked(Answer answer) {
        if (!answer) throw Error(jostleLastError(handle_.get()));
        return answer;
    }

    std::unique_ptr<JostleOptimizer, void (*)(JostleOptimizer*)> handle_;
};

}  // namespace jostle::v1
