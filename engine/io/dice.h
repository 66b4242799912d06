#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

#include "engine/math/vector.h"

namespace jostle {

/// Seeded numbers that are the same with every standard library, which its own distributions are not.
class Dice {
public:
    Dice(std::initializer_list<std::uint32_t> seeds) : seeds_(seeds), engine_(seeds_) {}

    double between(double low, double high) { return low + (high - low) * static_cast<double>(engine_()) / 0x1p32; }

    int below(int count) { return static_cast<int>(between(0, count)); }

    /// Each part is within +-`size`.
    Vec3 inCube(double size) { return {between(-size, size), between(-size, size), between(-size, size)}; }

private:
    std::seed_seq seeds_;
    std::mt19937 engine_;
};

}  // namespace jostle
