// Anti-aliasing without samples: blurs each sharp edge along its own direction.
// It reads one pixel to each side, so it must not be drawn on the border.
uniform sampler2D uPicture;
uniform vec2 uPixelSize;

out vec4 fragment;

float brightness(ivec2 pixel) { return dot(texelFetch(uPicture, pixel, 0).rg, vec2(0.4, 0.6)); }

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
        color += textureLod(uPicture, place * uPixelSize, 0.0).rgb;
    }
    fragment = vec4(color / float(taps + 1), 1);
}
