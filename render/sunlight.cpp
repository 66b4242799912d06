#include "render/sunlight.h"

#include <array>

namespace jostle::render {
namespace {

/// A point's shade is read from so far to its side in the map, and on a grazed surface from so far beneath it, in
/// reaches. They follow from the widest blur and the steepest slope in shaders/shadow.glsl.
constexpr double kSoftWidth = 0.08, kSoftDepth = 0.31;

/// A crowd's shadows are thin and lie all over the view, so a finer map read less often is both better and quicker.
int texelsFor(const Picture& picture) {
    if (picture.look.quality == Quality::Best) return 2048;
    return picture.model->crowd ? 1024 : 512;
}

}  // namespace

Mat3 sunAxes() {
    const Vec3 toSun = normalized(Vec3{-0.42, -0.55, 0.85});
    const Vec3 across = normalized(cross({0, 0, 1}, toSun));
    return {{across, cross(toSun, across), toSun}};
}

Sunlight::Sunlight(const Picture& picture)
    : focus_(axes_.transposedTimes(picture.camera.target)),
      reach_(1.2 * std::max(picture.camera.width, picture.camera.height) * picture.camera.metresPerPixel()),
      texels_(texelsFor(picture)) {
    findSides(picture.camera);
}

void Sunlight::findSides(const Camera& camera) {
    const auto edge = [&](double x, double y) { return axes_.transposedTimes(camera.rayThrough({x, y}).direction); };
    const std::array edges{edge(0, 0), edge(camera.width, 0), edge(camera.width, camera.height), edge(0, camera.height),
                           Vec3{0, 0, 1}};
    const Vec3 eye = axes_.transposedTimes(camera.eye());
    // A side is a plane through two of the edges that has none behind it.
    for (const Vec3& first : edges) {
        for (const Vec3& second : edges) {
            if (norm(cross(first, second)) < 1e-6) continue;
            const Vec3 inward = normalized(cross(first, second));
            if (std::ranges::any_of(edges, [&](const Vec3& other) { return dot(inward, other) < -1e-9; })) continue;
            sides_.push_back({inward, dot(inward, eye) - (kSoftWidth + kSoftDepth * inward.z) * reach_});
        }
    }
}

std::optional<ShadowSquare> Sunlight::fit(SunBox casters) const {
    auto& [low, high] = casters;
    for (int k = 0; k < 2; ++k) {
        low[k] = std::max(low[k], focus_[k] - reach_);
        high[k] = std::min(high[k], focus_[k] + reach_);
    }
    if (!(low.x < high.x)) return std::nullopt;

    // Sizes go in steps and the centre by whole texels, so that the shadows of still bodies do not crawl.
    const double needed = kSpare * std::max({high.x - low.x, high.y - low.y, kLeastSide * reach_});
    ShadowSquare square{0.5 * (low + high), std::exp2(std::ceil(3 * std::log2(needed)) / 3), 1.1 * (high.z - low.z)};
    const double texel = square.side / texels_, room = kFarthestEdge * reach_ - square.side / 2;
    for (int k = 0; k < 2; ++k) {
        square.centre[k] = texel * std::round(std::clamp(square.centre[k], focus_[k] - room, focus_[k] + room) / texel);
    }
    return square;
}

}  // namespace jostle::render
