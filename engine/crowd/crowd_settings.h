#pragma once

#include <cstdint>

namespace jostle {

enum class CrowdLayout : std::uint8_t { Streams, Bottleneck, Crossing, Crush, Corridor };

struct CrowdSettings {
    // A change of these lays the crowd out afresh.
    CrowdLayout layout = CrowdLayout::Bottleneck;
    int count = 200;
    int seed = 0;
    double density = 2;  ///< Of the corridor [1/m^2].

    // These act on the running crowd.
    double speed = 1.34;      ///< The mean of the people's preferred speeds [m/s].
    double doorWidth = 1.2;   ///< [m]
    double roughness = 0.15;  ///< The height of the ground's bumps [m].

    bool operator==(const CrowdSettings&) const = default;
};

/// Whether the running crowd can go from the one to the other.
inline bool sameLayout(const CrowdSettings& a, const CrowdSettings& b) {
    return a.layout == b.layout && a.count == b.count && a.seed == b.seed && a.density == b.density;
}

}  // namespace jostle
