#include "render/outfit.h"

#include <array>

#include "engine/io/color.h"
#include "render/figure_mesh.h"

namespace jostle::render {
namespace {

constexpr std::array kShirts{0xE8E4DAU, 0xC8504AU, 0x4E79B2U, 0x5E9668U, 0xE2B552U, 0x3A4660U, 0xD98E9FU,
                             0x8FB9D6U, 0x7C5C9CU, 0xD97C4AU, 0x9AA0A8U, 0x2F8486U, 0xF3F3F1U, 0x8A3B4CU};
constexpr std::array kTrousers{0x34486BU, 0x2A2D35U, 0x4F6B93U, 0xA8987AU, 0x565A63U, 0x283650U, 0x5B4A3DU};
constexpr std::array kSkins{0xF3D0B5U, 0xE8B998U, 0xD6A17AU, 0xB57E56U, 0x8C5A3BU, 0x66412DU};
constexpr std::array kHair{0x1E1A19U, 0x262022U, 0x30231CU, 0x3A2A21U, 0x4A3223U, 0x543A29U,
                           0x9D9A96U, 0x74492AU, 0xCBA660U, 0xAD8850U, 0x9A4A26U};
constexpr std::size_t kDarkHair = 7, kFairSkins = 3;  ///< The first so many of each.

// Heights on the mesh [m].
constexpr std::array kSleeves{0.885F, 0.885F, 1.04F, 1.25F, 1.25F};
constexpr std::array kHems{0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.22F, 0.56F};

constexpr std::array kShoes{0.13F, 0.16F, 0.3F, 0.88F};

/// Choices that look random, and are the same each time for one person.
class Taste {
public:
    explicit Taste(int person) : bits_(0x9E3779B97F4A7C15U * (static_cast<std::uint64_t>(person) + 1)) {}

    std::size_t below(std::size_t count) {
        bits_ = (bits_ ^ (bits_ >> 31U)) * 0xBF58476D1CE4E5B9U;
        return (bits_ >> 33U) % count;
    }

    auto among(const auto& choices) { return choices[below(choices.size())]; }

private:
    std::uint64_t bits_;
};

}  // namespace

int figureKind(int person) { return static_cast<int>(Taste(~person).below(kFigureKinds + 1) % kFigureKinds); }

Outfit outfitFor(int person, std::optional<int> group, const Gait& gait, CrowdColoring coloring) {
    Taste taste(person);
    Outfit outfit;
    const std::size_t skin = taste.below(kSkins.size());
    outfit.skin = colorFromHex(kSkins[skin]);
    outfit.hair = colorFromHex(kHair[taste.below(skin < kFairSkins ? kHair.size() : kDarkHair)]);
    outfit.shirt = colorFromHex(taste.among(kShirts));
    outfit.trousers = colorFromHex(taste.among(kTrousers));
    outfit.sleeve = taste.among(kSleeves);
    outfit.hem = taste.among(kHems);
    outfit.shoes = taste.among(kShoes);
    if (coloring != CrowdColoring::Group) {
        // From head to foot, as a dense crowd shows little but heads and shoulders.
        outfit.shirt = outfit.hair = scaleColor(
            coloring, coloring == CrowdColoring::Speed ? gait.speed / kTopSpeed : gait.compression / kTopCompression);
        outfit.trousers = 0.8F * outfit.shirt;
        outfit.sleeve = kSleeves.front();
        outfit.hem = kHems.front();
    } else if (group) {
        outfit.shirt = 0.84F * groupColor(*group) + 0.16F * outfit.shirt;
    }
    return outfit;
}

}  // namespace jostle::render
