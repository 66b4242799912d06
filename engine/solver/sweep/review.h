// Judges a solved contact against its law, for those who watch. Nothing here changes an answer.
#pragma once

#include "engine/solver/sweep/cluster_formulas.h"
#include "engine/solver/sweep/records.h"

namespace jostle::sweep {

/// ContactState, as lanes hold it.
inline constexpr float kOpen = 0, kStick = 1, kSlip = 2, kUnconverged = 3;

/// `impulse`, `speed` and the slip returned are along the contact's axes. `leastSlip2` is the square of the speed from
/// which it slips.
template <Friction Law, class T>
JOSTLE_INLINE Review<T> reviewContact(const Vector3<T>& impulse, const Vector3<T>& speed, const Response<T>& response,
                                      const T& friction, const Polygon& polygon, const T& leastSlip2) {
    using std::sqrt;
    constexpr float kAtLimit = 0.99F;

    // Newton's barrier leaves a trace of force on open contacts, and keeps the others just inside their cones. An
    // impulse that changes a speed by less than this share of it counts as none.
    constexpr float kTraceShare = 1e-3F;

    const Vector3<T> wrong = wrongSpeeds(contactStep<Law>(impulse, speed, response, friction, polygon), response);
    const T slip2 = square(speed.y) + square(speed.z), wrongSlip2 = square(wrong.y) + square(wrong.z);
    const T used2 =
        Law == Friction::TwoAxis ? larger(square(impulse.y), square(impulse.z)) : square(impulse.y) + square(impulse.z);

    // At the limit, the slip is still an error if one more step would take half of it away.
    const T excusable =
        select(used2 >= square(T(kAtLimit * polygon.apothem) * friction * impulse.x), T(0.5F), T(kTraceShare));
    const T slipping = select(wrongSlip2 <= square(excusable) * slip2, T(kSlip), T(kUnconverged));
    const auto loaded = response.normal * impulse.x > larger(T(kTraceShare) * speed.x, T(0));
    return {{T(0), speed.y, speed.z},
            sqrt(square(wrong.x) + wrongSlip2),
            select(loaded, select(slip2 > leastSlip2, slipping, T(kStick)), T(kOpen))};
}

/// Floats cannot resolve a slip that is a tiny share of the speed which the impulses have to cancel.
template <class T>
JOSTLE_INLINE T leastSlipSquared(float leastSlip, const Vector3<T>& bias) {
    constexpr float kRounding = 4e-6F;
    return T(square(leastSlip)) + T(square(kRounding)) * squaredNorm(bias);
}

template <class Access, class T>
JOSTLE_INLINE Vector3<T> inWorld(const Access& access, const Slot& slot, const Vector3<T>& local) {
    return local.x * load(access, slot.rows[0].direction) + local.y * load(access, slot.rows[1].direction) +
           local.z * load(access, slot.rows[2].direction);
}

/// A solved contact, with its review.
template <Friction Law, class Access, class T>
JOSTLE_INLINE Answer<T> reviewSlot(const Access& access, const Arrays& arrays, int index, const Ends<T>& pair,
                                   float leastSlip) {
    const Slot& slot = arrays.slots[index];
    const Row<Lanes>* rows = slot.rows;
    const Vector3<T> bias{access.load(rows[0].bias), access.load(rows[1].bias), access.load(rows[2].bias)};
    const Vector3<T> impulse = loadRows<3>(access, arrays.slotImpulses(index));
    Review<T> review =
        reviewContact<Law>(impulse, contactSpeeds<3>(access, slot, pair), loadResponse<3>(access, slot.response),
                           access.load(slot.friction), arrays.polygon, leastSlipSquared(leastSlip, bias));
    review.slip = review.slip.y * load(access, rows[1].direction) + review.slip.z * load(access, rows[2].direction);
    return {inWorld(access, slot, impulse), review};
}

/// Gives the records their impulses, without a review.
template <class Access>
JOSTLE_INLINE void answerClusters(const Access& access, const Arrays& arrays, int batchIndex,
                                  const BatchRecords& records) {
    using T = typename Access::Value;
    const Batch& batch = arrays.batches[batchIndex];
    for (int k = 0; k < batch.slotCount; ++k) {
        const Vector3<T> impulse = loadRows<3>(access, arrays.slotImpulses(batch.firstSlot + k));
        records.write(access, batch, k,
                      Answer<T>{inWorld(access, arrays.slots[batch.firstSlot + k], impulse), {impulse, T(0), T(0)}});
    }
}

/// Gives the records their impulses and their reviews.
template <Friction Law, class Access>
JOSTLE_INLINE void reviewClusters(const Access& access, const Arrays& arrays, int batchIndex, float leastSlip,
                                  const BatchRecords& records) {
    using T = typename Access::Value;
    const Batch& batch = arrays.batches[batchIndex];
    Ends<T> pair{access.gather(arrays.velocities, batch.hub), {}, access.load(batch.hubScale), T(0)};
    for (int k = 0; k < batch.slotCount; ++k) {
        takeOther(access, arrays, batch, batch.firstSlot + k, pair);
        records.write(access, batch, k, reviewSlot<Law>(access, arrays, batch.firstSlot + k, pair, leastSlip));
    }
}

}  // namespace jostle::sweep
