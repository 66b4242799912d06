#include <fmt/format.h>

#include <algorithm>

#include "engine/io/builtin/scenarios.h"
#include "engine/io/builtin/scene_builder.h"
#include "engine/io/dice.h"

namespace jostle {
namespace {

using builtin::gradient;
using builtin::rotation;
using builtin::SceneBuilder;
using enum Scenario::Layout;

constexpr double kGravity = 9.81;  ///< [m/s^2]
constexpr double kDensity = 400;   ///< Of the lightest body, over the cube of its size [kg/m^3].

// Sequential impulses tear nearly any chain of thin links apart at 60 Hz, which would leave nothing to compare.
constexpr double kLinkRadius = 0.25;  ///< As a share of its length.
constexpr double kChainStep = 1.0 / 120;

/// Builds one scenario. Bodies are coloured by mass, from teal for the lightest to coral for the heaviest.
class Staging {
public:
    explicit Staging(const Scenario& scenario)
        : s_(scenario),
          scene_(s_.layout == Poured ? kPileSeconds : kScenarioSeconds, s_.friction, s_.restitution),
          dice_{s_.seed, 1} {
        scene_.addFloor();
    }

    Scene build() {
        if (s_.family == "chains") return chain();
        return s_.layout == Stacked ? wall() : bin();
    }

private:
    /// The first is the lightest and the last the heaviest, so that the scene has its whole mass ratio.
    double heavinessOf(int index) {
        if (index == 0) return 0;
        return index == s_.count - 1 ? 1 : dice_.between(0, 1) * dice_.between(0, 1);
    }

    [[nodiscard]] double massAt(double heaviness) const {
        return kDensity * s_.size * s_.size * s_.size * (1 + (s_.massRatio - 1) * heaviness);
    }

    BodyIndex add(int index, const Shape& shape, const Pose& pose, double heaviness, const Vec3& velocity = {}) {
        return scene_.add(fmt::format("body{}", index), shape, pose, massAt(heaviness), gradient(heaviness), velocity);
    }

    Shape looseShape() {
        if (s_.layout == Poured) return Shape::sphere(s_.size / 2);
        if (s_.family == "spheres") return Shape::sphere(s_.size * dice_.between(0.35, 0.5));
        return Shape::box(s_.size * Vec3{dice_.between(0.7, 1), dice_.between(0.5, 0.9), dice_.between(0.3, 0.7)});
    }

    /// A false floor, which tosses the pile up and sideways. Returns the height of its top.
    double addShaker(double inner) {
        constexpr double kAcceleration = 25, kPeriod = 5;  // [m/s^2], [s]
        const Vec3 way = s_.size * Vec3{0.8, 0.3, 0.6};
        const double stroke = std::sqrt(6 * norm(way) / kAcceleration);  // A smooth one peaks at 6 way / stroke^2.
        const double width = inner + 1.8 * s_.size;
        scene_.addKinematic("shaker", Shape::box({width, width, s_.size}), {}, {},
                            {{{kPeriod - 2 * stroke, {}}, {kPeriod - stroke, {way, {}}}, {kPeriod, {}}}, true});
        return s_.size / 2;
    }

    Scene bin() {
        const double pitch = s_.size * (s_.family == "boxes" ? 1.6 : 1.15), slack = 0.03 * s_.size;
        const double side = s_.layout == Poured ? std::sqrt(s_.count / 8.0) : 0.85 * std::cbrt(s_.count);
        const int across = std::max(2, static_cast<int>(std::lround(side))), perLayer = across * across;
        const int layers = (s_.count + perLayer - 1) / perLayer;
        const double inner = (across + 0.5) * pitch, top = layers * pitch;
        scene_.addBin(inner, inner, s_.size, top + 2 * s_.size + s_.speed * s_.speed / (2 * kGravity));
        const double bottom = s_.layout == Shaken ? addShaker(inner) : 0;
        Vec3 shift;
        for (int i = 0; i < s_.count; ++i) {
            const int layer = i / perLayer, row = i % perLayer / across, column = i % across;
            if (i % perLayer == 0) shift = scaled(dice_.inCube(pitch / 4), {1, 1, 0});
            const Vec3 cell{row - (across - 1) / 2.0, column - (across - 1) / 2.0, layer + 0.55 + bottom / pitch};
            const Pose pose{pitch * cell + shift + dice_.inCube(slack), fromRotationVector(dice_.inCube(2))};
            Vec3 heading = dice_.inCube(1);
            heading.z = -std::abs(heading.z);
            const Shape shape = looseShape();
            add(i, shape, pose, heavinessOf(i), (s_.speed / norm(heading)) * heading);
        }
        return scene_.seenFrom(std::max(inner, top) * Vec3{1.3, -2.4, 1.7}, {0, 0, 0.25 * top});
    }

