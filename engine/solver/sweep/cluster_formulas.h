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

/// Adds the effect of the clusters' first guess to the velocities.
template <Friction Law, class Access>
JOSTLE_INLINE void warmStartClusters(const Access& access, const Arrays& arrays, int batchIndex) {
    using T = typename Access::Value;
    const Batch& batch = arrays.batches[batchIndex];
    Ends<T> pair{access.gather(arrays.velocities, batch.hub), {}, access.load(batch.hubScale), T(0)};
    for (int s = batch.firstSlot; s < batch.firstSlot + batch.slotCount; ++s) {
        const Slot& slot = arrays.slots[s];
        pair.other = access.gather(arrays.velocities, slot.other);
        pair.otherScale = access.load(slot.otherScale);
        applyImpulse<kRows<Law>>(access, slot, loadRows<kRows<Law>>(access, arrays.slotImpulses(s)), pair);
        access.scatter(arrays.velocities, slot.other, pair.other);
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
            pair.other = access.gather(arrays.velocities, slot.other);
            pair.otherScale = access.load(slot.otherScale);
            const Vector3<T> impulse = loadRows<rows>(access, arrays.slotImpulses(s));
            const Response<T> response = loadResponse<rows>(access, slot.response);
            Vector3<T> step = contactStep<Law>(impulse, contactSpeeds<rows>(access, slot, pair), response,
                                               rows == 1 ? T(0) : access.load(slot.friction), arrays.polygon);
            if (inner > 0) step = active * step;
            storeRows<rows>(access, arrays.slotImpulses(s), impulse + step);
            applyImpulse<rows>(access, slot, step, pair);
            access.scatter(arrays.velocities, slot.other, pair.other);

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
