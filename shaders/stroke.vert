// Covers a line or an arrow with a rectangle on the screen.
layout(location = 0) in vec3 aCorner;
layout(location = 3) in vec4 aFromWidth;
layout(location = 4) in vec4 aToHead;
layout(location = 5) in vec4 aColorGlyph;

uniform mat4 uToClip;
uniform vec2 uViewSize;
uniform float uNear;
uniform float uReach;  // A stroke counts as this much nearer in the depth test [m].

out vec2 vPlace;       // Along and across the stroke [px].
flat out vec3 vShape;  // Length, half width, and the head's length [px], which is negative in a curve.
flat out vec4 vColorGlyph;

void main() {
    vec4 from = uToClip * vec4(aFromWidth.xyz, 1), to = uToClip * vec4(aToHead.xyz, 1);
    vec2 start = 0.5 * uViewSize * from.xy / from.w, span = 0.5 * uViewSize * to.xy / to.w - start;
    float extent = length(span);
    vec2 along = extent > 1e-3 ? span / extent : vec2(1, 0);
    vShape = vec3(extent, 0.5 * aFromWidth.w, min(aToHead.w, 0.6 * extent));
    vColorGlyph = aColorGlyph;

    float margin = max(vShape.y * (aColorGlyph.w > 0.0 ? 1.5 : 1.0), 0.45 * vShape.z) + 1.5;
    vPlace = vec2(aCorner.x < 0.0 ? -margin : extent + margin, aCorner.y * margin);
    vec2 pixel = start + vPlace.x * along + vPlace.y * vec2(-along.y, along.x);

    vec4 end = aToHead.w < 0.0 && aCorner.x > 0.0 ? vec4(aToHead.xyz, to.w) : vec4(aFromWidth.xyz, from.w);
    vec4 nearer = uToClip * vec4(end.xyz * max(end.w - uReach, 1.01 * uNear) / end.w, 1);
    bool inFront = min(from.w, to.w) > uNear;
    gl_Position = inFront ? vec4(2.0 * pixel / uViewSize, nearer.z / nearer.w, 1) : vec4(0, 0, 2, 1);
}
