#include <fmt/format.h>

#include <numbers>

#include "engine/io/builtin/builders.h"
#include "engine/io/builtin/scene_builder.h"

namespace jostle::builtin {

Scene tower() {
    constexpr int kStoreys = 12;
    constexpr double kLength = 0.6, kWidth = 0.12, kHeight = 0.12, kSpacing = 0.36, kBlock = 0.5;
    constexpr double kTwist = 4 * std::numbers::pi / 180;
    SceneBuilder scene(10);
    scene.addFloor();
    for (int storey = 0; storey < kStoreys; ++storey) {
        const Quat turn = rotation({0, 0, 1}, storey * (std::numbers::pi / 2 + kTwist));
        for (const int side : {-1, 1}) {
            const Vec3 position = rotate(turn, {0, side * kSpacing / 2, (storey + 0.5) * kHeight});
            scene.add(fmt::format("beam{}{}", storey, side < 0 ? 'a' : 'b'), Shape::box({kLength, kWidth, kHeight}),
                      {position, turn}, 1, gradient(storey / (kStoreys - 1.0)));
        }
    }
    scene.add("block", Shape::box({kBlock, kBlock, kBlock}),
              {{0.03, 0.02, kStoreys * kHeight + kBlock / 2}, rotation({0, 0, 1}, kStoreys * kTwist)}, 100,
              heavyColor());
    return scene.seenFrom({2.2, -3.9, 2.1}, {0, 0, 0.92});
}

Scene spheres() {
    constexpr int kCount = 1000, kPerLayer = 25;
    constexpr double kRadius = 0.05, kGoldenAngle = 2.399963229728653;
    SceneBuilder scene(10);
    scene.addFloor();
    scene.addBin(1.7, 0.06, 0.75);
    // Each layer is a sunflower spiral, turned against the one below so that no sphere lands squarely on another.
    for (int i = 0; i < kCount; ++i) {
        const int layer = i / kPerLayer;
        const double distance = 1.4 * kRadius * std::sqrt(i % kPerLayer + 0.5), angle = i * kGoldenAngle;
        const Vec3 position{distance * std::cos(angle), distance * std::sin(angle), 0.4 + layer * 2.2 * kRadius};
        scene.add(fmt::format("sphere{}", i), Shape::sphere(kRadius), {position, {}}, 0.5,
                  gradient(i / (kCount - 1.0)));
    }
    return scene.seenFrom({2.3, -3.4, 3.4}, {0, 0, 0.7});
}

Scene pyramid() {
    constexpr int kBase = 7;
    constexpr double kEdge = 0.4, kPitch = 1.04 * kEdge;
    SceneBuilder scene(10);
    scene.addFloor();
    for (int level = 0; level < kBase; ++level) {
        const int across = kBase - level;
        const auto place = [&](int k) { return (k - (across - 1) / 2.0) * kPitch; };
        for (int i = 0; i < across * across; ++i) {
            scene.add(fmt::format("box{}_{}", level, i), Shape::box({kEdge, kEdge, kEdge}),
                      {{place(i / across), place(i % across), (level + 0.5) * kEdge}, {}}, 10,
                      gradient(level / (kBase - 1.0)));
        }
    }
    return scene.seenFrom({3.8, -6.2, 3.6}, {0, 0, 1.05});
}

}  // namespace jostle::builtin
