#pragma once

#include <algorithm>
#include <cmath>

#include "engine/model/contact.h"

namespace jostle {

/// The least speed at which a contact bounces. Bounces that gravity would end within a step cannot be followed, but
/// billiard balls and bodies in space have no such limit.
struct BounceThreshold {
    double most = 0;   ///< The parameter [m/s]. It holds for a contact that carries load.
    double scale = 1;  ///< See IslandEffort::scale.
    Vec3 fall;         ///< The velocity that gravity gives in a step.

    [[nodiscard]] JOSTLE_PORTABLE double of(const Contact& contact) const {
        constexpr double kLeastShare = 0.01, kStepsOfFall = 1.25;
        if (contact.restitution == 0 || contact.force != Vec3f{}) return most;
        const double pressed = kStepsOfFall * std::abs(dot(fall, cast<double>(contact.normal)));
        return std::clamp(pressed, kLeastShare * scale * most, most);
    }
};

}  // namespace jostle
