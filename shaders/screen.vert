// Covers the whole target.
layout(location = 0) in vec3 aCorner;

void main() { gl_Position = vec4(aCorner.xy, 0, 1); }
