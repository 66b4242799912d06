#pragma once

#include "engine/model/model.h"

namespace jostle {

/// Of two convex shapes. A pair of bodies has more where one is a compound, a height field or a mesh.
inline constexpr int kMaxPairContacts = 4;

/// One point of a manifold. Lists of them are sorted by (a, b), so that a pair's points stand together.
/// Each surface point lies `radius` from its anchor along the normal, so a round shape can roll under it:
///     gap = normal . (anchorB - anchorA) - radiusA - radiusB + gapOffset, with the anchors in the world frame.
struct Contact {
    BodyIndex a = 0, b = 0;
    Vec3 anchorA, anchorB;  ///< Each in its own body's mass frame [m].
    double radiusA = 0, radiusB = 0;
    Vec3f normal;  ///< World frame, from a to b.

    /// For a contact that was made where turning bodies will meet: its anchors give the arms of that moment, and this
    /// is what the turn will close until then [m].
    float gapOffset = 0;

    Vec3f force;    ///< On b, world frame, in the last substep [N]. It is the next solve's first guess.
    float gap = 0;  ///< When it was last measured; negative in overlap [m].
    float friction = 0, restitution = 0;
    Vec3f meanForce;  ///< The same over the whole step; written by the solver.
    int cluster = 0;  ///< A label for display; written by the solver.

    /// Names the parts, triangles, faces, edges or corners that meet here. It is unique within the pair, and stays the
    /// same while they do.
    std::uint32_t feature = 0;

    /// The pair is foreseen to strike. The blow is to be dealt at its own instant, even with no restitution.
    bool timed = false;

    /// Names it among the pair's points for as long as it lasts, even if its feature changes.
    std::uint8_t point = 0;

    std::uint16_t age = 0;  ///< Solved steps in a row that it has ended under load, up to the largest that fits.
};

}  // namespace jostle
