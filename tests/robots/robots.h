// Small robot files, and ways to look at what became of them.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/io/robot/robot_file.h"
#include "engine/model/robot.h"
#include "engine/simulation.h"
#include "tests/io/folder.h"

namespace jostle::test {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

inline std::string inertial(double mass, double moment = 0.001, const std::string& center = "0 0 0") {
    return fmt::format(R"(<inertial><origin xyz="{2}"/><mass value="{0}"/>)"
                       R"(<inertia ixx="{1}" iyy="{1}" izz="{1}" ixy="0" ixz="0" iyz="0"/></inertial>)",
                       mass, moment, center);
}

inline std::string shaped(const std::string& tag, const std::string& shape, const std::string& xyz = "0 0 0") {
    return fmt::format(R"(<{0}><origin xyz="{2}"/><geometry>{1}</geometry></{0}>)", tag, shape, xyz);
}

inline std::string cube(const std::string& xyz = "0 0 0") {
    return shaped("collision", R"(<box size="0.1 0.1 0.1"/>)", xyz);
}

/// Each link and each joint is one line.
inline std::string urdfLink(const std::string& name, const std::string& inside = inertial(1) + cube()) {
    return fmt::format("<link name=\"{}\">{}</link>\n", name, inside);
}

inline std::string limit(double low, double high, double effort = 100) {
    return fmt::format(R"(<limit lower="{}" upper="{}" effort="{}" velocity="2"/>)", low, high, effort);
}

/// It is called "to_" and its child's name.
inline std::string joint(const std::string& type, const std::string& parent, const std::string& child,
                         const std::string& xyz = "0 0 0.2", const std::string& inside = "") {
    return fmt::format(
        R"(<joint name="to_{2}" type="{0}"><parent link="{1}"/><child link="{2}"/><origin xyz="{3}"/>{4}</joint>)"
        "\n",
        type, parent, child, xyz, inside);
}

/// Its contents begin on line 2.
inline std::string urdf(const std::string& inside) { return "<robot name=\"r\">\n" + inside + "</robot>\n"; }

inline Scene openText(const std::string& text, std::optional<bool> floating = {}, const std::string& name = "r.urdf") {
    const Folder folder;
    return loadScene(folder.write(name, text), floating);
}

inline std::string warningsOf(const Scene& scene) {
    std::string all;
    for (const std::string& warning : scene.warnings) all += warning + '\n';
    return all;
}

inline BodyIndex bodyNamed(const Model& model, const std::string& name) {
    const auto found = std::ranges::find(model.info, name, &BodyInfo::name);
    REQUIRE(found != model.info.end());
    return static_cast<BodyIndex>(found - model.info.begin());
}

inline Body bodyOf(const Scene& scene, const std::string& name) {
    return scene.model.bodies[bodyNamed(scene.model, name)];
}

inline int jointNamed(const Model& model, const std::string& name) {
    const auto found = std::ranges::find(model.jointNames, name);
    REQUIRE(found != model.jointNames.end());
    return static_cast<int>(found - model.jointNames.begin());
}

inline Joint jointOf(const Scene& scene, const std::string& name) {
    return scene.model.joints[jointNamed(scene.model, name)];
}

inline bool excludes(const Scene& scene, const std::string& one, const std::string& other) {
    const BodyIndex a = bodyNamed(scene.model, one), b = bodyNamed(scene.model, other);
    return std::ranges::any_of(scene.model.excludedPairs, [&](const auto& pair) {
        return std::minmax(pair.first, pair.second) == std::minmax(a, b);
    });
}

inline Simulation ran(const Scene& scene, double seconds) {
    Simulation simulation(scene.model, scene.params);
    for (auto steps = stepsIn(seconds, scene.model.dt); steps > 0; --steps) simulation.step();
    return simulation;
}

/// Of a body's own frame.
inline Pose poseOf(const Simulation& simulation, const std::string& name) {
    const BodyIndex body = bodyNamed(simulation.model(), name);
    return simulation.model().bodies[body].originPose(simulation.poses()[body]);
}

inline Pose startOf(const Scene& scene, const std::string& name) { return poseOf(ran(scene, 0), name); }

/// How far the body that has moved most is from its start [m].
inline double farthestMove(const Simulation& simulation) {
    double farthest = 0;
    for (std::size_t i = 0; i < simulation.poses().size(); ++i) {
        const double move = norm(simulation.poses()[i].position - simulation.model().info[i].initialPose.position);
        if (!(move <= farthest)) farthest = move;
    }
    return farthest;
}

}  // namespace jostle::test
