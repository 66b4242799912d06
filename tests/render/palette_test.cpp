#include "render/palette.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

using namespace jostle;
using namespace jostle::render;

namespace {

/// The rows of a matrix on linear RGB.
using Rows = std::array<Vec3, 3>;

/// Full colour vision, then protanopia, deuteranopia and tritanopia: the model of Machado, Oliveira and Fernandes
/// (2009) at its full severity.
constexpr std::array kVisions{
    Rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    Rows{{{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}}},
    Rows{{{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}}},
    Rows{{{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}}}};

constexpr Rows kToXyz{{{0.4124, 0.3576, 0.1805}, {0.2126, 0.7152, 0.0722}, {0.0193, 0.1192, 0.9505}}};

/// In CIELAB, where about 2.3 can just be seen side by side. Small marks far apart need much more.
constexpr double kClearlyApart = 20;

/// CIELAB of an sRGB colour, as that vision sees it.
Vec3 seen(const Vec3f& color, int vision) {
    Vec3 linear, shown, f;
    for (int k = 0; k < 3; ++k)
        linear[k] = color[k] > 0.04045F ? std::pow((color[k] + 0.055) / 1.055, 2.4) : color[k] / 12.92;
    for (int k = 0; k < 3; ++k) shown[k] = std::clamp(dot(kVisions[vision][k], linear), 0.0, 1.0);
    for (int k = 0; k < 3; ++k) {
        const double share = dot(kToXyz[k], shown) / dot(kToXyz[k], {1, 1, 1});
        f[k] = share > 0.008856 ? std::cbrt(share) : 7.787 * share + 16.0 / 116;
    }
    return {116 * f.y - 16, 500 * (f.x - f.y), 200 * (f.y - f.z)};
}

double leastDistance(const std::vector<Vec3f>& colors, int vision) {
    double least = HUGE_VAL;
    for (std::size_t i = 0; i < colors.size(); ++i) {
        for (std::size_t k = 0; k < i; ++k)
            least = std::min(least, norm(seen(colors[i], vision) - seen(colors[k], vision)));
    }
    return least;
}

}  // namespace

TEST_CASE("The simulated dichromacies confuse the colours that they are known to") {
    const auto confuses = [](int vision, unsigned a, unsigned b) {
        const std::vector pair{colorFromHex(a), colorFromHex(b)};
        return leastDistance(pair, 0) > 2 * kClearlyApart && leastDistance(pair, vision) < kClearlyApart;
    };
    CHECK(confuses(1, 0xD03020, 0x306010));  // Red and green.
    CHECK(confuses(2, 0xD03020, 0x509020));
    CHECK(confuses(3, 0x20A0E0, 0x20B090));  // Blue and green.
}

TEST_CASE("Colours that are seen together stay apart under each dichromacy") {
    const int vision = GENERATE(0, 1, 2, 3);
    CAPTURE(vision);
    CHECK(leastDistance({kNormalColor, kTangent1Color, kTangent2Color, kForceColor}, vision) > kClearlyApart);

    std::vector<Vec3f> states, groups(kGroupColors);
    for (const auto state : {ContactState::Open, ContactState::Stick, ContactState::Slip, ContactState::Unconverged}) {
        states.push_back(stateBadge(state).color);
    }
    CHECK(leastDistance(states, vision) > kClearlyApart);
    for (int i = 0; i < kGroupColors; ++i) groups[i] = groupBadge(i).color;
    CHECK(leastDistance(groups, vision) > kClearlyApart);
}

TEST_CASE("Each scale grows lighter all the way under each dichromacy") {
    const int vision = GENERATE(0, 1, 2, 3);
    const auto scale = GENERATE(heatColor, loadColor);
    CAPTURE(vision);
    for (int i = 0; i < 16; ++i) CHECK(seen(scale((i + 1) / 16.0), vision).x > seen(scale(i / 16.0), vision).x);
    CHECK(seen(scale(1), vision).x - seen(scale(0), vision).x > 2 * kClearlyApart);
}
