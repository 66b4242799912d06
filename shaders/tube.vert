// Bends one instance of a tube's mesh along a cubic. Positions are counted from the eye, along the world's axes.
// FIBRE: the mesh is a strip, turned to the eye and never too thin to be seen. Its `vNormal` is its tangent.
layout(location = 0) in vec3 aCore;
layout(location = 1) in vec3 aNormal;
layout(location = 3) in vec4 aFirstPositionRadiusY;
layout(location = 4) in vec4 aFirstVelocityRadiusZ;
layout(location = 5) in vec4 aFirstSide;
layout(location = 6) in vec4 aLastPosition;
layout(location = 7) in vec4 aLastVelocity;
layout(location = 8) in vec4 aLastSide;
layout(location = 9) in vec4 aColorHighlight;

uniform mat4 uToClip;
uniform float uFocalLength;

#ifndef SHADOW
out vec3 vPosition;
out vec3 vNormal;
flat out vec4 vColorHighlight;
#endif

const float kThinnestPixels = 0.5;

void main() {
    float t = aCore.x;
    vec3 start = aFirstPositionRadiusY.xyz, leaving = aFirstVelocityRadiusZ.xyz;
    vec3 chord = aLastPosition.xyz - start;
    vec3 second = 3.0 * chord - 2.0 * leaving - aLastVelocity.xyz, third = leaving + aLastVelocity.xyz - 2.0 * chord;
    vec3 centre = start + t * (leaving + t * (second + t * third));
    vec3 tangent = normalize(leaving + t * (2.0 * second + 3.0 * t * third));
    vec2 radii = vec2(aFirstPositionRadiusY.w, aFirstVelocityRadiusZ.w);
#ifdef FIBRE
    float width = max(radii.x, kThinnestPixels * length(centre) / uFocalLength);
    vec3 position = centre + aNormal.x * width * normalize(cross(centre, tangent));
    vec3 normal = tangent;
#else
    vec3 up = normalize(cross(tangent, mix(aFirstSide.xyz, aLastSide.xyz, t))), side = cross(up, tangent);
    vec3 position = centre + aCore.y * (aNormal.x * radii.x * side + aNormal.y * radii.y * up);
    vec3 normal = aNormal.z != 0.0 ? aNormal.z * tangent : normalize(aNormal.x * radii.y * side + aNormal.y * radii.x * up);
#endif
    gl_Position = uToClip * vec4(position, 1);
#ifdef CUT
    gl_ClipDistance[0] = -sectionHeight(position);
#endif
#ifndef SHADOW
    vPosition = position;
    vNormal = normal;
    vColorHighlight = aColorHighlight;
#endif
}
