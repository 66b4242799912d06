#include "tests/editing/same_scene.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <map>
#include <set>

#include "engine/model/joint_reading.h"

namespace jostle::test {
namespace {

constexpr double kClose = 1e-8;

bool close(double a, double b) { return a == b || std::abs(a - b) <= kClose * std::max(1.0, std::abs(a)); }
bool close(const Vec3& a, const Vec3& b) { return close(a.x, b.x) && close(a.y, b.y) && close(a.z, b.z); }

/// For each body of `a` that is there, its namesake in `b`.
std::vector<std::pair<BodyIndex, BodyIndex>> namesakes(const Model& a, const Model& b) {
    std::map<std::string, BodyIndex> places;
    for (BodyIndex i = 0; i < std::ssize(b.info); ++i) {
        if (!b.info[i].removed) places[b.info[i].name] = i;
    }
    std::vector<std::pair<BodyIndex, BodyIndex>> pairs;
    for (BodyIndex i = 0; i < std::ssize(a.info); ++i) {
        if (a.info[i].removed) continue;
        if (!places.contains(a.info[i].name)) FAIL("the file has no " << a.info[i].name);
        pairs.emplace_back(i, places[a.info[i].name]);
    }
    REQUIRE(pairs.size() == places.size());
    return pairs;
}

/// Of a spin about a skew axis in the world.
double inertiaOf(const Simulation& simulation, BodyIndex body) {
    return kineticEnergy(simulation.model().bodies[body], simulation.poses()[body], {{}, {1, 2, 3}});
}

/// The first thing in which two bodies differ, or nothing.
std::string difference(const Simulation& a, BodyIndex i, const Simulation& b, BodyIndex j) {
    const Body &one = a.model().bodies[i], &other = b.model().bodies[j];
    const Twist &v = a.velocities()[i], &w = b.velocities()[j];
    if (one.shape.type != other.shape.type || one.shape.radius != other.shape.radius ||
        !close(one.shape.halfExtents, other.shape.halfExtents)) {
        return "shape";
    }
    if (one.kinematic != other.kinematic || !close(one.mass, other.mass)) return "mass";
    if (std::abs(inertiaOf(a, i) - inertiaOf(b, j)) > kClose * inertiaOf(a, i)) return "inertia";
    if (!close(a.poses()[i].position, b.poses()[j].position)) return "centre of mass";
    if (!close(rotate(placeOf(a, i).orientation, {1, 2, 3}), rotate(placeOf(b, j).orientation, {1, 2, 3})))
        return "turn";
    // A body on a path has the velocity of the step that it took or will take.
    if (!one.kinematic && !(close(v.linear, w.linear) && close(v.angular, w.angular))) return "velocity";
    return "";
}

void checkSameJoints(const Simulation& a, const Simulation& b) {
    const auto listOf = [](const Model& model) {
        std::multimap<std::pair<std::string, std::string>, int> joints;
        const auto nameOf = [&](BodyIndex body) { return body == kWorld ? "world" : model.info[body].name; };
        for (int i = 0; i < std::ssize(model.joints); ++i) {
            if (!model.joints[i].removed) joints.insert({{nameOf(model.joints[i].a), nameOf(model.joints[i].b)}, i});
        }
        return joints;
    };
    const auto wanted = listOf(a.model()), read = listOf(b.model());
    REQUIRE(wanted.size() == read.size());
    for (auto i = wanted.begin(), j = read.begin(); i != wanted.end(); ++i, ++j) {
        INFO("the joint of " << i->first.first << " and " << i->first.second);
        REQUIRE(i->first == j->first);
        const Joint &one = a.model().joints[i->second], &other = b.model().joints[j->second];
        const JointReading was = readJoint(one, a.jointStates()[i->second], a.poses(), a.velocities());
        const JointReading is = readJoint(other, b.jointStates()[j->second], b.poses(), b.velocities());
        CHECK((one.type == other.type && one.reduced == other.reduced && one.armature == other.armature));
        CHECK((close(was.linearError, is.linearError) && close(was.springEnergy, is.springEnergy)));
        CHECK((one.type == JointType::Ball || close(was.position, is.position)));
        CHECK((one.drive.limits == other.drive.limits && one.drive.friction == other.drive.friction));
        const Motor &m = one.drive.motor, &n = other.drive.motor;
        CHECK(m.mode == n.mode);
        if (m.mode == MotorMode::Off) continue;
        CHECK((close(m.stiffness, n.stiffness) && close(m.damping, n.damping) && m.maxEffort == n.maxEffort));
        CHECK((!a.model().arms.empty() || close(norm(m.target), norm(n.target))));
    }
}

}  // namespace

BodyIndex bodyNamed(const Model& model, const std::string& name) {
    const auto found = std::ranges::find(model.info, name, &BodyInfo::name);
    if (found == model.info.end()) FAIL("there is no " << name);
    return static_cast<BodyIndex>(found - model.info.begin());
}

Pose placeOf(const Simulation& simulation, BodyIndex body) {
    return simulation.model().bodies[body].originPose(simulation.poses()[body]);
}

void checkSameWorld(const Simulation& wanted, const Simulation& read) {
    const Model &a = wanted.model(), &b = read.model();
    CHECK((a.gravity == b.gravity && a.dt == b.dt && wanted.params() == read.params()));
    CHECK((a.arms.size() == b.arms.size() && (a.crowd == nullptr) == (b.crowd == nullptr)));
    std::set<std::pair<int, int>> materials;
    for (const auto& [i, j] : namesakes(a, b)) {
        const std::string what = difference(wanted, i, read, j);
        if (!what.empty()) FAIL(a.info[i].name << " has another " << what);
        if (!a.info[i].carrier) materials.emplace(a.bodies[i].material, b.bodies[j].material);
    }
    for (const auto& [i, j] : materials) {
        for (const auto& [k, l] : materials) {
            INFO(a.materials[i].name << " on " << a.materials[k].name);
            const Surface one = a.surfaceOf(i, k), other = b.surfaceOf(j, l);
            CHECK((one.friction == other.friction && one.restitution == other.restitution &&
                   one.rollingResistance == other.rollingResistance &&
                   one.spinningResistance == other.spinningResistance));
        }
    }
    checkSameJoints(wanted, read);
}

double separation(const Simulation& a, const Simulation& b) {
    double most = 0;
    for (const auto& [i, j] : namesakes(a.model(), b.model())) {
        const Pose apart = inverse(placeOf(a, i)) * placeOf(b, j);
        const double turn = 2 * norm(apart.orientation.v) * boundingRadius(a.model().bodies[i].shape);
        most = std::max(most, norm(apart.position) + turn);
    }
    return most;
}

Scene edited(Scene scene, const Simulation& simulation) {
    scene.model = simulation.model();
    scene.params = simulation.params();
    return scene;
}

std::string realRobot(const std::string& name) {
    const char* folder = std::getenv("JOSTLE_TEST_DATA");  // NOLINT(concurrency-mt-unsafe)
    const auto path = std::filesystem::path(folder == nullptr ? "" : folder) / "robots" / name;
    if (folder == nullptr || !exists(path)) SKIP("JOSTLE_TEST_DATA does not name a folder with robots/" << name);
    return path.string();
}

}  // namespace jostle::test
