// What all of jostle's C++ interface shares. It needs C++17.
#pragma once

#include <jostle/types.h>

#include <cstdint>
#include <limits>
#include <stdexcept>

namespace jostle::v1 {

using Vec3 = JostleVec3;
using Quat = JostleQuat;
using Pose = JostlePose;
using Velocity = JostleVelocity;

inline constexpr double kUnlimited = std::numeric_limits<double>::infinity();

/// Thrown for input that cannot be used, with the cause. The call that throws it has then changed nothing.
class JOSTLE_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace jostle::v1

// Write jostle::World. The inner namespace only keeps these names apart from the engine's private ones.
#ifndef JOSTLE_QUALIFIED_NAMES
namespace jostle {
using namespace v1;
}
#endif
