#include "app/study/shard.h"

#include <fmt/format.h>

#include <array>

#include "engine/io/input_error.h"
#include "engine/io/names.h"
#include "engine/io/param_settings.h"

namespace jostle::app {
namespace {

constexpr int kMostShards = 1'000'000;
constexpr std::string_view kWayOut = "Give --shard I/N, or --shard 1/1 to run it all.";

Shard parseShard(std::string_view text) {
    const std::size_t slash = text.find('/');
    const auto count = parseSetting(text.substr(slash + 1), 1, kMostShards, true);
    const auto index = parseSetting(text.substr(0, slash), 0, count.value_or(0), true);
    if (slash == std::string_view::npos || !count || !index) {
        throw InputError(fmt::format("--shard: must be I/N, with I from 1 to N or from 0 to N - 1, or auto; not {}.",
                                     inQuotes(text)));
    }
    return {static_cast<int>(*index), static_cast<int>(*count)};
}

int numberIn(const Variables& variables, const char* name, int least, int most = kMostShards) {
    const char* text = variables(name);
    if (text == nullptr)
        throw InputError(fmt::format("the shard is unknown, because {} is not set. {}", name, kWayOut));
    if (const auto number = parseSetting(text, least, most, true)) return static_cast<int>(*number);
    throw InputError(
        fmt::format("{} must be a whole number from {} to {}, not {}. {}", name, least, most, inQuotes(text), kWayOut));
}

// An array that only repeats some tasks, such as --array=3,7, does not say how many there were.
std::optional<Shard> arrayTask(const Variables& variables) {
    if (variables("SLURM_ARRAY_TASK_ID") == nullptr) return {};
    const Shard shard{numberIn(variables, "SLURM_ARRAY_TASK_ID", 0), numberIn(variables, "SLURM_ARRAY_TASK_COUNT", 1)};
    const auto end = [&](const char* name, int usual) {
        return variables(name) == nullptr ? usual : numberIn(variables, name, 0);
    };
    const int first = end("SLURM_ARRAY_TASK_MIN", 0), last = end("SLURM_ARRAY_TASK_MAX", first + shard.count - 1);
    if (first > 1 || last - first + 1 != shard.count || shard.index > shard.count) {
        throw InputError(fmt::format("a Slurm array gives the shard only if it is 1-N or 0-(N-1). {}", kWayOut));
    }
    return shard;
}

// SLURM_NTASKS is no sign of ranks: the one process of a batch script has it too.
std::optional<Shard> rank(const Variables& variables) {
    constexpr std::array kNames{
        std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"), std::pair("PMI_RANK", "PMI_SIZE"),
        std::pair("MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"), std::pair("SLURM_PROCID", "SLURM_STEP_NUM_TASKS")};
    for (const auto& [own, size] : kNames) {
        if (variables(own) == nullptr || variables(size) == nullptr) continue;
        const int count = numberIn(variables, size, 1);
        return Shard{numberIn(variables, own, 0, count - 1), count};
    }
    return {};
}

}  // namespace

std::string Shard::text() const { return fmt::format("{}/{}", index, count); }

Shard chooseShard(const std::optional<std::string>& flag, const Variables& variables) {
    if (flag && !sameWord(*flag, "auto")) return parseShard(*flag);
    const std::optional<Shard> task = arrayTask(variables), process = rank(variables);
    if (task && process && process->count > 1) {
        if (task->count > kMostShards / process->count) throw InputError("there are over a million shards.");
        return {task->place() * process->count + process->index + 1, task->count * process->count};
    }
    if (flag && !task && !process) throw InputError("--shard auto: there is no Slurm array task and no MPI rank.");
    return task ? *task : process.value_or(Shard{});
}

}  // namespace jostle::app
