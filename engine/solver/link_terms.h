// What all links share on their way into the packed arrays.
#pragma once

#include <array>
#include <span>

#include "engine/solver/motion.h"
#include "engine/solver/sweep/contact_law.h"

namespace jostle {

/// A rigid body's part in the speed linear . v + angular . w, over its scaled velocities.
JOSTLE_PORTABLE sweep::Six<float> scaledRow(const Motion& motion, const Vec3& linear, const Vec3& angular) {
    return {cast<float>(motion.rootInverseMass * linear),
            cast<float>(scaled(motion.rootInverseMoments, motion.rotation.transposedTimes(angular)))};
}

/// One body's part in a link's three speeds: each is a wrench's power on the body's velocity.
using BodyRows = std::array<Wrench, 3>;

/// With no arc.
JOSTLE_PORTABLE sweep::Term loneTerm(const Motion& motion, int segment, const BodyRows& rows) {
    sweep::Term term{{}, segment, {}};
    for (int k = 0; k < 3; ++k) term.rows[k] = scaledRow(motion, rows[k].force, rows[k].torque);
    return term;
}

/// How a link's three speeds answer its own impulses [1/kg].
JOSTLE_PORTABLE Mat3 responseOf(std::span<const sweep::Term> terms) {
    Mat3 k{};
    for (const sweep::Term& term : terms) {
        for (int i = 0; i < 3; ++i) {
            for (int j = 0; j < 3; ++j) {
                k.column[i][j] += dot(cast<double>(term.rows[i].linear), cast<double>(term.rows[j].linear)) +
                                  dot(cast<double>(term.rows[i].angular), cast<double>(term.rows[j].angular));
            }
        }
    }
    return k;
}

JOSTLE_PORTABLE sweep::Response<float> coneResponse(sweep::Friction friction, const Mat3& k) {
    const Vec3f diagonal = cast<float>(Vec3{k.column[0].x, k.column[1].y, k.column[2].z});
    const Vec3f coupling = cast<float>(Vec3{k.column[0].y, k.column[0].z, k.column[1].z});
    return sweep::makeResponse(friction, diagonal, coupling.x, coupling.y, coupling.z);
}

/// Sets the part that one of a block's scaled velocities has in the three speeds. `terms` are the block's.
inline void setColumn(std::span<sweep::Term> terms, int velocity, const Vec3& column) {
    for (int k = 0; k < 3; ++k) terms[velocity / 6].rows[k][velocity % 6] = static_cast<float>(column[k]);
}

}  // namespace jostle
