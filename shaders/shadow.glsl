// Soft shadows from the sun. With BEST they also widen with the distance from what casts them.
uniform sampler2DShadow uShadowTest;
uniform sampler2D uShadowDepth;
uniform mat4 uToShadow;
uniform float uShadowTexel;  // As a share of the map.
uniform float uShadowSide;   // Of the map [m].
uniform float uShadowRange;  // From depth 0 to depth 1 [m].
uniform bool uShadowsOn;
uniform int uShadowTaps;  // 1 or 4, without BEST.
// With BEST. A pixel that is shaded several times shares its taps out, and turns each share differently.
uniform int uSoftTaps = 32;
uniform float uShadowTurn = 0.0;
uniform vec3 uSun;

const float kSunRadius = 0.028;  // [rad]
const float kWidestBlur = 0.016;  // As a share of the map.

// Point i of n, spread evenly over the unit disc.
vec2 spiral(int i, int n, float turn) {
    float angle = 2.3999632 * float(i) + turn;
    return sqrt((float(i) + 0.5) / float(n)) * vec2(cos(angle), sin(angle));
}

// The share of the sun that reaches a point.
float sunlight(vec3 position, vec3 normal) {
    vec3 lifted = position + 1.5 * uShadowTexel * uShadowSide * normal;
    vec3 place = 0.5 * (uToShadow * vec4(lifted, 1)).xyz + 0.5;
    // Each tap is compared with the depth of the surface's own plane there, or the surface would shade itself.
    vec2 across = 0.5 * uShadowSide * (mat3(uToShadow) * normal).xy;
    float facing = dot(normal, uSun);
    vec2 slope = across / max(facing, 0.15) * uShadowSide / uShadowRange;
    bool inMap = uShadowsOn && facing > 0.0 && all(lessThan(abs(place.xy - 0.5), vec2(0.5)));

    // Loops of no turns, unlike branches, also save time on software renderers.
#ifdef BEST
    float turn = uShadowTurn + 6.2831853 * fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    float blockers = 0.0, gap = 0.0;
    int searches = inMap ? 16 : 0;
    for (int i = 0; i < searches; ++i) {
        vec2 offset = spiral(i, 16, turn);
        offset *= kWidestBlur * length(offset);
        float depth = textureLod(uShadowDepth, place.xy + offset, 0.0).r;
        float ahead = place.z + dot(slope, offset) - depth;
        float blocks = float(depth < 1.0 && ahead > 0.0);
        blockers += blocks;
        gap += blocks * ahead;
    }
    float blur = kSunRadius * gap / max(blockers, 1.0) * uShadowRange / uShadowSide;
    blur = clamp(blur, 1.5 * uShadowTexel, kWidestBlur);
    int taps = blockers > 0.0 ? uSoftTaps : 0;
#else
    int taps = inMap ? uShadowTaps : 0;
#endif
    float shade = 0.0;
    for (int i = 0; i < taps; ++i) {
#ifdef BEST
        vec2 offset = blur * spiral(i, uSoftTaps, turn);
#else
        vec2 offset = 1.4 * uShadowTexel * (vec2(i & 1, i >> 1) - 0.5);
#endif
        shade += 1.0 - textureLod(uShadowTest, vec3(place.xy + offset, min(place.z + dot(slope, offset), 1.0)), 0.0);
    }
    return 1.0 - shade / max(float(taps), 1.0);
}
