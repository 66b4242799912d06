#pragma once

#include <span>
#include <vector>

#include "render/picture.h"

namespace jostle::render {

inline Stroke dotAt(const Vec3& point, const Vec3f& color, float width, Glyph glyph = Glyph::Disc) {
    return {point, point, color, width, 0, false, glyph};
}

/// Draws curves into a list of strokes. Widths are in the interface's pixels.
class Pen {
public:
    /// `pixel` is the screen pixels to one of the interface's.
    Pen(std::vector<Stroke>& out, float pixel) : out_(out), pixel_(pixel) {}

    void dot(const Vec3& point, const Vec3f& color, float width) const;
    void line(const Vec3& from, const Vec3& to, const Vec3f& color, float width) const;

    /// With one dark rim round the whole of it.
    void curve(std::span<const Vec3> points, const Vec3f& color, float width) const;

    /// Through `steps` + 1 values of `at`, from 0 to 1.
    template <class At>
    void curve(int steps, At at, const Vec3f& color, float width) const {
        std::vector<Vec3> points;
        points.reserve(steps + 1);
        for (int i = 0; i <= steps; ++i) points.push_back(at(static_cast<double>(i) / steps));
        curve(points, color, width);
    }

private:
    std::vector<Stroke>& out_;
    float pixel_;
};

}  // namespace jostle::render
