// A square of a plane, round the point under the camera's target.
layout(location = 0) in vec3 aCorner;

uniform mat4 uToClip;
uniform vec3 uCentre;  // Counted from the eye.
uniform vec3 uAxisX;
uniform vec3 uAxisY;
uniform float uRadius;

out vec3 vPosition;
out vec2 vCorner;

void main() {
    vCorner = aCorner.xy;
    vPosition = uCentre + uRadius * (aCorner.x * uAxisX + aCorner.y * uAxisY);
    gl_Position = uToClip * vec4(vPosition, 1);
}
