// The progress file is a header line, then a line "STAGE INDEX VALUE..." for each case, with every digit of the values.
#include "engine/learn/training_run.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cerrno>
#include <filesystem>
#include <iterator>
#include <sstream>
#include <utility>

#include "engine/base/parallel.h"
#include "engine/io/atomic_file.h"
#include "engine/io/input_error.h"
#include "engine/io/text_file.h"

namespace jostle {
namespace {

/// A stage is solved in this many batches, and a kill loses one at most.
constexpr int kBatches = 50, kLeastBatch = 16;

std::string headerFor(std::uint32_t seed) {
    return fmt::format("jostle training progress, version 1, seed {}\n", seed);
}

std::string linesOf(std::string_view stage, const std::vector<TrainingRun::Result>& results, int first) {
    std::string lines;
    for (int i = first; i < sizeOf(results); ++i)
        lines += fmt::format("{} {} {}\n", stage, i, fmt::join(results[i], " "));
    return lines;
}

}  // namespace

TrainingRun::TrainingRun(std::uint32_t seed, std::string progressPath, Watcher watcher)
    : seed_(seed), path_(std::move(progressPath)), watcher_(std::move(watcher)) {
    if (path_.empty()) return;
    const std::string header = headerFor(seed_), text = isFile(path_) ? readFile(path_) : "";
    if (text.starts_with(header)) read(std::string_view(text).substr(header.size()));
    restartFile();
}

/// Up to the first line that is cut short or out of order.
void TrainingRun::read(std::string_view lines) {
    for (std::size_t end = 0; (end = lines.find('\n')) != std::string_view::npos; lines.remove_prefix(end + 1)) {
        std::istringstream words{std::string(lines.substr(0, end))};
        words.imbue(std::locale::classic());
        std::string stage;
        int index = 0;
        if (!(words >> stage >> index) || index != sizeOf(stages_[stage])) return;
        Result result{std::istream_iterator<double>(words), {}};
        if (!words.eof()) return;
        stages_[stage].push_back(std::move(result));
    }
}

void TrainingRun::restartFile() {
    std::string text = headerFor(seed_);
    for (const auto& [stage, results] : stages_) text += linesOf(stage, results, 0);
    writeFileAtomically(path_, text);
    file_ = std::ofstream(path_, std::ios::app | std::ios::binary);
}

void TrainingRun::append(std::string_view lines) {
    if (path_.empty() || (file_ << lines).flush()) return;
    throw InputError(fmt::format("{}: cannot write the file: {}.", path_, std::generic_category().message(errno)));
}

std::vector<TrainingRun::Result> TrainingRun::solve(const std::string& stage, int count,
                                                    const std::function<Result(int)>& solveCase) {
    std::vector<Result>& results = stages_[stage];
    // Another version of the program may have left them.
    const auto stale = [&](int index) { return results[index] != solveCase(index); };
    if (!results.empty() && (stale(0) || stale(sizeOf(results) - 1))) {
        results.clear();
        if (!path_.empty()) restartFile();
    }
    resumed_ += std::min(count, sizeOf(results));
    while (sizeOf(results) < count) {
        const int first = sizeOf(results);
        results.resize(std::min(count, first + std::max(kLeastBatch, count / kBatches)));
        forEach(sizeOf(results) - first, 1, [&](int i) { results[first + i] = solveCase(first + i); });
        append(linesOf(stage, results, first));
        if (watcher_) watcher_(stage, sizeOf(results), count);
    }
    return {results.begin(), results.begin() + count};
}

void TrainingRun::finish() {
    file_.close();
    std::error_code ignored;
    std::filesystem::remove(std::exchange(path_, {}), ignored);
}

}  // namespace jostle
