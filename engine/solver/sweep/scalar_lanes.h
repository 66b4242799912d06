#pragma once

#include "engine/solver/sweep/packed.h"

namespace jostle::sweep {

/// Access to one lane: the scalar reference, and one CUDA thread. SimdLanes does the same for several at once.
struct ScalarLanes {
    using Value = float;
    static constexpr int kWidth = 1;

    int first = 0;

    [[nodiscard]] JOSTLE_INLINE float load(const Lanes& from) const { return from.lane[first]; }
    JOSTLE_INLINE void store(Lanes& to, float value) const { to.lane[first] = value; }

    [[nodiscard]] JOSTLE_INLINE Six<float> gather(const Segment* segments, const LaneIndices& index) const {
        return segments[index.lane[first]].value;
    }
    JOSTLE_INLINE void scatter(Segment* segments, const LaneIndices& index, const Six<float>& value) const {
        if (index.lane[first] != 0) segments[index.lane[first]].value = value;
    }

    JOSTLE_INLINE void gather(const Octet* octets, const LaneIndices& index, float (&to)[8]) const {
        for (int i = 0; i < 8; ++i) to[i] = octets[index.lane[first]].value[i];
    }
    /// Unlike a segment, octet 0 is written too.
    JOSTLE_INLINE void scatter(Octet* octets, const LaneIndices& index, float (&from)[8]) const {
        for (int i = 0; i < 8; ++i) octets[index.lane[first]].value[i] = from[i];
    }

    JOSTLE_INLINE void prefetch(const Arrays& /*arrays*/, int /*slot*/, int /*part*/) const {}
};

template <class Access, class T = typename Access::Value>
JOSTLE_INLINE Vector3<T> load(const Access& access, const Vector3<Lanes>& from) {
    return {access.load(from.x), access.load(from.y), access.load(from.z)};
}

template <class Access, class T>
JOSTLE_INLINE void store(const Access& access, Vector3<Lanes>& to, const Vector3<T>& value) {
    access.store(to.x, value.x);
    access.store(to.y, value.y);
    access.store(to.z, value.z);
}

/// Three consecutive entries, or one and two zeros.
template <int Rows, class Access, class T = typename Access::Value>
JOSTLE_INLINE Vector3<T> loadRows(const Access& access, const Lanes* from) {
    if constexpr (Rows == 1) return {access.load(from[0]), T(0), T(0)};
    return {access.load(from[0]), access.load(from[1]), access.load(from[2])};
}

template <int Rows, class Access, class T>
JOSTLE_INLINE void storeRows(const Access& access, Lanes* to, const Vector3<T>& value) {
    access.store(to[0], value.x);
    if constexpr (Rows == 3) {
        access.store(to[1], value.y);
        access.store(to[2], value.z);
    }
}

}  // namespace jostle::sweep
