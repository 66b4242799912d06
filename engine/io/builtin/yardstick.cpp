// The arithmetic follows bench/make_scenes.py operation by operation, so that both give the same bits.
// The hexadecimal strings are SHA-512 digests of the text before them: `printf column/0 | sha512sum`.
#include <fmt/format.h>

#include <vector>

#include "engine/io/builtin/builders.h"
#include "engine/io/builtin/python_random.h"
#include "engine/io/builtin/scene_builder.h"

namespace jostle::builtin {
namespace {

struct Cube {
    double edge, mass;
};

/// From the floor up, each cube up to 2.5% off centre and 3 degrees turned.
SceneBuilder stack(const std::vector<Cube>& cubes, PythonRandom random) {
    SceneBuilder scene(10);
    scene.addFloor();
    double z = 0;
    for (int i = 0; const auto [edge, mass] : cubes) {
        const Vec3 position{random.jitter(0.025 * edge), random.jitter(0.025 * edge), z + edge / 2};
        const Vec3f color = mass > cubes[0].mass ? heavyColor() : gradient(i / static_cast<double>(cubes.size() - 1));
        scene.add(fmt::format("box{}", i++), Shape::box({edge, edge, edge}),
                  {position, rotation({0, 0, 1}, random.jitter(3 * kDegree))}, mass, color);
        z += edge;
    }
    return scene;
}

Scene heavy(double light, double ratio, const PythonRandom& random) {
    return stack({{0.2, light}, {0.2, light}, {0.2, light}, {0.3, light * ratio}}, random)
        .seenFrom({1.1, -1.9, 1.0}, {0, 0, 0.42});
}

/// A pyramid one cube thick.
SceneBuilder wall(int base, double duration) {
    constexpr double kEdge = 0.5, kPitch = kEdge * (1 + 0.04);
    SceneBuilder scene(duration);
    scene.addFloor();
    for (int row = 0; row < base; ++row) {
        for (int i = 0; i < base - row; ++i) {
            const Vec3 position{(i - (base - row - 1) / 2.0) * kPitch, 0, (row + 0.5) * kEdge};
            scene.add(fmt::format("box{}_{}", row, i), Shape::box({kEdge, kEdge, kEdge}), {position, {}}, 20,
                      gradient(row / (base - 1.0)));
        }
    }
    return scene;
}

struct Pile {
    std::string_view name;
    Shape shape;
    double width;  ///< Of the sphere that holds one body [m].
    double mass;
    int count, across;
};

/// A loose lattice of randomly turned bodies, dropped in a square bin.
Scene drop(const Pile& pile, PythonRandom random) {
    const double pitch = pile.width * 1.15, slack = (pitch - pile.width) / 2, inner = (pile.across + 0.5) * pitch;
    const int perLayer = pile.across * pile.across, layers = (pile.count + perLayer - 1) / perLayer;
    const double height = layers * pitch + 1;
    SceneBuilder scene(8);
    scene.addFloor();
    scene.addBin(inner, inner, 0.5, height);
    Vec3 shift;
    for (int i = 0; i < pile.count; ++i) {
        const int layer = i / perLayer, cell = i % perLayer;
        if (cell == 0) shift = {random.jitter(pitch / 4), random.jitter(pitch / 4), 0};
        const auto place = [&](int k) { return (k - (pile.across - 1) / 2.0) * pitch; };
        const Vec3 position{place(cell / pile.across) + shift.x + random.jitter(slack),
                            place(cell % pile.across) + shift.y + random.jitter(slack), (layer + 0.5) * pitch};
        const Vec3 axis{random.jitter(1), random.jitter(1), random.jitter(1)};
        scene.add(fmt::format("{}{}", pile.name, i), pile.shape, {position, rotation(axis, random.jitter(kPi))},
                  pile.mass, gradient(layer / (layers - 1.0)));
    }
    return scene.seenFrom(height * Vec3{0.7, -1.35, 0.85}, {0, 0, 0.33 * height});
}

/// A flat box on a slope of `ratio` times the friction angle.
SceneBuilder incline(double ratio, double duration) {
    constexpr double kFriction = 0.5, kHeading = 30 * kDegree, kThickness = 0.1;
    const double slope = ratio * std::atan(kFriction);
    const Quat tilt = rotation({-std::sin(kHeading), std::cos(kHeading), 0}, slope);
    const Vec3 normal{std::sin(slope) * std::cos(kHeading), std::sin(slope) * std::sin(kHeading), std::cos(slope)};
    SceneBuilder scene(duration, kFriction);
    scene.addFloor(tilt);
    scene.add("box", Shape::box({0.4, 0.3, kThickness}), {(kThickness / 2) * normal, tilt}, 5, gradient(0.8));
    return scene;
}

}  // namespace

Scene column() {
    return stack(std::vector<Cube>(20, {0.5, 20}), {"column/0",
                                                    "e45fe3ff3b59e3218f04edc887906e0be4704d68fc7cd0206a086fc22355822b"
                                                    "128532a7218cddfb56b01a2783e1f6c73e96d582b7bed86deb8f9b333d8c3d60"})
        .seenFrom({8, -15, 7.5}, {0, 0, 4.8});
}

Scene heavy100() {
    return heavy(1, 100,
                 {"heavy_100/0",
                  "b61f87b289f13b182a3364cdaca8201abf74234f405fa07d79b33430e0b16e7e"
                  "e6fff7736b84449a1b8223efafcf4b7f4614c620ff19dbdb5c16ec87eb44e1b8"});
}

Scene heavyOnLight() {
    return heavy(0.1, 2000,
                 {"heavy_on_light/0",
                  "0bea69fd0d774bc58c807d70f087905864ab703796334fbe3b1305e94f6f8441"
                  "748583474b5d8c14bc195508119de818da70546185bf36aa034dc12fde20546f"});
}

Scene cardHouse() {
    constexpr int kStoreys = 4;
    constexpr double kLength = 0.3, kWidth = 0.2, kThickness = 0.005, kLean = 20 * kDegree;
    const double reach = kLength * std::sin(kLean) + kThickness * std::cos(kLean), pitch = 2.2 * reach;
    const double height = kLength * std::cos(kLean) + kThickness * std::sin(kLean);
    SceneBuilder scene(10, 0.7);
    scene.addFloor();
    for (int level = 0; level < kStoreys; ++level) {
        const int pairs = kStoreys - level;
        const double z = level * (height + kThickness);
        for (int i = 0; i < pairs; ++i) {
            for (const int side : {-1, 1}) {
                const double x = (i - (pairs - 1) / 2.0) * pitch + side * reach / 2;
                scene.add(fmt::format("card{}_{}{}", level, i, side < 0 ? 'l' : 'r'),
                          Shape::box({kThickness, kWidth, kLength}),
                          {{x, 0, z + height / 2}, rotation({0, 1, 0}, -side * kLean)}, 0.1,
                          gradient(level / (kStoreys - 1.0)));
            }
        }
        if (pairs == 1) continue;
        const double span = (pairs - 0.6) * pitch;
        scene.add(fmt::format("deck{}", level), Shape::box({span, 1.1 * kWidth, kThickness}),
                  {{0, 0, z + height + kThickness / 2}, {}}, 0.1 * span / kLength, heavyColor());
    }
    return scene.seenFrom({1.0, -2.3, 1.1}, {0, 0, 0.54});
}

Scene pyramid210() { return wall(20, 10).seenFrom({7, -17, 7.5}, {0, 0, 4.4}); }

Scene pyramidHit() {
    PythonRandom random{"pyramid_hit/0",
                        "5be2e56689bae8b9bbef13b722ec4673bc0a0be8007a5bc8ba699cf3343dfdad"
                        "cf2bf9b6deb9fe3ff27ee780968da61174ece3311ab52ceb2806fe193e23ef7a"};
    SceneBuilder scene = wall(20, 6);
    scene.add("ball", Shape::sphere(0.6), {{random.jitter(1), -10, 0.6}, {}}, 1000, heavyColor(), {0, 12, 0});
    return scene.seenFrom({15, -17, 8}, {0, -1, 3.6});
}

Scene pyramid5050() { return wall(100, 10).seenFrom({35, -85, 37}, {0, 0, 22}); }

Scene spheres1k() {
    return drop({"sphere", Shape::sphere(0.05), 0.1, 0.5, 1000, 8},
                {"spheres_1k/0",
                 "4e777c5a496fb115c9d62d3bedff3f25a081c24a5a3bb9dd6d39207a60e6cd73"
                 "5c54a09fa4a177ff0b9bee9dcb78772f56163d8a728085af73df6a930d7deca2"});
}

Scene spheres10k() {
    return drop({"sphere", Shape::sphere(0.05), 0.1, 0.5, 10000, 20},
                {"spheres_10k/0",
                 "dbb43b66d2d570a793ef561accffb93e197f9241688e887e55a596f558057ed8"
                 "353960fec945d529b0d2ac1c3c5c898c9aef28303360d38eb173f2486ef2c5f0"});
}

Scene capsules1k() {
    return drop({"capsule", Shape::capsule(0.05, 0.15), 0.25, 1.5, 1000, 9},
                {"capsules_1k/0",
                 "aa44165964bf6dea537e2df861ce673f54301a6e0c50b575438fb647c609311d"
                 "6d36328560a465e9742b0f3ea0a65c95e7da3ddc44c0053f2a23e2e4e9467deb"});
}

Scene boxes2k() {
    const Vec3 size{0.25, 0.2, 0.15};
    return drop({"box", Shape::box(size), exactNorm(size), 4, 2000, 12},
                {"boxes_2k/0",
                 "129b1cae5e44c736e5b45efc9b87a31313683db82a3dd3b60975617194bc93d6"
                 "f1004906f824fb0dd852e41818a90b51afeee5cc72c3e9fb8ef06038d44b2a16"});
}

Scene inclineStick() { return incline(0.98, 10).seenFrom({1.3, -1.1, 0.5}, {0, 0, 0}); }

Scene inclineSlide() { return incline(1.2, 3).seenFrom({6.2, -4.2, 1.2}, {1.7, 1.0, -1.2}); }

Scene cradle() {
    constexpr double kRadius = 0.05;
    SceneBuilder scene(1, 0, 1);
    scene.model().gravity = {};
    scene.add("ball0", Shape::sphere(kRadius), {{-0.31, 0, 0}, {}}, 1, gradient(0), {2, 0, 0});
    for (int i = 0; i < 5; ++i) {
        scene.add(fmt::format("ball{}", i + 1), Shape::sphere(kRadius), {{2 * kRadius * i, 0, 0}, {}}, 1,
                  gradient((i + 1) / 5.0));
    }
    return scene.seenFrom({0.6, -2.0, 0.7}, {0.5, 0, 0});
}

Scene bounce() {
    SceneBuilder scene(10, 0, 1);
    scene.addFloor();
    scene.add("ball", Shape::sphere(0.1), {{0, 0, 0.1 + 1}, {}}, 0.5, gradient(1));
    return scene.seenFrom({1.2, -2.4, 1.1}, {0, 0, 0.58});
}

Scene chain() {
    constexpr int kLinks = 20;
    constexpr double kPitch = 0.15, kRadius = 0.015, kMass = 0.2, kBall = 0.085;
    // Hung at the height that makes its energy zero when it hangs at rest.
    constexpr double kHeight = (kLinks * kLinks * kPitch / 2 + 100 * (kLinks * kPitch + kBall)) / (kLinks + 100);
    SceneBuilder scene(10);
    for (int i = 0; i < kLinks; ++i) {
        scene.add(fmt::format("link{}", i), Shape::capsule(kRadius, kPitch - 2 * kRadius),
                  {{(i + 0.5) * kPitch, 0, kHeight}, rotation({0, 1, 0}, kPi / 2)}, kMass,
                  gradient(i / (kLinks - 1.0)));
    }
    scene.add("weight", Shape::sphere(kBall), {{kLinks * kPitch + kBall, 0, kHeight}, {}}, 100 * kMass, heavyColor());
    for (int i = 0; i <= kLinks; ++i) scene.model().addBallJoint(i == 0 ? kWorld : i - 1, i, {i * kPitch, 0, kHeight});
    return scene.seenFrom({1.5, -8.5, 2.6}, {0, 0, 1.4});
}

}  // namespace jostle::builtin
