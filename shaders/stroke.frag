// Cuts a line, an arrow or a glyph out of its rectangle, with a dark rim that sets it off from what lies behind.
in vec2 vPlace;
flat in vec3 vShape;
flat in vec4 vColorGlyph;

uniform float uAlpha;

out vec4 fragment;

const int kTriangle = 1, kSquare = 2, kDiamond = 3, kCross = 4, kRing = 5, kQuartered = 6;

// How far a point lies outside a glyph that weighs about as much as a disc of that radius [px].
float outsideGlyph(int glyph, vec2 place, float radius) {
    vec2 a = abs(place);
    if (glyph == kTriangle) return max(0.866 * a.x + 0.5 * place.y, -place.y) - 0.72 * radius;
    if (glyph == kSquare) return max(a.x, a.y) - 0.88 * radius;
    if (glyph == kDiamond) return 0.707 * (a.x + a.y) - 0.88 * radius;
    if (glyph == kCross) return max(0.707 * abs(a.x - a.y) - 0.36 * radius, 0.707 * (a.x + a.y) - 1.35 * radius);
    if (glyph == kRing) return abs(length(place) - radius) - clamp(0.08 * radius, 0.6, 1.5);
    return length(place) - radius;
}

void main() {
    float neck = vShape.x - max(vShape.z, 0.0);
    float outside = length(vec2(vPlace.x - clamp(vPlace.x, 0.0, neck), vPlace.y)) - vShape.y;
    float head = max(neck - vPlace.x, 0.91 * (abs(vPlace.y) - 0.45 * (vShape.x - vPlace.x)));
    outside = vShape.z > 0.0 ? min(outside, head) : outside;
    vec3 color = vColorGlyph.rgb;

    // A loop of no turns, unlike a branch, also saves time on software renderers.
    for (int glyph = int(vColorGlyph.w); glyph > 0; glyph = 0) {
        outside = outsideGlyph(glyph, vPlace, vShape.y);
        vec2 side = clamp(2.0 * vPlace, -1.0, 1.0);
        if (glyph == kQuartered) color *= max(0.55 + 0.45 * side.x * side.y, clamp(1.6 + outside, 0.0, 1.0));
    }

    float ink = clamp(0.5 - outside, 0.0, 1.0);
    float cover = vShape.z < 0.0 ? ink : max(ink, 0.5 * clamp(1.4 - outside, 0.0, 1.0));
    fragment = vec4(color * ink / max(cover, 1e-3), uAlpha * cover);
}
