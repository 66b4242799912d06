#include "render/picking.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "render/scenery.h"

using namespace jostle;
using namespace jostle::render;

TEST_CASE("A click meets a body where its shape is, not at its centre of mass, and goes through a bin's near wall") {
    Model model;
    const std::vector<CompoundPart> bin{{Shape::box({2, 0.1, 2}), {{0, -1, 0}, {}}},
                                        {Shape::box({2, 2, 0.1}), {{0, 0, -1}, {}}}};
    model.addBody({"bin", Shape::compoundOf(bin), 0, 0, {}, {}, {}});
    BodySpec loaded{"loaded", Shape::box({1, 1, 1}), 1, 0, {}, {}, {}};
    loaded.centerOfMass = {0, 0.4, 0};
    model.addBody(loaded);
    const std::vector poses{model.info[0].initialPose, model.info[1].initialPose};

    const BodyHit hit = pickBody({{0, -5, 0}, {0, 1, 0}}, model, poses, {}).value();
    CHECK(hit.body == 1);
    CHECK(std::abs(hit.distance - 4.5) < 1e-12);
    CHECK(pickBody({{0, -5, 0}, {0, 1, 0}}, model, poses, {.glassWalls = false}).value().body == 0);
    CHECK(pickBody({{0.8, 0, 5}, {0, 0, -1}}, model, poses, {}).value().body == 0);
}

TEST_CASE("A click takes the nearest body, through a glass wall but not through a table") {
    Model model;
    const auto add = [&](const Shape& shape, double mass, const Vec3& position) {
        return model.addBody({"", shape, mass, 0, {position, {}}, {}, {}});
    };
    add(Shape::sphere(0.2), 1, {0, 1, 0});
    const BodyIndex near = add(Shape::sphere(0.2), 1, {0, 0, 0});
    const BodyIndex wall = add(Shape::box({3, 0.5, 3}), 0, {0, -1, 0});
    const BodyIndex table = add(Shape::box({3, 3, 0.1}), 0, {0, 0, 2});
    std::vector<Pose> poses(model.info.size());
    std::ranges::transform(model.info, poses.begin(), &BodyInfo::initialPose);

    const Ray sideways{{0, -5, 0}, {0, 1, 0}};
    CHECK(pickBody(sideways, model, poses, {}).value().body == near);
    CHECK(pickBody(sideways, model, poses, {.glassWalls = false}).value().body == wall);
    CHECK(pickBody({{0, 0, 5}, {0, 0, -1}}, model, poses, {}).value().body == table);
    CHECK_FALSE(pickBody({{9, 0, 5}, {0, 0, -1}}, model, poses, {}));
}

TEST_CASE("A click takes the nearest contact, and one in plain sight before a buried one") {
    const Camera camera{{}, 5, 0, 0.2, 400, 400};
    std::vector<ContactRecord> contacts(2);
    contacts[0].position = camera.unproject({201, 200}, 8);
    contacts[1].position = camera.unproject({205, 200}, 4);
    CHECK(pickContact(camera, {200, 200}, contacts, 9, 100) == &contacts.front());
    CHECK(pickContact(camera, {200, 200}, contacts, 9, 6) == &contacts.back());
    CHECK(pickContact(camera, {200, 220}, contacts, 9, 100) == nullptr);
}
