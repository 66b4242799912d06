// Two registers' lanes at once. A contact's step is one long chain of dependent operations, and two such chains side by
// side keep the processor busy.
#pragma once

#include "engine/solver/sweep/packed.h"

namespace jostle::sweep {

/// Two packs, or two masks, with the vocabulary of one.
template <class Half>
struct Twin {
    Half low, high;

    Twin() = default;
    JOSTLE_INLINE Twin(const Half& lowHalf, const Half& highHalf) : low(lowHalf), high(highHalf) {}
    JOSTLE_INLINE explicit(false) Twin(float x) : low(x), high(x) {}

    JOSTLE_INLINE friend Twin operator-(const Twin& a) { return {-a.low, -a.high}; }
    JOSTLE_INLINE friend Twin operator+(const Twin& a, const Twin& b) { return {a.low + b.low, a.high + b.high}; }
    JOSTLE_INLINE friend Twin operator-(const Twin& a, const Twin& b) { return {a.low - b.low, a.high - b.high}; }
    JOSTLE_INLINE friend Twin operator*(const Twin& a, const Twin& b) { return {a.low * b.low, a.high * b.high}; }
    JOSTLE_INLINE friend Twin operator/(const Twin& a, const Twin& b) { return {a.low / b.low, a.high / b.high}; }
    JOSTLE_INLINE friend Twin operator&(const Twin& a, const Twin& b) { return {a.low & b.low, a.high & b.high}; }
    JOSTLE_INLINE Twin& operator+=(const Twin& b) { return *this = *this + b; }
    JOSTLE_INLINE Twin& operator-=(const Twin& b) { return *this = *this - b; }

    JOSTLE_INLINE friend auto operator>(const Twin& a, const Twin& b) {
        return Twin<decltype(a.low > b.low)>(a.low > b.low, a.high > b.high);
    }
    JOSTLE_INLINE friend auto operator<(const Twin& a, const Twin& b) { return b > a; }

    template <class Mask>
    JOSTLE_INLINE friend Twin select(const Twin<Mask>& mask, const Twin& a, const Twin& b) {
        return {select(mask.low, a.low, b.low), select(mask.high, a.high, b.high)};
    }
    JOSTLE_INLINE friend Twin sqrt(const Twin& a) { return {sqrt(a.low), sqrt(a.high)}; }
    JOSTLE_INLINE friend bool any(const Twin& a) { return any(a.low | a.high); }
};

/// What the sweeps need of `Access`, for twice its lanes.
template <class Access>
struct TwinLanes {
    using Value = Twin<typename Access::Value>;
    static constexpr int kWidth = 2 * Access::kWidth;

    int first = 0;

    [[nodiscard]] JOSTLE_INLINE Access low() const { return {first}; }
    [[nodiscard]] JOSTLE_INLINE Access high() const { return {first + Access::kWidth}; }

    [[nodiscard]] JOSTLE_INLINE Value load(const Lanes& from) const { return {low().load(from), high().load(from)}; }
    JOSTLE_INLINE void store(Lanes& to, const Value& value) const {
        low().store(to, value.low);
        high().store(to, value.high);
    }

    [[nodiscard]] JOSTLE_INLINE Six<Value> gather(const Segment* segments, const LaneIndices& index) const {
        const auto a = low().gather(segments, index), b = high().gather(segments, index);
        return {{{a[0], b[0]}, {a[1], b[1]}, {a[2], b[2]}}, {{a[3], b[3]}, {a[4], b[4]}, {a[5], b[5]}}};
    }

    JOSTLE_INLINE void scatter(Segment* segments, const LaneIndices& index, const Six<Value>& v) const {
        low().scatter(segments, index, {{v[0].low, v[1].low, v[2].low}, {v[3].low, v[4].low, v[5].low}});
        high().scatter(segments, index, {{v[0].high, v[1].high, v[2].high}, {v[3].high, v[4].high, v[5].high}});
    }

    JOSTLE_INLINE void prefetch(const Arrays& arrays, int slot, int part) const { low().prefetch(arrays, slot, part); }
};

}  // namespace jostle::sweep
