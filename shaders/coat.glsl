// The markings of boxes and round bodies, which their meshes and their impostors share.
// `local` is in the body's frame, and `pixel` is the size of one there [m].
struct Coat {
    float tone;     // A share of the body's colour.
    float outline;  // 1 where a selected body is white.
    float gloss;
};

// From the nearest edge of a box [px]. `x` and `y` are the steps of `local` to the next pixels.
// The least of the three distances is to the face itself.
float boxEdgePixels(vec3 halfExtents, vec3 local, vec3 x, vec3 y, float pixel) {
    vec3 d = (halfExtents - abs(local)) / max(sqrt(x * x + y * y), 0.5 * pixel);
    return max(min(d.x, d.y), min(max(d.x, d.y), d.z));
}

// 1 on two opposite quarters of a round body and 0 on the others, so that it is seen to turn.
float quarters(vec2 local, float pixel) {
    vec2 side = clamp(local / pixel, -1.0, 1.0);
    return 0.5 + 0.5 * side.x * side.y;
}

// How much a line darkens a body, some pixels from it. A small body has fainter lines.
float edgeInk(float edgePixels, float bodyPixels) {
    return 0.4 * clamp(1.2 - 0.7 * edgePixels, 0.0, 1.0) * clamp(0.25 * bodyPixels, 0.3, 1.0);
}

Coat boxCoat(vec3 halfExtents, float edgePixels, float pixel) {
    float smallest = min(halfExtents.x, min(halfExtents.y, halfExtents.z));
    return Coat(1.0 - edgeInk(edgePixels, smallest / pixel), clamp(1.7 - edgePixels, 0.0, 1.0), 0.08);
}

Coat roundCoat(bool marked, vec3 local, vec3 normal, vec3 toEye, float pixel) {
    return Coat(marked ? 1.0 - 0.2 * quarters(local.xy, pixel) : 1.0, 1.0 - smoothstep(0.3, 0.45, dot(normal, toEye)), 0.45);
}

// From a linear colour to sRGB, for which the square root stands in.
vec4 outlined(vec3 color, float highlight, float outline) {
    return vec4(sqrt(mix(color * (1.0 + 0.25 * highlight), vec3(1), highlight * outline)), 1);
}
