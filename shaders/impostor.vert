// Lays a point over the outline of an impostor's ball. With SHADOW the view is the sun's, which has no perspective.
// In a pile each pixel lies under some tens of points, so all that can be is worked out here, once for each.
layout(location = 0) in uvec4 aFirst;
layout(location = 1) in uvec4 aSecond;

uniform vec2 uViewSize;      // [px]
uniform float uScale;        // Pixels that one metre covers, with perspective at one metre from the eye.
uniform float uDepthScale;  // Of the depth buffer, which is linear [1/m].

// See impostor_depth.frag.
flat out vec3 vCentre;
#ifdef BOX
flat out mat3 vVarying;
flat out vec3 vFixed;
#else
flat out vec4 vRound;
#endif
#ifndef SHADOW
flat out uint vNumber;
#endif

void main() {
    vec4 ball = positionAndRadius(aFirst);
    float radius = ball.w;
    vec4 clip = uToClip * vec4(ball.xyz, 1);
    vec2 halfView = 0.5 * uViewSize, middle = halfView * clip.xy, centre = middle / clip.w;
#ifdef SHADOW
    vec2 reach = vec2(uScale * radius);
    vCentre = vec3(halfView + centre, 0.5 + 0.5 * clip.z);
#else
    // Between the planes through the eye that touch the ball on either side.
    float tangent2 = clip.w * clip.w - radius * radius;
    vec2 reach = radius * sqrt(middle * middle + uScale * uScale * tangent2) / tangent2;
    middle *= clip.w / tangent2;
    vCentre = vec3(halfView + centre, uDepthScale * clip.w);
    vNumber = uint(gl_VertexID + 1);
#endif

#ifdef BOX
    vec4 turn = orientationOf(aSecond);
    mat3 toCube = transpose(mat3(turned(turn, vec3(1, 0, 0)), turned(turn, vec3(0, 1, 0)), turned(turn, vec3(0, 0, 1))));
    vec3 shrink = 1.0 / halfExtentsOf(aSecond, radius);
    toCube = matrixCompMult(toCube, mat3(shrink, shrink, shrink));
#ifdef SHADOW
    vVarying = toCube * mat3(uRays[0].xyz, uRays[1].xyz, vec3(0));
    vFixed = toCube * uRays[2].xyz / uDepthScale;
#else
    vVarying = toCube * mat3(uRays[0].xyz, uRays[1].xyz, ball.xyz / clip.w) / uDepthScale;
    vFixed = toCube * -ball.xyz;
#endif
#elif defined(SHADOW)
    vRound = vec4(0, 0, uDepthScale * radius, 1.0 / reach.x);
#else
    float shrink = inversesqrt(dot(centre, centre) + uScale * uScale);
    vRound = vec4(shrink * centre, radius * radius / dot(ball.xyz, ball.xyz), shrink);
#endif

    // OpenGL drops a whole point whose centre is out of view, so it covers only the part of the outline that is in.
    vec2 low = max(middle - reach, -halfView), high = min(middle + reach, halfView), size = high - low;
    gl_Position = vec4((low + high) / uViewSize, min(size.x, size.y) > 0.0 ? 0.0 : 2.0, 1);
    gl_PointSize = max(max(size.x, size.y) + 0.25, 1.0);
}
