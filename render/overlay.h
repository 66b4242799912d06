#pragma once

#include <span>
#include <vector>

#include "engine/report.h"
#include "render/overlay_choice.h"
#include "render/palette.h"
#include "render/picture.h"
#include "render/scenery.h"

namespace jostle::render {

/// Sizes that suit a scene and a camera. Views that are compared share one.
struct OverlayScale {
    double axisLength = 1;      ///< Of a contact frame's normal [m].
    double referenceForce = 1;  ///< Drawn forceLength() long [N].
    float pixel = 1;            ///< Screen pixels to one of the interface's.

    [[nodiscard]] double forceLength() const { return 2.6 * axisLength; }
};

/// The columns of `frame` are both tangents and the normal, which is drawn `length` metres long and `width` pixels
/// wide.
void addFrame(std::vector<Stroke>& out, const Vec3& at, const Mat3& frame, double length, float width);

void addForceArrow(std::vector<Stroke>& out, const Vec3& at, const Vec3& force, const OverlayScale& scale);

}  // namespace jostle::render
