// The flat arrays that sweeps work on, the same for scalar code, every SIMD width and CUDA.
//
// Velocities are *scaled changes*: a block's velocity is its free velocity plus W v, where W W^T is its inverse mass.
// In these coordinates the mass matrix is the identity, so one Jacobian both reads a speed and applies an impulse, and
// a block of any size is just several independent runs of six numbers.
#pragma once

#include <cstdint>

#include "engine/math/vector.h"

namespace jostle::sweep {

inline constexpr int kLanes = 16;
inline constexpr int kMaxClusterSize = 8;

template <class T>
struct alignas(64) LaneArray {
    T lane[kLanes];
};
using Lanes = LaneArray<float>;
using LaneIndices = LaneArray<std::int32_t>;

template <class T>
struct Six {
    Vector3<T> linear, angular;

    JOSTLE_INLINE T& operator[](int i) { return (i < 3 ? linear : angular)[i % 3]; }
    JOSTLE_INLINE const T& operator[](int i) const { return (i < 3 ? linear : angular)[i % 3]; }
};

/// Six scaled velocities: a rigid body's, or part of a larger block's. Segment 0 stands for everything immovable; it
/// stays zero and is never written.
struct alignas(32) Segment {
    Six<float> value;
    float padding[2]{};
};

/// Eight numbers that one lane reads or writes at once.
struct alignas(32) Octet {
    float value[8];
};

/// How a contact's three speeds answer its own impulse [1/kg]. Index 0 is the normal.
template <class T>
struct Response {
    T normal, tangent1, tangent2;              ///< The diagonal.
    T normalMass, tangent1Mass, tangent2Mass;  ///< Its inverse, or 0 in an empty lane.
    T coupling1, coupling2;                    ///< Of each tangent with the normal.
};

/// One axis of a contact between a cluster's hub and another body:
///     speed = bias + direction . (otherScale v_other - hubScale v_hub) + otherTurn . w_other - hubTurn . w_hub
template <class T>
struct Row {
    Vector3<T> direction, hubTurn, otherTurn;
    T bias;
};

/// The k-th contacts of a batch's clusters. Lanes whose cluster is smaller are all zeros.
struct Slot {
    LaneIndices other;
    Lanes otherScale;  ///< 1 / sqrt(mass)
    Row<Lanes> rows[3];
    Response<Lanes> response;
    Lanes friction;
};

/// Up to 16 clusters of one colour. All the contacts of a cluster touch its hub.
struct Batch {
    LaneIndices hub;
    Lanes hubScale;
    Lanes size;  ///< Contacts in each cluster.
    std::int32_t firstSlot, slotCount, clusterCount;
    std::uint32_t sameOthers;  ///< Bit k: in every lane, contact k is on the same other body as the one before.
};

/// How a joint's anchor swings round its body within a substep. All zeros where that is not followed.
struct Arc {
    Vec3f lever;     ///< The anchor from the centre of mass, over the substep's length; negated on body a [m/s].
    Vec3f freeTurn;  ///< The body's rotation vector if no impulse acts [rad].
    Matrix3<float> turnPerSpin;  ///< What its scaled angular velocity adds to that.
};

/// One segment's part in a link's three speeds.
struct Term {
    Six<float> rows[3];
    std::int32_t segment;
    Arc arc;
};

enum class LinkKind : std::uint8_t {
    Cone,      ///< A contact.
    Equality,  ///< Its three rows are solved at once.
    Bounded,   ///< Each row's impulse has bounds of its own.
};

/// Three rows with any Jacobian over any segments: part of a joint, rolling resistance, or a contact on a block.
struct Link {
    std::int32_t firstTerm, termCount;
    LinkKind kind;
    Vec3f bias;

    // For a cone.
    float friction;
    Response<float> response;

    // For the others. An unused row is all zeros, but for a compliance of 1.
    Vec3f compliance;         ///< The speed at which each row gives way, per impulse [1/kg].
    Vec3f low, high;          ///< Infinite where there is no bound.
    Matrix3<float> coupling;  ///< How the speeds answer the impulses, without the compliance.
    Matrix3<float> mass;      ///< For an equality: the inverse of that, with the compliance.
    Vector3<bool> forbids;    ///< The row is rigid and aims at no motion of its own.

