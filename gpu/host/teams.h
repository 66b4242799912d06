#pragma once

#include <cstdint>

#include "gpu/kernels/programs.h"

namespace jostle::gpu {

class HostTeam;
struct World;

/// As one member of the team.
void runProgram(Program program, const World& world, HostTeam& team);

// See HostOptions::Order. `seed` moves on.
void runShuffled(Program program, const World& world, std::uint64_t& seed);
void runInLockstep(Program program, const World& world);

}  // namespace jostle::gpu
