/* The plug-in from C. This "engine" knows only a column of balls on a floor, the top one 1,000 times the heaviest. */
#include <jostle/plugin.h>
#include <stdio.h>

enum { BALLS = 5 };
static const double radius = 0.1;

/* Contact i is under ball i. Even one that is open is given, so that the optimizer sees it coming. */
static void collide(const JostleBody* balls, JostleContact* contacts) {
    for (int i = 0; i < BALLS; ++i) {
        const double below = i == 0 ? 0 : balls[i - 1].pose.position.z + radius;
        contacts[i] = (JostleContact){.id = i + 1,
                                      .a = i == 0 ? JOSTLE_WORLD : i - 1,
                                      .b = i,
                                      .pointA = {0, 0, below},
                                      .pointB = {0, 0, balls[i].pose.position.z - radius},
                                      .normal = {0, 0, 1},
                                      .friction = 0.5,
                                      .radiusA = i == 0 ? 0 : radius,
                                      .radiusB = radius};
    }
}

int main(void) {
    JostleBody balls[BALLS];
    JostleContact contacts[BALLS];
    for (int i = 0; i < BALLS; ++i) {
        const double mass = i == BALLS - 1 ? 1000 : 1, moment = 0.4 * mass * radius * radius;
        balls[i] = (JostleBody){.mass = mass, .inertia = {moment, moment, moment}, .pose = {{0, 0, 0.25 * (i + 1)}, {1, 0, 0, 0}}};
    }
    const JostleFrame frame = {.timeStep = 1.0 / 60,
                               .gravity = {0, 0, -9.81},
                               .bodies = balls,
                               .bodyCount = BALLS,
                               .contacts = contacts,
                               .contactCount = BALLS};

    JostleOptimizer* optimizer = jostleCreateOptimizer();
    double floorForce = 0;
    for (int step = 0; step < 120; ++step) {
        collide(balls, contacts);
        const JostleResult* result = jostleSolve(optimizer, &frame);
        if (result == NULL) {
            fprintf(stderr, "%s\n", jostleLastError(optimizer));
            return 1;
        }
        for (int i = 0; i < BALLS; ++i) {
            balls[i].pose = result->bodies[i].pose;
            balls[i].velocity = result->bodies[i].velocity;
        }
        floorForce = result->contacts[0].impulse.z / frame.timeStep;
    }
    jostleDestroyOptimizer(optimizer);
    printf("The top ball rests at %.5f m, and the floor bears %.0f N.\n", balls[BALLS - 1].pose.position.z, floorForce);
    return 0;
}
