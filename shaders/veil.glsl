// With VEIL, a body is see-through, and is known by its outline.
#ifdef VEIL
uniform vec2 uVeil;  // How opaque a face is, and an outline.

vec4 veiled(vec3 color, vec3 normal, float outline) {
    float light = 0.8 + 0.25 * dot(normal, uSun);
    return vec4(mix(light * color, 0.25 + 0.85 * color, outline), mix(uVeil.x, uVeil.y, outline));
}

// The outline of a smooth surface.
float grazingOutline(vec3 normal, vec3 toEye) {
    float grazing = 1.0 - abs(dot(normal, toEye));
    return grazing * grazing;
}
#endif
