#pragma once

#include "gpu/kernels/kernel.h"

namespace jostle::gpu {

/// As Model::surfaceOf().
JOSTLE_KERNEL Surface surfaceOf(const Fixtures& fixtures, BodyPair pair) {
    const BodyPair materials = ordered(fixtures.bodies[pair.a].material, fixtures.bodies[pair.b].material);
    const std::span<const SurfaceException> exceptions = fixtures.exceptions;
    const int found =
        firstNotBefore(sizeOf(exceptions), [&](int i) { return isBefore(exceptions[i].materials, materials); });
    if (found < sizeOf(exceptions) && !isBefore(materials, exceptions[found].materials))
        return exceptions[found].surface;
    return mixed(fixtures.ownSurfaces[materials.a], fixtures.ownSurfaces[materials.b]);
}

}  // namespace jostle::gpu
