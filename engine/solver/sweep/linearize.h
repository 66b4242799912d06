// Turns a batch's contacts, given as points and normals, into rows.
#pragma once

#include "engine/math/contact_frame.h"
#include "engine/solver/sweep/contact_law.h"
#include "engine/solver/sweep/records.h"
#include "engine/solver/sweep/scalar_lanes.h"

namespace jostle::sweep {

/// Each rigid body's W, as two tables by segment so that it is gathered as velocities are.
struct Scales {
    const Segment* firstAxes;  ///< The first two principal axes, each over the root of its moment of inertia.
    const Segment* lastAxis;   ///< The third, then 1 / sqrt(mass).
};

template <class T>
struct BodyScale {
    Matrix3<T> angular;
    T linear;
};

template <class Access, class T = typename Access::Value>
JOSTLE_INLINE BodyScale<T> gatherScale(const Access& access, const Scales& scales, const LaneIndices& index) {
    const Six<T> first = access.gather(scales.firstAxes, index), last = access.gather(scales.lastAxis, index);
    return {{{first.linear, first.angular, last.linear}}, last.angular.x};
}

template <int Rows, class Access, class T>
JOSTLE_INLINE void linearizeContact(const Access& access, Friction friction, const HubContact<T>& contact,
                                    const BodyScale<T>& hub, const BodyScale<T>& other, Slot& slot, Lanes* impulses) {
    const Matrix3<T> frame = contactFrame(contact.normal);
    const Vector3<T>&hubArm = contact.arms[0], &otherArm = contact.arms[1];
    const T present = select(squaredNorm(frame.column[0]) > T(0), T(1), T(0));
    const T inverseMass = present * (square(hub.linear) + square(other.linear));
    Vector3<T> hubTurn[3]{}, otherTurn[3]{}, diagonal{T(0), T(0), T(0)};
    JOSTLE_UNROLL
    for (int k = 0; k < Rows; ++k) {
        hubTurn[k] = hub.angular.transposedTimes(cross(hubArm, frame.column[k]));
        otherTurn[k] = other.angular.transposedTimes(cross(otherArm, frame.column[k]));
        diagonal[k] = inverseMass + squaredNorm(hubTurn[k]) + squaredNorm(otherTurn[k]);
        store(access, slot.rows[k].direction, frame.column[k]);
        store(access, slot.rows[k].hubTurn, hubTurn[k]);
        store(access, slot.rows[k].otherTurn, otherTurn[k]);
        access.store(slot.rows[k].bias, dot(frame.column[k], contact.bias));
    }
    storeRows<Rows>(access, impulses, frame.transposedTimes(contact.impulse));
    access.store(slot.otherScale, other.linear);

    const Response<T> response =
        makeResponse(friction, diagonal, dot(hubTurn[0], hubTurn[1]) + dot(otherTurn[0], otherTurn[1]),
                     dot(hubTurn[0], hubTurn[2]) + dot(otherTurn[0], otherTurn[2]),
                     dot(hubTurn[1], hubTurn[2]) + dot(otherTurn[1], otherTurn[2]));
    access.store(slot.response.normal, response.normal);
    access.store(slot.response.normalMass, response.normalMass);
    if constexpr (Rows == 3) {
        access.store(slot.friction, contact.friction);
        access.store(slot.response.tangent1, response.tangent1);
        access.store(slot.response.tangent2, response.tangent2);
        access.store(slot.response.tangent1Mass, response.tangent1Mass);
        access.store(slot.response.tangent2Mass, response.tangent2Mass);
        access.store(slot.response.coupling1, response.coupling1);
        access.store(slot.response.coupling2, response.coupling2);
    }
}

/// `slots` and `impulses` start at the batch's first slot, whose body indices are filled in.
template <int Rows, class Access>
JOSTLE_INLINE void linearizeClusters(const Access& access, Friction friction, const Scales& scales,
                                     const BatchRecords& records, Batch& batch, Slot* slots, Lanes* impulses) {
    const auto hub = gatherScale(access, scales, batch.hub);
    access.store(batch.hubScale, hub.linear);
    for (int s = 0; s < batch.slotCount; ++s) {
        linearizeContact<Rows>(access, friction, records.read(access, batch, s), hub,
                               gatherScale(access, scales, slots[s].other), slots[s], impulses + Rows * s);
    }
}

}  // namespace jostle::sweep
