#pragma once

#include <array>

#include "gpu/kernels/programs.h"

namespace jostle::gpu {

/// With two blocks to a multiprocessor, a thread has 128 registers.
inline constexpr int kThreadsInBlock = 256, kLeastBlocks = 2;

/// By Program: its kernel, which takes a World.
using Entries = std::array<const void*, kProgramCount>;

// Each fills in those that it compiles.
void addCollisionEntries(Entries& entries);
void addLayoutEntries(Entries& entries);
void addSolverEntries(Entries& entries);

inline Entries allEntries() {
    Entries entries{};
    addCollisionEntries(entries);
    addLayoutEntries(entries);
    addSolverEntries(entries);
    return entries;
}

}  // namespace jostle::gpu
