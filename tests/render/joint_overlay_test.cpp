#include "render/joint_overlay.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "render/sphere_overlay.h"

using namespace jostle;
using namespace jostle::render;

namespace {

/// A bob one metre along x from the origin, where a test ties it to the world.
struct Bob {
    Bob() {
        model.addBody({"bob", Shape::sphere(0.1), 1, 0, {{1, 0, 0}, {}}, {}, {}});
        picture.poses = {model.info[0].initialPose};
        picture.camera.width = picture.camera.height = 500;
    }

    void draw(const JointSpec& spec) {
        const Joint& joint = model.joints[model.addJoint(spec)];
        picture.model = std::make_shared<Model>(model);
        readings = {readJoint(joint, {}, picture.poses, std::vector<Twist>(1))};
        addJointStrokes(picture, readings, {}, std::nullopt);
    }

    /// The largest of `measure` over the ends of the strokes in a colour.
    template <class Measure>
    [[nodiscard]] double most(const Vec3f& color, Measure measure) const {
        double result = -HUGE_VAL;
        for (const Stroke& stroke : picture.strokes) {
            if (stroke.color == color) result = std::max({result, measure(stroke.from), measure(stroke.to)});
        }
        return result;
    }

    Model model;
    Picture picture;
    std::vector<JointReading> readings;
};

JointDrive limitedTo(double low, double high) {
    JointDrive drive;
    drive.limits = {low, high};
    return drive;
}

}  // namespace

TEST_CASE_METHOD(Bob, "A hinge's arc spans the angles that its body can reach") {
    picture.poses.edit()[0] = Pose{{}, fromRotationVector({0, 0, 0.3})} * picture.poses[0];
    draw({JointType::Hinge, kWorld, 0, {}, {}, {0, 0, 1}, limitedTo(-0.2, 0.9)});
    CHECK(std::abs(most(kLimitColor, [](const Vec3& p) { return std::atan2(p.y, p.x); }) - 0.9) < 1e-9);
    CHECK(std::abs(most(kLimitColor, [](const Vec3& p) { return -std::atan2(p.y, p.x); }) - 0.2) < 1e-9);
    CHECK(most(kLimitColor, [](const Vec3& p) { return std::abs(p.z); }) < 1e-12);
}

TEST_CASE_METHOD(Bob, "A slider's rail runs from limit to limit") {
    draw({JointType::Slider, kWorld, 0, {}, {}, {0, 0, 1}, limitedTo(-0.5, 2)});
    CHECK(std::abs(most(kLimitColor, [](const Vec3& p) { return p.z; }) - 2) < 1e-12);
    CHECK(std::abs(most(kLimitColor, [](const Vec3& p) { return -p.z; }) - 0.5) < 1e-12);
}

TEST_CASE_METHOD(Bob, "A slack rope sags, and is drawn at about its length") {
    draw({JointType::Distance, kWorld, 0, {}, {1, 0, 0}, {0, 0, 1}, limitedTo(0, 1.5)});
    double length = 0;
    for (const Stroke& stroke : picture.strokes)
        length += stroke.color == kRopeColor ? norm(stroke.to - stroke.from) : 0;
    CHECK(std::abs(length - 1.5) < 0.06);  // The sag comes from a blend of two limiting cases.
    CHECK(most(kRopeColor, [](const Vec3& p) { return p.z; }) == 0);
}

TEST_CASE_METHOD(Bob, "A joint that has come apart shows its gap, and can be clicked unless it is buried") {
    picture.poses.edit()[0].position.z = -0.25;
    draw({JointType::Ball, kWorld, 0});
    CHECK(most(kJointGapColor, [](const Vec3& p) { return -p.z; }) == 0.25);
    const Pixel handle = *picture.camera.project({0, 0, -0.25});
    CHECK(pickJoint(picture.camera, {handle.x + 3, handle.y}, model.joints, readings, 6, 100) == 0);
    CHECK_FALSE(pickJoint(picture.camera, {handle.x + 9, handle.y}, model.joints, readings, 6, 100));
    CHECK_FALSE(pickJoint(picture.camera, handle, model.joints, readings, 6, 1));
}

TEST_CASE_METHOD(Bob, "Two rolling spheres carry traces of the same length, which stay on them") {
    JointSpec spec{JointType::SphereOnSphere, kWorld, 0};
    spec.spheres = {{}, {}, 0.75, 0.25, true};
    const Joint joint = model.joints[model.addJoint(spec)];
    SphereTrace trace;
    for (int step = 0; step <= 50; ++step) {
        const double angle = 0.02 * step;  // Rolling turns the bob (0.75 + 0.25) / 0.25 times as far.
        picture.poses.edit()[0] = {{std::cos(angle), std::sin(angle), 0}, fromRotationVector({0, 0, 4 * angle})};
        for (int again = 0; again < 2; ++again) trace.follow(joint, picture.poses, 31);
    }
    REQUIRE(trace.points().size() == 31);
    picture.model = std::make_shared<Model>(model);
    addSpheres(picture, joint, trace, {}, {});
    REQUIRE(picture.globes.size() == 2);

    std::array<double, 2> lengths{};
    for (const Stroke& stroke : picture.marks) {
        for (std::size_t side = 0; side < 2 && stroke.inCurve; ++side) {
            const auto off = [&](const Vec3& p) {
                return std::abs(norm(p - picture.globes[side].pose.position) - picture.globes[side].radius);
            };
            if (off(stroke.from) + off(stroke.to) < 1e-12) lengths[side] += norm(stroke.to - stroke.from);
        }
    }
    // On the fixed sphere the trace in the world lies on the sphere's own. Chords fall short of arcs by 0.02 %.
    CHECK(std::abs(lengths[0] - 2 * 0.75 * 0.6) < 2e-4);
    CHECK(std::abs(lengths[1] - 0.75 * 0.6) < 2e-4);
}
