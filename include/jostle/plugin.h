/* jostle's contact-force optimizer as a solver for another engine, in C99. docs/plugin.md is its manual.
 *
 * Later releases add members only at the end of a struct, where zero keeps the old behaviour. So start each struct as
 * zeros. The library learns the sizes that you were compiled with, and needs no rebuild of your program. */
#pragma once

#include <jostle/types.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Contacts, joints and rows name their bodies by their places in JostleFrame.bodies, or else by this. */
enum { JOSTLE_WORLD = -1 };

/* An `id` is yours, and names the same thing from frame to frame within its list. The optimizer keeps its warm start
 * under that id, until a frame comes without it. 0 is no id: the place in the list stands for it. */

typedef struct JostleBody {
    uint64_t id JOSTLE_DEFAULT(0);
    double mass JOSTLE_DEFAULT(0);              /* With none, it keeps its velocity: it is static or kinematic. */
    JostleVec3 inertia JOSTLE_DEFAULT({});      /* The principal moments [kg m^2]. */
    JostlePose pose JOSTLE_DEFAULT({});         /* Of the centre of mass and the principal axes. */
    JostleVelocity velocity JOSTLE_DEFAULT({}); /* Before this step's gravity and loads. */
    JostleVec3 force JOSTLE_DEFAULT({}), torque JOSTLE_DEFAULT({}); /* Beside gravity, in the world frame. */
} JostleBody;

/* The gap is normal . (pointB - pointA), negative in overlap. Give near misses too: they stop what would hit. */
typedef struct JostleContact {
    uint64_t id JOSTLE_DEFAULT(0);
    int32_t a JOSTLE_DEFAULT(0), b JOSTLE_DEFAULT(0);
    JostleVec3 pointA JOSTLE_DEFAULT({}), pointB JOSTLE_DEFAULT({}); /* On each surface, in the world frame. */
    JostleVec3 normal JOSTLE_DEFAULT({});                            /* From a to b. */
    double friction JOSTLE_DEFAULT(0), restitution JOSTLE_DEFAULT(0);

    /* Of a surface that is round here, such as a sphere's. With 0 the point is a corner, which lifts as it turns. */
    double radiusA JOSTLE_DEFAULT(0), radiusB JOSTLE_DEFAULT(0);

    /* The largest torque against rolling, and against spinning, for a unit of normal force [m]. */
    double rollingResistance JOSTLE_DEFAULT(0), spinningResistance JOSTLE_DEFAULT(0);
} JostleContact;

enum {
    JOSTLE_JOINT_BALL = 0,    /* The frames' origins stay together. */
    JOSTLE_JOINT_HINGE = 1,   /* So do their x axes. */
    JOSTLE_JOINT_SLIDER = 2,  /* The frames stay parallel, and move along x. */
    JOSTLE_JOINT_FIXED = 3,   /* They stay together. */
    JOSTLE_JOINT_DISTANCE = 4 /* Their origins stay `length` apart. */
};

/* The optimizer follows a joint's arcs through substeps. Rows add limits, motors and springs to it. */
typedef struct JostleJoint {
    uint64_t id JOSTLE_DEFAULT(0);
    int32_t a JOSTLE_DEFAULT(0), b JOSTLE_DEFAULT(0);
    JostlePose frameA JOSTLE_DEFAULT({}), frameB JOSTLE_DEFAULT({}); /* Each in its own body's pose. */
    double length JOSTLE_DEFAULT(0);
    int64_t type JOSTLE_DEFAULT(JOSTLE_JOINT_BALL);
} JostleJoint;

/* Any other constraint, one row of its Jacobian at a time. Its impulse p stays from `low` to `high`, and between them
 *     linear . (vB - vA) + angularB . wB - angularA . wA = target - softness p
 * Body b gets the impulses p linear and p angularB, and body a gets -p linear and -p angularA. */
typedef struct JostleRow {
    uint64_t id JOSTLE_DEFAULT(0);
    int32_t a JOSTLE_DEFAULT(0), b JOSTLE_DEFAULT(0);
    JostleVec3 linear JOSTLE_DEFAULT({}), angularA JOSTLE_DEFAULT({}), angularB JOSTLE_DEFAULT({});
    double target JOSTLE_DEFAULT(0);
    double low JOSTLE_DEFAULT(0), high JOSTLE_DEFAULT(0); /* Either may be infinite. */
    double softness JOSTLE_DEFAULT(0);
} JostleRow;

