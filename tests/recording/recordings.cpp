#include "tests/recording/recordings.h"

#include <algorithm>
#include <cmath>

#include "engine/crowd/crowd.h"
#include "engine/diagnosis/observer.h"
#include "engine/io/crowd/crowd_scene.h"
#include "engine/model/robot.h"
#include "engine/recording/track.h"
#include "engine/simulation.h"

namespace jostle::test {
namespace {

Shape pebble(int corners) {
    std::vector<Vec3> points;
    for (int i = 0; i < corners; ++i) {
        const double z = 2 * (i + 0.5) / corners - 1, ring = std::sqrt(1 - z * z);
        points.push_back(0.1 * Vec3{ring * std::cos(2.4 * i), ring * std::sin(2.4 * i), z});
    }
    return Shape::hullOf(points);
}

void addShapes(Model& model) {
    const Quat tilt = fromRotationVector({0.3, 0.2, 0.1});
    const auto add = [&](const char* name, const Shape& shape, double mass, const Vec3& place) {
        return model.addBody({name, shape, mass, 0, {place, mass > 0 ? tilt : Quat{}}, {}, Vec3f{0.5F, 0.25F, 1}});
    };
    const std::vector<Vec3> corners{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0.1}, {-1, 1, 0}};
    add("ramp", Shape::meshOf(corners, std::vector<TriangleIndices>{{0, 1, 2}, {0, 2, 3}}), 0, {10, 0, 1});
    add("hills", Shape::heightFieldOf({0, 0.1, 0, 0.1, 0, 0.2, 0, 0.1, 0}, 3, 2.1, 1.7), 0, {20, 0, 1});
    add("pebble", pebble(30), 1, {10, 0, 1.15});
    const std::vector<CompoundPart> parts{{pebble(6), {{0.1, 0, 0}, tilt}, 2},
                                          {Shape::cylinder(0.05, 0.2), {{-0.1, 0, 0}, tilt * tilt}}};
    add("mallet", Shape::compoundOf(parts), 3, {20, 0, 1.13});
    add("rod", Shape::capsule(0.05, 0.5), 1, {30, 0, 2});
    add("ball", Shape::sphere(0.1), 1, {40, 0, 2});
    BodySpec lift{"lift", Shape::box({1, 1, 0.1}), 0, 0, {{50, 0, 1}, {}}, {}, {}};
    lift.kinematic = true;
    lift.path.keyframes = {{1, {{50, 0, 2}, tilt}}};
    model.addBody(lift);
}

}  // namespace

std::vector<FrameRecord> record(const std::string& path, const Scene& scene, int steps, const Script& script) {
    Simulation simulation(scene.model, scene.params);
    Observer observer(simulation);
    RecordingWriter writer(path, scene, "cpu");
    std::vector<FrameRecord> frames;
    for (int step = 0; step <= steps && !observer.frame().report.blownUp; ++step) {
        if (step > 0) observer.observe(simulation, simulation.step());
        std::vector<Input> inputs;
        for (auto [at, end] = script.equal_range(step); at != end; ++at) {
            simulation.take(inputs.emplace_back(at->second));
            observer.refresh(simulation);
        }
        writer.add(frames.emplace_back(observer.frame()), inputs);
    }
    writer.finish();
    return frames;
}

Scene crateScene() {
    Scene scene;
    scene.name = "crate";
    scene.model.addBody({"floor", Shape::plane(), 0, 0, {}, {}, {}});
    scene.model.addBody({"crate", Shape::box({1, 1, 1}), 2, 0, {{0, 0, 0.5}, {}}, {{3, 0, 0}, {}}, {}});
    return scene;
}

Scene sceneOfEverything() {
    Scene scene = loadScene("arm");
    Model& model = scene.model;
    Robot robot = *model.robots[0];
    robot.visuals.resize(1);
    robot.visuals[0].mesh =
        std::make_shared<VisualMesh>(VisualMesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {3, {0, 0, 1}}, {{0, 1, 2}}});
    robot.notes.push_back({RobotNote::Kind::Doubtful, "arm.urdf:3", "a doubt"});
    model.robots[0] = std::make_shared<Robot>(robot);

    addShapes(model);
    const BodyIndex rod = bodyNamed(model, "rod"), ball = bodyNamed(model, "ball");
    model.addJoint({JointType::Hinge, kWorld, rod, {30, 0, 2.3}, {}, {0, 1, 0}}, "pivot");
    JointSpec spheres{JointType::SphereOnSphere, kWorld, ball};
    spheres.spheres = {{40, 0, 1.5}, {}, 0.4, 0.1};
    model.addJoint(spheres, "dome");
    model.materialPairs.push_back({0, 0, 0.75});
    model.excludedPairs.emplace_back(rod, ball);
    scene.expectations = {{"It hangs.", rod, Quantity::Z, Moment::Min, 1}};
    scene.description = "Größe: all";
    return scene;
}

