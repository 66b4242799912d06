#include "tests/arm/cell.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <filesystem>
#include <format>
#include <fstream>
#include <nlohmann/json.hpp>

#include "engine/io/scene_reader.h"
#include "engine/io/text_file.h"
#include "engine/model/joint_reading.h"

namespace jostle::test {
namespace {

using Json = nlohmann::json;

const std::string kCellFile = JOSTLE_ASSETS "/scenes/arm.json";

/// Their meshes take longer to read than most tests to run.
std::optional<std::string> readWithoutVisuals(const std::string& path) {
    if (!std::filesystem::is_regular_file(path)) return std::nullopt;
    std::ifstream file(path, std::ios::binary);
    std::string bytes(std::istreambuf_iterator<char>(file), {});
    const std::string_view end = "</visual>";
    for (auto start = bytes.find("<visual>"); start != std::string::npos; start = bytes.find("<visual>")) {
        bytes.erase(start, bytes.find(end, start) + end.size() - start);
    }
    return bytes;
}

JointValues readAll(const Watcher& watcher, Vec3 JointReading::* field) {
    const Simulation& simulation = watcher.simulation;
    JointValues values;
    for (const int joint : watcher.robot().joints) {
        const JointReading reading = readJoint(watcher.model().joints[joint], simulation.jointStates()[joint],
                                               simulation.poses(), simulation.velocities());
        values.push_back((reading.*field).x);
    }
    return values;
}

}  // namespace

Scene cell(const std::string& patch) {
    return readSceneJson(kCellFile, Json::parse(readTextFile(kCellFile)).patch(Json::parse(patch)).dump(),
                         readWithoutVisuals);
}

Scene pandaCell(const std::string& patch) {
    const char* folder = std::getenv("JOSTLE_TEST_DATA");  // NOLINT(concurrency-mt-unsafe)
    const auto file =
        std::filesystem::path(folder != nullptr ? folder : "") / "robots/panda_description/urdf/panda.urdf";
    if (folder == nullptr || !std::filesystem::exists(file))
        SKIP("JOSTLE_TEST_DATA does not name a folder with the Panda");
    Json changes = Json::parse(patch);
    changes.push_back(
        {{"op", "replace"}, {"path", "/robots/0/file"}, {"value", std::filesystem::absolute(file).string()}});
    changes.push_back({{"op", "remove"}, {"path", "/robots/0/positions"}});
    changes.push_back({{"op", "remove"}, {"path", "/arms/0/robot"}});
    return cell(changes.dump());
}

Scene robotScene(const std::string& links, const std::string& arm) {
    const auto files = [&](const std::string&) {
        return std::optional(R"(<robot name="test"><link name="base"/>)" + links + "</robot>");
    };
    return readSceneJson("test.json",
                         R"({"bodies": [], "robots": [{"file": "test.urdf", "base": "fixed"}], "arms": [)" + arm + "]}",
                         files);
}

std::string link(const std::string& name, const std::string& parent, const std::string& type, const std::string& origin,
                 const std::string& axis, const std::string& extra, const Vec3& size) {
    return std::format(R"(<link name="{0}">
        <inertial><origin xyz="0 0 {9}"/><mass value="1"/>
          <inertia ixx="0.001" iyy="0.001" izz="0.0004" ixy="0" ixz="0" iyz="0"/></inertial>
        <collision><origin xyz="0 0 {9}"/><geometry><box size="{6} {7} {8}"/></geometry></collision></link>
        <joint name="{0}" type="{2}"><parent link="{1}"/><child link="{0}"/><origin xyz="{3}"/><axis xyz="{4}"/>{5}</joint>)",
                       name, parent, type, origin, axis, extra, size.x, size.y, size.z, size.z / 2);
}

BodyIndex bodyNamed(const Model& model, const std::string& name) {
    const auto found = std::ranges::find(model.info, name, &BodyInfo::name);
    if (found == model.info.end()) FAIL("no body " << name);
    return static_cast<BodyIndex>(found - model.info.begin());
}

void Watcher::step() {
    const JointValues before = speeds();
    if (simulation.step().blownUp) FAIL("the simulation blew up");
    const JointValues after = speeds(), now = positions();
    bool saturated = false;
    for (int i = 0; i < sizeOf(now); ++i) {
        const int joint = robot().joints[i];
        const JointState& own = simulation.jointStates()[joint];
        saturated = saturated || own.saturated;
        effortShare = std::max(effortShare, std::fabs(own.motorEffort.x) / model().joints[joint].drive.motor.maxEffort);
        speedShare = std::max(speedShare, std::fabs(after[i]) / robot().speedLimits[i]);
        if (arm().axes[i].finger) continue;
        acceleration = std::max(acceleration, std::fabs(after[i] - before[i]) / model().dt);
        trackingError = std::max(trackingError, std::fabs(now[i] - state().positions[i]));
    }
    saturatedSteps += saturated ? 1 : 0;
    std::vector<ContactRecord> contacts;
    simulation.contacts(contacts);
    for (const ContactRecord& contact : contacts) {
        // The interior-point solve leaves a trace of force on contacts that are open.
        const bool touches = contact.gap < 1e-5 || norm(contact.force) > 1e-3;
        if (touches) touched.insert(model().info[contact.a].name + ' ' + model().info[contact.b].name);
    }
}

void Watcher::run(double seconds) {
    runUntil([] { return false; }, seconds);
}

bool Watcher::runUntil(const std::function<bool()>& done, double seconds) {
    for (std::int64_t left = stepsIn(seconds, model().dt); left > 0 && !done(); --left) step();
    return done();
}

bool Watcher::runUntilCycles(int cycles) {
    return runUntil([&] { return state().cycles >= cycles; }, 20.0 * (cycles - state().cycles));
}

void Watcher::command(const std::function<void(ArmCommand&)>& change) {
    SetArm edit{0, state().command};
    change(edit.command);
    simulation.apply(edit);
}

JointValues Watcher::positions() const { return readAll(*this, &JointReading::position); }
JointValues Watcher::speeds() const { return readAll(*this, &JointReading::speed); }

Pose Watcher::tool() const {
    return model().bodies[arm().tool.body].originPose(simulation.poses()[arm().tool.body]) * arm().tool.pose;
}

Pose Watcher::poseOf(const std::string& body) const { return simulation.poses()[bodyNamed(model(), body)]; }

}  // namespace jostle::test
