#pragma once

#include <functional>
#include <optional>
#include <string>

namespace jostle::app {

/// One of `count` parts of a study. Shard 0 is shard `count`, so that they may be counted from 0 or from 1.
struct Shard {
    int index = 1, count = 1;

    /// From 0 to count - 1, and the same for both names of the last.
    [[nodiscard]] int place() const { return (index + count - 1) % count; }

    /// As in "2/8".
    [[nodiscard]] std::string text() const;
};

/// Gives an environment variable's value, or null.
using Variables = std::function<const char*(const char* name)>;

/// From `--shard`, or without it from a Slurm array's task and an MPI or srun rank. Throws InputError.
Shard chooseShard(const std::optional<std::string>& flag, const Variables& variables);

}  // namespace jostle::app