Script scriptOfEverything(const Scene& scene) {
    const Model& model = scene.model;
    const BodyIndex stone = bodyNamed(model, "pebble"), rod = bodyNamed(model, "rod");
    const int pivot = static_cast<int>(model.joints.size()) - 2;
    JointDrive drive;
    drive.motor = {MotorMode::Velocity, {50, 0, 0}, 0.01};
    ArmCommand command = Simulation(model).arm(0).command;
    command.pace = 2;
    BodySpec thrown{"thrown", pebble(8), 1, 0, {{60, 0, 2}, {}}, {}, {}};
    thrown.inertia = kIdentity;
    thrown.centerOfMass = Vec3{0.01, 0, 0};
    const auto params = paramTable();
    return {{0, SetGravity{{0, 0, -9}}},
            {0, SetJointDrive{pivot, drive}},
            {1, Grab{stone, {0.05, 0, 0}, {10, 0, 2}}},
            {2, SetParam{&*std::ranges::find(params, "sweeps", &ParamInfo::key), 7}},
            {2, SetParam{&*std::ranges::find(params, "sleeping", &ParamInfo::key), 1}},
            {3, Release{}},
            {3, AddBody{thrown}},
            {4, SetTimeStep{0.01}},
            {4, SetMaterial{0, 0.3, 0.1}},
            {4, SetVelocity{stone, {{1, 0, 0}, {}}}},
            {5, SetSpheres{pivot + 1, {{40, 0, 1.5}, {}, 0.4, 0.1, false}}},
            {5, SetArm{0, command}},
            {5, SetGripForce{0, 11}},
            {6, RemoveBody{rod}},
            {6, MoveBody{stone, {{10, 0, 3}, {}}, {}, Pose{{10, 0, 4}, {}}}},
            {7, RestoreBody{rod}},
            {7, SetMass{stone, 4}},
            {7, SetBodyMaterial{stone, {"ice", 0.02}}},
            {7, UseSolver{SolverKind::Baseline}}};
}

Scene smallCrowd() {
    Scene scene = loadScene("crowd");
    CrowdSettings settings = scene.model.crowd->settings;
    settings.count = 70;
    layOutCrowd(scene, settings);
    return scene;
}

BodyIndex bodyNamed(const Model& model, const std::string& name) {
    const auto found = std::ranges::find(model.info, name, &BodyInfo::name);
    REQUIRE(found != model.info.end());
    return static_cast<BodyIndex>(found - model.info.begin());
}

std::string rewritten(const std::string& path, const Visit& visit) {
    struct Ends {
        jrec::TrackReader reader;
        jrec::TrackWriter writer;
        int count = 0;
    };
    jrec::ChunkFile file(path);
    jrec::Allowance allowance(file.size());
    std::map<jrec::ChunkKind, Ends> tracks;
    std::string bytes = jrec::fileStart();
    for (const jrec::Chunk& chunk : file.chunks()) {
        if (chunk.kind == jrec::ChunkKind::End) break;
        auto& [reader, writer, count] = tracks[chunk.kind];
        reader.decode(file.payloadOf(chunk), chunk.key, allowance);
        writer.begin(chunk.key);
        for (int i = 0; i < reader.table().size(); ++i) {
            const jrec::Column& from = reader.table()[i];
            jrec::Column& to =
                i < writer.table().size() ? writer.table()[i] : writer.table().add(from.parent, from.name);
            to.values = from.values;
            to.real = from.real;
        }
        visit(chunk.kind, count++, writer.table());
        jrec::appendChunk(bytes, chunk.kind, chunk.key, writer.encode());
    }
    jrec::appendChunk(bytes, jrec::ChunkKind::End, true, {});
    return bytes;
}

jrec::Column& columnAt(jrec::Table& table, const std::string& path) {
    int place = 1;
    while (place < table.size() && table.pathOf(place) != path) ++place;
    REQUIRE(place < table.size());
    return table[place];
}

}  // namespace jostle::test
