// Shades a BOX, a ROUND mesh, a CYLINDER, a DISC that stands for a sphere, FACETS, or a box of GLASS.
// Squares and square roots stand in for the sRGB curve.
in vec3 vPosition;
in vec3 vNormal;
in vec3 vLocal;
flat in vec4 vColorHighlight;
flat in vec4 vShape;
flat in float vStripes;  // Negative on a body that has no markings at all.
#if defined(FACETS) || defined(CYLINDER)
in vec3 vEdges;
in float vHeight;
#endif

uniform mat4 uToClip;
uniform float uFocalLength;
uniform float uSwell;   // How much larger the sphere of a veiled disc is taken to be, for its depth [px].
uniform bool uSurface;  // The facets are a mesh or a height field, not a hull.
uniform bool uTerrain;  // A height field.

out vec4 fragment;

// 1 on the slanted stripes of a kinematic body, and otherwise 0.
float stripes(vec3 local, float pixel) {
    float spacing = max(vStripes, 1e-9);
    float wave = abs(fract(0.577 * (local.x + local.y + local.z) / spacing) - 0.5) - 0.25;
    return vStripes > 0.0 ? clamp(0.5 + wave * spacing / pixel, 0.0, 1.0) : 0.0;
}

#ifdef FACETS
// The lines on a triangle's creases (x) and on its inner edges (y). Both fade as it shrinks to a few pixels.
vec2 facetLines() {
    vec3 kind = floor((vEdges + 1.5) / 4.0), x = dFdx(vEdges), y = dFdy(vEdges);
    vec3 perPixel = max(sqrt(x * x + y * y), 1e-7);
    vec3 ink = clamp(1.2 - 0.7 * (vEdges - 4.0 * kind) / perPixel, 0.0, 1.0);
    vec3 crease = ink * clamp(1.6 - 2.0 * perPixel, 0.0, 1.0) * vec3(equal(kind, vec3(0)));
    vec3 inner = ink * ink * clamp(1.0 - 5.0 * perPixel, 0.0, 1.0) * vec3(equal(kind, vec3(1)));
    return vec2(max(crease.x, max(crease.y, crease.z)), max(inner.x, max(inner.y, inner.z)));
}

// Twelve lines of equal height. None lies at the bottom, middle or top, where the ground is often level.
float contours() {
    float level = 6.0 * vHeight, perPixel = length(vec2(dFdx(level), dFdy(level))) + 1e-6;
    return clamp(1.1 - abs(fract(level) - 0.5) / perPixel, 0.0, 1.0) * clamp(1.0 - 3.0 * perPixel, 0.0, 1.0);
}
#endif

void main() {
    float range = length(vPosition);
    float pixel = range / uFocalLength;
    vec3 toEye = -vPosition / range;
    vec3 position = vPosition;
    vec3 albedo = vColorHighlight.rgb * vColorHighlight.rgb;
    float highlight = vColorHighlight.a;
    vec3 local = vLocal;

#if defined(BOX) || defined(GLASS)
    vec3 normal = vNormal;
    float edgePixels = boxEdgePixels(vShape.xyz, local, dFdx(local), dFdy(local), pixel);
    Coat coat = boxCoat(vShape.xyz, edgePixels, pixel);
#elif defined(CYLINDER)
    vec3 normal = normalize(vNormal);
    bool onEnd = vEdges.x > 0.5;
    float fromRim = onEnd ? vShape.x - length(local.xy) : vShape.z - abs(local.z);
    float edgePixels = fromRim / max(length(vec2(dFdx(fromRim), dFdy(fromRim))), 0.5 * pixel);
    // The quarters look the same after half a turn, and the spot does not.
    float spot = onEnd ? clamp(0.5 + (0.13 * vShape.x - distance(local.xy, 0.44 * vShape.xx)) / pixel, 0.0, 1.0) : 0.0;
    albedo *= vStripes != 0.0 ? 1.0 : (1.0 - 0.32 * quarters(local.xy, pixel)) * (1.0 - 0.7 * spot);
    albedo *= 1.0 - edgeInk(edgePixels, vShape.x / pixel);
    float outline = max(clamp(1.7 - edgePixels, 0.0, 1.0), onEnd ? 0.0 : 1.0 - smoothstep(0.15, 0.3, dot(normal, toEye)));
    Coat coat = Coat(1.0, outline, onEnd ? 0.08 : 0.35);
#elif defined(FACETS)
    // Either side may face the eye, and neighbours may be wound either way.
    vec3 normal = normalize(gl_FrontFacing ? vNormal : -vNormal);
    vec3 facet = uSurface ? normalize(cross(dFdx(vPosition), dFdy(vPosition))) : normal;
    vec2 lines = facetLines();
    float contour = contours() * float(uTerrain && normal.z > 0.05);
    albedo *= 1.0 - max(0.4 * lines.x, uTerrain ? 0.26 * contour : 0.22 * lines.y);
    // Paler with height, and slopes lit as if steeper, so that gentle relief can be read.
    albedo *= uSurface ? 0.8 + (uTerrain ? 0.34 : 0.22) * max(vHeight, -1.0) : 1.0;
    normal = normalize(normal * (uSurface ? vec3(1.5, 1.5, 1) : vec3(1)));
    Coat coat = Coat(1.0, max(lines.x, 0.35 * lines.y), uTerrain ? 0.0 : 0.08);
#else
#ifdef DISC
    float bulge = sqrt(max(1.0 - dot(vNormal, vNormal), 0.0));
    float radius = length(vLocal);
    vec3 normal = normalize(vNormal + bulge / radius * vLocal);
    position += bulge * vLocal;
    local = radius * turnedBack(vShape, normal);
#ifdef VEIL
    // It is compared with impostors, which have their true depth.
    Entry entry = enterSphere(-toEye, vPosition - radius * vNormal, radius + uSwell * pixel);
    gl_FragDepth = depthOf(uToClip, -entry.distance * toEye);
#endif
#else
    vec3 normal = normalize(vNormal);
#endif
    Coat coat = roundCoat(vStripes >= 0.0, local, normal, toEye, pixel);
#endif

#ifndef FACETS
    vec3 facet = normal;
#endif

#ifdef GLASS
    fragment = vec4(vColorHighlight.rgb, 0.06 + 0.12 * highlight + (0.2 + 0.2 * highlight) * clamp(1.1 - 0.6 * edgePixels, 0.0, 1.0));
#elif defined(VEIL) && (defined(ROUND) || defined(DISC))
    fragment = veiled(vColorHighlight.rgb, normal, grazingOutline(normal, toEye));
#elif defined(VEIL)
    fragment = veiled(vColorHighlight.rgb, normal, coat.outline * coat.outline);
#else
    albedo *= coat.tone * (1.0 - 0.45 * stripes(local, pixel));
    fragment = outlined(shade(albedo, position, normal, facet, toEye, coat.gloss), highlight, coat.outline);
#endif
}
