// Anti-aliasing without samples: blurs each sharp edge along its own direction.
uniform sampler2D uPicture;

out vec4 fragment;

float brightness(ivec2 pixel) {
    vec3 color = texelFetch(uPicture, clamp(pixel, ivec2(0), textureSize(uPicture, 0) - 1), 0).rgb;
    return dot(color, vec3(0.3, 0.5, 0.2));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 color = texelFetch(uPicture, pixel, 0).rgb;
    vec2 rise = vec2(brightness(pixel + ivec2(1, 1)) - brightness(pixel - ivec2(1, 1)),
                     brightness(pixel + ivec2(1, -1)) - brightness(pixel - ivec2(1, -1)));
    vec2 along = vec2(rise.y - rise.x, rise.x + rise.y);
    float contrast = length(along);

    // A loop of no turns, unlike a branch, also saves time on software renderers.
    int taps = contrast > 0.06 ? 2 : 0;
    for (int i = 0; i < taps; ++i) {
        vec2 place = gl_FragCoord.xy + (float(i) - 0.5) * 2.0 * along / contrast;
        color += textureLod(uPicture, place / vec2(textureSize(uPicture, 0)), 0.0).rgb;
    }
    fragment = vec4(color / float(taps + 1), 1);
}
