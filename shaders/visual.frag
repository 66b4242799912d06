// Shades a robot's visual mesh as if it were painted, with a sheen that shows its curves.
in vec3 vPosition;
in vec3 vNormal;
flat in vec4 vColorHighlight;

out vec4 fragment;

void main() {
    vec3 toEye = -normalize(vPosition);
    vec3 normal = normalize(gl_FrontFacing ? vNormal : -vNormal);
    vec3 facet = normalize(cross(dFdx(vPosition), dFdy(vPosition)));
    // No paint is so white that the sun washes out its shading, or so black that it has none.
    vec3 albedo = 0.008 + 0.8 * vColorHighlight.rgb * vColorHighlight.rgb;
    vec3 color = shade(albedo, vPosition, normal, facet, toEye, 0.3);
    // Light from the surroundings, or a white robot would be grey on its shaded side.
    color += albedo * (0.08 + 0.2 * max(dot(normal, toEye), 0.0)) * (1.0 - max(dot(normal, uSun), 0.0));

    float grazing = 1.0 - abs(dot(normal, toEye));
    float skyward = smoothstep(-0.15, 0.7, reflect(-toEye, normal).z);
    color += (0.022 + 0.2 * grazing * grazing * grazing) * (0.2 + skyward) * vec3(0.8, 0.88, 1.0);
    fragment = vec4(sqrt(highlighted(color, normal, toEye, vColorHighlight.a)), 1);
#ifdef VEIL
    fragment = veiled(vColorHighlight.rgb, normal, grazingOutline(normal, toEye));
#elif defined(CUT)
    // It may not be closed, so it has no cap. Its inside is painted as one.
    if (!gl_FrontFacing) fragment = vec4(cutFace(vColorHighlight.rgb, 0.707 * (gl_FragCoord.x + gl_FragCoord.y)), 1);
#endif
}
