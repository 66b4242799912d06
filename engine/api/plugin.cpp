// The plug-in's C functions. They fit the caller's structs to ours, and let no exception out.
#include <array>
#include <cstring>
#include <optional>

#include "engine/api/host_problem.h"
#include "engine/api/threads.h"
#include "engine/api/translation.h"
#include "engine/api/worker.h"

namespace api = jostle::v1;

namespace {

/// In the order of jostleCreateOptimizer().
enum Sized : std::uint8_t {
    OfBody,
    OfContact,
    OfJoint,
    OfRow,
    OfFrame,
    OfBodyResult,
    OfContactResult,
    OfJointResult,
    OfRowResult
};

constexpr std::array kOurSizes{sizeof(JostleBody),          sizeof(JostleContact),     sizeof(JostleJoint),
                               sizeof(JostleRow),           sizeof(JostleFrame),       sizeof(JostleBodyResult),
                               sizeof(JostleContactResult), sizeof(JostleJointResult), sizeof(JostleRowResult)};

/// Far more than could be solved, and few enough for the solver's indices.
constexpr std::size_t kMostEntries = 50'000'000;

/// The members that the caller's struct lacks keep their defaults.
template <class Entry>
void copyIn(const Entry* given, std::size_t count, std::size_t size, const char* kind, std::vector<Entry>& out) {
    if (count > kMostEntries) throw api::Error(std::string("the frame has over 50 million ") + kind);
    if (count > 0 && given == nullptr) throw api::Error(std::string("the frame's list of ") + kind + " is null");
    out.assign(count, {});
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(static_cast<void*>(&out[i]), reinterpret_cast<const char*>(given) + i * size, size);
    }
}

/// Moves the entries together, as an array of the caller's struct has them.
template <class Entry>
const Entry* cutTo(std::size_t size, std::vector<Entry>& entries) {
    for (std::size_t i = 1; size < sizeof(Entry) && i < entries.size(); ++i) {
        std::memmove(reinterpret_cast<char*>(entries.data()) + i * size, &entries[i], size);
    }
    return entries.data();
}

}  // namespace

struct JostleOptimizer {
    std::array<std::size_t, kOurSizes.size()> sizes = kOurSizes;
    jostle::Params params;
    api::Threads threads;
    api::Frame frame;
    api::HostProblem problem;
    api::Answer answer;
    JostleResult result{};
    std::string error;

    bool started = false;               ///< And not yet waited for.
    std::exception_ptr failure;         ///< Of the solve that was started.
    std::optional<api::Worker> worker;  ///< Last, so that it ends before what it works on.

    void take(const JostleFrame* given) {
        if (given == nullptr) throw api::Error("the frame is null");
        JostleFrame own;
        std::memcpy(static_cast<void*>(&own), given, sizes[OfFrame]);
        frame.timeStep = own.timeStep;
        frame.gravity = own.gravity;
        copyIn(own.bodies, own.bodyCount, sizes[OfBody], "bodies", frame.bodies);
        copyIn(own.contacts, own.contactCount, sizes[OfContact], "contacts", frame.contacts);
        copyIn(own.joints, own.jointCount, sizes[OfJoint], "joints", frame.joints);
        copyIn(own.rows, own.rowCount, sizes[OfRow], "rows", frame.rows);
    }

    void solve() {
        problem.pose(frame);
        threads.run([&] { problem.solve(frame, params, answer); });
        result = {cutTo(sizes[OfBodyResult], answer.bodies),
                  cutTo(sizes[OfContactResult], answer.contacts),
                  cutTo(sizes[OfJointResult], answer.joints),
                  cutTo(sizes[OfRowResult], answer.rows),
                  answer.report.residual,
                  answer.report.sweeps,
                  answer.report.newtonSteps};
    }

    void solveAside() noexcept {
        try {
            solve();
        } catch (...) {
            failure = std::current_exception();
        }
    }
};

namespace {

/// 1 if the action ended well.
template <class Action>
int attempt(JostleOptimizer* optimizer, const Action& action) noexcept {
    if (optimizer == nullptr) return 0;
    try {
        if (optimizer->started) throw api::Error("a solve is under way: wait for it first");
        action();
        optimizer->error.clear();
        return 1;
    } catch (const std::bad_alloc&) {
        optimizer->error = "out of memory";  // So short that it takes none.
    } catch (const std::exception& failure) {
        optimizer->error = failure.what();
    }
    return 0;
}

}  // namespace

JostleOptimizer* jostleCreateOptimizerForSizes(const size_t* sizes, size_t count) try {
    if (sizes == nullptr || count != kOurSizes.size()) return nullptr;
    auto optimizer = std::make_unique<JostleOptimizer>();
    for (std::size_t i = 0; i < count; ++i) {
        if (sizes[i] == 0 || sizes[i] > kOurSizes[i]) return nullptr;
        optimizer->sizes[i] = sizes[i];
    }
    return optimizer.release();
} catch (const std::exception&) {
    return nullptr;
}

void jostleDestroyOptimizer(JostleOptimizer* optimizer) { delete optimizer; }

const char* jostleLastError(const JostleOptimizer* optimizer) {
    return optimizer != nullptr ? optimizer->error.c_str() : "the optimizer is null";
}

const JostleResult* jostleSolve(JostleOptimizer* optimizer, const JostleFrame* frame) {
    const int solved = attempt(optimizer, [&] {
        optimizer->take(frame);
        optimizer->solve();
    });
    return solved != 0 ? &optimizer->result : nullptr;
}

int jostleStart(JostleOptimizer* optimizer, const JostleFrame* frame) {
    return attempt(optimizer, [&] {
        optimizer->take(frame);
        if (!optimizer->worker) optimizer->worker.emplace([optimizer] { optimizer->solveAside(); });
        optimizer->started = true;
        optimizer->worker->start();
    });
}

int jostleIsDone(const JostleOptimizer* optimizer) {
    return static_cast<int>(optimizer == nullptr || !optimizer->started || optimizer->worker->isIdle());
}

const JostleResult* jostleWait(JostleOptimizer* optimizer) {
    const bool started = optimizer != nullptr && std::exchange(optimizer->started, false);
    const int solved = attempt(optimizer, [&] {
        if (!started) throw api::Error("no solve has been started");
        optimizer->worker->wait();
        if (optimizer->failure) std::rethrow_exception(std::exchange(optimizer->failure, nullptr));
    });
    return solved != 0 ? &optimizer->result : nullptr;
}

int jostleSetParameter(JostleOptimizer* optimizer, const char* key, double value) {
    return attempt(optimizer, [&] { api::setParameter(optimizer->params, key != nullptr ? key : "", value); });
}

int jostleSetThreads(JostleOptimizer* optimizer, int count) {
    return attempt(optimizer, [&] { optimizer->threads.setCount(count); });
}

int jostleForget(JostleOptimizer* optimizer) {
    return attempt(optimizer, [&] { optimizer->problem.forget(); });
}
