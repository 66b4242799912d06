// A plane with a grid and shadows, which fades into the backdrop.
in vec3 vPosition;
in vec2 vCorner;

uniform vec3 uAxisX;
uniform vec3 uAxisY;
uniform float uRadius;
uniform vec2 uGridPhase;  // The centre's place in the grid, in cells.
uniform float uGridSpacing;
uniform float uGridStrength;
uniform vec3 uColor;
uniform vec3 uBackdrop;

out vec4 fragment;

// Lines a pixel wide at whole numbers. They fade before they come close enough together to flicker.
float lines(vec2 cells, vec2 cellsPerPixel) {
    vec2 cover = 1.0 - min(abs(fract(cells - 0.5) - 0.5) / cellsPerPixel, 1.0);
    cover *= clamp(1.0 - 6.0 * cellsPerPixel, 0.0, 1.0);
    return max(cover.x, cover.y);
}

void main() {
    vec2 cells = uGridPhase + vCorner * (uRadius / uGridSpacing);
    vec2 cellsPerPixel = fwidth(cells) + 1e-6;
    float grid = max(0.055 * lines(cells, cellsPerPixel), 0.13 * lines(0.1 * cells, 0.1 * cellsPerPixel));

    vec3 normal = cross(uAxisX, uAxisY);
    float sun = max(dot(normal, uSun), 0.0) * sunlight(vPosition, normal);
    vec3 color = mix(uColor, vec3(1), uGridStrength * grid) * sqrt(vec3(0.36, 0.39, 0.45) + sun * vec3(0.84, 0.80, 0.72));

    float away = dot(vCorner, vCorner);
    fragment = vec4(mix(uBackdrop, color, max(1.0 - away, 0.0) / (1.0 + 22.0 * away)), 1);
}
