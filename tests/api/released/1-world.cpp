// A program written against version 1 of the C++ interface, which uses every name in it. Every later release must
// compile it as C++17 and pass it, unchanged. Usage: PROGRAM FOLDER, for a file that it writes.
#include <jostle/jostle.h>

#include <cmath>
#include <cstdio>

namespace {

using namespace jostle;

int failures = 0;

void expect(bool holds, const char* what) {
    if (!holds) std::printf("FAILED: %s\n", what);
    failures += holds ? 0 : 1;
}

bool near(double value, double wanted, double tolerance) { return std::fabs(value - wanted) <= tolerance; }

template <class Action>
bool isRefused(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return *error.what() != '\0';
    }
    return false;
}

void run(World& world, int steps) {
    for (int i = 0; i < steps; ++i) world.step();
}

void restingShapes() {
    World world;
    world.setThreads(2);
    world.setSolver(Solver::Optimizer);
    world.setParameter("substeps", 2);
    world.setGravity({0, 0, -10});
    world.setTimeStep(0.01);
    const BodyId floor = world.addBody({Shape::plane(), Pose{}, BodyKind::Static});
    world.addBody({Shape::heightField({1, 1, 1, 1}, 2, 2, 2), {{10, 0, 0}}, BodyKind::Static});
    world.addBody({Shape::mesh({{-1, -1, 2}, {1, -1, 2}, {0, 1, 2}}, {{0, 1, 2}}), {{20, 0, 0}}, BodyKind::Kinematic});
    std::vector<Shape> shapes{Shape::sphere(0.1), Shape::box({0.2, 0.2, 0.2}), Shape::cylinder(0.2, 0.2),
                              Shape::capsule(0.05, 0.1), Shape::compound({{Shape::box({0.2, 0.2, 0.2}), Pose{}}})};
    const std::vector<Vec3> corners{{1, 0, -0.1}, {-1, 1, -0.1}, {-1, -1, -0.1}, {0, 0, 0.3}};
    if (jostleHasFeature("hulls") != 0) shapes.push_back(Shape::hull(corners));
    expect(jostleHasFeature("hulls") != 0 || isRefused([&] { Shape::hull(corners); }), "no hulls without the feature");
    std::vector<BodyId> bodies;
    for (const Shape& shape : shapes) {
        const auto y = 3.0 * static_cast<double>(bodies.size());
        bodies.push_back(world.addBody({shape, {{0, y, 0.1}, Quat{1, 0, 0, 0}}, BodyKind::Dynamic, 2}));
    }
    run(world, 20);
    double borne = 0;
    for (const Contact& contact : world.contacts()) {
        expect(contact.a == floor && contact.b != floor && contact.point >= 0, "contacts name their bodies");
        expect(near(contact.normal.z, 1, 1e-6) && near(contact.position.z, 0, 1e-4) && near(contact.gap, 0, 1e-4) &&
                   near(contact.friction, 0.5, 1e-6),
               "contacts lie on the floor");
        borne += contact.force.z;
    }
    expect(near(borne, 20.0 * static_cast<double>(shapes.size()), 0.01), "the floor bears the weights");
    for (const BodyId body : bodies) expect(near(world.pose(body).position.z, 0.1, 1e-4), "shapes rest");
    expect(near(world.time(), 0.2, 1e-12) && world.timeStep() == 0.01 && world.gravity().z == -10, "settings hold");
    const std::optional<RayHit> hit = world.castRay({10, 0, 5}, {0, 0, -2}, kUnlimited, 1);
    expect(hit && hit->body != floor && near(hit->distance, 4, 1e-9) && near(hit->point.z, 1, 1e-9) &&
               near(hit->normal.z, 1, 1e-9),
           "a ray meets the height field");
    world.removeBody(bodies[0]);
    expect(world.bodies().size() == shapes.size() + 2 && isRefused([&] { world.removeBody(bodies[0]); }), "removal");
    world.setSolver(Solver::Baseline);
    world.setSolver(Solver::Exact);
}

void forcesAndSnapshots() {
    World world;
    world.setGravity({});
    BodyDesc desc{Shape::sphere(1), {}, BodyKind::Dynamic, 2, Velocity{{1, 0, 0}, {}}, 0.3, 0.5, 0.01};
    desc.centerOfMass = Vec3{};
    desc.inertia = {{Vec3{4, 0, 0}, Vec3{0, 4, 0}, Vec3{0, 0, 4}}};
    desc.groups = 2;
    desc.mask = 3;
    desc.name = "ball";
    const BodyId ball = world.addBody(desc);
    expect(world.findBody("ball") == ball && world.name(ball) == "ball" && world.mass(ball) == 2, "names and masses");
    const Snapshot start = world.save();
    world.applyForce(ball, {120, 0, 0});
    world.applyForce(ball, {0, 120, 0}, {1, 0, 0});
    world.applyTorque(ball, {0, 0, 120});
    run(world, 2);
    const Velocity velocity = world.velocity(ball);
    expect(near(velocity.linear.x, 2, 1e-9) && near(velocity.linear.y, 1, 1e-9) && near(velocity.angular.z, 1, 1e-9),
           "forces act for one step");
    World other;
    other.restore(start);
    other.setPose(ball, {{0, 0, 7}, {}});
    other.setVelocity(ball, {{0, 0, 60}, {}});
    other.step();
    world = std::move(other);
    expect(near(world.pose(ball).position.z, 8, 1e-9) && world.pose(ball).orientation.w == 1, "poses can be set");
}

