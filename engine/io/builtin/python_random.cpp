#include "engine/io/builtin/python_random.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace jostle::builtin {
namespace {

/// The Mersenne Twister's seeding from an array (Matsumoto and Nishimura, 2002), as a standard seed sequence.
struct ArraySeed {
    using result_type = std::uint32_t;

    std::vector<std::uint32_t> key;

    template <class Iterator>
    void generate(Iterator state, Iterator end) const {
        const auto size = static_cast<std::uint32_t>(end - state);
        const auto spread = [&](std::uint32_t i) -> std::uint32_t { return state[i - 1] ^ (state[i - 1] >> 30U); };
        state[0] = 19650218;
        for (std::uint32_t i = 1; i < size; ++i) state[i] = 1812433253U * spread(i) + i;

        std::uint32_t at = 1;
        const auto mix = [&](std::uint32_t factor, std::uint32_t addend) {
            state[at] = (state[at] ^ (spread(at) * factor)) + addend;
            if (++at < size) return;
            state[0] = state[size - 1];
            at = 1;
        };
        for (std::uint32_t i = 0; i < size; ++i) mix(1664525U, key[i % key.size()] + i % key.size());
        for (std::uint32_t i = 1; i < size; ++i) mix(1566083941U, -at);
        state[0] = 0x80000000U;
    }
};

std::mt19937 seededEngine(std::string_view text, std::string_view digest) {
    std::vector<std::uint8_t> bytes(text.begin(), text.end());
    for (std::size_t i = 0; i < digest.size(); i += 2) {
        bytes.push_back(std::stoul(std::string(digest.substr(i, 2)), nullptr, 16));
    }
    // The bytes are one big-endian number, and the key is its 32-bit words from the least significant up.
    std::ranges::reverse(bytes);
    ArraySeed seed{std::vector<std::uint32_t>((bytes.size() + 3) / 4)};
    for (std::size_t i = 0; i < bytes.size(); ++i) seed.key[i / 4] |= std::uint32_t{bytes[i]} << (8 * (i % 4));
    return std::mt19937(seed);
}

}  // namespace

PythonRandom::PythonRandom(std::string_view text, std::string_view digest) : engine_(seededEngine(text, digest)) {}

double PythonRandom::random() {
    const auto high = static_cast<double>(engine_() >> 5U), low = static_cast<double>(engine_() >> 6U);
    return (high * 0x1p26 + low) * 0x1p-53;
}

}  // namespace jostle::builtin
