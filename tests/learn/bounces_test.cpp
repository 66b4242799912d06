#include "engine/learn/bounces.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/impact/finite_element_impact.h"
#include "engine/io/scene_reader.h"
#include "engine/io/scene_writer.h"
#include "engine/learn/drop_tests.h"
#include "engine/learn/impact_cases.h"
#include "engine/learn/model_file.h"
#include "tests/engine/worlds.h"
#include "tests/io/folder.h"

namespace jostle {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;
using test::kGravity;

const std::string kRubber = R"("preset": "rubber")", kSteel = R"("preset": "steel")";

/// Body 1 is the ball, 1 m above the floor.
std::string dropText(const std::string& ball, const std::string& floor, const std::string& more = "") {
    return R"({"materials": {"ball": {)" + ball + R"(}, "floor": {)" + floor + "}}, " + more + R"( "bodies": [
        {"static": true, "material": "floor", "shape": {"type": "plane"}},
        {"material": "ball", "position": [0, 0, 1.05], "shape": {"type": "sphere", "radius": 0.05}}]})";
}

Model drop(const std::string& ball, const std::string& floor, const std::string& more = "") {
    return readSceneJson("s.json", dropText(ball, floor, more)).model;
}

void run(Simulation& world, int steps) {
    for (int i = 0; i < steps; ++i) world.step();
}

/// The height of the first bounce over that of the fall, from the ball's energy just after it.
double bounceShare(Simulation world) {
    const double height = world.poses()[1].position.z - 0.05;
    run(world, static_cast<int>(std::sqrt(2 * height / kGravity) / world.model().dt) + 2);
    return (world.poses()[1].position.z - 0.05 + squaredNorm(world.velocities()[1].linear) / (2 * kGravity)) / height;
}

int placeOf(std::string_view a, std::string_view b) {
    const RestitutionTable& table = shippedModel()->restitution;
    return static_cast<int>(table.findPair(a, b) - table.pairs.data());
}

double lawAt(std::string_view a, std::string_view b, double speed, double share) {
    return shippedModel()->restitution.findPair(a, b)->law.at(speed, share);
}

TEST_CASE("A dropped ball bounces as high as the finite elements say, under both solvers") {
    for (const SubstancePair& pair : {SubstancePair{0, 0}, {6, 0}, {0, 6}, {4, 3}, {7, 2}}) {
        const auto preset = [&](int end) { return R"("preset": ")" + std::string(substances()[pair[end]].name) + '"'; };
        for (const double height : {0.1, 2.0}) {
            Model model = drop(preset(0), preset(1));
            model.info[1].initialPose.position.z = height + 0.05;
            const ImpactCase onHeaviest{0, 0.1, 200, -std::sqrt(2 * kGravity * height)};
            const double wanted = impact::simulateImpact(impactOf(onHeaviest, pair)).restitution;
            for (const SolverKind solver : {SolverKind::Baseline, SolverKind::Optimizer}) {
                CAPTURE(preset(0), preset(1), height, name(solver));
                CHECK_THAT(std::sqrt(bounceShare(Simulation(model, test::paramsFor(solver)))), WithinAbs(wanted, 0.02));
            }
        }
    }
}

TEST_CASE("A law applies only where a scene selects a preset and states no restitution") {
    const double speed = std::sqrt(2 * kGravity);
    const auto restitution = [](const Model& model) { return std::sqrt(std::abs(bounceShare(Simulation(model)))); };
    CHECK_THAT(restitution(drop(kRubber, kSteel)), WithinAbs(lawAt("rubber", "steel", speed, 0), 1e-4));
    CHECK_THAT(restitution(drop(kSteel, kRubber)), WithinAbs(lawAt("rubber", "steel", speed, 1), 1e-4));
    CHECK_THAT(restitution(drop(kRubber, "")), WithinAbs(lawAt("rubber", "rubber", speed, 0.5), 1e-4));
    CHECK_THAT(restitution(drop(kRubber + R"(, "restitution": 0.3)", kSteel)), WithinAbs(0.3, 1e-4));
    CHECK_THAT(restitution(drop(kRubber, R"("restitution": 0.3)")), WithinAbs(0.3, 1e-4));
    CHECK(restitution(drop(kRubber + R"(, "restitution": 0)", kSteel)) < 0.01);
    CHECK(restitution(drop("", "")) < 0.01);
    CHECK_THAT(restitution(drop(kRubber, kSteel,
                                R"("material_pairs": [{"materials": ["floor", "ball"], "restitution": 0.2}],)")),
               WithinAbs(0.2, 1e-4));

    const Model named = readSceneJson("s.json", R"({"materials": {"steel": {}}, "bodies": []})").model;
    CHECK(named.surfaceOf(1, 1).restitution == 0);
}

TEST_CASE("A preset gives the friction and the density that a scene leaves out") {
    const Model model = drop(kSteel + R"(, "friction": 0.1)", R"("preset": "Rubber")");
    CHECK_THAT(model.bodies[1].mass, WithinRel(7850 * 4.18879 * 0.05 * 0.05 * 0.05, 1e-5));
    CHECK(model.materials[1].friction == 0.1);
    CHECK(model.materials[2].friction == 1);
    CHECK(drop("", kSteel).bodies[1].mass == 1);
    CHECK_THROWS_WITH(drop(R"("preset": "steal")", ""), ContainsSubstring(R"(Did you mean "steel"?)"));
}

