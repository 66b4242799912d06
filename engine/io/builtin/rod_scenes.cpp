#include "engine/io/builtin/rod_scenes.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/builtin/scene_builder.h"
#include "engine/io/color.h"
#include "engine/rod/study/master_curves.h"
#include "engine/rod/world/rod_model.h"

namespace jostle::builtin {
namespace {

using rod::Element;

constexpr int kStuff = 1;  ///< The builder's material.
constexpr double kGravity = 9.81;

/// It starts in its natural shape, and its clamp is in the world frame.
Rod rodOf(const std::string& name, rod::Filament filament, const Vec3& natural, const Pose& clamp, const Vec3f& color) {
    filament.natural.assign(filament.knots(), natural);
    Rod rod;
    rod.name = name;
    rod.initial = filament.natural;
    rod.contactRadius = std::max(filament.radiusY, filament.radiusZ);
    rod.filament = std::move(filament);
    rod.clamp = clamp;
    rod.material = kStuff;
    rod.color = color;
    return rod;
}

void clampTo(const Model& model, BodyIndex body, Rod& rod) {
    rod.clampBody = body;
    rod.clamp = inverse(model.info[body].initialPose) * rod.clamp;
}

/// Human hair, of a slightly flat section.
rod::Filament hairFilament(double length, int elements) {
    return {length, 5e-5, 4e-5, 1300, 4e9, 0.38, 0.04, Element::Helix, elements, false, {}};
}

/// A round rod of that gamma, whose slowest vibration is well damped.
rod::Filament weighedFilament(double length, double gamma, Element element, int elements) {
    constexpr double kRadius = 0.0015, kDensity = 1200;
    const double young = 4 * kDensity * kGravity * length * length * length / (gamma * kRadius * kRadius);
    const double damping = 0.4 * std::sqrt(gamma * length / kGravity);
    return {length, kRadius, kRadius, kDensity, young, 0.5, damping, element, elements, false, {}};
}

/// With its x axis along `tangent`, and rolled about that.
Quat facing(const Vec3& tangent, double roll) {
    return normalized(Quat{1 + tangent.x, cross(Vec3{1, 0, 0}, tangent)}) * rotation({1, 0, 0}, roll);
}

Quat lyingAlongY() { return rotation({1, 0, 0}, kPi / 2); }

}  // namespace

Scene curlyLock() {
    constexpr int kGuides = 12;
    SceneBuilder scene(10, 0.25);
    const Vec3 top{0, 0, 0.4};
    const Path sway{{{1.5, {top, {}}},
                     {1.9, {top + Vec3{0.06, 0, 0}, {}}},
                     {2.3, {top + Vec3{-0.06, 0, 0.02}, {}}},
                     {2.7, {top, {}}},
                     {5, {top, {}}}},
                    true};
    const BodyIndex clip = scene.addKinematic("clip", Shape::cylinder(0.012, 0.012), {top, {}}, {}, sway);
    RodSet rods;
    for (int i = 0; i < kGuides; ++i) {
        const double out = 0.0075 * std::sqrt((i + 0.5) / kGuides), angle = i * kGoldenAngle;
        const Pose root{top + Vec3{out * std::cos(angle), out * std::sin(angle), -0.006}, rod::hangingClamp()};
        Rod rod =
            rodOf(fmt::format("strand{}", i), hairFilament(0.26, 14), {26, 0, 78.0 + i}, root, colorFromHex(0xB0652F));
        std::ranges::fill(rod.initial, Vec3{26, 0, 0});  // Drawn out straight, so that they curl up side by side.
        rod.contactRadius = 0.0008;
        rod.fibres = 40;
        clampTo(scene.model(), clip, rod);
        rods.all.push_back(rod);
    }
    setRods(scene.model(), rods);
    return scene.seenFrom({0.12, -0.4, 0.37}, {0, 0, 0.3});
}

Scene hair() { return hairOf(200); }

Scene hairOf(int strands) {
    constexpr double kHeadRadius = 0.09, kScalp = 0.42;  // The second is its share of the head.
    SceneBuilder scene(10, 0.25);
    const Vec3 centre{0, 0, 0.4};
    const Vec3f skin = colorFromHex(0xD9B79A);
    scene.addStatic("neck", Shape::cylinder(0.04, 0.12), {{0, 0, 0.245}, {}});
    scene.addStatic("shoulders", Shape::capsule(0.055, 0.3), {{0, 0, 0.17}, rotation({0, 1, 0}, kPi / 2)});
    const BodyIndex head = scene.add("head", Shape::sphere(kHeadRadius), {centre, {}}, 4, skin);
    Model& model = scene.model();
    for (BodyInfo& info : model.info) info.color = skin;
    JointSpec neck{JointType::Ball, 0, head, {0, 0, 0.3}};
    neck.drive.spring = {12, 0.35, 0};
    model.addJoint(neck, "neck");

    // The face looks along +y. The hair is straight on its left, and curly on its right.
    const Quat crown = rotation({1, 0, 0}, 35 * kDegree);
    RodSet rods;
    for (int i = 0; i < strands; ++i) {
        const double up = 1 - 2 * kScalp * (i + 0.5) / strands, across = std::sqrt(1 - up * up),
                     angle = i * kGoldenAngle;
        const Vec3 normal = rotate(crown, {across * std::cos(angle), across * std::sin(angle), up});
        const Vec3 combed = normalized(normal + Vec3{std::copysign(0.45, normal.x), -0.3, 0});
        const double curl = std::clamp(0.5 + 0.7 * normal.x, 0.0, 1.0);
        const auto shade = static_cast<float>(curl);
        Rod rod = rodOf(fmt::format("strand{}", i), hairFilament(0.2, 8), curl * curl * Vec3{30, 0, 70},
                        {centre + kHeadRadius * normal, facing(combed, 3.7 * i)},
                        (1 - shade) * colorFromHex(0x4A2E1E) + shade * colorFromHex(0xB0652F));
        for (Vec3& curvature : rod.initial) curvature.z = 0;  // It starts on end, and touches nothing.
        rod.contactRadius = 0.015 / std::sqrt(strands);
        rod.fibres = std::clamp(4000 / strands, 1, 100);
        clampTo(model, head, rod);
        rods.all.push_back(rod);
    }
    setRods(model, rods);
    return scene.seenFrom({0.18, -0.78, 0.5}, {0, 0, 0.36});
}

Scene cantilever() {
    constexpr int kRods = 13;
    constexpr double kLength = 0.3;
    SceneBuilder scene(20);
    scene.addStatic("rail", Shape::box({0.02, 0.42, 0.02}), {{-0.01, 0, 0.35}, {}});
    RodSet rods{{}, RodStudy::Cantilever};
    for (int i = 0; i < kRods; ++i) {
        const double gamma = std::pow(10, i / 3.0 - 1);
        rod::Filament filament = weighedFilament(kLength, gamma, Element::Clothoid, gamma > 50 ? 14 : 6);
        filament.planar = true;
        rods.all.push_back(
            rodOf(fmt::format("rod{}", i), filament, {}, {{0, 0.03 * (6 - i), 0.35}, {}}, gradient(i / (kRods - 1.0))));
    }
    setRods(scene.model(), rods);
    const double reach = 0.65635 * kLength;
    scene.expect({"At a gamma of 10 the tip reaches out as far as the elastica does, to 1%.",
                  scene.model().rods->all[6].tip, Quantity::X, Moment::End, 0.99 * reach, 1.01 * reach});
    return scene.seenFrom({0.5, -0.72, 0.46}, {0.1, 0, 0.22});
}

Scene bendTwist() {
    constexpr double kLength = 0.3;
    SceneBuilder scene(15);
    RodSet rods{{}, RodStudy::BendTwist};
    int row = 0;
    for (const double weight : {0.7, 0.55, 0.45, 0.22}) {
        const double height = 0.2 + 0.3 * row - 0.012 * row * row;
        scene.addStatic(fmt::format("rail{}", row++), Shape::box({0.95, 0.012, 0.012}), {{0, 0.0, height + 0.006}, {}});
        for (const double curl : {4, 6, 8, 10, 12}) {
            rod::Filament filament = weighedFilament(kLength, std::pow(weight * curl, 3), Element::Helix, 24);
            filament.damping = std::min(filament.damping, 0.5);  // Or it would creep out of its plane for minutes.
            Rod rod = rodOf(fmt::format("rod{}", rods.all.size()), filament, {0, curl / kLength, 0},
                            {{0.1 * (curl - 8), 0, height}, rod::hangingClamp()}, gradient((curl - 4) / 8));
            // It starts drawn out, and a little out of its plane.
            for (Vec3& curvature : rod.initial) curvature = {0.1 / kLength, 0.3 * curvature.y, 0};
            rod.selfContact = false;
            rods.all.push_back(rod);
        }
    }
    for (Body& rail : scene.model().bodies) rail.filter.mask = 0;
    setRods(scene.model(), rods);
    return scene.seenFrom({0.55, -1.75, 0.75}, {0, 0, 0.48});
}

Scene stickSlip() {
    constexpr double kLength = 0.2, kThickness = 2e-4, kMode = 4.4934, kFirstBow = 0.3;
    SceneBuilder scene(10, 1);
    scene.addFloor();
    Model& model = scene.model();
    model.gravity = {};
    const rod::Filament filament{kLength, 0.008, kThickness, 1400, 3e9, 0.38, 0.02, Element::Clothoid, 8, true, {}};
    Rod strip = rodOf("", filament, {}, {{}, rod::hangingClamp()}, {});
    strip.contactRadius = kThickness;
    // It starts a little way into its buckled shape.
    for (int k = 0; k <= filament.elements; ++k) {
        strip.initial[k].y = kFirstBow / kLength * std::sin(kMode * (1 - static_cast<double>(k) / filament.elements));
    }
    const double height = kThickness - pinAtTip(strip, model, kWorld).anchor.z;
    const Vec3 top{0, 0, height + 0.005};
    const Path down{{{10, {top - Vec3{0, 0, 0.3 * kLength}, {}}}}, false, false};
    const BodyIndex press = scene.addKinematic("press", Shape::box({0.02, 0.26, 0.01}), {top, {}}, {}, down);
    RodSet rods{{}, RodStudy::StickSlip};
    for (const double friction : {0.12, 0.2, 0.28, 0.4}) {
        const auto place = static_cast<double>(rods.all.size());
        Rod& rod = rods.all.emplace_back(strip);
        rod.name = fmt::format("strip{}", rods.all.size());
        rod.color = gradient(place / 3);
        rod.material = static_cast<int>(model.materials.size());
        model.materials.push_back({rod.name, friction});
        model.materialPairs.push_back({kStuff, rod.material, friction});
        rod.clamp.position = {0, 0.07 * (place - 1.5), height};
        clampTo(model, press, rod);
    }
    setRods(model, rods);
    scene.expect(
        {"With a friction of 0.28 the tip slips.", model.rods->all[2].tip, Quantity::Moved, Moment::End, 0.02});
    scene.expect({"With 0.4 it never does.", model.rods->all[3].tip, Quantity::Moved, Moment::Max, 0, 0.001});
    return scene.seenFrom({0.3, -0.5, 0.24}, {0, 0, 0.09});
}

Scene threePointBend() {
    constexpr double kSpan = 0.2, kLength = 0.32, kRadius = 5e-4, kPeg = 0.0015, kHeight = 0.12;
    SceneBuilder scene(10, 0);
    Model& model = scene.model();
    model.gravity = {};
    const Shape peg = Shape::cylinder(kPeg, 0.04);
    scene.addStatic("left_support", peg, {{-kSpan / 2, 0, kHeight - kRadius - kPeg}, lyingAlongY()});
    scene.addStatic("right_support", peg, {{kSpan / 2, 0, kHeight - kRadius - kPeg}, lyingAlongY()});
    // Without flanges the wire would swivel, to lie across a longer span.
    constexpr double kFlange = 4e-4, kPlay = 5e-5;
    int flanges = 0;
    for (const double x : {-kSpan / 2, kSpan / 2}) {
        for (const double side : {-1, 1}) {
            const Vec3 centre{x, side * (kRadius + kPlay + kFlange / 2), kHeight - kRadius - kPeg};
            scene.addStatic("flange" + std::to_string(flanges++), Shape::cylinder(2 * kPeg, kFlange),
                            {centre, lyingAlongY()});
        }
    }
    const Pose start{{0, 0, kHeight + kRadius + kPeg}, lyingAlongY()};
    const BodyIndex press = scene.addKinematic(
        "press", peg, start, {}, {{{10, {start.position - Vec3{0, 0, 0.3 * kSpan}, start.orientation}}}, false, false});
    // Only the press grips the wire, which would otherwise drift along the supports.
    model.bodies[press].material = 0;
    model.materialPairs.push_back({0, kStuff, 0.5});
    const BodyIndex cap = scene.add("cap", Shape::sphere(0.002), {{-kLength / 2, 0, kHeight}, {}}, 1e-5, heavyColor());
    Rod rod = rodOf("wire", {kLength, kRadius, kRadius, 7800, 2e11, 0.3, 0.002, Element::Clothoid, 16, true, {}}, {},
                    {{-kLength / 2, 0, kHeight}, {}}, gradient(1));
    clampTo(model, cap, rod);
    setRods(model, {{rod}, RodStudy::ThreePointBend});
    return scene.seenFrom({0.08, -0.42, 0.19}, {0, 0, 0.11});
}

Scene capstanWith(double friction, double ratio) {
    constexpr int kRound = 12, kHanging = 6;
    constexpr double kDrum = 0.1, kRadius = 5e-4, kMiddle = kDrum + kRadius, kElement = kPi * kMiddle / kRound;
    constexpr double kHeight = 0.6, kWeight = 0.03, kEnds = kHeight - kHanging * kElement;
    SceneBuilder scene(3, friction);
    scene.addStatic("drum", Shape::cylinder(kDrum, 0.12), {{0, 0, kHeight}, lyingAlongY()});
    const Shape weight = Shape::cylinder(kWeight, 2 * kWeight);
    const BodyIndex heavy = scene.add("heavy", weight, {{-kMiddle, 0, kEnds - kWeight}, {}}, ratio, heavyColor());
    const BodyIndex light = scene.add("light", weight, {{kMiddle, 0, kEnds - kWeight}, {}}, 1, gradient(0.2));
    constexpr int kElements = kRound + 2 * kHanging;
    Rod rope = rodOf(
        "rope", {kElements * kElement, kRadius, kRadius, 1300, 5e9, 0.3, 0.01, Element::Helix, kElements, false, {}},
        {}, {{-kMiddle, 0, kEnds}, rotation({0, 1, 0}, -kPi / 2)}, gradient(0.6));
    std::fill_n(rope.initial.begin() + kHanging, kRound, Vec3{0, 1 / kMiddle, 0});
    clampTo(scene.model(), heavy, rope);
    rope.pin = pinAtTip(rope, scene.model(), light);
    setRods(scene.model(), {{rope}});
    scene.expect({"The rope holds, as the weights' ratio is under exp(friction x angle).", heavy, Quantity::Moved,
                  Moment::Max, 0, 0.002});
    return scene.seenFrom({0.3, -0.85, 0.65}, {0, 0, 0.53});
}

Scene capstan() { return capstanWith(0.3, 2.45); }

}  // namespace jostle::builtin
