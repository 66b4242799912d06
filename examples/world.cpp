// jostle as a whole engine: a motor swings a paddle into a crate, and the step is then undone.
#include <jostle/world.h>

#include <cstdio>

int main() try {
    using namespace jostle;
    World world;
    world.addBody({Shape::plane(), {}, BodyKind::Static});
    const BodyId crate = world.addBody({Shape::box({0.3, 0.3, 0.3}), {{0.5, 0.5, 0.15}}, BodyKind::Dynamic, 5});
    const BodyId paddle = world.addBody({Shape::box({1, 0.05, 0.1}), {{0.5, 0, 0.1}}});

    JointDesc hinge{JointType::Hinge, kWorld, paddle, {0, 0, 0.1}, {0, 0, 1}};
    hinge.motor = {MotorMode::Position, 0, 50, 1};  // At most 50 N m and 1 rad/s.
    const JointId joint = world.addJoint(hinge);

    const Snapshot start = world.save();
    world.setMotorTarget(joint, 1.5);
    while (world.time() < 1) world.step();

    const JointState state = world.jointState(joint);
    std::printf("The paddle is at %.2f rad, and its motor gives %.1f N m.\n", state.position, state.motorEffort);
    for (const Contact& contact : world.contacts()) {
        if (contact.b != paddle) continue;
        std::printf("The crate pushes back with (%.1f, %.1f) N.\n", contact.force.x, contact.force.y);
    }

    world.restore(start);
    const auto hit = world.castRay({0.5, 0.5, 2}, {0, 0, -1});
    if (!hit || hit->body != crate) return 1;
    std::printf("Back at the start, a ray from above meets the crate after %.2f m.\n", hit->distance);
} catch (const jostle::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
