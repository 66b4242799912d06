// Scenes that show the shapes, the joints' drives and kinematic bodies.
#include <fmt/format.h>

#include <array>

#include "engine/io/builtin/builders.h"
#include "engine/io/builtin/scene_builder.h"
#include "engine/io/color.h"

namespace jostle::builtin {
namespace {

constexpr Vec3 kAxisX{1, 0, 0}, kAxisZ{0, 0, 1};

Vec3 onCircle(double radius, double angle, double z) { return {radius * std::cos(angle), radius * std::sin(angle), z}; }

/// A square of ground about the origin, whose surface is at `height(x, y)`.
void addGround(SceneBuilder& scene, double size, int samples, double (*height)(double, double)) {
    const auto place = [&](int i) { return size * (i / (samples - 1.0) - 0.5); };
    std::vector<double> heights(static_cast<std::size_t>(samples * samples));
    for (int i = 0; i < samples * samples; ++i) heights[i] = height(place(i % samples), place(i / samples));
    scene.addStatic("ground", Shape::heightFieldOf(std::move(heights), samples, size, size), {});
}

Shape rock(double radius) {
    std::array<Vec3, 18> points;
    for (int i = 0; i < std::ssize(points); ++i) {
        const double z = 1 - (2 * i + 1.0) / points.size(), bulge = radius * (0.9 + 0.1 * std::sin(5.0 * i));
        points[i] = bulge * scaled(onCircle(std::sqrt(1 - z * z), i * kGoldenAngle, z), Vec3{1.2, 1, 0.8});
    }
    return Shape::hullOf(points);
}

Shape stool(double radius) {
    std::vector<CompoundPart> parts{{Shape::cylinder(0.8 * radius, 0.2 * radius), {{0, 0, 0.5 * radius}, {}}}};
    for (int leg = 0; leg < 3; ++leg) {
        parts.push_back(
            {Shape::capsule(0.12 * radius, radius), {onCircle(0.55 * radius, leg * 2 * kPi / 3, -0.1 * radius), {}}});
    }
    return Shape::compoundOf(parts);
}

struct NamedShape {
    std::string_view name;
    Shape shape;
};

/// One of each kind of solid, all within 1.2 `radius` of their origins.
std::array<NamedShape, 6> solids(double radius) {
    return {{{"box", Shape::box(radius * Vec3{1.5, 1.1, 0.9})},
             {"sphere", Shape::sphere(0.75 * radius)},
             {"capsule", Shape::capsule(0.45 * radius, 1.2 * radius)},
             {"cylinder", Shape::cylinder(0.8 * radius, 0.7 * radius)},
             {"rock", rock(radius)},
             {"stool", stool(radius)}}};
}

/// The i-th of a jumble of solids, in its kind's colour.
BodyIndex addSolid(SceneBuilder& scene, std::span<const NamedShape> kinds, int i, const Vec3& position, double mass,
                   const Vec3& velocity = {}) {
    const int count = static_cast<int>(kinds.size()), kind = i % count;
    return scene.add(fmt::format("{}{}", kinds[kind].name, i / count), kinds[kind].shape,
                     {position, rotation(onCircle(1, i, 0.5), 0.7 * i)}, mass, gradient(kind / (count - 1.0)),
                     velocity);
}

double valleyHeight(double x, double y) {
    const double squared = x * x + y * y;
    const double hills = 0.2 * std::sin(1.3 * x) * std::cos(1.1 * y),
                 bumps = 0.04 * std::sin(3 * x + 1) * std::sin(2.6 * y);
    return 0.04 + bumps + (2.6 + hills) * squared / (squared + 16);
}

double trackHeight(double x, double y) {
    return 0.07 * std::sin(1.9 * x) * std::sin(1.6 * y) + 0.03 * std::sin(3.7 * x + y);
}

constexpr double kTurnRadius = 2.5, kWheelbase = 1, kTrack = 0.9, kWheelRadius = 0.2, kAxleHeight = 0.32;
constexpr double kCarSpeed = 1.8;

Shape bodywork() {
    std::vector<Vec3> cabin;
    for (const Vec3& corner : {Vec3{-0.6, 0.3, 0}, {0.4, 0.3, 0}, {-0.45, 0.25, 0.26}, {0.12, 0.25, 0.26}}) {
        cabin.insert(cabin.end(), {corner, {corner.x, -corner.y, corner.z}});
    }
    const std::array<CompoundPart, 2> parts{
        {{Shape::box({1.5, 0.66, 0.18}), {}}, {Shape::hullOf(cabin), {{0, 0, 0.09}, {}}, 0.2}}};
    return Shape::compoundOf(parts);
}

/// A hub on a sprung slider, and a wheel on a hinge. The axle points at the origin, about which the car circles.
void addWheel(SceneBuilder& scene, BodyIndex chassis, bool front, bool inner) {
    const std::string name = fmt::format("{}_{}", front ? "front" : "rear", inner ? "left" : "right");
    const Vec3 arm{front ? kWheelbase : 0, -kTurnRadius + (inner ? kTrack : -kTrack) / 2, 0};
    const Vec3 center = arm + kAxleHeight * kAxisZ, axle = -normalized(arm);
    const Pose pose{center, rotation(cross(kAxisZ, axle), kPi / 2)};
    const BodyIndex hub = scene.add(name + "_hub", Shape::cylinder(0.08, 0.16), pose, 2, gradient(0.5));
    const BodyIndex wheel = scene.add(name, Shape::cylinder(kWheelRadius, 0.13), pose, 4, colorFromHex(0x394150));

    JointSpec strut{.type = JointType::Slider, .a = chassis, .b = hub, .axis = kAxisZ};
    strut.drive.limits = {-0.08, 0.1};
    strut.drive.spring = {.stiffness = 2500, .damping = 160, .rest = -0.05};
    scene.model().addJoint(strut, name + "_strut");
    JointSpec hinge{.type = JointType::Hinge, .a = hub, .b = wheel, .anchor = center, .axis = axle};
    hinge.drive.motor = {MotorMode::Velocity, {kCarSpeed * norm(arm) / kTurnRadius / kWheelRadius, 0, 0}, 12};
    scene.model().addJoint(hinge, name + "_motor");
    scene.model().excludedPairs.emplace_back(chassis, wheel);
}

/// An eight-sided bowl's wall, round the origin.
void addRing(SceneBuilder& scene, double radius, double height) {
    constexpr int kSides = 8;
    constexpr double kThickness = 0.05;
    const Shape side = Shape::box({kThickness, 2 * (radius + kThickness) * std::tan(kPi / kSides), height});
    for (int i = 0; i < kSides; ++i) {
        const double angle = 2 * kPi * i / kSides;
        scene.addStatic(fmt::format("wall{}", i), side,
                        {onCircle(radius + kThickness / 2, angle, height / 2), rotation(kAxisZ, angle)});
    }
}

void addLift(SceneBuilder& scene, const Vec3& foot) {
    constexpr double kDeck = 0.06, kRise = 1, kEdge = 0.2;
    const Pose low{foot + kDeck / 2 * kAxisZ, {}}, high{low.position + kRise * kAxisZ, rotation(kAxisZ, kPi / 2)};
    scene.addKinematic("lift", Shape::cylinder(0.35, kDeck), low, {}, {{{2, high}, {3, high}, {5, low}}, true});
    BodyIndex top = 0;
    for (int i = 0; i < 3; ++i) {
        top = scene.add(fmt::format("crate{}", i), Shape::box({kEdge, kEdge, kEdge}),
                        {foot + (kDeck + (i + 0.5) * kEdge) * kAxisZ, rotation(kAxisZ, 0.3 * i)}, 2, gradient(i / 2.0));
    }
    const double rest = kDeck + 2.5 * kEdge;
    scene.expect({"The lift carries the stack up by 1 m.", top, Quantity::Z, Moment::Max, rest + kRise - 1e-3,
                  rest + kRise + 1e-3});
    scene.expect({"After two trips the stack is where it began.", top, Quantity::Moved, Moment::End, 0, 1e-3});
}

}  // namespace

Scene terrain() {
    constexpr int kCount = 60;
    SceneBuilder scene(15, 0.4, 0.2);
    scene.material().rollingResistance = scene.material().spinningResistance = 0.003;
    addGround(scene, 10, 41, valleyHeight);
    const auto kinds = solids(0.22);
    for (int i = 0; i < kCount; ++i) {
        Vec3 start = onCircle(4 - 0.02 * i, i * kGoldenAngle, 0);
        start.z = valleyHeight(start.x, start.y) + 0.5 + 0.03 * i;
        const BodyIndex body = addSolid(scene, kinds, i, start, 5, onCircle(3.5, i * kGoldenAngle + 2.1, 0));
        if (i >= std::ssize(kinds)) continue;
        scene.expect({fmt::format("The {} ends at rest.", kinds[i].name), body, Quantity::Speed, Moment::End, 0, 0.01});
        scene.expect({"It never sinks through the ground.", body, Quantity::Z, Moment::Min, 0.05, start.z});
    }
    return scene.seenFrom({3.6, -8.4, 6.6}, {0, -0.3, 0.9});
}

Scene car() {
    SceneBuilder scene(10, 0.9);
    addGround(scene, 9, 61, trackHeight);
    const BodyIndex chassis =
        scene.add("chassis", bodywork(), {{kWheelbase / 2, -kTurnRadius, kAxleHeight + 0.08}, {}}, 50, gradient(1));
    for (int i = 0; i < 4; ++i) addWheel(scene, chassis, i / 2 == 0, i % 2 == 0);

    const double diameter = 2 * std::hypot(kTurnRadius, kWheelbase / 2);
    scene.expect({"The axles meet at one point, and the car circles it.", chassis, Quantity::Moved, Moment::Max,
                  0.9 * diameter, 1.1 * diameter});
    scene.expect({"The wheels and springs keep it off the ground.", chassis, Quantity::Z, Moment::Min, 0.15, 0.4});
    scene.expect({"The motors hold its speed, uphill and down.", chassis, Quantity::Speed, Moment::End,
                  0.85 * kCarSpeed, 1.15 * kCarSpeed});
    return scene.seenFrom({5, -8.5, 4.8}, {0, -0.5, 0});
}

Scene mixer() {
    constexpr int kPerLayer = 22, kLayers = 6;
    constexpr double kSpin = 1.2;
    SceneBuilder scene(10, 0.4);
    scene.addFloor();
    addRing(scene, 0.8, 0.55);
    const Shape blade = Shape::box({0.5, 0.03, 0.16});
    const std::array<CompoundPart, 3> rotor{{{Shape::cylinder(0.07, 0.6), {{0, 0, 0.3}, {}}},
                                             {blade, {{0.3, 0, 0.07}, rotation(kAxisX, 0.8)}},
                                             {blade, {{-0.3, 0, 0.07}, rotation(kAxisX, -0.8)}}}};
    const BodyIndex paddle = scene.addKinematic("paddle", Shape::compoundOf(rotor), {}, {{}, kSpin * kAxisZ}, {});
    scene.expect({"No load slows a kinematic body.", paddle, Quantity::Wz, Moment::Min, kSpin - 1e-9, kSpin + 1e-9});

    const auto kinds = solids(0.085);
    for (int i = 0; i < kPerLayer * kLayers; ++i) {
        const int layer = i / kPerLayer, place = i % kPerLayer;
        addSolid(scene, std::span(kinds).first(5), i,
                 onCircle(0.13 * std::sqrt(place + 2.5), place * kGoldenAngle + layer, 0.3 + 0.21 * layer), 0.5);
    }
    addLift(scene, {1.5, 0.2, 0});
    return scene.seenFrom({1.9, -4.1, 3}, {0.55, 0, 0.55});
}

}  // namespace jostle::builtin
