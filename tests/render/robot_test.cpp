#include <algorithm>
#include <catch2/generators/catch_generators.hpp>
#include <numbers>

#include "engine/io/scene.h"
#include "render/joint_overlay.h"
#include "render/picking.h"
#include "render/shadow_map.h"
#include "render/visuals.h"
#include "tests/render/studio.h"

using namespace jostle;
using namespace jostle::render;

namespace {

/// A cube of side 2 about `centre`, with each face cut into a grid; or that grid blown up to the unit sphere.
std::shared_ptr<VisualMesh> gridded(int cells, bool round, const Vec3f& centre = {}) {
    auto mesh = std::make_shared<VisualMesh>();
    const MeshData box = boxMesh();
    for (std::size_t face = 0; face < box.vertices.size(); face += 4) {
        const auto corner = [&](std::size_t k) { return box.vertices[face + k].core; };
        for (int i = 0; i < (cells + 1) * (cells + 1); ++i) {
            const auto [row, column] = std::div(i, cells + 1);
            const Vec3f point = corner(0) + (static_cast<float>(column) * (corner(1) - corner(0)) +
                                             static_cast<float>(row) * (corner(3) - corner(0))) /
                                                static_cast<float>(cells);
            const int here = static_cast<int>(mesh->vertices.size()), below = here - cells - 1;
            mesh->vertices.push_back(centre + (round ? normalized(point) : point));
            mesh->normals.push_back(round ? normalized(point) : box.vertices[face].normal);
            if (row > 0 && column > 0) {
                mesh->triangles.insert(mesh->triangles.end(), {{below - 1, below, here}, {below - 1, here, here - 1}});
            }
        }
    }
    return mesh;
}

/// Makes all bodies so far into one robot.
void makeRobot(Model& model, std::vector<Visual> visuals) {
    auto robot = std::make_shared<Robot>();
    robot->bodyCount = static_cast<int>(model.bodies.size());
    robot->visuals = std::move(visuals);
    model.robots.push_back(robot);
}

BodySpec link(const Shape& shape, const Pose& pose, bool collides) {
    BodySpec spec{"", shape, 1, 0, pose, {}, {}};
    spec.filter.groups = collides ? 1 : 0;
    return spec;
}

bool isRed(const Image& image, const Pixel& pixel) {
    return channelAt(image, pixel, 0) > channelAt(image, pixel, 2) + 40;
}

}  // namespace

TEST_CASE("A simplified cube keeps its faces flat and its edges sharp") {
    const auto cube = gridded(40, false);
    const MeshData mesh = simplified(*cube, {}, 0.37);
    CHECK(mesh.indices.size() / 3 < cube->triangles.size() / 20);
    for (const MeshVertex& vertex : mesh.vertices) CHECK(std::abs(dot(vertex.core, vertex.normal) - 1) < 0.02);
}

TEST_CASE("A simplified sphere stays closed, and near its surface") {
    const double cell = GENERATE(0.1, 0.25);
    const MeshData mesh = simplified(*gridded(60, true, {5, 0, 0}), {5, 0, 0}, cell);
    Vec3f hole;
    double volume = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return mesh.vertices[mesh.indices[i + k]].core; };
        hole += cross(corner(1) - corner(0), corner(2) - corner(0));
        volume += dot(corner(0), cross(corner(1), corner(2))) / 6;
        REQUIRE(std::abs(norm(corner(0)) - 1) < cell / 7);
    }
    CHECK(norm(hole) < 1e-3);
    CHECK(std::abs(volume / (4 * std::numbers::pi / 3) - 1) < cell * cell);
}

