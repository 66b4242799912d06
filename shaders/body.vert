// Places one instance of a mesh. Positions are counted from the eye, along the world's axes.
// DISC: the mesh is a flat stand-in for a sphere. FACETS, VISUAL: it has the shape's own size.
// SHADOW: only its depth is wanted, and a disc faces the sun.
layout(location = 0) in vec3 aCore;
layout(location = 1) in vec3 aNormal;
layout(location = 2) in vec3 aEdges;
layout(location = 3) in vec4 aPositionRadius;
layout(location = 4) in vec4 aOrientation;
layout(location = 5) in vec4 aHalfExtentsHighlight;
layout(location = 6) in vec4 aColorStripes;

uniform mat4 uToClip;
uniform vec3 uSun;

#ifndef SHADOW
out vec3 vPosition;
out vec3 vNormal;  // For a disc, the offset from the sphere's centre, in radii.
out vec3 vLocal;   // In the body's frame.
flat out vec4 vColorHighlight;
flat out vec4 vShape;  // Half extents and radius; for a disc, the orientation.
flat out float vStripes;
#ifdef CAP
flat out vec3 vEyeLocal;
#endif
#if defined(FACETS) || defined(CYLINDER)
out vec3 vEdges;
out float vHeight;  // From -1 at the bottom of the bounding box to 1 at its top.
#endif
#endif

vec3 rotate(vec4 q, vec3 a) { return a + 2.0 * cross(q.xyz, cross(q.xyz, a) + q.w * a); }

void main() {
    vec3 centre = aPositionRadius.xyz;
    float radius = aPositionRadius.w;
#if defined(FACETS) || defined(VISUAL)
    vec3 local = aCore;
#else
    vec3 local = aCore * aHalfExtentsHighlight.xyz + aNormal * radius;
#endif
#ifdef DISC
#ifdef SHADOW
    vec3 facing = uSun;
#else
    vec3 facing = -normalize(centre);
#endif
    vec3 side = normalize(cross(abs(facing.z) < 0.99 ? vec3(0, 0, 1) : vec3(1, 0, 0), facing));
    vec3 normal = aNormal.x * side + aNormal.y * cross(facing, side);
    vec3 position = centre + radius * normal;
    vec4 shape = aOrientation;
#else
    vec3 normal = rotate(aOrientation, aNormal);
    vec3 position = centre + rotate(aOrientation, local);
    vec4 shape = vec4(aHalfExtentsHighlight.xyz, radius);
#endif
    gl_Position = uToClip * vec4(position, 1);
#ifdef CUT
    gl_ClipDistance[0] = -sectionHeight(position);
#endif
#ifdef CAP
    vEyeLocal = rotate(vec4(-aOrientation.xyz, aOrientation.w), -centre);
#endif
#ifndef SHADOW
    vPosition = position;
    vNormal = normal;
#ifdef DISC
    vLocal = radius * facing;
#else
    vLocal = local;
#endif
    vColorHighlight = vec4(aColorStripes.rgb, aHalfExtentsHighlight.w);
    vShape = shape;
    vStripes = aColorStripes.w;
#if defined(FACETS) || defined(CYLINDER)
    vec3 up = rotate(vec4(-aOrientation.xyz, aOrientation.w), vec3(0, 0, 1));
    vEdges = aEdges;
    vHeight = dot(up, local) / max(dot(abs(up), shape.xyz), 1e-3 * length(shape.xyz));
#endif
#endif
}
