#pragma once

#include "render/overlay.h"

namespace jostle::render {

/// A link with less than this share of the reference force is not drawn where there are many.
inline constexpr double kWeakestLink = 0.2;

/// Of a link that bears `share` of the reference force.
Vec3f linkColor(double share);

/// Draws, through all bodies, a link from the centre of each body to each patch (see patchesOf) that presses on it.
/// Its width and lightness grow with the normal force, up to twice `reference` [N]. Of many links only the strong are
/// drawn, and at most `limit`. Returns the force below which it left links out, or 0.
double addChains(Picture& picture, std::span<const ContactRecord> patches, double reference, const OverlayScale& scale,
                 std::size_t limit);

}  // namespace jostle::render
