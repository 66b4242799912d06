// Rods as a Model holds them.
#pragma once

#include <array>
#include <string_view>

#include "engine/model/model.h"
#include "engine/rod/filament.h"

namespace jostle {

/// Holds a rod's tip as a ball joint does.
struct RodPin {
    BodyIndex body = kWorld;
    Vec3 anchor;  ///< In the body's mass frame.
};

struct Rod {
    std::string name;
    rod::Filament filament;
    std::vector<Vec3> initial;  ///< The curvatures with which it starts, by knot.

    BodyIndex clampBody = kWorld;
    Pose clamp;  ///< In that body's mass frame. The rod leaves along its x axis.
    std::optional<RodPin> pin;

    int material = 0;
    double contactRadius = 0;  ///< [m]
    bool selfContact = true;

    std::optional<Vec3f> color;
    int fibres = 0;  ///< If it is a guide of hair: how many are drawn for it.

    // setRods() works these out.
    BodyIndex tip = 0;
    int firstKnot = 0, firstPoint = 0;  ///< In the lists of all rods; see RodMotion.
    double buriedRoot = 0;  ///< So much of it starts inside what holds its clamp, and does not touch that [m].
    double buriedTip = 0;   ///< The same for its pin.

    template <class List>
    [[nodiscard]] auto knotsIn(List& all) const {
        return std::span(all).subspan(firstKnot, filament.knots());
    }
    template <class List>
    [[nodiscard]] auto pointsIn(List& all) const {
        return std::span(all).subspan(firstPoint, filament.points());
    }

    /// In the world, from the bodies' poses.
    [[nodiscard]] Pose clampAt(std::span<const Pose> poses) const {
        return clampBody == kWorld ? clamp : poses[clampBody] * clamp;
    }
};

/// What a scene's rods are there to measure. It only chooses a plot.
enum class RodStudy : std::uint8_t { None, Cantilever, BendTwist, StickSlip, ThreePointBend };
inline constexpr std::array<std::string_view, 5> kRodStudyNames{"none", "cantilever", "bend_twist", "stick_slip",
                                                                "three_point_bend"};

struct RodSet {
    std::vector<Rod> all;
    RodStudy study = RodStudy::None;

    [[nodiscard]] int knots() const { return all.empty() ? 0 : all.back().firstKnot + all.back().filament.knots(); }
    [[nodiscard]] int points() const { return all.empty() ? 0 : all.back().firstPoint + all.back().filament.points(); }
};

inline std::span<const Rod> rodsOf(const Model& model) { return model.rods ? model.rods->all : std::span<const Rod>(); }

}  // namespace jostle
