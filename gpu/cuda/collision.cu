// The programs that need the narrow phase, with the engine's sources of that.
#include "engine/collision/convex_pair.cpp"
#include "engine/collision/piece.cpp"
#include "engine/collision/prospect.cpp"
#include "engine/collision/reduction.cpp"
#include "engine/collision/seams.cpp"
#include "engine/collision/shape_distance.cpp"
#include "engine/collision/sides.cpp"
#include "engine/collision/touches.cpp"
#include "gpu/kernels/metrics.cpp"
#include "gpu/kernels/narrow_phase.cpp"
#include "gpu/kernels/sifting.cpp"

// The programs must all be known by now.
#include "gpu/cuda/entry.cuh"

namespace jostle::gpu {

void addCollisionEntries(Entries& entries) {
    using enum Program;
    addEntries<CollideConvex, CollidePieces, SiftContacts, StoreContacts, TallyContacts, MeasureBodies>(entries);
}

}  // namespace jostle::gpu
