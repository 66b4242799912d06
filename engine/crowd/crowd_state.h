#pragma once

#include <vector>

#include "engine/math/vector.h"

namespace jostle {

struct Walker {
    Vec3f facing{1, 0, 0};  ///< Level, of unit length, and turning smoothly.
    float walked = 0;       ///< The length of the way so far, for the stride [m].
    float compression = 0;  ///< From the contacts with people and walls [N].
};

/// Of the last step.
struct CrowdReading {
    double flow = 0;                ///< [people/s]
    double density = 0;             ///< [1/m^2]
    double meanSpeed = 0;           ///< [m/s]
    double highestCompression = 0;  ///< [N]
    int loadedContacts = 0;         ///< Between people.
};

struct CrowdState {
    std::vector<Walker> walkers;  ///< One for each of Crowd::people.
    CrowdReading reading;
};

}  // namespace jostle
