// How contacts get into the lanes and out again. Colours scatter a batch's contacts all over the list, so scalar code
// goes through them in their own order, with one cache line for each, and the lanes gather those lines.
#pragma once

#include "engine/math/scalar.h"
#include "engine/solver/sweep/packed.h"

namespace jostle::sweep {

/// A contact as its hub sees it, in the world frame.
template <class T>
struct HubContact {
    Vector3<T> normal;   ///< From the hub to the other body.
    Vector3<T> arms[2];  ///< From the hub's centre of mass to the contact, and from the other's [m].
    Vector3<T> bias;     ///< The other body's speed there if no impulse acts, less the wanted speed.
    Vector3<T> impulse;  ///< The first guess, on the other body.
    T friction;
};

template <class T>
struct Review {
    Vector3<T> slip;  ///< [m/s]
    T residual;       ///< [m/s]
    T state;
};

/// What the solve made of it, in the world frame.
template <class T>
struct Answer {
    Vector3<T> impulse;  ///< On the other body.
    Review<T> review;    ///< With the other body's slip over the hub.
};

/// A contact on the way in, and then on the way out. Record 0 is that of the empty lanes; it goes in as zeros.
struct alignas(64) Record {
    Octet halves[2];

    JOSTLE_INLINE void set(const HubContact<float>& c) {
        halves[0] = {{c.normal.x, c.normal.y, c.normal.z, c.friction, c.arms[0].x, c.arms[0].y, c.arms[0].z, c.bias.x}};
        halves[1] = {
            {c.impulse.x, c.impulse.y, c.impulse.z, c.bias.y, c.arms[1].x, c.arms[1].y, c.arms[1].z, c.bias.z}};
    }

    [[nodiscard]] JOSTLE_INLINE Answer<float> answer() const {
        const float* v = halves[0].value;
        return {{v[0], v[1], v[2]}, {{v[3], v[4], v[5]}, v[6], v[7]}};
    }
};

/// The records of a batch. Those of a cluster follow each other.
struct BatchRecords {
    Record* all;
    const LaneIndices& first;

    /// For the k-th contacts, counted in octets.
    [[nodiscard]] JOSTLE_INLINE LaneIndices placesOf(const Batch& batch, int k) const {
        LaneIndices places{};
        for (int i = 0; i < kLanes; ++i) {
            places.lane[i] = 2 * (first.lane[i] + k) * static_cast<int>(static_cast<float>(k) < batch.size.lane[i]);
        }
        return places;
    }

    template <class Access, class T = typename Access::Value>
    [[nodiscard]] JOSTLE_INLINE HubContact<T> read(const Access& access, const Batch& batch, int k) const {
        const LaneIndices places = placesOf(batch, k);
        T a[8], b[8];
        access.gather(all->halves, places, a);
        access.gather(all->halves + 1, places, b);
        return {
            {a[0], a[1], a[2]}, {{a[4], a[5], a[6]}, {b[4], b[5], b[6]}}, {a[7], b[3], b[7]}, {b[0], b[1], b[2]}, a[3]};
    }

    /// Empty lanes write to the spare half of the batch's first record, where no other thread does.
    template <class Access, class T>
    JOSTLE_INLINE void write(const Access& access, const Batch& batch, int k, const Answer<T>& answer) const {
        LaneIndices places = placesOf(batch, k);
        const int unused = 2 * first.lane[0] + 1;
        for (int& place : places.lane) place = place != 0 ? place : unused;
        const auto& [impulse, review] = answer;
        T v[8] = {impulse.x,     impulse.y,     impulse.z,       review.slip.x,
                  review.slip.y, review.slip.z, review.residual, review.state};
        access.scatter(all->halves, places, v);
    }
};

}  // namespace jostle::sweep
