#include "app/study/runner.h"

#include <fmt/format.h>
#include <oneapi/tbb/info.h>

#include <algorithm>
#include <mutex>
#include <thread>

#include "app/commands/output.h"
#include "app/commands/progress_bar.h"
#include "app/study/provenance.h"
#include "app/study/trial.h"
#include "engine/io/text_file.h"

namespace jostle::app {
namespace {

constexpr std::chrono::seconds kBetweenLogLines{30};

bool holds(const Shard& shard, const Job& job) { return job.bundle % shard.count == shard.place(); }

std::string forShell(const std::string& word) {
    const auto isPlain = [](unsigned char c) {
        return std::isalnum(c) != 0 ||
               std::string_view("_-+=,./:").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain)) return word;
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
    return quoted + '\'';
}

std::string commandOf(const Plan& plan, const SimulationOptions& options) {
    std::vector<std::string> words = plan.words;
    const auto add = [&](const char* flag, const auto& value) {
        if (value) words.insert(words.end(), {flag, fmt::to_string(*value)});
    };
    add("--seconds", options.seconds);
    add("--solver", options.solver);
    add("--substeps", options.substeps);
    add("--iterations", options.iterations);
    add("--trained-model", options.trainedModel);
    for (const std::string& setting : options.settings) add("--set", &setting);
    if (options.seed != 0) add("--seed", &options.seed);
    if (options.floating) words.insert(words.end(), {"--base", *options.floating ? "floating" : "fixed"});
    if (options.device != "auto" && options.device != "cpu") add("--device", &options.device);
    std::string command = "jostle " + plan.kind;
    for (const std::string& word : words) command += ' ' + forShell(word);
    return command;
}

/// The hash need only agree within one build.
std::string inputsOf(const Plan& plan, const SimulationOptions& options) {
    std::string hashes;
    const auto add = [&](const std::string& path) {
        if (isFile(path)) hashes += fmt::format("{:x} ", std::hash<std::string>()(readFile(path)));
    };
    for (const auto& [name, scene] : plan.scenes) std::ranges::for_each(scene.files, add);
    if (options.trainedModel) add(*options.trainedModel);
    return hashes.empty() ? "" : fmt::format("{:016x}", std::hash<std::string>()(hashes));
}

/// Hands out jobs to threads, and books what comes back.
class Dispatcher {
public:
    Dispatcher(const Plan& plan, Journal& journal, std::size_t pending)
        : plan_(plan), journal_(journal), bar_(plan.kind, static_cast<std::int64_t>(pending), "run") {}

    void run(std::span<const int> indices, int threads) {
        waiting_ = indices;
        {
            std::vector<std::jthread> others;
            for (int i = 1; i < threads && i < std::ssize(indices); ++i) others.emplace_back([this] { work(); });
            work();
        }
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    void work() {
        std::unique_lock lock(mutex_);
        try {
            while (!waiting_.empty() && !failure_) {
                const int index = waiting_.front();
                waiting_ = waiting_.subspan(1);
                const Job& job = plan_.jobs[index];
                lock.unlock();
                RunResult result = runTrial(plan_.scenes.at(job.scene), job.options, job.alone);
                result.index = index;
                result.labels = job.labels;
                result.machine = machine_;
                lock.lock();
                journal_.add(std::move(result));
                showProgress();
            }
        } catch (...) {
            if (!lock) lock.lock();
            failure_ = std::current_exception();
        }
    }

    /// A batch job's log gets no bar, but must still show that it lives.
    void showProgress() {
        bar_.update(++done_);
        const auto now = std::chrono::steady_clock::now();
        if (messagesGoToTerminal() || now < lastLine_ + kBetweenLogLines) return;
        lastLine_ = now;
        const Study& study = journal_.study();
        printMessage(fmt::format("{}: {} of {} runs are done.", plan_.kind, study.runs.size(), study.shardRunCount));
    }

    const Plan& plan_;
    const std::string machine_ = machineName();
    std::mutex mutex_;  ///< Guards all that follows.
    Journal& journal_;
    ProgressBar bar_;
    std::span<const int> waiting_;
    int done_ = 0;
    std::chrono::steady_clock::time_point lastLine_ = std::chrono::steady_clock::now();
    std::exception_ptr failure_;
};

}  // namespace

Study outlineOf(const Plan& plan, const SimulationOptions& options, const Shard& shard) {
    return {{plan.kind, commandOf(plan, options), inputsOf(plan, options), buildName(), commitName(),
             static_cast<int>(plan.jobs.size())},
            shard,
            static_cast<int>(std::ranges::count_if(plan.jobs, [&](const Job& job) { return holds(shard, job); })),
            {}};
}

void runPlan(const Plan& plan, Journal& journal, int threads) {
    const Study& study = journal.study();
    std::vector<int> together, alone;
    for (int index = 0; index < std::ssize(plan.jobs); ++index) {
        const Job& job = plan.jobs[index];
        if (!holds(study.shard, job) || std::ranges::binary_search(study.runs, index, {}, &RunResult::index)) continue;
        (job.alone ? alone : together).push_back(index);
    }
    Dispatcher dispatcher(plan, journal, together.size() + alone.size());
    dispatcher.run(together, threads > 0 ? threads : tbb::info::default_concurrency());
    dispatcher.run(alone, 1);
}

}  // namespace jostle::app
