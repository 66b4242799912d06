#pragma once

#include <cstdint>
#include <optional>

#include "engine/math/vector.h"

namespace jostle::render {

/// What the bodies' colours stand for.
enum class Paint : std::uint8_t { None, Islands, Residual, Penetration, Error };

enum class SectionAxis : std::uint8_t { X, Y, Z, Camera };

struct SectionChoice {
    bool on = false;
    SectionAxis axis = SectionAxis::Camera;
    bool flipped = false;         ///< Otherwise the side that the axis points to, or the camera's, is cut away.
    std::optional<Vec3> point{};  ///< On the plane. The view chooses one if there is none.
};

/// What the user has chosen to see.
struct Overlays {
    bool contacts = false, forces = false, clusters = false, cones = false, chains = false;
    Paint paint = Paint::None;
    bool centres = false, jointFrames = false, trails = false;
    bool xray = false, selectedOnly = false;
    SectionChoice section{};

    /// Whether something is drawn at each contact, which can then be clicked.
    [[nodiscard]] bool marksContacts() const { return contacts || forces || clusters || cones; }

    /// Whether any is on that shows the solver's results. Those need the contacts, and take the bodies' own colours.
    [[nodiscard]] bool any() const { return marksContacts() || chains || paint != Paint::None; }
};

}  // namespace jostle::render
