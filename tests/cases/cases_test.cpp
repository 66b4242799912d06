// Scenes with known right answers. The optimizer must pass each on its defaults, however the scene is told.
#include <algorithm>
#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>

#include "engine/io/scene_reader.h"
#include "engine/io/text_file.h"
#include "engine/simulation.h"
#include "tests/cases/variant.h"

using namespace jostle;
using test::Variant;
namespace fs = std::filesystem;

namespace {

std::vector<Variant> standardVariants() {
    const Quat askew = fromRotationVector({0.7, -1.9, 1.1}), quarterTurn = fromRotationVector({0, 0, kPi / 2});
    const double root = std::sqrt(10.0);
    return {
        {.name = "as_written"},
        {.name = "turned_about_z", .turn = fromRotationVector({0, 0, 0.6})},
        {.name = "y_up", .turn = fromRotationVector({-kPi / 2, 0, 0})},
        {.name = "turned_askew", .turn = askew},
        {.name = "moved", .shift = {-7300.3, 2100.7, 450.1}},
        {.name = "mirrored", .mirrored = true, .turn = quarterTurn},
        {.name = "reversed", .reversed = true},
        {.name = "small_with_weak_gravity", .length = 0.1},
        {.name = "large_with_strong_gravity", .length = 10},
        {.name = "small_and_quick", .length = 0.1, .time = 1 / root, .mass = 1e-3},
        {.name = "large_and_slow", .length = 10, .time = root, .mass = 1e3},
        {.name = "light", .mass = 1e-3},
        {.name = "heavy", .mass = 1e3},
        {"all_at_once", true, 0.3, 1.7, 40, conjugate(askew) * quarterTurn, {12.3, -45.6, 7.8}, true},
    };
}

std::vector<Variant> randomVariants(int count) {
    std::mt19937 random(Catch::getSeed());
    const auto spread = [&] { return 2.0 * static_cast<double>(random()) / std::mt19937::max() - 1; };
    const auto vector = [&](double size) { return size * Vec3{spread(), spread(), spread()}; };
    std::vector<Variant> variants;
    for (int i = 0; i < count; ++i) {
        const double length = std::pow(20, spread()), time = std::sqrt(length) * std::pow(3, spread());
        variants.push_back({"random" + std::to_string(i), spread() > 0, length, time, std::pow(1e5, spread()),
                            fromRotationVector(vector(kPi)), vector(1e4), spread() > 0});
    }
    return variants;
}

BodyIndex bodyNamed(const Model& model, const std::string& name) {
    return static_cast<BodyIndex>(std::ranges::find(model.info, name, &BodyInfo::name) - model.info.begin());
}

/// Runs the changed scene, and gives each of the original's expectations its value in the original's terms.
std::vector<double> measure(const Scene& original, const Scene& changed, const Variant& variant) {
    Simulation simulation(changed.model);
    std::vector<double> values(original.expectations.size());
    const std::int64_t steps = stepsIn(original.duration, original.model.dt);
    for (std::int64_t step = 0; step <= steps; ++step) {
        if (step > 0 && simulation.step().blownUp) std::ranges::fill(values, NAN);
        if (std::isnan(values[0])) break;
        for (std::size_t k = 0; k < values.size(); ++k) {
            const Expectation& expectation = original.expectations[k];
            const BodyInfo& info = original.model.info[expectation.body];
            const BodyIndex i = bodyNamed(changed.model, info.name);
            const Body& body = changed.model.bodies[i];
            const Pose& pose = simulation.poses()[i];
            const double value = valueOf(
                expectation.field, original.model.bodies[expectation.body].originPose(info.initialPose).position,
                variant.originalPoint(body.originPose(pose).position),
                variant.originalVelocity(body.originVelocity(pose, simulation.velocities()[i])));
            values[k] = step == 0 ? value : combined(expectation.at, values[k], value);
        }
    }
    return values;
}

/// One line for each expectation that its value misses.
std::string misses(const Scene& scene, std::span<const double> values) {
    std::ostringstream out;
    for (std::size_t k = 0; k < values.size(); ++k) {
        const Expectation& check = scene.expectations[k];
        if (values[k] >= check.low && values[k] <= check.high) continue;
        out << '\n'
            << scene.model.info[check.body].name << ' ' << kQuantityNames[static_cast<int>(check.field)] << ' '
            << kMomentNames[static_cast<int>(check.at)] << " = " << values[k] << ", not " << check.low << " to "
            << check.high << ". " << check.what;
    }
    return out.str();
}

void checkEveryVariant(const fs::path& file, const std::vector<Variant>& variants) {
    const std::string text = readTextFile(file);
    const Scene original = readSceneJson(file, text);
    REQUIRE_FALSE(original.expectations.empty());
    CHECK(original.warnings.empty());
    CHECK(original.params == Params{});
    for (const Variant& variant : variants) {
        const std::string name = file.stem().string() + "." + variant.name, changed = variant.apply(text);
        const std::string missed = misses(original, measure(original, readSceneJson(name, changed), variant));
        INFO(name << missed);
        CHECK(missed.empty());
        if (const char* folder = std::getenv("JOSTLE_SAVE_FAILED"); folder != nullptr && !missed.empty()) {
            std::ofstream(fs::path(folder) / (name + ".json")) << changed;
        }
    }
}

/// Each file is a section, so `case_tests -c NAME` runs one alone.
void checkFolder(const fs::path& folder, const std::vector<Variant>& variants = standardVariants()) {
    const std::set<fs::path> files(fs::directory_iterator(folder), fs::directory_iterator{});
    REQUIRE_FALSE(files.empty());
    for (const fs::path& file : files) {
        DYNAMIC_SECTION(file.stem().string()) { checkEveryVariant(file, variants); }
    }
}

void checkKindred(const char* topic) { checkFolder(fs::path(JOSTLE_KINDRED_SCENES) / topic); }

bool passes(const Scene& scene, SolverKind solver) {
    Simulation simulation(scene.model, {.solver = solver});
    Checker checker(scene.expectations, simulation, scene.duration);
    while (!checker.finished()) {
        if (simulation.step().blownUp) checker.abandon();
        checker.observe(simulation);
    }
    return checker.count(Verdict::Failed) == 0;
}

}  // namespace

