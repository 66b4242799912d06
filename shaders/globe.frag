// A clear sphere, with meridians and parallels that show it turning.
in vec3 vPosition;
in vec3 vNormal;
in vec3 vLocal;
flat in vec4 vColorHighlight;

uniform float uStrength;

out vec4 fragment;

// Lines a pixel wide where `turns` is whole.
float lines(float turns, float turnsPerPixel) {
    return clamp(1.1 - abs(fract(turns + 0.5) - 0.5) / turnsPerPixel, 0.0, 1.0) * clamp(1.4 - 6.0 * turnsPerPixel, 0.0, 1.0);
}

void main() {
    const float kStep = 0.5235988;  // 30 degrees.
    vec3 local = normalize(vLocal);
    float longitude = atan(local.y, local.x) / kStep, latitude = asin(clamp(local.z, -1.0, 1.0)) / kStep;

    // From the coordinates, as the longitude itself jumps on one meridian.
    vec2 turned = vec2(local.x * dFdx(local.y) - local.y * dFdx(local.x), local.x * dFdy(local.y) - local.y * dFdy(local.x));
    float perPixel = length(turned) / max(dot(local.xy, local.xy), 1e-6) / kStep;
    float line = max(lines(longitude, perPixel + 1e-6), lines(latitude, length(vec2(dFdx(latitude), dFdy(latitude))) + 1e-6));

    // One segment is tinted, so that no two ways up look alike.
    float segment = float(longitude > 0.0 && longitude < 1.0 && latitude > 0.0);
    vec3 normal = normalize(vNormal), toEye = -normalize(vPosition);
    float rim = 1.0 - abs(dot(normal, toEye));
    float light = 0.8 + 0.2 * dot(normal, uSun);
    float alpha = 0.09 + 0.42 * rim * rim * rim + 0.3 * line + 0.16 * segment;
    fragment = vec4(light * vColorHighlight.rgb, uStrength * alpha);
}
