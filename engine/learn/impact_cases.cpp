#include "engine/learn/impact_cases.h"

#include <algorithm>
#include <vector>

#include "engine/base/parallel.h"
#include "engine/crowd/noise.h"

namespace jostle {
namespace {

enum Name : std::uint8_t { Steel, Aluminium, Glass, Concrete, Wood, Nylon, Rubber, Cork };

// clang-format off
constexpr std::array kSubstances{
    //         name        density  young  poisson friction loss
    Substance{"steel",     7850,    210e9, 0.29,   0.5,     0.04},
    Substance{"aluminium", 2700,    69e9,  0.33,   0.55,    0.16},
    Substance{"glass",     2500,    70e9,  0.22,   0.4,     0.02},
    Substance{"concrete",  2400,    30e9,  0.2,    0.7,     0.2},
    Substance{"wood",      700,     10e9,  0.3,    0.45,    0.32},
    Substance{"nylon",     1140,    3e9,   0.39,   0.25,    0.13},
    Substance{"rubber",    1100,    20e6,  0.48,   1.0,     0.09},
    Substance{"cork",      240,     25e6,  0.05,   0.6,     0.5},
};
// clang-format on

constexpr std::array<SubstancePair, 16> kMainPairs{{{Steel, Steel},
                                                    {Aluminium, Aluminium},
                                                    {Glass, Glass},
                                                    {Concrete, Concrete},
                                                    {Wood, Wood},
                                                    {Nylon, Nylon},
                                                    {Rubber, Rubber},
                                                    {Cork, Cork},
                                                    {Aluminium, Steel},
                                                    {Glass, Steel},
                                                    {Wood, Steel},
                                                    {Rubber, Steel},
                                                    {Steel, Concrete},
                                                    {Wood, Concrete},
                                                    {Rubber, Concrete},
                                                    {Rubber, Wood}}};

constexpr double kLightest = 0.1, kHeaviest = 200, kSlowest = 0.01, kFastest = 10, kDeepest = 0.05;

/// Balls that part take no impulse, which a few cases are enough to show.
constexpr double kPartingShare = 0.1;

}  // namespace

std::span<const Substance> substances() { return kSubstances; }

std::span<const SubstancePair> mainPairs() { return kMainPairs; }

std::span<const SubstancePair> otherPairs() {
    static const std::vector<SubstancePair> others = [] {
        std::vector<SubstancePair> pairs;
        for (int a = 0; a < sizeOf(kSubstances); ++a) {
            for (int b = 0; b < a; ++b) {
                const auto same = [&](const SubstancePair& p) { return std::minmax(p[0], p[1]) == std::minmax(a, b); };
                if (std::ranges::none_of(kMainPairs, same)) pairs.push_back({a, b});
            }
        }
        return pairs;
    }();
    return others;
}

ImpactCase drawImpactCase(std::uint64_t seed, int index, int pairCount) {
    const std::uint64_t key = crowd::keyOf(crowd::keyOf(seed, pairCount), index);
    const auto even = [&](int which) { return (1 + crowd::draw(key, which)) / 2; };
    const auto mass = [&](int which) { return kLightest * std::pow(kHeaviest / kLightest, even(which)); };
    // Restitution changes fastest at low speeds, so more cases lie there.
    const double speed = kSlowest + (kFastest - kSlowest) * even(2) * even(2);
    return {.pair = index % pairCount,
            .massA = mass(0),
            .massB = mass(1),
            .normalSpeed = even(3) < kPartingShare ? speed : -speed,
            .depth = kDeepest * even(4),
            .heldOut = index / pairCount % 5 == 4};
}

impact::Impact impactOf(const ImpactCase& drawn, const SubstancePair& pair) {
    const Substance &a = kSubstances[pair[0]], &b = kSubstances[pair[1]];
    impact::Impact impact{impact::Ball::ofMass({a.density, a.young, a.poisson}, drawn.massA),
                          impact::Ball::ofMass({b.density, b.young, b.poisson}, drawn.massB), 1};
    const double frequency = std::numbers::pi / hertzImpact(impact).duration;
    impact.a.solid.retardation = a.lossFactor / frequency;
    impact.b->solid.retardation = b.lossFactor / frequency;
    impact.speed = -drawn.normalSpeed;
    return impact;
}

}  // namespace jostle
