#pragma once

#include "engine/math/pose.h"

namespace jostle {

struct PrincipalAxes {
    Vec3 moments;
    Quat orientation;  ///< Of the axes, in the tensor's frame.
};

/// Of a symmetric tensor. One that is diagonal but for rounding keeps its own axes exactly, and moments that differ
/// by rounding alone come out equal, so that a symmetric body spins as one.
PrincipalAxes principalAxesOf(const Mat3& tensor);

}  // namespace jostle
