// What FollowedSample::values mean.
#pragma once

#include <span>

#include "engine/metrics/followed.h"

namespace jostle {

enum class ContactFigure : std::uint8_t {
    NormalForce,     ///< [N]
    PredictedForce,  ///< Along the normal [N].
    FrictionForce,   ///< [N]
    FrictionLimit,   ///< mu fn [N]
    FrictionUsed,    ///< |ft| / (mu fn). A box limit reaches to the root of 2.
    Slip,            ///< [m/s]
    Gap,             ///< [m]
    Residual,        ///< [m/s]
    State,           ///< A ContactState.
};

enum class BodyFigure : std::uint8_t {
    Speed,         ///< Of its centre of mass [m/s].
    Spin,          ///< [rad/s]
    ContactForce,  ///< The size of its contact forces' sum [N].
    Load,          ///< The sum of their normal forces, which a pinch does not cancel [N].
    Overlap,       ///< At its deepest contact [m].
    Slip,          ///< At its fastest contact that bears load [m/s].
    Residual,      ///< Of its island [m/s].
};

enum class JointFigure : std::uint8_t {
    Force,         ///< [N]
    Torque,        ///< [N m]
    LinearError,   ///< [m]
    AngularError,  ///< [rad]
    Position,      ///< See joint.h. For a ball joint these are sizes.
    Speed,
    MotorEffort,
    EffortLimit,
};

template <class Figure>
float figureOf(const FollowedSample& sample, Figure figure) {
    return sample.values[static_cast<std::size_t>(figure)];
}

/// The points at which two bodies meet, in a sorted list.
std::span<const ContactRecord> pointsOf(std::span<const ContactRecord> contacts, BodyIndex a, BodyIndex b);

/// In a sorted list; null if it has none.
const ContactRecord* contactAt(std::span<const ContactRecord> contacts, const ContactKey& key);

}  // namespace jostle
