// Closes a cut BOX, ROUND mesh, CYLINDER or other solid. It is given the body's far side, and shades the point at
// which the same line of sight meets the plane.
in vec3 vPosition;
in vec3 vLocal;
flat in vec3 vEyeLocal;
flat in vec4 vColorHighlight;
flat in vec4 vShape;

uniform mat4 uToClip;

out vec4 fragment;

// How far inside the body a point is [m]. A mesh knows it only along the line of sight.
float depthInside(vec3 local) {
#if defined(BOX)
    vec3 d = vShape.xyz - abs(local);
    return min(d.x, min(d.y, d.z));
#elif defined(ROUND)
    return vShape.w - length(max(abs(local) - vShape.xyz, 0.0));
#elif defined(CYLINDER)
    return min(vShape.x - length(local.xy), vShape.z - abs(local.z));
#else
    return distance(local, vLocal);
#endif
}

void main() {
    float share = uEyeHeight / (uEyeHeight - sectionHeight(vPosition));
    float inside = depthInside(mix(vEyeLocal, vLocal, share));
    float edge = clamp(1.6 - inside / max(length(vec2(dFdx(inside), dFdy(inside))), 1e-9), 0.0, 1.0);

    // Neighbours are likely to be hatched in other directions.
    float angle = 0.785 + 40.0 * dot(vColorHighlight.rgb, vec3(1.0, 1.7, 2.3));
    vec3 color = cutFace(vColorHighlight.rgb, dot(gl_FragCoord.xy, vec2(cos(angle), sin(angle))));
    fragment = vec4(mix(color, vColorHighlight.a > 0.0 ? vec3(1) : 0.3 * color, edge), 1);

    // Of two far sides the nearer is that of the body which the point is in, so a little of their depth is kept.
    vec4 clip = uToClip * vec4(mix(share, 1.0, 0.03) * vPosition, 1);
    gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
}
