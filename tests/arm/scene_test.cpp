#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/arm/cell.h"

namespace jostle::test {
namespace {

using Catch::Matchers::ContainsSubstring;

std::string setting(const std::string& path, const std::string& value) {
    const bool isElement = path.ends_with("/0");
    return std::string(R"([{"op": ")") + (isElement ? "replace" : "add") + R"(", "path": ")" + path +
           R"(", "value": )" + value + "}]";
}

}  // namespace

TEST_CASE("the built-in scene is the file on the disk") {
    const Scene embedded = loadScene("arm");
    CHECK(embedded.warnings.empty());
    CHECK(embedded.model.robots[0]->notes.empty());
    CHECK_FALSE(embedded.model.robots[0]->visuals.empty());
    Watcher one(embedded), other(cell());
    one.run(1);
    other.run(1);
    CHECK(one.simulation.stateHash() == other.simulation.stateHash());
}

TEST_CASE("a bad arm is refused with its place and the cause") {
    const auto [path, value, cause] = GENERATE(table<std::string, std::string, std::string>({
        {"/arms", "3", "arms"},
        {"/arms/0/robot", R"("arn")", R"(unknown robot "arn". Did you mean "arm"?)"},
        {"/arms/0/tool", R"("tol")", R"(unknown link "tol". Did you mean "tool"?)"},
        {"/arms/0/tool", R"("base")", "no joint moves the tool"},
        {"/arms/0/tool", R"("forearm")", "a task needs a gripper"},
        {"/arms/0/grip_force", "0", "grip_force"},
        {"/arms/0/grip_force", "500", "at most 63 N"},
        {"/arms/0/task/0/object", R"("stel")", R"(Did you mean "steel"?)"},
        {"/arms/0/task/0/object", R"("wall")", "cannot be picked up"},
        {"/arms/0/task/0/object", R"("forearm")", "must be loose"},
        {"/arms/0/task/0/to", "[1, 2]", "task[0].to"},
        {"/arms/0/task/0", "{}", "object"},
        {"/arms/-", "{}", "drives this robot already"},
        {"/robots/0/base", R"("floating")", "needs a fixed base"},
        {"/robots", "[]", "the scene has none"},
    }));
    CHECK_THROWS_WITH(cell(setting(path, value)), ContainsSubstring("arm.json") && ContainsSubstring(cause));
}

TEST_CASE("a transfer that cannot be done gets a warning") {
    const auto [path, value, cause] = GENERATE(table<std::string, std::string, std::string>({
        {"/bodies/8/shape/size", "[0.1, 0.1, 0.052]", "too wide"},
        {"/bodies/8/mass", "20", "too heavy"},
        {"/arms/0/task/0/to", "[3, 0, 0]", "reaches about 1.2 m"},
        {"/arms/0/task/0/to", "[-0.5, 0, 1.6]", "nothing lies beneath"},
    }));
    const Scene scene = cell(setting(path, value));
    REQUIRE_FALSE(scene.warnings.empty());
    CHECK_THAT(scene.warnings[0], ContainsSubstring("task[0]") && ContainsSubstring(cause));
}

TEST_CASE("each pad presses with the grip force, whatever the tool frame") {
    Watcher watcher(cell(R"([{"op": "add", "path": "/arms/0/grip_force", "value": 30},
                             {"op": "add", "path": "/arms/0/tool", "value": "flange"}])"));
    CHECK(watcher.arm().tool.name == "flange");
    REQUIRE(watcher.runUntil([&] { return watcher.poseOf("steel").position.z > 0.85; }, 10));
    std::vector<ContactRecord> contacts;
    watcher.simulation.contacts(contacts);
    double pressing = 0;
    for (const ContactRecord& contact : contacts) {
        if (contact.a == watcher.state().held || contact.b == watcher.state().held)
            pressing += dot(contact.force, contact.normal);
    }
    CHECK_THAT(pressing, Catch::Matchers::WithinRel(2 * 30.0, 0.02));
}

}  // namespace jostle::test
