// With CUT, all on one side of a plane is left out. Positions are counted from the eye.
#ifdef CUT
uniform vec3 uSectionNormal;  // Towards the side that is left out.
uniform float uEyeHeight;     // Over the plane [m].

float sectionHeight(vec3 position) { return dot(uSectionNormal, position) + uEyeHeight; }

// A cut face is flat and unlit, and hatched as in a drawing. `along` runs across the hatching [px].
vec3 cutFace(vec3 color, float along) {
    float hatch = clamp(1.3 - 7.0 * abs(fract(along / 7.0) - 0.5), 0.0, 1.0);
    return (0.06 + 0.94 * color) * (1.0 - 0.13 * hatch);
}
#endif
