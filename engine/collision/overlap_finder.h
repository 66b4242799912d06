#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/model/model.h"

namespace jostle {

struct PairDistance {
    BodyIndex a = 0, b = 0;
    double gap = 0;  ///< Between the surfaces; in overlap, minus the shortest separating translation [m].
    Vec3 normal;     ///< From a to b.
    Vec3 position;   ///< Of the nearest or deepest point, half way between the surfaces.
};

/// Measures from poses alone, apart from any solver, which bodies touch and how deeply.
class OverlapFinder {
public:
    OverlapFinder();
    ~OverlapFinder();
    OverlapFinder(const OverlapFinder&) = delete;
    OverlapFinder& operator=(const OverlapFinder&) = delete;
    OverlapFinder(OverlapFinder&&) noexcept;
    OverlapFinder& operator=(OverlapFinder&&) noexcept;

    /// Every pair that can collide and whose gap is under `reach`, sorted by (a, b), with a < b. Valid until the next
    /// call.
    std::span<const PairDistance> find(const Model& model, std::span<const Pose> poses, double reach);

private:
    struct Buffers;
    std::unique_ptr<Buffers> buffers_;
};

}  // namespace jostle
