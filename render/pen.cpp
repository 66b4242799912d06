#include "render/pen.h"

#include <array>

namespace jostle::render {

void Pen::dot(const Vec3& point, const Vec3f& color, float width) const {
    out_.push_back(dotAt(point, color, pixel_ * width));
}

void Pen::line(const Vec3& from, const Vec3& to, const Vec3f& color, float width) const {
    curve(std::array{from, to}, color, width);
}

void Pen::curve(std::span<const Vec3> points, const Vec3f& color, float width) const {
    const auto trace = [&](const Vec3f& ink, float across) {
        for (std::size_t i = 1; i < points.size(); ++i)
            out_.push_back({points[i - 1], points[i], ink, across, 0, true});
    };
    trace({0.13F, 0.15F, 0.19F}, pixel_ * width + 1);
    trace(color, pixel_ * width);
}

}  // namespace jostle::render
