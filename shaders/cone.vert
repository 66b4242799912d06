// Places one clear cone. Positions are counted from the eye.
layout(location = 0) in vec3 aCore;    // z is 0 at the apex and 1 at the rim.
layout(location = 1) in vec3 aAround;  // From the axis to the rim.
layout(location = 3) in vec4 aApexRadius;
layout(location = 4) in vec4 aAxis;
layout(location = 5) in vec4 aColor;

uniform mat4 uToClip;
uniform float uNear;
uniform float uReach;  // It counts as this much nearer in the depth test [m].

out float vAlong;
out float vFacing;
flat out vec3 vColor;

void main() {
    vec3 up = normalize(aAxis.xyz);
    vec3 side = normalize(cross(abs(up.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0), up));
    vec3 outward = aAround.x * side + aAround.y * cross(up, side);
    vec3 position = aApexRadius.xyz + aCore.z * (aAxis.xyz + aApexRadius.w * outward);
    vAlong = aCore.z;
    vFacing = dot(normalize(length(aAxis.xyz) * outward - aApexRadius.w * up), normalize(position));
    vColor = aColor.rgb;

    float depth = (uToClip * vec4(position, 1)).w;
    gl_Position = uToClip * vec4(position * (depth > uNear ? max(depth - uReach, 1.01 * uNear) / depth : 1.0), 1);
}
