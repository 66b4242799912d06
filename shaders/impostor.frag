// Shades the ROUND or BOX impostor that one of each pixel's rays has found, as body.frag would its mesh.
uniform usampler2D uFinds;
uniform usamplerBuffer uRecords;
uniform int uFirst, uEnd;  // The records of this kind.
uniform int uRaysAcross;   // A pixel.
uniform int uRay;          // By rows from the pixel's bottom left.
uniform float uFocalLength;

out vec4 fragment;

void main() {
    ivec2 place = uRaysAcross * ivec2(gl_FragCoord.xy) + ivec2(uRay & 1, uRay >> 1);
    int found = int(texelFetch(uFinds, place, 0).r) - 1;
    if (found < uFirst || found >= uEnd) discard;
    vec4 ball = positionAndRadius(texelFetch(uRecords, 2 * found));
    uvec4 second = texelFetch(uRecords, 2 * found + 1);
    vec4 orientation = orientationOf(second), paint = paintOf(second);

    vec3 ray = (uRays * vec4(vec2(place) + 0.5, 0, 1)).xyz, direction = normalize(ray);
#ifdef BOX
    vec3 halfExtents = halfExtentsOf(second, ball.w);
    Entry entry = enterBox(direction, ball.xyz, orientation, halfExtents);
#else
    Entry entry = enterSphere(direction, ball.xyz, ball.w);
#endif
    vec3 position = entry.distance * direction, local = turnedBack(orientation, position - ball.xyz);
    float pixel = entry.distance / uFocalLength;
#ifdef BOX
    // How far the point moves over its face from one pixel to the next.
    mat2x3 steps = float(uRaysAcross) * entry.distance / length(ray) * mat2x3(uRays[0].xyz, uRays[1].xyz);
    steps -= outerProduct(direction, entry.normal * steps) / min(dot(direction, entry.normal), -1e-6);
    float edgePixels =
        boxEdgePixels(halfExtents, local, turnedBack(orientation, steps[0]), turnedBack(orientation, steps[1]), pixel);
    Coat coat = boxCoat(halfExtents, edgePixels, pixel);
#else
    Coat coat = roundCoat(true, local, entry.normal, -direction, pixel);
#endif
    vec3 albedo = coat.tone * paint.rgb * paint.rgb;
    fragment = outlined(shade(albedo, position, entry.normal, entry.normal, -direction, coat.gloss), paint.a, coat.outline);
    gl_FragDepth = depthOf(uToClip, position);
}