TEST_CASE("A plain run learns nothing, and so does not drift") {
    Model model = loadScene("materials").model;
    test::Random random(3);
    for (int i = 0; i < 12; ++i) {
        BodySpec body =
            test::body(random.shape(), 1, {0.1 * i - 0.6, 0, 1.6 + 0.45 * i}, {random.vector(1), random.vector(9)});
        body.material = 1 + i % 8;
        model.addBody(body);
    }
    Params frozen;
    frozen.learning = false;
    Simulation world(model), still(model, frozen);
    run(world, 240);
    run(still, 240);
    int bounces = 0;
    for (const BounceMemory& pair : world.bounces()) {
        bounces += pair.simulated;
        CHECK(pair.shift == 0);
    }
    CHECK(bounces > 20);
    CHECK(still.bounces().empty());
}

TEST_CASE("Taught bounces move their pair's restitution, while learning is on") {
    Model model = drop(kRubber, kSteel);
    model.gravity = {};
    Simulation world(model);
    const int pair = placeOf("rubber", "steel");
    const double speed = std::sqrt(2 * kGravity);
    world.apply(TeachBounce{pair, speed, 0.5 * speed});

    SECTION("by three gradient steps of 0.01 in each step") {
        world.step();
        const double best = (0.5 - lawAt("rubber", "steel", speed, 0)) * speed * speed / (speed * speed + 1e-2);
        CHECK_THAT(world.bounces()[0].shift, WithinRel(best * (1 - 0.98 * 0.98 * 0.98), 1e-9));
    }
    SECTION("until a drop matches them") {
        run(world, 200);
        world.apply(SetGravity{{0, 0, -kGravity}});
        CHECK_THAT(bounceShare(world), WithinAbs(0.25, 0.001));
    }
    SECTION("also at speeds at which undivided steps would diverge") {
        for (int i = 0; i < 50; ++i) world.apply(TeachBounce{pair, 10, 3});
        run(world, 200);
        CHECK_THAT(lawAt("rubber", "steel", 10, 0) + world.bounces()[0].shift, WithinAbs(0.3, 0.002));
    }
    SECTION("but not while it is off") {
        Params frozen;
        frozen.learning = false;
        world.setParams(frozen);
        run(world, 10);
        CHECK(world.bounces()[0].shift == 0);
    }
    SECTION("and they are part of the state") {
        CHECK(world.stateHash() != Simulation(model).stateHash());
        run(world, 5);
        Simulation copy = world.checkpoint();
        run(world, 5);
        run(copy, 5);
        CHECK(copy.stateHash() == world.stateHash());
    }
    SECTION("unless they make no sense") {
        CHECK_THROWS_AS(world.apply(TeachBounce{pair, 1, 2}), std::invalid_argument);
        CHECK_THROWS_AS(world.apply(TeachBounce{pair, 0, 0}), std::invalid_argument);
        CHECK_THROWS_AS(world.apply(TeachBounce{1000, 1, 0.5}), std::invalid_argument);
    }
}

TEST_CASE("Online restitution is the same on any number of threads") {
    Model model = loadScene("materials").model;
    for (int i = 0; i < 600; ++i) {
        BodySpec body =
            test::body(Shape::sphere(0.05), 1, {0.3 * (i % 30), 1 + 0.3 * (i - i % 30) / 30, 0.1 + 1e-4 * i});
        body.material = 1 + i % 8;
        model.addBody(body);
    }
    const auto hashOn = [&](int threads) {
        Simulation world(model);
        world.apply(TeachBounce{placeOf("rubber", "steel"), 1, 0.4});
        const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
        tbb::task_arena(threads).execute([&] { run(world, 30); });
        CHECK(world.bounces().size() == 8);
        return world.stateHash();
    };
    CHECK(hashOn(1) == hashOn(4));
}

TEST_CASE("A saved scene keeps its presets, its masses and its trained model") {
    const test::Folder folder, elsewhere;
    TrainedModel mine = *shippedModel();
    std::vector<std::string> warnings;
    fitDropTests(readDropTests("d.csv", "ball,floor,drop,bounce\nfoam,steel,1,0.09\n", warnings), mine.restitution,
                 warnings);
    const std::string named = R"("trained_model": ")" +
                              std::filesystem::path(folder.write("m.json", writeModel(mine))).filename().string() +
                              "\",";
    const std::string foam = R"("preset": "foam")";
    Scene scene = loadScene(folder.write("s.json", dropText(foam, kSteel, named)));
    CHECK(scene.warnings.empty());
    CHECK_THAT(bounceShare(Simulation(scene.model)), WithinAbs(0.09, 1e-4));
    CHECK_THAT(loadScene(folder.write("t.json", dropText(foam, kRubber, named))).warnings.at(0),
               ContainsSubstring("no law for rubber on foam"));

    Simulation world(scene.model);
    world.apply(SetBodyMaterial{1, {.name = "dead", .preset = "cork", .restitutionStated = true}});
    scene.model = world.model();
    CHECK(writeScene(elsewhere / "s.json", scene).empty());
    const Model saved = loadScene(elsewhere / "s.json").model;
    CHECK(*saved.trained == mine);
    CHECK(saved.bodies[1].mass == scene.model.bodies[1].mass);
    CHECK(saved.materials[saved.bodies[1].material].preset == "cork");
    CHECK(saved.materials[saved.bodies[1].material].statesRestitution());
    CHECK(!saved.materials[saved.bodies[0].material].statesRestitution());
}

}  // namespace
}  // namespace jostle
