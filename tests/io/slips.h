// Ways to spoil a scene's text.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>

#include "engine/io/scene_reader.h"

namespace jostle::test {

struct Slip {
    std::string from, to, message;
};

/// At the first place where it is found.
inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
    const std::size_t at = text.find(from);
    REQUIRE(at != std::string::npos);
    return text.replace(at, from.size(), to);
}

/// However a few characters change, the scene loads or is refused with a place.
inline void checkRandomDamage(const std::string& scene) {
    std::mt19937 random(1);
    const std::string_view noise = "{}[],:\"\\-0e9. \nNa\xFF";
    int refused = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        std::string text = scene;
        const std::size_t at = random() % text.size(), removed = random() % 4, added = random() % 3;
        text.replace(at, removed, added, noise[random() % noise.size()]);
        try {
            readSceneJson("s.json", text);
        } catch (const InputError& error) {
            REQUIRE_THAT(error.what(), Catch::Matchers::Matches(R"(s\.json:\d+:\d+: .+)"));
            ++refused;
        }
    }
    CHECK(refused > 1000);
}

}  // namespace jostle::test