    Scene wall() {
        const Vec3 brick = s_.size * Vec3{1, 0.7, 0.6};
        int base = 1;
        while (base * (base + 1) / 2 < s_.count - 1) ++base;
        int index = 0;
        for (int row = 0; index < s_.count - 1; ++row) {
            for (int i = 0; i < base - row && index < s_.count - 1; ++i, ++index) {
                const Vec3 place{(i - (base - row - 1) / 2.0) * 1.08 * brick.x, 0, (row + 0.5) * brick.z};
                const Quat turn = rotation({0, 0, 1}, dice_.between(-0.03, 0.03));
                add(index, Shape::box(brick), {place, turn}, heavinessOf(index));
            }
        }
        // So near that it falls by half a brick on its way, or less.
        const double flight = std::min(s_.speed * std::sqrt(brick.z / kGravity), 3 * s_.size);
        const Vec3 start{dice_.between(-0.5, 0.5) * brick.x, -brick.y - flight, 2 * brick.z};
        add(index, Shape::box(brick), {start, {}}, 1, {0, s_.speed, 0});
        return scene_.seenFrom(base * s_.size * Vec3{1.0, -2.0, 0.9}, {0, 0, 0.25 * base * brick.z});
    }

    /// Level along x from `start`, with ball joints, and a ball as the last link. Returns the first link.
    BodyIndex addLinks(int first, const Vec3& start) {
        const double radius = kLinkRadius * s_.size;
        const auto firstBody = static_cast<BodyIndex>(scene_.model().bodies.size());
        for (int i = 0; i < s_.count - first; ++i) {
            const bool last = first + i == s_.count - 1;
            const Vec3 end = start + Vec3{i * s_.size, 0, 0};
            const BodyIndex link =
                add(first + i, last ? Shape::sphere(s_.size / 2) : Shape::capsule(radius, s_.size - 2 * radius),
                    {end + Vec3{s_.size / 2, 0, 0}, rotation({0, 1, 0}, kPi / 2)}, last ? 1 : 0);
            if (i > 0) scene_.model().addBallJoint(link - 1, link, end);
        }
        return firstBody;
    }

    /// Gives all that moves a rigid turn about the vertical through the origin [rad/s].
    void whirl(double rate) {
        Model& model = scene_.model();
        for (std::size_t i = 0; i < model.bodies.size(); ++i) {
            const Vec3 spin{0, 0, model.bodies[i].moves() ? rate : 0};
            model.info[i].initialVelocity = {cross(spin, model.info[i].initialPose.position), spin};
        }
    }

    void addLog(const std::string& name, double radius, double length, const Vec3& place) {
        scene_.addStatic(name, Shape::capsule(radius, length), {place, rotation({1, 0, 0}, kPi / 2)});
    }

    /// Its motor has about twice the torque that friction asks for, so jerks bring it to its limit.
    double addCrankAndLinks(double length) {
        constexpr double kMostRate = 3;  // [rad/s]
        const double arm = std::max(length / 2, s_.speed / kMostRate), radius = kLinkRadius * s_.size,
                     height = 1.5 * s_.size;
        const BodyIndex crank =
            add(0, Shape::capsule(radius, arm - 2 * radius), {{arm / 2, 0, height}, rotation({0, 1, 0}, kPi / 2)}, 0);
        scene_.model().addBallJoint(crank, addLinks(1, {arm, 0, height}), {arm, 0, height});
        const double weight = kGravity * ((s_.count - 1) * massAt(0) + massAt(1));
        JointSpec hinge{JointType::Hinge, kWorld, crank, {0, 0, height}};
        hinge.drive.motor = {MotorMode::Velocity, {s_.speed / arm, 0, 0}, 2 * s_.friction * weight * arm};
        scene_.model().addJoint(hinge, "crank");
        return arm;
    }

    Scene chain() {
        scene_.model().dt = kChainStep;
        const double length = s_.count * s_.size;
        if (s_.layout == Driven) {
            const double reach = addCrankAndLinks(length) + length;
            return scene_.seenFrom(reach * Vec3{0.4, -1.0, 0.7}, {});
        }
        if (s_.layout == Swinging) {
            const Vec3 pivot{0, 0, 1.15 * length};
            addLog("bar", 0.6 * s_.size, 2.5 * length, pivot - Vec3{0.7 * s_.size, 0, 0.45 * length});
            scene_.model().addBallJoint(kWorld, addLinks(0, pivot), pivot);
            whirl(s_.speed / length);
            return scene_.seenFrom(length * Vec3{0.9, -3.0, 1.2}, {0, 0, 0.6 * length});
        }
        addLog("log0", s_.size, length, {-0.25 * length, 0, s_.size});
        addLog("log1", 0.7 * s_.size, length, {0.2 * length, 0, 0.7 * s_.size});
        addLinks(0, {-length / 2, 0, 4 * s_.size});
        whirl(s_.speed / (length / 2));
        return scene_.seenFrom(length * Vec3{0.6, -1.5, 0.8}, {0, 0, s_.size});
    }

    const Scenario& s_;
    SceneBuilder scene_;
    Dice dice_;
};

}  // namespace

Scene buildScenario(const Scenario& scenario) {
    Scene scene = Staging(scenario).build();
    scene.name = scenario.name;
    scene.description = scenario.description();
    return scene;
}

}  // namespace jostle
