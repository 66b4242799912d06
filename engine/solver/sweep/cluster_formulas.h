// What a sweep does to clusters. `Access` is ScalarLanes or SimdLanes; nothing here branches on a lane's data.
#pragma once

#include "engine/solver/sweep/contact_law.h"
#include "engine/solver/sweep/scalar_lanes.h"

namespace jostle::sweep {

template <Friction Law>
inline constexpr int kRows = Law == Friction::None ? 1 : 3;

/// The two bodies of the contact in hand.
template <class T>
struct Ends {
    Six<T> hub, other;
    T hubScale, otherScale;
};

template <int Rows, class Access, class T>
JOSTLE_INLINE Vector3<T> contactSpeeds(const Access& access, const Slot& slot, const Ends<T>& pair) {
    const Vector3<T> relative = pair.otherScale * pair.other.linear - pair.hubScale * pair.hub.linear;
    Vector3<T> speeds{T(0), T(0), T(0)};
    JOSTLE_UNROLL
    for (int k = 0; k < Rows; ++k) {
        const Row<Lanes>& row = slot.rows[k];
        speeds[k] =
            (access.load(row.bias) + dot(load(access, row.direction), relative)) +
            (dot(load(access, row.otherTurn), pair.other.angular) - dot(load(access, row.hubTurn), pair.hub.angular));
    }
    return speeds;
}

template <int Rows, class Access, class T>
JOSTLE_INLINE void applyImpulse(const Access& access, const Slot& slot, const Vector3<T>& impulse, Ends<T>& pair) {
    Vector3<T> push = impulse.x * load(access, slot.rows[0].direction);
    JOSTLE_UNROLL
    for (int k = 0; k < Rows; ++k) {
        const Row<Lanes>& row = slot.rows[k];
        if (k > 0) push += impulse[k] * load(access, row.direction);
        pair.hub.angular -= impulse[k] * load(access, row.hubTurn);
        pair.other.angular += impulse[k] * load(access, row.otherTurn);
    }
    pair.hub.linear -= pair.hubScale * push;
    pair.other.linear += pair.otherScale * push;
}

template <int Rows, class Access, class T = typename Access::Value>
JOSTLE_INLINE Response<T> loadResponse(const Access& access, const Response<Lanes>& r) {
    if constexpr (Rows == 1)
        return {access.load(r.normal), T(0), T(0), access.load(r.normalMass), T(0), T(0), T(0), T(0)};
    return {access.load(r.normal),     access.load(r.tangent1),     access.load(r.tangent2),
            access.load(r.normalMass), access.load(r.tangent1Mass), access.load(r.tangent2Mass),
            access.load(r.coupling1),  access.load(r.coupling2)};
}

/// The other body stays in registers from one point of a pair to the next.
template <class Access, class T>
JOSTLE_INLINE void takeOther(const Access& access, const Arrays& arrays, const Batch& batch, int slot, Ends<T>& pair) {
    if ((batch.sameOthers >> (slot - batch.firstSlot) & 1U) != 0) return;
    pair.other = access.gather(arrays.velocities, arrays.slots[slot].other);
    pair.otherScale = access.load(arrays.slots[slot].otherScale);
}

template <class Access, class T>
JOSTLE_INLINE void leaveOther(const Access& access, const Arrays& arrays, const Batch& batch, int slot,
                              const Ends<T>& pair) {
    if ((batch.sameOthers >> (slot - batch.firstSlot) & 2U) != 0) return;
    access.scatter(arrays.velocities, arrays.slots[slot].other, pair.other);
}

/// Adds the effect of the clusters' first guess to the velocities.
template <Friction Law, class Access>
JOSTLE_INLINE void warmStartClusters(const Access& access, const Arrays& arrays, int batchIndex) {
    using T = typename Access::Value;
    const Batch& batch = arrays.batches[batchIndex];
    Ends<T> pair{access.gather(arrays.velocities, batch.hub), {}, access.load(batch.hubScale), T(0)};
    for (int s = batch.firstSlot; s < batch.firstSlot + batch.slotCount; ++s) {
        const Slot& slot = arrays.slots[s];
        access.prefetch(arrays, s, 0);
        takeOther(access, arrays, batch, s, pair);
        access.prefetch(arrays, s, 1);
        applyImpulse<kRows<Law>>(access, slot, loadRows<kRows<Law>>(access, arrays.slotImpulses(s)), pair);
        access.prefetch(arrays, s, 2);
        leaveOther(access, arrays, batch, s, pair);
    }
    access.scatter(arrays.velocities, batch.hub, pair.hub);
}

/// Solves each cluster jointly inside its cones, by projected steps that need no matrix; the hub stays in registers.
/// A cluster takes a further step only while its mean squared error exceeds `innerLimit`. One that has stopped is
/// masked, so its result does not depend on which clusters share its register.
template <Friction Law, class Access>
JOSTLE_INLINE void solveClusters(const Access& access, const Arrays& arrays, int batchIndex, int innerSteps,
                                 float innerLimit) {
    using T = typename Access::Value;
    constexpr int rows = kRows<Law>;
    const Batch& batch = arrays.batches[batchIndex];
    Ends<T> pair{access.gather(arrays.velocities, batch.hub), {}, access.load(batch.hubScale), T(0)};
    const T size = access.load(batch.size);
    T active(1);
    for (int inner = 0; inner < innerSteps; ++inner) {
        T energy(0), error(0);
        for (int s = batch.firstSlot; s < batch.firstSlot + batch.slotCount; ++s) {
            const Slot& slot = arrays.slots[s];
            access.prefetch(arrays, s, 0);
            takeOther(access, arrays, batch, s, pair);
            const Vector3<T> impulse = loadRows<rows>(access, arrays.slotImpulses(s));
            const Response<T> response = loadResponse<rows>(access, slot.response);
            access.prefetch(arrays, s, 1);
            const Vector3<T> speeds = contactSpeeds<rows>(access, slot, pair);
            access.prefetch(arrays, s, 2);
            Vector3<T> step = contactStep<Law>(impulse, speeds, response, rows == 1 ? T(0) : access.load(slot.friction),
                                               arrays.polygon);
            if (inner > 0) step = active * step;
            storeRows<rows>(access, arrays.slotImpulses(s), impulse + step);
            access.prefetch(arrays, s, 3);
            applyImpulse<rows>(access, slot, step, pair);
            leaveOther(access, arrays, batch, s, pair);

            const Vector3<T> wrong = wrongSpeeds(step, response);
            energy += dot(wrong, step);
            error += dot(wrong, wrong);
        }
        if (inner == 0) {
            access.store(arrays.changes[batchIndex].energy, energy);
            access.store(arrays.changes[batchIndex].error, error);
        }
        const auto goesOn = (error > T(innerLimit) * size) & (size > T(1));
        if (!any(goesOn)) break;
        active = select(goesOn, T(1), T(0));
    }
    access.scatter(arrays.velocities, batch.hub, pair.hub);
}

}  // namespace jostle::sweep
