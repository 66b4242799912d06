#include "engine/model/friction_limit.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "tests/engine/worlds.h"

namespace jostle {
namespace {

TEST_CASE("The friction limit that is drawn is the one at which a contact slides") {
    for (const SolverKind solver : {SolverKind::Baseline, SolverKind::Optimizer}) {
        for (const FrictionModel friction : {FrictionModel::Cone, FrictionModel::Directions, FrictionModel::Box}) {
            Params params = test::paramsFor(solver);
            params.friction = friction;
            params.frictionDirections = 5;
            Model model = test::onFloor();
            model.addBody(test::body(Shape::sphere(0.1), 1, {0, 0, 0.1}, {{3, 4, 0}, {}}));
            Simulation world(model, params);
            for (int i = 0; i < 3; ++i) world.step();
            std::vector<ContactRecord> contacts;
            world.contacts(contacts);
            const ContactRecord& contact = contacts.at(0);
            const Vec3 force = contact.force / (contact.friction * dot(contact.force, contact.normal));
            const double along1 = dot(force, contact.tangent1), along2 = dot(force, contact.tangent2);
            const FrictionLimit limit = FrictionLimit::of(params);
            CAPTURE(name(solver), friction, along1, along2);
            CHECK_THAT(limit.usedBy(along1, along2), Catch::Matchers::WithinAbs(1, 1e-3));

            double toCorner = limit.round() ? 0 : HUGE_VAL;
            for (int i = 0; i < limit.corners; ++i) {
                toCorner = std::min(toCorner, std::hypot(limit.corner(i)[0] - along1, limit.corner(i)[1] - along2));
            }
            CHECK(toCorner < 1e-3);
        }
    }
}

}  // namespace
}  // namespace jostle