TEST_CASE("known answers: the pitfalls") { checkFolder(JOSTLE_PITFALLS); }
TEST_CASE("known answers: friction") { checkKindred("friction"); }
TEST_CASE("known answers: impacts") { checkKindred("impacts"); }
TEST_CASE("known answers: fast bodies") { checkKindred("fast"); }
TEST_CASE("known answers: stacks and overlaps") { checkKindred("stacks"); }
TEST_CASE("known answers: spin") { checkKindred("spin"); }
TEST_CASE("known answers: seams") { checkKindred("seams"); }
TEST_CASE("known answers: joints") { checkKindred("joints"); }
TEST_CASE("known answers: drives and kinematic bodies") { checkKindred("drives"); }

TEST_CASE("known answers with the joints in reduced coordinates") {
    std::set<fs::path> files(fs::directory_iterator(JOSTLE_PITFALLS), {});
    files.insert(fs::recursive_directory_iterator(JOSTLE_KINDRED_SCENES), {});
    int run = 0;
    for (const fs::path& file : files) {
        // Blows on trees are dealt at once and not in turn, which docs/joints.md gives as a limit.
        if (fs::is_directory(file) || file.stem() == "hanging_cradle") continue;
        Scene scene = readSceneJson(file, readTextFile(file));
        for (Joint& joint : scene.model.joints) {
            joint.reduced = joint.type != JointType::Distance && joint.type != JointType::SphereOnSphere;
        }
        if (std::ranges::none_of(scene.model.joints, &Joint::reduced)) continue;
        const std::string missed = misses(scene, measure(scene, scene, {}));
        INFO(file.stem() << missed);
        CHECK(missed.empty());
        ++run;
    }
    CHECK(run >= 90);
}

// A search for faults, which CTest leaves out: `case_tests [random]`.
TEST_CASE("known answers in random variants", "[.random]") {
    checkFolder(JOSTLE_PITFALLS, randomVariants(100));
    for (const fs::path& topic : fs::directory_iterator(JOSTLE_KINDRED_SCENES)) checkFolder(topic, randomVariants(10));
}

TEST_CASE("every built-in scene meets its expectations") {
    for (const BuiltinScene& builtin : builtinScenes()) {
        if (builtin.huge) continue;
        const Scene scene = loadScene(std::string(builtin.name));
        INFO(builtin.name);
        if (!scene.expectations.empty()) CHECK(passes(scene, SolverKind::Optimizer));
    }
}

TEST_CASE("known answers under the exact solver") {
    std::set<fs::path> files(fs::directory_iterator(JOSTLE_PITFALLS), {});
    files.insert(fs::recursive_directory_iterator(JOSTLE_KINDRED_SCENES), {});
    for (const fs::path& file : files) {
        if (fs::is_directory(file)) continue;
        INFO(file.stem());
        CHECK(passes(readSceneJson(file, readTextFile(file)), SolverKind::Exact));
    }
}

TEST_CASE("each pitfall says truly whether the baseline passes it") {
    int pitfalls = 0;
    for (const BuiltinScene& builtin : builtinScenes()) {
        if (builtin.category != "Known pitfalls") continue;
        INFO(builtin.name);
        CHECK(passes(loadScene(std::string(builtin.name)), SolverKind::Baseline) == builtin.baselinePasses.value());
        ++pitfalls;
    }
    CHECK(pitfalls == std::distance(fs::directory_iterator(JOSTLE_PITFALLS), {}));
}
