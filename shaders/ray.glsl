// Where a ray enters a shape. Its `direction` has length 1, and `centre` is counted from its origin.
// Both work from the ray's nearest point to the centre, so that a small, far body loses no digits.
struct Entry {
    float distance;  // If the ray misses: about where it passes.
    vec3 normal;
};

vec3 turned(vec4 q, vec3 a) { return a + 2.0 * cross(q.xyz, cross(q.xyz, a) + q.w * a); }
vec3 turnedBack(vec4 q, vec3 a) { return turned(vec4(-q.xyz, q.w), a); }

Entry enterSphere(vec3 direction, vec3 centre, float radius) {
    float along = dot(direction, centre);
    vec3 nearest = along * direction - centre;
    float before = sqrt(max(radius * radius - dot(nearest, nearest), 0.0));
    return Entry(along - before, normalize(nearest - before * direction));
}

Entry enterBox(vec3 direction, vec3 centre, vec4 orientation, vec3 halfExtents) {
    float along = dot(direction, centre);
    vec3 nearest = turnedBack(orientation, along * direction - centre), heading = turnedBack(orientation, direction);
    vec3 way = 2.0 * step(0.0, heading) - 1.0, pace = 1.0 / max(abs(heading), 1e-12);
    vec3 enters = (-way * nearest - halfExtents) * pace;
    float last = max(enters.x, max(enters.y, enters.z));
    vec3 face = enters.x == last ? vec3(1, 0, 0) : enters.y == last ? vec3(0, 1, 0) : vec3(0, 0, 1);
    return Entry(along + last, turned(orientation, -way * face));
}

// As the depth buffer has it.
float depthOf(mat4 toClip, vec3 position) {
    vec4 clip = toClip * vec4(position, 1);
    return 0.5 + 0.5 * clip.z / clip.w;
}
