// The programs that find pairs, islands, clusters and colours.
#include "gpu/kernels/broad_phase.cpp"
#include "gpu/kernels/handover.cpp"
#include "gpu/kernels/islands.cpp"
#include "gpu/kernels/layout.cpp"

// The programs must all be known by now.
#include "gpu/cuda/entry.cuh"

namespace jostle::gpu {

void addLayoutEntries(Entries& entries) {
    using enum Program;
    addEntries<KeyBodies, CountPairs, ListPairs, CountRuns, ListRuns, JoinIslands, FormClusters, Color, FormBatches,
               PlaceSlots, DescribeIslands, WeighHandover, HandOver>(entries);
}

}  // namespace jostle::gpu
