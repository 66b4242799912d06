// The handles by which a pose, such as an arm's target, is dragged. They keep their size on the screen.
#pragma once

#include <array>
#include <optional>

#include "engine/io/color.h"
#include "render/picture.h"

namespace jostle::render {

inline const std::array kAxisColors{colorFromHex(0xFF6B6B), colorFromHex(0x8FE36B), colorFromHex(0x6BB5FF)};

struct TargetHandle {
    enum class Kind : std::uint8_t {
        Free,   ///< The dot, which moves across the view.
        Slide,  ///< An arrow along one of the world's axes.
        Turn,   ///< A ring about one.
    };

    Kind kind = Kind::Free;
    int axis = 0;

    bool operator==(const TargetHandle&) const = default;
};

/// A fork shows how it is turned: its prongs point along z, and lie apart along y.
/// `lit` is the handle under the pointer or in the hand. A target out of reach is red, and tied to the `tool`.
/// `pixel`, here and below, is the screen pixels to one of the interface's.
void markTarget(Picture& picture, const Pose& target, const Vec3& tool, bool inReach, std::optional<TargetHandle> lit,
                float pixel);

/// The handles alone.
void markHandles(Picture& picture, const Vec3& centre, std::optional<TargetHandle> lit, float pixel);

std::optional<TargetHandle> pickHandle(const Camera& camera, const Pose& target, const Pixel& pointer, float pixel);

/// Where a target goes that was at `start` when its handle was taken at `from`, with the pointer now at `to`.
Pose dragTarget(const Camera& camera, const Pose& start, const TargetHandle& handle, const Pixel& from, const Pixel& to,
                float pixel);

}  // namespace jostle::render
