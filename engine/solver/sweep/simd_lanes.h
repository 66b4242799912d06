#pragma once

#include <cstddef>
#include <utility>

#ifdef __AVX512DQ__
#include <immintrin.h>
#endif

#include "engine/math/pack.h"
#include "engine/solver/sweep/packed.h"

namespace jostle::sweep {

/// Access to as many lanes as fit in a register of the instruction set that this file is compiled for.
/// Segments are loaded whole and transposed, which is several times faster than the gather instructions.
template <class Floats>
struct SimdLanes {
    using Value = Floats;
    static constexpr int kWidth = Value::size;

    int first = 0;

    [[nodiscard]] JOSTLE_INLINE Value load(const Lanes& from) const { return Value::load(from.lane + first); }
    JOSTLE_INLINE void store(Lanes& to, const Value& value) const { value.store(to.lane + first); }

    [[nodiscard]] JOSTLE_INLINE Six<Value> gather(const Segment* segments, const LaneIndices& index) const {
        Value r[8];
        loadTransposed([&](int lane) { return &segments[index.lane[first + lane]].value.linear.x; }, r);
        return {{r[0], r[1], r[2]}, {r[3], r[4], r[5]}};
    }

    JOSTLE_INLINE void scatter(Segment* segments, const LaneIndices& index, const Six<Value>& value) const {
        Segment discarded;
        const auto address = [&](int lane) {
            const int i = index.lane[first + lane];
            return &(i != 0 ? segments + i : &discarded)->value.linear.x;
        };
        Value r[8] = {value.linear.x,  value.linear.y,  value.linear.z, value.angular.x,
                      value.angular.y, value.angular.z, Value(0),       Value(0)};
        storeTransposed(address, r);
    }

    JOSTLE_INLINE void gather(const Octet* octets, const LaneIndices& index, Value (&to)[8]) const {
        loadTransposed([&](int lane) { return octets[index.lane[first + lane]].value; }, to);
    }

    /// Spoils `from`.
    JOSTLE_INLINE void scatter(Octet* octets, const LaneIndices& index, Value (&from)[8]) const {
        storeTransposed([&](int lane) { return octets[index.lane[first + lane]].value; }, from);
    }

    /// Asks for what the slots after this one will read, if the arrays are too large to be in the cache. The processor
    /// cannot guess it: a slot is not read in order, and the bodies are anywhere.
    /// It does so in four parts, because the processor drops what is asked for all at once.
    JOSTLE_INLINE void prefetch(const Arrays& arrays, int slot, int part) const {
        if (arrays.slotCount < kSlotsInCache || slot + kAhead >= arrays.slotCount || first != 0) return;
        const Slot& coming = arrays.slots[slot + kAhead];
        if (arrays.friction == Friction::None) {
            prefetchLines<offsetof(Slot, rows) + sizeof(Row<Lanes>)>(coming, part);
            if (part < 2) __builtin_prefetch(part == 0 ? &coming.response.normal : &coming.response.normalMass, 0, 2);
        } else {
            prefetchLines<sizeof(Slot)>(coming, part);
        }
        if (part < rowsPerContact(arrays.friction)) __builtin_prefetch(arrays.slotImpulses(slot + kAhead) + part);
        if (arrays.segmentCount < kSegmentsInCache) return;
        JOSTLE_UNROLL
        for (int i = part * kLanes / 4; i < (part + 1) * kLanes / 4; ++i) {
            __builtin_prefetch(arrays.velocities + arrays.slots[slot + 1].other.lane[i]);
        }
    }

private:
    static constexpr int kSlotsInCache = 128, kSegmentsInCache = 8192;  ///< In a core's own, of about 512 kB.
    static constexpr int kAhead = 3;

