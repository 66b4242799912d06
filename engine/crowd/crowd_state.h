#pragma once

#include <vector>

#include "engine/math/vector.h"

namespace jostle {

struct Walker {
    Vec3f facing{1, 0, 0};   ///< Level, of unit length, and turning smoothly.
    float walked = 0;        ///< The length of the way so far [m].
    float compression = 0;   ///< From the contacts with people and walls, smoothed [N].
    Vec3f heading{1, 0, 0};  ///< Where the person means to step: level, and of at most unit length.
};

/// Of the last step. docs/crowd.md defines each figure.
struct CrowdReading {
    double flow = 0;                ///< Over the counting lines, smoothed [people/s].
    double density = 0;             ///< At the busiest place [1/m^2].
    double meanSpeed = 0;           ///< Along each person's way [m/s].
    double highestCompression = 0;  ///< [N]
    int loadedContacts = 0;         ///< Pairs of people.
    int passed = 0;                 ///< Over the counting lines since the start, less those who went back.
};

struct CrowdState {
    std::vector<Walker> walkers;  ///< One for each of Crowd::people.
    CrowdReading reading;
};

}  // namespace jostle
