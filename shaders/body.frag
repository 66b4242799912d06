// Shades a BOX, a ROUND mesh, a DISC that stands for a sphere, or a box of GLASS.
// Squares and square roots stand in for the sRGB curve.
in vec3 vPosition;
in vec3 vNormal;
in vec3 vLocal;
flat in vec4 vColorHighlight;
flat in vec4 vShape;

uniform float uFocalLength;

out vec4 fragment;

// From the nearest edge of a box [px]. The least of the three distances is to the face itself.
float edgeDistance(float pixel) {
    vec3 x = dFdx(vLocal), y = dFdy(vLocal);
    vec3 d = (vShape.xyz - abs(vLocal)) / max(sqrt(x * x + y * y), 0.5 * pixel);
    return max(min(d.x, d.y), min(max(d.x, d.y), d.z));
}

// 1 on two opposite quarters of a round body and 0 on the others, so that it is seen to turn.
float quarters(vec2 local, float pixel) {
    vec2 side = clamp(local / pixel, -1.0, 1.0);
    return 0.5 + 0.5 * side.x * side.y;
}

vec3 shade(vec3 albedo, vec3 position, vec3 normal, vec3 toEye, float gloss) {
    float sun = max(dot(normal, uSun), 0.0) * sunlight(position, normal);
    vec3 sky = mix(vec3(0.17, 0.175, 0.20), vec3(0.38, 0.42, 0.50), 0.5 + 0.5 * normal.z);
    float fill = 0.22 * max(dot(normal, toEye), 0.0);
    float glint = max(dot(normal, normalize(uSun + toEye)), 0.0);
    glint = glint / (60.0 - 59.0 * glint);  // Close to glint^60, and cheaper.
    return albedo * (sky + fill + sun * vec3(0.84, 0.78, 0.68)) + gloss * sun * glint * glint;
}

void main() {
    float range = length(vPosition);
    float pixel = range / uFocalLength;
    vec3 toEye = -vPosition / range;
    vec3 position = vPosition;
    vec3 albedo = vColorHighlight.rgb * vColorHighlight.rgb;
    float highlight = vColorHighlight.a;

#if defined(BOX) || defined(GLASS)
    vec3 normal = vNormal;
    float edgePixels = edgeDistance(pixel);
    float outline = clamp(1.7 - edgePixels, 0.0, 1.0);
    float smallest = min(vShape.x, min(vShape.y, vShape.z));
    albedo *= 1.0 - 0.4 * clamp(1.2 - 0.7 * edgePixels, 0.0, 1.0) * clamp(0.25 * smallest / pixel, 0.3, 1.0);
    float gloss = 0.08;
#else
#ifdef DISC
    float bulge = sqrt(max(1.0 - dot(vNormal, vNormal), 0.0));
    float radius = length(vLocal);
    vec3 normal = normalize(vNormal + bulge / radius * vLocal);
    position += bulge * vLocal;
    vec3 local = radius * (normal + 2.0 * cross(vShape.xyz, cross(vShape.xyz, normal) - vShape.w * normal));
#else
    vec3 normal = normalize(vNormal);
    vec3 local = vLocal;
#endif
    albedo *= 1.0 - 0.2 * quarters(local.xy, pixel);
    float outline = 1.0 - smoothstep(0.3, 0.45, dot(normal, toEye));
    float gloss = 0.45;
#endif

#ifdef GLASS
    fragment = vec4(0.72, 0.82, 0.95, 0.045 + 0.16 * clamp(1.1 - 0.6 * edgePixels, 0.0, 1.0));
#else
    vec3 color = shade(albedo, position, normal, toEye, gloss);
    fragment = vec4(sqrt(mix(color * (1.0 + 0.25 * highlight), vec3(1), highlight * outline)), 1);
#endif
}