TEST_CASE_METHOD(Studio, "A visual is drawn and clicked in place of the collision shape, unless the switch is on") {
    BodySpec spec = link(Shape::sphere(0.3), {{0, 0, -1.2}, fromRotationVector({0, 0, kPi / 2})}, true);
    spec.centerOfMass = {0.1, 0.2, 0};
    add(spec);
    Visual visual{0, {{0.2, 0, 1.6}, {}}, gridded(30, true, {0.3F, 0, 0}), {}, {}};
    if (GENERATE(false, true)) visual = {0, {{0.5, 0, 1.6}, {}}, nullptr, Shape::sphere(1), {}};
    makeRobot(model, {visual});
    Picture shot = picture(GENERATE(Quality::Fast, Quality::Best));
    const Vec3 centre{0, 0.5, 0.4};
    shot.camera.target = centre;
    shot.camera.distance = 6;
    shot.look.collisionShapes = GENERATE(false, true);

    const Image image = draw(shot);
    for (const auto& [point, shown] :
         {std::pair{centre, !shot.look.collisionShapes}, std::pair{spec.pose.position, shot.look.collisionShapes}}) {
        const Pixel pixel = *shot.camera.project(point);
        CHECK((channelAt(image, pixel, 0) > 100) == shown);
        CHECK(pickBody(shot.camera.rayThrough(pixel), model, shot.poses, shot.look).has_value() == shown);
    }
    if (shot.look.collisionShapes) return;
    const double radius = std::sqrt(redPixels(image) / std::numbers::pi);
    CHECK(std::abs(radius - shot.camera.focalLength() * std::tan(std::asin(1.0 / 6))) < 0.5);
    CHECK(std::abs(pickBody(shot.camera.rayThrough({80, 80}), model, shot.poses, {}).value().distance - 5) < 0.01);
    const Ball ball = drawnBall(model, 0, shot.poses[0]);
    CHECK(norm(ball.centre - centre) + std::abs(ball.radius - 1) < 1e-5);
}

TEST_CASE_METHOD(Studio, "A mesh that is open or inside out is still seen") {
    const auto mesh = gridded(1, false);
    if (GENERATE(false, true)) {
        mesh->triangles.resize(2);  // The face at -x, seen from +x.
    } else {
        mesh->triangles = gridded(1, false)->triangles;
        for (TriangleIndices& triangle : mesh->triangles) std::swap(triangle.x, triangle.y);
    }
    add(link(Shape::sphere(0.01), {}, false));
    makeRobot(model, {{0, {}, mesh, {}, {}}});
    Picture shot = picture();
    shot.camera.yaw = shot.camera.pitch = 0;
    CHECK(isRed(draw(shot), {80, 80}));
    CHECK_FALSE(VisualLevels(mesh).closed());
    CHECK(VisualLevels(gridded(1, false)).closed());
}

TEST_CASE_METHOD(Studio, "Carriers and placeholder shapes are not drawn, clicked, framed or measured") {
    add(link(Shape::sphere(1), {}, false));
    for (int i = 0; i < 2; ++i) model.bodies[model.addCarrier("", {})].shape = Shape::sphere(1);
    add(link(Shape::box({0.4, 0.4, 0.4}), {{0, 0, 50}, {}}, true));
    makeRobot(model, {});
    Picture shot = picture();
    shot.look.collisionShapes = GENERATE(false, true);
    CHECK(redPixels(draw(shot)) == 0);
    CHECK_FALSE(pickBody(shot.camera.rayThrough({80, 80}), model, shot.poses, shot.look));
    CHECK(typicalSize(model) == 0.4);
    for (const Ball& ball : subjectOf(model, shot.poses)) CHECK(ball.centre.z == 50);
}

TEST_CASE_METHOD(Studio, "A robot's base is framed with it, and is never glass") {
    add(Shape::box({2, 0.1, 2}), 0, {});
    add(link(Shape::sphere(0.5), {{0, 0, 9}, {}}, true));
    makeRobot(model, {});
    const Picture shot = picture();
    CHECK(isRed(draw(shot), {80, 80}));
    CHECK(pickBody(shot.camera.rayThrough({80, 80}), model, shot.poses, shot.look));
    CHECK(std::ranges::count(subjectOf(model, shot.poses), Vec3{}, &Ball::centre) == 1);
}

