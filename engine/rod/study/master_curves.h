// What the validation scenes should show. All are without dimensions, and none comes from stepping in time.
#pragma once

#include <optional>

#include "engine/rod/filament.h"

namespace jostle::rod {

struct CurveValue {
    double x = 0, y = 0;
};

/// A round rod of length 1 whose gamma is as given under a gravity of 1, curled about y by `curl` radians in all.
Filament unitRod(double gamma, double curl, double poisson, Element element, int elements);

/// A clamp that points down, with its y axis along the world's.
Quat hangingClamp();

/// The tip's drop over its reach, for a straight rod that is clamped level.
double cantileverAspect(double gamma);

/// A weightless strip stands on a plane, with its tip straight below its clamp and turned by `tipAngle` [rad]. The
/// result is the share of its length by which it is pressed down, and the friction that the tip then needs.
CurveValue stickSlipThreshold(double tipAngle);

/// A weightless rod lies on two points without friction, at a slope of `endAngle` [rad] there. The result is its
/// middle's deflection over the span, and the force there in units of EI / span^2.
CurveValue threePointBend(double endAngle);

/// A hanging rod that curls by `curl` radians leaves its plane between these values of gamma^(1/3) / curl.
struct UnstableRange {
    double low = 0, high = 0;
};
std::optional<UnstableRange> bendTwistRange(double curl, double poisson);

}  // namespace jostle::rod
