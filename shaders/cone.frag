// A clear cone with a bright rim.
in float vAlong;
in float vFacing;
flat in vec3 vColor;

uniform float uAlpha;

out vec4 fragment;

void main() {
    float rim = clamp(1.9 - (1.0 - vAlong) / max(length(vec2(dFdx(vAlong), dFdy(vAlong))), 1e-6), 0.0, 1.0);
    float grazing = 1.0 - abs(vFacing);
    fragment = vec4(vColor, uAlpha * max(0.2 + 0.45 * grazing * grazing, 0.95 * rim));
}