    /// A quarter of the slot's first `Bytes`.
    template <int Bytes>
    static JOSTLE_INLINE void prefetchLines(const Slot& slot, int part) {
        constexpr int kLines = Bytes / sizeof(Lanes);
        const auto* lines = reinterpret_cast<const Lanes*>(&slot);
#pragma GCC unroll 16
        for (int i = part * kLines / 4; i < (part + 1) * kLines / 4; ++i) __builtin_prefetch(lines + i, 0, 2);
    }

    template <class Address>
    static JOSTLE_INLINE void loadTransposed(const Address& address, Value (&r)[8]) {
        JOSTLE_UNROLL
        for (int i = 0; i < 8; ++i) {
            if constexpr (kWidth == 4) r[i] = Value::load(address(i % 4) + i / 4 * 4);
            if constexpr (kWidth == 8) r[i] = Value::load(address(i));
#ifdef __AVX512DQ__
            // A masked load of the whole width would reach into the next cache line.
            r[i] = _mm512_maskz_insertf32x8(0xffff, _mm512_maskz_broadcast_f32x8(0xffff, _mm256_load_ps(address(i))),
                                            _mm256_load_ps(address(i + 8)), 1);
#endif
        }
        transpose(r);
    }

    template <class Address>
    static JOSTLE_INLINE void storeTransposed(const Address& address, Value (&r)[8]) {
        transpose(r);
        JOSTLE_UNROLL
        for (int i = 0; i < 8; ++i) {
            if constexpr (kWidth == 4) r[i].store(address(i % 4) + i / 4 * 4);
            if constexpr (kWidth == 8) r[i].store(address(i));
#ifdef __AVX512DQ__
            _mm256_store_ps(address(i), _mm512_maskz_extractf32x8_ps(0xff, r[i].data, 0));
            _mm256_store_ps(address(i + 8), _mm512_maskz_extractf32x8_ps(0xff, r[i].data, 1));
#endif
        }
    }

    /// Two 4x4 blocks one below the other, one 8x8 block, or two 8x8 blocks side by side.
    static JOSTLE_INLINE void transpose(Value (&r)[8]) {
#ifdef __AVX2__
        // Each round trades one bit of the register's number for one bit of the place within it.
        constexpr auto kPlaces = std::make_integer_sequence<unsigned, kWidth>();
        exchange<1>(r, kPlaces);
        exchange<2>(r, kPlaces);
        exchange<4>(r, kPlaces);
#else
        for (Value* block : {r, r + 4}) {
            const auto low01 = __builtin_shufflevector(block[0].data, block[1].data, 0, 4, 1, 5);
            const auto high01 = __builtin_shufflevector(block[0].data, block[1].data, 2, 6, 3, 7);
            const auto low23 = __builtin_shufflevector(block[2].data, block[3].data, 0, 4, 1, 5);
            const auto high23 = __builtin_shufflevector(block[2].data, block[3].data, 2, 6, 3, 7);
            block[0] = __builtin_shufflevector(low01, low23, 0, 1, 4, 5);
            block[1] = __builtin_shufflevector(low01, low23, 2, 3, 6, 7);
            block[2] = __builtin_shufflevector(high01, high23, 0, 1, 4, 5);
            block[3] = __builtin_shufflevector(high01, high23, 2, 3, 6, 7);
        }
#endif
    }

    template <unsigned Bit, unsigned... Place>
    static JOSTLE_INLINE void exchange(Value (&r)[8], std::integer_sequence<unsigned, Place...> /*places*/) {
        JOSTLE_UNROLL
        for (unsigned i = 0; i < 8; ++i) {
            if ((i & Bit) != 0) continue;
            const auto low = r[i].data, high = r[i | Bit].data;
            r[i] = __builtin_shufflevector(low, high, (((Place & Bit) != 0 ? kWidth : 0) + (Place & ~Bit))...);
            r[i | Bit] = __builtin_shufflevector(low, high, (((Place & Bit) != 0 ? kWidth : 0) + (Place | Bit))...);
        }
    }
};

}  // namespace jostle::sweep