    bool followsArcs;
    Matrix3<float> arcFrame;  ///< The directions along which the rows feel the terms' arcs; a cone's axes.
    float bend;               ///< Of a rod: the substep over its length. Rows 1 and 2 are its sideways speeds...
    Vec3f sideOffset;         ///< ...plus these.
};

/// What one sweep changed in each cluster of a batch, or in each of 16 links.
struct Change {
    Lanes energy;  ///< Sum of response * impulse^2.
    Lanes error;   ///< Sum of (response * impulse)^2: the squared speeds that were wrong.
};

enum class Friction : std::uint8_t {
    None,     ///< Contacts have their normal row only.
    Cone,     ///< Coulomb's round cone.
    TwoAxis,  ///< Each tangent bounded by itself, as game engines do.
    Polygon,  ///< A mix of a few fixed directions.
};

/// Calls action<Law>(), on the host.
template <class Action>
void forLaw(Friction friction, const Action& action) {
    switch (friction) {
        case Friction::None: action.template operator()<Friction::None>(); break;
        case Friction::Cone: action.template operator()<Friction::Cone>(); break;
        case Friction::TwoAxis: action.template operator()<Friction::TwoAxis>(); break;
        case Friction::Polygon: action.template operator()<Friction::Polygon>(); break;
    }
}

/// A regular polygon in the unit circle, with a corner on the first tangent.
struct Polygon {
    int corners = 0;
    float apothem = 1, halfSide = 0;  ///< The cosine and the sine of pi over `corners`.
};

JOSTLE_INLINE int rowsPerContact(Friction friction) { return friction == Friction::None ? 1 : 3; }

/// A colour's batches and links. No two clusters of a colour share a moving body, nor do any two links.
struct Color {
    std::int32_t firstBatch, batchCount, firstLink, linkCount;
};

/// One solve's arrays, on the host or on a device.
struct Arrays {
    Friction friction = Friction::Cone;
    int colorCount = 0, batchCount = 0, slotCount = 0, linkCount = 0, termCount = 0, segmentCount = 0;
    int constraintCount = 0;  ///< Contacts and links.

    const Color* colors = nullptr;
    const Batch* batches = nullptr;
    const Slot* slots = nullptr;
    const Link* links = nullptr;
    const Term* terms = nullptr;

    Lanes* impulses = nullptr;  ///< The first guess, then the answer. Each slot's rows, then three for every 16 links.
    Segment* velocities = nullptr;  ///< Out: what the impulses do.
    Change* changes = nullptr;      ///< Out: the last sweep's. One for each batch, then one for every 16 links.
    float* meanErrors = nullptr;    ///< Out: each sweep's mean squared error. It has room for Settings::sweeps.

    Polygon polygon{};

    [[nodiscard]] JOSTLE_INLINE int linkBundles() const { return (linkCount + kLanes - 1) / kLanes; }
    [[nodiscard]] JOSTLE_INLINE int impulseCount() const {
        return slotCount * rowsPerContact(friction) + 3 * linkBundles();
    }
    [[nodiscard]] JOSTLE_INLINE int impulseFloats() const { return impulseCount() * kLanes; }
    [[nodiscard]] JOSTLE_INLINE int velocityFloats() const {
        return segmentCount * static_cast<int>(sizeof(Segment) / sizeof(float));
    }
    [[nodiscard]] JOSTLE_INLINE int changeCount() const { return batchCount + linkBundles(); }
    [[nodiscard]] JOSTLE_INLINE Lanes* slotImpulses(int slot) const {
        return impulses + slot * rowsPerContact(friction);
    }
    /// The link's three impulses are in lane link % kLanes.
    [[nodiscard]] JOSTLE_INLINE Lanes* linkImpulses(int link) const {
        return slotImpulses(slotCount) + 3 * (link / kLanes);
    }
};

struct Settings {
    int sweeps = 1;  ///< At most.
    int innerSteps = 1;
    float tolerance = 0;  ///< On the root mean square of the wrong speeds. Negative never stops early.
    bool accelerate = false;
    bool started = false;  ///< The velocities already hold the effect of the first guess.
};

}  // namespace jostle::sweep
