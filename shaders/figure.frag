// Shades a person's figure, and draws its face.
in vec4 vPositionSeam;
in vec3 vNormal;
in vec3 vRest;
flat in vec4 vAboveHighlight;
flat in vec4 vBelowFace;

uniform float uFocalLength;

out vec4 fragment;

// 1 inside an ellipse on either half of the face. One smaller than a pixel fades.
float feature(vec2 centre, vec2 size, float pixel) {
    float inside = (1.0 - length((vec2(abs(vRest.y), vRest.z) - centre) / size)) * size.y / pixel;
    return clamp(0.5 + inside, 0.0, 1.0) * min(2.0 * size.y / pixel, 1.0);
}

void main() {
    vec3 position = vPositionSeam.xyz, normal = normalize(vNormal);
    float range = length(position), pixel = range / uFocalLength;
    vec3 toEye = -position / range;

    float face = vRest.x > 0.04 ? vBelowFace.w : 0.0;
    vec3 below = vBelowFace.rgb;
    below = mix(below, below * vec3(0.8, 0.56, 0.56), face * feature(vec2(0, 1.571 + 9.0 * vRest.y * vRest.y), vec2(0.022, 0.0038), pixel));
    below = mix(below, 0.55 * below * (0.5 + vAboveHighlight.rgb), face * feature(vec2(0.033, 1.66), vec2(0.017, 0.003), pixel));
    below = mix(below, vec3(0.14, 0.11, 0.1), face * feature(vec2(0.031, 1.642), vec2(0.008, 0.0062), pixel));
    vec3 albedo = mix(below, vAboveHighlight.rgb, clamp(0.5 + vPositionSeam.w / pixel, 0.0, 1.0));

    // Less of the sky reaches the legs.
    albedo *= albedo * (0.8 + 0.14 * vRest.z);
    vec3 color = shade(albedo, position, normal, normal, toEye, 0.03);
    fragment = vec4(sqrt(highlighted(color, normal, toEye, vAboveHighlight.w)), 1);
#ifdef VEIL
    fragment = veiled(vAboveHighlight.rgb, normal, grazingOutline(normal, toEye));
#elif defined(CUT)
    // It may not be closed, so it has no cap. Its inside is painted as one.
    if (!gl_FrontFacing) fragment = vec4(cutFace(vAboveHighlight.rgb, 0.707 * (gl_FragCoord.x + gl_FragCoord.y)), 1);
#endif
}
