#include "app/viewer/physics/physics_thread.h"

#include <tbb/task_arena.h>

namespace jostle::app {
namespace {

/// Short steps go in batches of about this long, as nobody could see a snapshot of each.
constexpr std::chrono::milliseconds kBatchTime{4};

/// A seek shows how far it has got after this long. Most are over sooner, and show only their frame.
constexpr std::chrono::milliseconds kSeekSlice{250};

/// How often a save in the background is looked at.
constexpr std::chrono::milliseconds kPollTime{50};

bool retunesCrowd(const Command& command) {
    const auto* change = std::get_if<EditWorld>(&command);
    return change != nullptr && std::holds_alternative<SetCrowd>(change->edit);
}

/// A slider sends faster than a large crowd's ground is remade or a frame is found, and only its last value matters.
bool outdates(const Command& next, const Command& command) {
    return (retunesCrowd(command) && retunesCrowd(next)) ||
           (isOneOf<Seek, SeekTime>(command) && isOneOf<Seek, SeekTime>(next));
}

}  // namespace

void withThreads(int threads, const std::function<void()>& work) {
    tbb::task_arena(threads > 0 ? threads : tbb::task_arena::automatic).execute(work);
}

PhysicsThread::PhysicsThread(Sandbox sandbox) : sandbox_(std::move(sandbox)) { publish(); }

void PhysicsThread::start(int threads, Clock::duration hold) {
    pacer_.follow(sandbox_.settings(), Clock::now() + hold);
    thread_ = std::jthread([this, threads](const std::stop_token& stop) {
        try {
            withThreads(threads, [&] { run(stop); });
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            failure_ = std::current_exception();
        }
    });
}

void PhysicsThread::send(Command command) {
    const std::scoped_lock lock(mutex_);
    queue_.push_back(std::move(command));
    wake_.notify_one();
}

std::shared_ptr<const Snapshot> PhysicsThread::latest() const {
    const std::scoped_lock lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
    return latest_;
}

void PhysicsThread::run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        const std::vector<Command> commands = waitForWork(stop);
        for (std::size_t i = 0; i < commands.size(); ++i) {
            if (i + 1 == commands.size() || !outdates(commands[i + 1], commands[i])) sandbox_.apply(commands[i]);
            ++commandsApplied_;
            pacer_.follow(sandbox_.settings(), Clock::now());
        }
        sandbox_.work(sandbox_.seeking() ? kSeekSlice : kBatchTime);
        pacer_.follow(sandbox_.settings(), Clock::now());
        if (!sandbox_.seeking()) stepWhileDue();
        publish();
    }
}

std::vector<Command> PhysicsThread::waitForWork(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const auto anyCommand = [this] { return !queue_.empty(); };
    if (sandbox_.hasWork()) return std::exchange(queue_, {});
    if (sandbox_.busy() && (sandbox_.settings().paused || pacer_.due() > Clock::now() + kPollTime)) {
        wake_.wait_for(lock, stop, kPollTime, anyCommand);
    } else if (sandbox_.settings().paused) {
        wake_.wait(lock, stop, anyCommand);
    } else if (pacer_.due() > Clock::now()) {
        wake_.wait_until(lock, stop, std::max(pacer_.due(), published_ + kBatchTime), anyCommand);
    }
    return std::exchange(queue_, {});
}

void PhysicsThread::stepWhileDue() {
    Clock::time_point now = Clock::now();
    const Clock::time_point end = now + kBatchTime;
    while (!sandbox_.settings().paused && pacer_.due() <= now && now < end) {
        sandbox_.step();
        const Clock::time_point start = std::exchange(now, Clock::now());
        pacer_.stepped(start, now);
        pacer_.follow(sandbox_.settings(), now);
    }
}

void PhysicsThread::publish() {
    Snapshot snapshot = sandbox_.snapshot();
    snapshot.commandsApplied = commandsApplied_;
    snapshot.playhead = pacer_.playhead();
    snapshot.slowedTo = pacer_.slowedTo();
    auto shared = std::make_shared<const Snapshot>(std::move(snapshot));
    published_ = Clock::now();
    const std::scoped_lock lock(mutex_);
    latest_.swap(shared);
}

}  // namespace jostle::app
