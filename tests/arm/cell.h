// Scenes with arms, and a watcher that judges them from poses, contacts and efforts alone.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "engine/arm/linkage.h"
#include "engine/io/scene.h"
#include "engine/simulation.h"

namespace jostle::test {

/// The built-in work cell, read from the disk, after a JSON Patch (RFC 6902).
Scene cell(const std::string& patch = "[]");

/// The same with Franka's Panda. It skips the test if the file is not there.
Scene pandaCell(const std::string& patch = "[]");

/// A robot alone in space with a fixed base. `links` is what stands in its URDF's <robot> beside the link "base".
Scene robotScene(const std::string& links, const std::string& arm = "{}");

/// A box of 1 kg on a joint, as URDF. Both are called `name`, and `extra` goes into the joint.
std::string link(const std::string& name, const std::string& parent, const std::string& type, const std::string& origin,
                 const std::string& axis, const std::string& extra = {}, const Vec3& size = {0.03, 0.03, 0.1});

BodyIndex bodyNamed(const Model& model, const std::string& name);

/// Runs the first arm of a scene.
class Watcher {
public:
    explicit Watcher(const Scene& scene) : simulation(scene.model, scene.params) {}

    void step();
    void run(double seconds);

    /// False if `seconds` pass first.
    bool runUntil(const std::function<bool()>& done, double seconds);
    bool runUntilCycles(int cycles);

    void command(const std::function<void(ArmCommand&)>& change);

    [[nodiscard]] const Model& model() const { return simulation.model(); }
    [[nodiscard]] const Arm& arm() const { return *model().arms[0]; }
    [[nodiscard]] const Robot& robot() const { return *model().robots[arm().robot]; }
    [[nodiscard]] const ArmState& state() const { return simulation.arm(0); }
    [[nodiscard]] JointValues positions() const;
    [[nodiscard]] JointValues speeds() const;
    [[nodiscard]] Pose tool() const;
    [[nodiscard]] Pose poseOf(const std::string& body) const;

    Simulation simulation;
    int saturatedSteps = 0;
    double effortShare = 0, speedShare = 0;  ///< The largest of any joint's limit.
    double acceleration = 0;                 ///< The largest of any joint of the limb.
    double trackingError = 0;                ///< The same for its distance from the reference.
    std::set<std::string> touched;           ///< "a b" for each pair of bodies that has pressed on each other.
};

/// For tests that run on both arms. Each is a test of its own, because only the Panda's needs outside data.
struct BuiltIn {};
struct Panda {};

}  // namespace jostle::test
