// The ground of a crowd: slabs a metre square, whose joints ride over its bumps.
in vec3 vPosition;
in vec3 vNormal;
in vec3 vLocal;
flat in vec4 vColorHighlight;
flat in vec4 vShape;

out vec4 fragment;

void main() {
    vec2 slabsPerPixel = fwidth(vLocal.xy) + 1e-6;
    float legible = clamp(1.1 - 3.0 * max(slabsPerPixel.x, slabsPerPixel.y), 0.0, 1.0);
    vec2 joints = clamp(1.0 - (abs(fract(vLocal.xy - 0.5) - 0.5) - 0.006) / slabsPerPixel, 0.0, 1.0);
    float tone = fract(37.0 * fract(dot(floor(vLocal.xy), vec2(0.0671, 0.0584))) * fract(0.618 * floor(vLocal.x)));
    float pattern = 1.0 + legible * (0.07 * (tone - 0.5) - 0.24 * max(joints.x, joints.y));

    // Paler and warmer with height, and slopes lit as if steeper, so that gentle relief can be read.
    float height = max(vLocal.z / max(vShape.z, 0.05), -1.0);
    vec3 albedo = vColorHighlight.rgb * vColorHighlight.rgb * pattern * (1.0 + height * vec3(0.42, 0.36, 0.26));
    vec3 normal = normalize(vNormal * vec3(6, 6, 1));
    float sun = max(dot(normal, uSun), 0.0) * sunlight(vPosition, vNormal);
    fragment = vec4(sqrt(albedo * (1.0 + 0.25 * vColorHighlight.a) * (vec3(0.38, 0.42, 0.5) + sun * vec3(0.84, 0.78, 0.68))), 1);
}
