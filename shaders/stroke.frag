// Cuts a line or an arrow out of its rectangle, with a dark rim that sets it off from what lies behind.
in vec2 vPlace;
flat in vec3 vShape;
flat in vec4 vColor;

out vec4 fragment;

void main() {
    float neck = vShape.x - max(vShape.z, 0.0);
    float outside = length(vec2(vPlace.x - clamp(vPlace.x, 0.0, neck), vPlace.y)) - vShape.y;
    float head = max(neck - vPlace.x, 0.91 * (abs(vPlace.y) - 0.45 * (vShape.x - vPlace.x)));
    outside = vShape.z > 0.0 ? min(outside, head) : outside;

    float ink = clamp(0.5 - outside, 0.0, 1.0);
    float cover = vShape.z < 0.0 ? ink : max(ink, 0.5 * clamp(1.4 - outside, 0.0, 1.0));
    fragment = vec4(vColor.rgb * ink / max(cover, 1e-3), vColor.a * cover);
}
