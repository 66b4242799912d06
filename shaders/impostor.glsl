// A ROUND or a BOX impostor, as render/impostor.h packs it. Positions are counted from the eye, along the world's axes.
uniform mat4 uToClip;

// Takes (x, y, 0, 1) of the target to the point of that ray which is one metre deep. With SHADOW, its columns are the
// steps from texel to texel, and the light's direction.
uniform mat4 uRays;

vec4 positionAndRadius(uvec4 first) { return uintBitsToFloat(first); }

vec3 halfExtentsOf(uvec4 second, float radius) { return radius / 1023.0 * vec3(second.xxx >> uvec3(0, 10, 20) & 1023u); }

// sRGB, and 1 if it is highlighted.
vec4 paintOf(uvec4 second) { return vec4(second.yyyy >> uvec4(0, 8, 16, 24) & 255u) / vec4(255, 255, 255, 1); }

vec4 orientationOf(uvec4 second) { return normalize(vec4(ivec4(second.zzww << uvec4(16, 0, 16, 0)) >> 16)); }
