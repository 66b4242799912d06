#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "engine/io/atomic_file.h"
#include "engine/model/model.h"

namespace jostle {

/// Writes the CSV trajectory of docs/commands.md. Every number reads back to the same bits. Throws InputError.
class TrajectoryWriter {
public:
    /// Writes the header. An older file stays as it is until the commit, and the rows grow beside it.
    explicit TrajectoryWriter(std::string path);

    /// Takes the mass frames, and writes the body frame of each body that is not static.
    /// The rows are in the file on return, so a run that is cut short keeps them.
    void write(const Model& model, std::int64_t step, double time, std::span<const Pose> poses,
               std::span<const Twist> velocities);

    [[nodiscard]] AtomicFile& file() { return file_; }

private:
    AtomicFile file_;
    std::string rows_;
    bool started_ = false;
};

}  // namespace jostle
