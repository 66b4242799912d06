// How much a file may hold. docs/scenes.md lists these.
#pragma once

#include <cstddef>

namespace jostle::limits {

inline constexpr std::size_t kFileBytes = std::size_t{1} << 28;
inline constexpr std::size_t kJsonDepth = 32;

/// Each takes about 150 bytes while the file is read.
inline constexpr std::size_t kJsonValues = 20'000'000;

inline constexpr std::size_t kBodies = 2'000'000, kJoints = 1'000'000, kRods = 100'000, kRobots = 10'000;

/// In one URDF or MJCF file.
inline constexpr std::size_t kRobotLinks = 10'000;

/// Vertices and triangles of one mesh file, whose nodes can repeat a mesh far more often than its size suggests.
inline constexpr std::size_t kMeshElements = 20'000'000;

}  // namespace jostle::limits
