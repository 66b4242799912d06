#include "app/viewer/ui/layout.h"

#include <algorithm>
#include <cmath>

namespace jostle::app {

Rect Rect::cutTop(float size) {
    size = std::round(size);
    y += size;
    height -= size;
    return {x, y - size, width, size};
}

Rect Rect::cutBottom(float size) {
    size = std::round(size);
    height -= size;
    return {x, bottom(), width, size};
}

Rect Rect::cutLeft(float size) {
    size = std::round(size);
    x += size;
    width -= size;
    return {x - size, y, size, height};
}

Rect Rect::cutRight(float size) {
    size = std::round(size);
    width -= size;
    return {right(), y, size, height};
}

float interfaceScale(float width, float height, float displayScale) {
    const bool roomy = width >= 1440 * displayScale && height >= 800 * displayScale;
    return std::min({(roomy ? 1 : 0.875F) * displayScale, width / 780, height / 560});
}

Layout arrange(float width, float height, float scale, bool panels) {
    Layout layout;
    Rect rest{0, 0, width, height};
    if (panels) {
        const float across = width / scale, down = height / scale;
        layout.narrow = across < 1290;
        layout.toolbar = rest.cutTop(scale * 52);
        layout.status = rest.cutBottom(scale * 28);
        layout.timeline = rest.cutBottom(scale * 70);
        layout.sidebar = rest.cutRight(scale * 316);
        layout.plots = rest.cutBottom(scale * std::clamp(0.2F * down, 136.0F, 280.0F));
        if (across >= 1360) layout.scenes = rest.cutLeft(scale * 244);
        layout.caption = rest.cutTop(scale * 40);
    }
    layout.view = rest;
    return layout;
}

}  // namespace jostle::app
