// The sun, the sky and a lamp at the eye. Colours are linear.

// `facet` is the normal of the surface that cast the shadow map, which smooth shading departs from.
vec3 shade(vec3 albedo, vec3 position, vec3 normal, vec3 facet, vec3 toEye, float gloss) {
    float sun = max(dot(normal, uSun), 0.0) * sunlight(position, facet);
    vec3 sky = mix(vec3(0.17, 0.175, 0.20), vec3(0.38, 0.42, 0.50), 0.5 + 0.5 * normal.z);
    float fill = 0.22 * max(dot(normal, toEye), 0.0);
    float glint = max(dot(normal, normalize(uSun + toEye)), 0.0);
    glint = glint / (60.0 - 59.0 * glint);  // Close to glint^60, and cheaper.
    return albedo * (sky + fill + sun * vec3(0.84, 0.78, 0.68)) + gloss * sun * glint * glint;
}

// Marks a selected surface that has no edges to outline, even a white one.
vec3 highlighted(vec3 color, vec3 normal, vec3 toEye, float highlight) {
    float rim = 1.0 - abs(dot(normal, toEye));
    return mix(color, vec3(1.0, 0.72, 0.16) * (0.45 + 0.55 * max(color.g, rim)), highlight * (0.38 + 0.6 * rim * rim));
}