/* The world as a step begins. The lists may be in any order. */
typedef struct JostleFrame {
    double timeStep JOSTLE_DEFAULT(0);
    JostleVec3 gravity JOSTLE_DEFAULT({});
    const JostleBody* bodies JOSTLE_DEFAULT(nullptr);
    size_t bodyCount JOSTLE_DEFAULT(0);
    const JostleContact* contacts JOSTLE_DEFAULT(nullptr);
    size_t contactCount JOSTLE_DEFAULT(0);
    const JostleJoint* joints JOSTLE_DEFAULT(nullptr);
    size_t jointCount JOSTLE_DEFAULT(0);
    const JostleRow* rows JOSTLE_DEFAULT(nullptr);
    size_t rowCount JOSTLE_DEFAULT(0);
} JostleFrame;

/* Take the pose and the velocity, or else bring them about with your own integrator:
 *     v += dt (gravity + force / mass) + impulse / mass        x += dt v + shift
 *     w += I^-1 (dt torque + angularImpulse)                   q = rotation(turn) rotation(dt w) q
 * I is the inertia in the world frame as the step begins. The angular impulse includes the gyroscopic one. */
typedef struct JostleBodyResult {
    JostlePose pose;
    JostleVelocity velocity;
    JostleVec3 impulse, angularImpulse;
    JostleVec3 shift, turn; /* The pose correction, in the world frame [m], [rad]. It adds no energy of motion. */
} JostleBodyResult;

typedef struct JostleContactResult {
    JostleVec3 impulse; /* On b, friction and bounces included [N s]. */
    JostleVec3 slip;    /* Of b over a, as the step ends [m/s]. */
} JostleContactResult;

typedef struct JostleJointResult {
    JostleVec3 impulse, angularImpulse; /* On b, at its frame's origin, in the world frame. */
} JostleJointResult;

typedef struct JostleRowResult {
    double impulse;
} JostleRowResult;

/* One entry for each of the frame's, in its order. */
typedef struct JostleResult {
    const JostleBodyResult* bodies;
    const JostleContactResult* contacts;
    const JostleJointResult* joints;
    const JostleRowResult* rows;
    double residual; /* The root mean square velocity error of the worst island [m/s]. */
    int32_t sweeps, newtonSteps;
} JostleResult;

/* Optimizers share nothing. Any thread may use one, but only one thread at a time. */
typedef struct JostleOptimizer JostleOptimizer;

/* For bindings that cannot call the function below. `sizes` has the bytes of a body, a contact, a joint, a row, the
 * frame, and the first four's results. */
JOSTLE_API JostleOptimizer* jostleCreateOptimizerForSizes(const size_t* sizes, size_t count);

/* Null if there is no memory, or if the library is older than this header. */
static inline JostleOptimizer* jostleCreateOptimizer(void) {
    const size_t sizes[] = {sizeof(JostleBody),          sizeof(JostleContact),     sizeof(JostleJoint),
                            sizeof(JostleRow),           sizeof(JostleFrame),       sizeof(JostleBodyResult),
                            sizeof(JostleContactResult), sizeof(JostleJointResult), sizeof(JostleRowResult)};
    return jostleCreateOptimizerForSizes(sizes, sizeof sizes / sizeof sizes[0]);
}

/* It waits for a solve that is under way. Null is allowed. */
JOSTLE_API void jostleDestroyOptimizer(JostleOptimizer* optimizer);

/* The functions below return null or 0 if they fail. The warm starts are then as they were, and this says why. */
JOSTLE_API const char* jostleLastError(const JostleOptimizer* optimizer);

/* Solves one step. The result is the optimizer's, and lasts until its next solve begins. */
JOSTLE_API const JostleResult* jostleSolve(JostleOptimizer* optimizer, const JostleFrame* frame);

/* The same on a thread of the optimizer's own. jostleStart() copies the frame, and returns. Until jostleWait(), which
 * gives the result, all other functions fail but jostleIsDone(), which is 1 if waiting would take no time. */
JOSTLE_API int jostleStart(JostleOptimizer* optimizer, const JostleFrame* frame);
JOSTLE_API int jostleIsDone(const JostleOptimizer* optimizer);
JOSTLE_API const JostleResult* jostleWait(JostleOptimizer* optimizer);

/* By the keys of `jostle --help`, such as "sweeps" or "substeps". A switch is 0 or 1. */
JOSTLE_API int jostleSetParameter(JostleOptimizer* optimizer, const char* key, double value);

/* The most that a solve uses: 1 at first, and 0 for all cores. It never changes a result. */
JOSTLE_API int jostleSetThreads(JostleOptimizer* optimizer, int count);

/* Drops all warm starts, as for a new level. */
JOSTLE_API int jostleForget(JostleOptimizer* optimizer);

#ifdef __cplusplus
}
#endif
