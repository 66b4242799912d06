#include "render/overlay.h"

#include <catch2/catch_test_macros.hpp>

#include "render/contact_overlay.h"
#include "render/trail.h"

using namespace jostle;
using namespace jostle::render;

namespace {

/// A ball, listed first, that presses on the floor with 30 N.
struct BallOnFloor {
    BallOnFloor() {
        Model model;
        model.addBody({"ball", Shape::sphere(0.5), 1, 0, {{0, 0, 0.5}, {}}, {}, {}});
        model.addBody({"floor", Shape::plane(), 0, 0, {}, {}, {}});
        picture.poses = {model.info[0].initialPose, {}};
        picture.model = std::make_shared<Model>(model);
        picture.camera.width = picture.camera.height = 500;
    }

    Picture picture;
    std::vector<ContactRecord> contacts{{0, 1, 0, {}, {0, 0, -1}, {1, 0, 0}, {0, -1, 0}, {0, 0, -30}, 0, 0.5, 0}};
};

}  // namespace

TEST_CASE_METHOD(BallOnFloor, "A contact's frame shows its normal and both tangents") {
    addContactStrokes(picture, contacts, {.contacts = true}, {0.25, 1, 1}, 10);
    const auto direction = [&](const Vec3f& color) {
        const auto stroke = std::ranges::find(picture.strokes, color, &Stroke::color);
        REQUIRE(stroke != picture.strokes.end());
        return normalized(stroke->to - stroke->from);
    };
    CHECK(norm(direction(kNormalColor) - contacts[0].normal) < 1e-12);
    CHECK(norm(direction(kTangent1Color) - contacts[0].tangent1) < 1e-12);
    CHECK(norm(direction(kTangent2Color) - contacts[0].tangent2) < 1e-12);
}

TEST_CASE_METHOD(BallOnFloor, "A force arrow is to scale, and shows the force on the moving body") {
    const OverlayScale scale{0.25, 20, 1};
    addContactStrokes(picture, contacts, {.forces = true}, scale, 10);
    REQUIRE(picture.strokes.size() == 1);
    CHECK(norm(picture.strokes[0].to - Vec3{0, 0, 1.5 * scale.forceLength()}) < 1e-12);
}

TEST_CASE_METHOD(BallOnFloor, "Contacts over the limit are counted, not dropped in silence") {
    contacts.resize(7, contacts.front());
    CHECK(addContactStrokes(picture, contacts, {.forces = true}, {0.25, 20, 1}, 4) == 3);
    CHECK(picture.strokes.size() == 4);
}

TEST_CASE_METHOD(BallOnFloor, "Contacts travel with their body, and open ones are not drawn") {
    contacts.push_back({0, 1, 1, {}, {}, {}, {}, {}, 0.003, 0.5, 0});
    std::vector<Pose> moved(picture.poses.begin(), picture.poses.end());
    moved[0].position.x = 2;
    const auto drawn = drawnContacts(contacts, *picture.model, picture.poses, moved);
    REQUIRE(drawn.size() == 1);
    CHECK(drawn[0].position == Vec3{2, 0, 0});
}

TEST_CASE("The force scale is a round number that holds still under small changes") {
    CHECK(referenceForce({0, 430}, 1) == 500);
    CHECK(referenceForce({600}, 500) == 500);
    CHECK(referenceForce({1900}, 500) == 2000);
    CHECK(referenceForce({}, 500) == 500);
}

TEST_CASE("A trail keeps its start and its shape in bounded memory, and does not grow at rest") {
    Trail trail({}, 0.01);
    for (int i = 0; i < 50; ++i) trail.follow({0, 0.001 * (i % 2), 0});
    CHECK(trail.points().size() == 1);
    for (int i = 1; i <= 20000; ++i) trail.follow({0.05 * i, 0, 0});
    const auto points = trail.points();
    CHECK(points.size() <= 400);
    CHECK(points.front() == Vec3{});
    CHECK(points.back().x > 990);
    for (std::size_t i = 1; i < points.size(); ++i) CHECK(points[i].x - points[i - 1].x < 20);
}
