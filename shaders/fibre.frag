// Shades a fibre too thin to show its sides. It reflects the sun in a cone about its tangent (Kajiya and Kay): white from
// its surface, and in its own colour from inside.
in vec3 vPosition;
in vec3 vNormal;
flat in vec4 vColorHighlight;

out vec4 fragment;

void main() {
    vec3 tangent = normalize(vNormal), toEye = -normalize(vPosition);
    vec3 facing = normalize(toEye - dot(toEye, tangent) * tangent);
    vec3 albedo = 0.004 + 0.9 * vColorHighlight.rgb * vColorHighlight.rgb;
    float along = dot(tangent, uSun), lit = mix(0.25, 1.0, sunlight(vPosition, uSun));
    float slant = dot(tangent, normalize(uSun + toEye));
    float outer = exp(-90.0 * (slant - 0.05) * (slant - 0.05)), inner = exp(-16.0 * (slant + 0.1) * (slant + 0.1));
    vec3 color = albedo * (0.3 + 0.15 * facing.z + lit * (0.65 * sqrt(max(1.0 - along * along, 0.0)) + 0.5 * inner));
    fragment = vec4(sqrt(highlighted(color + 0.07 * lit * lit * outer, facing, toEye, vColorHighlight.a)), 1);
#ifdef VEIL
    fragment = veiled(vColorHighlight.rgb, facing, 0.0);
#endif
}