TEST_CASE_METHOD(Studio, "A visual has its own colour, a shadow and a highlight, and its mesh is shared and freed") {
    add(link(Shape::sphere(0.01), {}, false));
    {
        const auto mesh = gridded(8, true);
        const Vec3f green{0, 0.6F, 0};
        makeRobot(model,
                  {{0, {3.5 * sunAxes().column[2], {}}, mesh, {}, green}, {0, {{2, 2, 1}, {}}, mesh, {}, green}});
    }
    add(Shape::plane(), 0, {});
    {
        Picture shot = picture();
        shot.camera.distance = 12;
        const Pixel inShade = *shot.camera.project({}), onMesh = *shot.camera.project({2, 2, 1});
        const Image plain = draw(shot);
        CHECK(greenAt(plain, onMesh) > 2 * channelAt(plain, onMesh, 0));
        shot.look.shadows = false;
        shot.highlighted = {0};
        const Image marked = draw(shot);
        CHECK(greenAt(plain, inShade) < 0.75 * greenAt(marked, inShade));
        CHECK(channelAt(marked, onMesh, 0) > channelAt(plain, onMesh, 0) + 40);
        CHECK(renderer->meshesHeld() == 1);

        // The placeholder is far too small to show a turn, but the visuals are not.
        Picture turned = shot;
        turned.poses.edit()[0].orientation = fromRotationVector({0, 0, 0.02});
        CHECK_FALSE(looksSame(shot, turned));
    }
    clear();
    draw(picture());
    CHECK(renderer->meshesHeld() == 0);
}

TEST_CASE("A robot's joint has a sign only when it is chosen, or with the collision shapes") {
    Model model;
    for (const double z : {0.0, 1.0}) model.addBody(link(Shape::sphere(0.5), {{0, 0, z}, {}}, true));
    model.addJoint({JointType::Hinge, 0, 1, {0, 0, 0.5}});
    makeRobot(model, {});
    Picture picture;
    picture.camera.width = picture.camera.height = 600;
    picture.model = std::make_shared<Model>(model);
    picture.poses = {model.info[0].initialPose, model.info[1].initialPose};
    const std::array readings{readJoint(model.joints[0], {}, picture.poses, std::array<Twist, 2>{})};

    addJointStrokes(picture, readings, {}, std::nullopt);
    CHECK(picture.strokes.size() + picture.marks.size() == 0);
    addJointStrokes(picture, readings, {}, 0);
    CHECK_FALSE(picture.marks.empty());
    picture.look.collisionShapes = true;
    addJointStrokes(picture, readings, {}, std::nullopt);
    CHECK_FALSE(picture.strokes.empty());
}

TEST_CASE("The built-in arm has much the same outline as its collision shapes") {
    const Model model = loadScene("arm").model;
    const Robot& arm = *model.robots.at(0);
    CHECK(arm.notes.empty());
    // All else is put out of the way.
    std::vector<Pose> poses(model.bodies.size(), {{0, 0, -100}, {}});
    std::vector<Ball> links;
    for (BodyIndex i = arm.firstBody; i < arm.firstBody + arm.bodyCount; ++i) {
        poses[i] = model.info[i].initialPose;
        links.push_back(drawnBall(model, i, poses[i]));
    }
    Camera camera{{}, 1, GENERATE(0.2, 1.7), 0, 50, 50};
    camera.frame(links);
    int both = 0, either = 0;
    for (int y = 0; y < 50; ++y) {
        for (int x = 0; x < 50; ++x) {
            const auto meets = [&](bool collisionShapes) {
                const auto hit =
                    pickBody(camera.rayThrough({x + 0.5, y + 0.5}), model, poses, {.collisionShapes = collisionShapes});
                return hit && hit->distance < 10;
            };
            const bool seen = meets(false), felt = meets(true);
            both += seen && felt ? 1 : 0;
            either += seen || felt ? 1 : 0;
        }
    }
    CHECK(either > 100);
    CHECK(both > 0.88 * either);
}

TEST_CASE("Links with no colour differ from their parents, and like limbs look alike") {
    Model model;
    for (int i = 0; i < 3; ++i) model.addBody(link(Shape::sphere(0.1), {{1.0 * i, 0, 0}, {}}, true));
    for (const BodyIndex limb : {1, 2}) {
        JointSpec hinge{JointType::Hinge, 0, limb};
        hinge.reduced = true;
        model.addJoint(hinge);
    }
    makeRobot(model, {});
    const std::vector<Vec3f> colors = bodyColors(model, 3);
    CHECK(colors[1] == colors[2]);
    CHECK(colors[1] != colors[0]);
}
