#include "render/overlay.h"

#include <algorithm>

#include "render/pen.h"

namespace jostle::render {
namespace {

constexpr double kLongestForce = 2;  ///< In reference forces; an impact's arrow would cross the view.

}  // namespace

void addFrame(std::vector<Stroke>& out, const Vec3& at, const Mat3& frame, double length, float width) {
    const Vec3 first = at + 0.65 * length * frame.column[0];
    out.push_back({at, first, kTangent1Color, width, 0});
    out.push_back({at, at + 0.65 * length * frame.column[1], kTangent2Color, width, 0});
    out.push_back({at, at + length * frame.column[2], kNormalColor, width, 3.5F * width});
    if (width > 1.2F) out.push_back(dotAt(first, kTangent1Color, 2.4F * width, Glyph::Square));
}

void addForceArrow(std::vector<Stroke>& out, const Vec3& at, const Vec3& force, const OverlayScale& scale) {
    const double share = std::min(norm(force) / scale.referenceForce, kLongestForce);
    if (share < 0.01) return;
    const float width = scale.pixel * static_cast<float>(2 + 1.6 * std::min(share, 1.5));
    const auto brightness = static_cast<float>(std::min(0.55 + 1.2 * share, 1.0));
    out.push_back(
        {at, at + share * scale.forceLength() * normalized(force), brightness * kForceColor, width, 2.8F * width});
}

}  // namespace jostle::render
