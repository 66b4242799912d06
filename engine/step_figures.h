// The sums over bodies and contacts from which a step's metrics follow. docs/metrics.md defines them.
#pragma once

#include <vector>

#include "engine/math/portable.h"
#include "engine/model/body_index.h"

namespace jostle {

struct BodyStock {
    double kinetic = 0, potential = 0;  ///< [J]
    double mass = 0;                    ///< [kg]

    JOSTLE_INLINE void operator+=(const BodyStock& other) {
        kinetic += other.kinetic;
        potential += other.potential;
        mass += other.mass;
    }
};

/// See engine/metrics/energy_formulas.h.
struct ContactTally {
    double loss = 0, alongNormals = 0;  ///< Twice the power that the forces took, and the normal forces' part [W].
    double kinematicPower = 0;          ///< [W]
    double bouncesAtMean = 0, bounceDoubt = 0;  ///< [J]
    double timingLoss = 0;                      ///< [J]

    JOSTLE_INLINE void operator+=(const ContactTally& other) {
        loss += other.loss;
        alongNormals += other.alongNormals;
        kinematicPower += other.kinematicPower;
        bouncesAtMean += other.bouncesAtMean;
        bounceDoubt += other.bounceDoubt;
        timingLoss += other.timingLoss;
    }
};

struct OverlapTally {
    double depths = 0, deepest = 0;  ///< The sum of each moving body's deepest overlap, and the largest [m].
    int bodies = 0;
    int touching = 0, violating = 0;  ///< Pairs.
    BodyIndex deepestA = kWorld, deepestB = kWorld;

    JOSTLE_INLINE void operator+=(const OverlapTally& other) {
        depths += other.depths;
        bodies += other.bodies;
        touching += other.touching;
        violating += other.violating;
        if (!(other.deepest > deepest)) return;
        deepest = other.deepest;
        deepestA = other.deepestA;
        deepestB = other.deepestB;
    }
};

/// What a device has measured, so that the contacts need not leave it.
struct StepFigures {
    BodyStock before, after;
    ContactTally contacts;
    OverlapTally overlaps;
    std::vector<char> loadedJoints;  ///< By joint: a contact bore a force on one of its moving bodies.
};

}  // namespace jostle
