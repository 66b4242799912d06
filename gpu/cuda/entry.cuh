// Include it after the programs' sources.
#pragma once

#include "gpu/cuda/entries.h"
#include "gpu/kernels/kernel.h"

namespace jostle::gpu {

static_assert(sizeof(World) <= 4096, "a kernel's arguments must fit in 4 KB");

template <Program Which>
__global__ void __launch_bounds__(kThreadsInBlock, kLeastBlocks) entry(const __grid_constant__ World world) {
    CardTeam team;
    runUnlessHalted<Which>(world, team);
}

template <Program... Which>
void addEntries(Entries& entries) {
    ((entries[static_cast<int>(Which)] = reinterpret_cast<const void*>(&entry<Which>)), ...);
}

}  // namespace jostle::gpu
