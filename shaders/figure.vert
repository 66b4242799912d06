// Poses one person's figure, joint by joint from the hands and feet inwards. render/figure_mesh.h has its frame.
// SHADOW: it is seen from the sun.
layout(location = 0) in vec3 aRest;
layout(location = 1) in vec3 aNormal;
layout(location = 2) in vec3 aLimbFabricSide;
layout(location = 3) in vec4 aPositionScale;
layout(location = 4) in vec4 aOrientation;
layout(location = 5) in vec4 aLeftLeg;
layout(location = 6) in vec4 aRightLeg;
layout(location = 7) in vec4 aLeftArm;
layout(location = 8) in vec4 aRightArm;
layout(location = 9) in vec4 aAnklesTwistGirth;
layout(location = 10) in vec4 aShirtSleeve;
layout(location = 11) in vec4 aTrousersHem;
layout(location = 12) in vec4 aSkinHighlight;
layout(location = 13) in vec4 aHairShoes;

uniform mat4 uToClip;

#ifndef SHADOW
// A part has two colours, on either side of a seam.
out vec4 vPositionSeam;  // w is the height over the seam [m].
out vec3 vNormal;
out vec3 vRest;
flat out vec4 vAboveHighlight;
flat out vec4 vBelowFace;
#endif

const float kAnkle = 0.08, kKnee = 0.5, kHip = 0.92, kElbow = 1.13, kShoulder = 1.41;
const int kTrunk = 0, kLeg = 1, kArm = 2, kShoe = 3, kHead = 4, kSkin = 5, kHair = 6;

vec3 position, normal;

vec3 rotate(vec4 q, vec3 a) { return a + 2.0 * cross(q.xyz, cross(q.xyz, a) + q.w * a); }

// `turn` is a quaternion divided by its scalar part, so that a share of it is a lesser turn.
void turnAbout(vec3 pivot, vec3 turn) {
    vec4 q = normalize(vec4(turn, 1));
    position = pivot + rotate(q, position - pivot);
    normal = rotate(q, normal);
}

// From 0 above a joint to 1 below it.
float beyond(float joint, float blend) { return clamp(0.5 + (joint - aRest.z) / blend, 0.0, 1.0); }

#ifndef SHADOW
void dress(int fabric) {
    vec3 shirt = aShirtSleeve.rgb, trousers = aTrousersHem.rgb, skin = aSkinHighlight.rgb, hair = aHairShoes.rgb;
    vec3 above = mix(0.6 * shirt, trousers, 0.3), below = above;
    float seam = 0.0;
    if (fabric == kTrunk) { above = shirt; below = trousers; seam = 0.909; }
    if (fabric == kLeg) { above = trousers; below = skin; seam = aTrousersHem.w; }
    if (fabric == kArm) { above = shirt; below = skin; seam = aShirtSleeve.w; }
    if (fabric == kShoe) { above = aHairShoes.www; below = 0.25 + 0.6 * above; seam = 0.016; }
    if (fabric == kHead) { above = hair; below = skin; seam = 1.642 + 0.7 * aRest.x; }
    if (fabric == kSkin) above = skin;
    if (fabric == kHair) above = hair;
    vPositionSeam = vec4(position, aRest.z - seam);
    vAboveHighlight = vec4(above, aSkinHighlight.w);
    vBelowFace = vec4(below, fabric == kHead);
}
#endif

void main() {
    int limb = int(aLimbFabricSide.x);
    bool leg = limb == 1 || limb == 2;
    vec4 joints = limb == 1 ? aLeftLeg : limb == 2 ? aRightLeg : limb == 3 ? aLeftArm : limb == 4 ? aRightArm : vec4(0);
    float ankle = limb == 1 ? aAnklesTwistGirth.x : limb == 2 ? aAnklesTwistGirth.y : 0.0;
    int fabric = int(aLimbFabricSide.y);
    float side = aLimbFabricSide.z * aAnklesTwistGirth.w;

    // Heads and feet are alike on the stout and the thin.
    float girth = fabric == kShoe ? 1.0 : mix(1.0, aAnklesTwistGirth.w, beyond(1.5, 0.06));
    position = vec3(girth * aRest.x, girth * (aRest.y - aLimbFabricSide.z), aRest.z);
    position.y += limb == 0 ? aLimbFabricSide.z : side;
    normal = aNormal;

    float root = leg ? kHip : kShoulder, middle = leg ? kKnee : kElbow;
    turnAbout(vec3(0, side, kAnkle), vec3(0, fabric == kShoe ? ankle : 0.0, 0));
    turnAbout(vec3(0, side, middle), vec3(0, joints.w * beyond(middle, 0.1), 0));
    turnAbout(vec3(0, side, root), joints.xyz * beyond(root + 0.02, 0.08));

    // The shoulders turn against the hips, and the head keeps looking ahead.
    float twist = limb >= 3 ? 1.0 : leg ? 0.0 : beyond(1.5, 0.08) - beyond(1.15, 0.4);
    turnAbout(vec3(0), vec3(0, 0, twist * aAnklesTwistGirth.z));

    position = aPositionScale.xyz + aPositionScale.w * rotate(aOrientation, position - vec3(0, 0, kHip));
    gl_Position = uToClip * vec4(position, 1);
#ifdef CUT
    gl_ClipDistance[0] = -sectionHeight(position);
#endif
#ifndef SHADOW
    vNormal = rotate(aOrientation, normal);
    vRest = aRest;
    dress(fabric);
#endif
}
