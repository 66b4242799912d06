#pragma once

#include <cstdint>
#include <fstream>
#include <span>
#include <stdexcept>
#include <string>

#include "engine/model/model.h"

namespace jostle {

/// A file could not be written. The message names it and the cause.
struct OutputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Writes the CSV trajectory of docs/commands.md. Every number reads back to the same bits. Throws OutputError.
class TrajectoryWriter {
public:
    /// Creates or replaces the file, and writes the header.
    explicit TrajectoryWriter(std::string path);

    /// Takes the mass frames, and writes the body frame of each body that is not static.
    /// The rows are in the file on return, so a run that is cut short keeps them.
    void write(const Model& model, std::int64_t step, double time, std::span<const Pose> poses,
               std::span<const Twist> velocities);

private:
    void flush();

    std::string path_;
    std::ofstream file_;
    std::string rows_;
};

}  // namespace jostle