void joints() {
    World world;
    const BodyId rod = world.addBody({Shape::box({1, 0.1, 0.1}), {{0.5, 0, 0}}});
    JointDesc hinge{JointType::Hinge, kWorld, rod, {0, 0, 0}, {0, 1, 0}, {}, -1, 1, kUnlimited, 0, 0, 0, 0};
    hinge.motor = Motor{MotorMode::Position, 0.5, 100, 2, 0, 0};
    hinge.reduced = true;
    hinge.name = "shoulder";
    const JointId shoulder = world.addJoint(hinge);
    world.setMotorTarget(shoulder, -0.5);
    run(world, 90);
    const JointState state = world.jointState(shoulder);
    const double moment = 9.81 * 0.5 * std::cos(0.5);
    expect(near(state.position, -0.5, 1e-3) && near(state.speed, 0, 1e-3) && !state.saturated, "a motor arrives");
    expect(near(state.force.z, 9.81, 0.01) && near(state.torque.y, -moment, 0.01) &&
               near(state.motorEffort, -moment, 0.01),
           "a joint bears its body");
    expect(world.findJoint("shoulder") == shoulder && world.name(shoulder) == "shoulder" &&
               world.motor(shoulder).target == -0.5,
           "joints have names and motors");
    for (const MotorMode mode : {MotorMode::Speed, MotorMode::Effort, MotorMode::Off}) world.setMotor(shoulder, {mode});
    for (const JointType type : {JointType::Ball, JointType::Slider, JointType::Fixed, JointType::Distance}) {
        world.removeJoint(world.addJoint({type, kWorld, rod, {0, 0, 1}}));
    }
    expect(world.joints() == std::vector<JointId>{shoulder}, "joints can be removed");
}

void plugin() {
    Frame frame{0.01, {0, 0, -10}};
    frame.bodies.push_back({7, 2, {1, 1, 1}, {{0, 0, 1}, {}}, {}, {}, {}});
    frame.contacts.push_back({1, JOSTLE_WORLD, 0, {}, {}, {0, 0, 1}, 0.5});
    expect(frame.joints.empty() && frame.rows.empty(), "a frame starts empty");
    Optimizer optimizer;
    optimizer.setParameter("sweeps", 30);
    optimizer.setThreads(1);
    expect(near(optimizer.solve(frame).contacts[0].impulse.z, 0.2, 1e-5), "the plug-in bears a weight");
    optimizer.forget();
    optimizer.start(frame);
    expect(near(optimizer.wait().bodies[0].velocity.linear.z, 0, 1e-5) && optimizer.isDone(), "also on its own thread");
}

void files(const std::string& folder) {
    const std::string path = folder + "/released.jrec";
    if (jostleHasFeature("files") == 0) {
        expect(isRefused([] { World::load("pyramid"); }), "no scenes without the feature");
        expect(isRefused([&] { Recorder(path, "test", 0.01, {}).finish(); }), "no recordings without the feature");
        return;
    }
    World world = World::load("pyramid");
    world.step();
    expect(world.bodies().size() > 10 && !world.contacts().empty() && world.warnings().empty(), "a scene loads");

    Recorder recorder(path, "test", 0.01, {0, 0, -9.81});
    const BodyId floor = recorder.addBody({Shape::plane(), {}, BodyKind::Static});
    const BodyId ball = recorder.addBody({Shape::sphere(1), {{0, 0, 1}}});
    recorder.moveBody(ball, {{0, 0, 1}}, {});
    recorder.addContact({floor, ball, 0, {}, {0, 0, 1}, 0, {0, 0, 9.81}, 0.5});
    recorder.endStep();
    recorder.excludePair(floor, ball);
    recorder.removeBody(ball);
    recorder.finish();
    expect(std::remove(path.c_str()) == 0, "a recording is written");
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) return 2;
    restingShapes();
    forcesAndSnapshots();
    joints();
    plugin();
    files(argv[1]);
    std::printf("jostle %s: %d failures\n", jostleVersion(), failures);
    return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::printf("FAILED: %s\n", error.what());
    return 1;
}
