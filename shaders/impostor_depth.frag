// Finds the depth of an impostor's true surface, and without SHADOW notes whose it is. A ray that misses gets the
// farthest depth, which fails the test.
flat in vec3 vCentre;  // Its pixel and its depth.
#ifdef BOX
// In a frame in which the box runs from -1 to 1. The matrix takes (x, y, 1), counted from the centre's pixel, to the
// ray's direction, and the vector is its origin. With SHADOW it is the other way round. Time along it is depth.
flat in mat3 vVarying;
flat in vec3 vFixed;
#else
// In units of the distance to the centre: the centre's place across the view, the squared radius, and a pixel.
// With SHADOW, z is the radius as a depth, and w a pixel in radii.
flat in vec4 vRound;
#endif
#ifndef SHADOW
flat in uint vNumber;
out uint number;
#endif

void main() {
    vec2 offset = gl_FragCoord.xy - vCentre.xy;
#ifndef SHADOW
    number = vNumber;
#endif
#ifdef BOX
#ifdef SHADOW
    vec3 origin = vVarying * vec3(offset, 1), direction = vFixed;
    float start = vCentre.z;
#else
    vec3 origin = vFixed, direction = vVarying * vec3(offset, 1);
    float start = 0.0;
#endif
    vec3 pace = 1.0 / (direction + 1e-20), enters = -origin * pace - abs(pace), leaves = -origin * pace + abs(pace);
    float last = max(enters.x, max(enters.y, enters.z));
    gl_FragDepth = last <= min(leaves.x, min(leaves.y, leaves.z)) ? start + last : 1.0;
#elif defined(SHADOW)
    float room = 1.0 - vRound.w * vRound.w * dot(offset, offset);
    gl_FragDepth = room >= 0.0 ? vCentre.z - vRound.z * sqrt(room) : 1.0;
#else
    // The ray is c + e, with c the centre and e across the view, and passes the centre at |e x c| / |c + e|.
    vec2 e = vRound.w * offset;
    float ec = dot(e, vRound.xy), ee = dot(e, e), length2 = 1.0 + 2.0 * ec + ee;
    float room = vRound.z * length2 - (ee - ec * ec);
    gl_FragDepth = room >= 0.0 ? vCentre.z * (1.0 + ec - sqrt(room)) / length2 : 1.0;
#endif
}
