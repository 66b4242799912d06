/* A program written against version 1 of the C interface, which uses every name in it. Every later release must compile
 * it as C99 and pass it, unchanged. It also holds each struct's members to their places, as built programs do. */
#include <jostle/plugin.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures = 0;

static void expect(int holds, const char* what) {
    if (!holds) printf("FAILED: %s\n", what);
    failures += !holds;
}

static int near(double value, double wanted) { return value - wanted < 1e-4 && wanted - value < 1e-4; }

#define PLACE(type, member, offset) expect(offsetof(type, member) == (offset), #type "." #member " has moved")

static void places(void) {
    expect(sizeof(JostleVec3) == 24 && sizeof(JostlePose) == 56 && sizeof(JostleVelocity) == 48, "a plain type has grown");
    PLACE(JostleQuat, w, 0), PLACE(JostleQuat, z, 24), PLACE(JostlePose, orientation, 24), PLACE(JostleVelocity, angular, 24);
    PLACE(JostleBody, id, 0), PLACE(JostleBody, mass, 8), PLACE(JostleBody, inertia, 16), PLACE(JostleBody, pose, 40);
    PLACE(JostleBody, velocity, 96), PLACE(JostleBody, force, 144), PLACE(JostleBody, torque, 168);
    PLACE(JostleContact, a, 8), PLACE(JostleContact, b, 12), PLACE(JostleContact, pointA, 16);
    PLACE(JostleContact, pointB, 40), PLACE(JostleContact, normal, 64), PLACE(JostleContact, friction, 88);
    PLACE(JostleContact, restitution, 96), PLACE(JostleContact, radiusA, 104), PLACE(JostleContact, radiusB, 112);
    PLACE(JostleContact, rollingResistance, 120), PLACE(JostleContact, spinningResistance, 128);
    PLACE(JostleJoint, a, 8), PLACE(JostleJoint, b, 12), PLACE(JostleJoint, frameA, 16), PLACE(JostleJoint, frameB, 72);
    PLACE(JostleJoint, length, 128), PLACE(JostleJoint, type, 136);
    PLACE(JostleRow, a, 8), PLACE(JostleRow, b, 12), PLACE(JostleRow, linear, 16), PLACE(JostleRow, angularA, 40);
    PLACE(JostleRow, angularB, 64), PLACE(JostleRow, target, 88), PLACE(JostleRow, low, 96), PLACE(JostleRow, high, 104);
    PLACE(JostleRow, softness, 112);
    PLACE(JostleBodyResult, velocity, 56), PLACE(JostleBodyResult, impulse, 104);
    PLACE(JostleBodyResult, angularImpulse, 128), PLACE(JostleBodyResult, shift, 152), PLACE(JostleBodyResult, turn, 176);
    PLACE(JostleContactResult, slip, 24), PLACE(JostleJointResult, angularImpulse, 24), PLACE(JostleRowResult, impulse, 0);
    expect(JOSTLE_WORLD == -1 && JOSTLE_JOINT_BALL == 0 && JOSTLE_JOINT_HINGE == 1 && JOSTLE_JOINT_SLIDER == 2 &&
               JOSTLE_JOINT_FIXED == 3 && JOSTLE_JOINT_DISTANCE == 4,
           "a constant has changed");
    if (sizeof(void*) != 8) return;
    PLACE(JostleFrame, gravity, 8), PLACE(JostleFrame, bodies, 32), PLACE(JostleFrame, bodyCount, 40);
    PLACE(JostleFrame, contacts, 48), PLACE(JostleFrame, contactCount, 56), PLACE(JostleFrame, joints, 64);
    PLACE(JostleFrame, jointCount, 72), PLACE(JostleFrame, rows, 80), PLACE(JostleFrame, rowCount, 88);
    PLACE(JostleResult, contacts, 8), PLACE(JostleResult, joints, 16), PLACE(JostleResult, rows, 24);
    PLACE(JostleResult, residual, 32), PLACE(JostleResult, sweeps, 40), PLACE(JostleResult, newtonSteps, 44);

    const size_t sizes[] = {192, 136, 144, 120, 96, 200, 48, 48, 8};
    JostleOptimizer* builtEarlier = jostleCreateOptimizerForSizes(sizes, 9);
    expect(builtEarlier != NULL, "version 1's sizes are refused");
    jostleDestroyOptimizer(builtEarlier);
}

/* Three bodies of 2 kg: on a floor, on a joint, and lifted at 1 m/s by a row. */
static void checkAnswer(const JostleResult* result) {
    expect(result != NULL, "a frame is solved");
    if (result == NULL) return;
    expect(near(result->contacts[0].impulse.z, 0.2) && near(result->contacts[0].slip.x, 0), "a contact bears a weight");
    expect(near(result->bodies[0].impulse.z, 0.2) && near(result->bodies[0].shift.z, 0.001) &&
               near(result->bodies[0].pose.position.z, 1.001) && near(result->bodies[0].velocity.linear.z, 0),
           "an overlap is undone by the pose alone");
    expect(near(result->joints[0].impulse.z, 0.2) && near(result->joints[0].angularImpulse.x, 0), "a joint bears one");
    expect(near(result->rows[0].impulse, 2.2) && near(result->bodies[2].velocity.linear.z, 1), "a row lifts one");
    expect(result->residual < 1e-3 && result->sweeps > 0 && result->newtonSteps >= 0, "the solve reports");
}

int main(void) {
    const JostleBody body = {.mass = 2, .inertia = {1, 1, 1}, .pose = {.position = {0, 0, 1}}};
    const JostleBody bodies[] = {body, body, body};
    const JostleContact contact = {
        .id = 9, .a = JOSTLE_WORLD, .b = 0, .pointB = {0, 0, -0.001}, .normal = {0, 0, 1}, .friction = 0.5};
    const JostleJoint joint = {.a = JOSTLE_WORLD, .b = 1, .frameA = {.position = {0, 0, 1}}, .type = JOSTLE_JOINT_FIXED};
    const JostleRow row = {.a = JOSTLE_WORLD, .b = 2, .linear = {0, 0, 1}, .target = 1, .low = 0, .high = INFINITY};
    JostleFrame frame = {.timeStep = 0.01, .gravity = {0, 0, -10}, .bodies = bodies, .bodyCount = 3, .contacts = &contact,
                         .contactCount = 1, .joints = &joint, .jointCount = 1, .rows = &row, .rowCount = 1};

    places();
    JostleOptimizer* optimizer = jostleCreateOptimizer();
    expect(jostleSetParameter(optimizer, "sweeps", 30) && jostleSetThreads(optimizer, 2), "settings are taken");
    checkAnswer(jostleSolve(optimizer, &frame));
    expect(jostleForget(optimizer) && jostleStart(optimizer, &frame), "a solve starts");
    checkAnswer(jostleWait(optimizer));
    expect(jostleIsDone(optimizer), "it is done");
    frame.timeStep = 0;
    expect(jostleSolve(optimizer, &frame) == NULL && strlen(jostleLastError(optimizer)) > 0, "a bad frame is refused");
    jostleDestroyOptimizer(optimizer);
    expect(!jostleHasFeature("no such feature"), "features are told");
    printf("jostle %s: %d failures\n", jostleVersion(), failures);
    return failures != 0;
}
