#include <fmt/format.h>

#include "engine/io/builtin/builders.h"
#include "engine/io/builtin/scene_builder.h"

namespace jostle::builtin {

Scene tower() {
    constexpr int kStoreys = 12;
    constexpr double kLength = 0.6, kWidth = 0.12, kHeight = 0.12, kSpacing = 0.36, kBlock = 0.5;
    constexpr double kTwist = 4 * kDegree;
    SceneBuilder scene(10);
    scene.addFloor();
    for (int storey = 0; storey < kStoreys; ++storey) {
        const Quat turn = rotation({0, 0, 1}, storey * (kPi / 2 + kTwist));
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
    constexpr int kCount = 1000, kAcross = 16, kDeep = 7, kPerLayer = kAcross * kDeep;
    constexpr double kRadius = 0.05, kPitch = 0.112, kWidth = 1.9, kDepth = 0.85, kThickness = 0.05;
    SceneBuilder scene(10);
    scene.addFloor();
    scene.addBin(kWidth, kDepth, kThickness, 2.9);

    // Two ramps leave a slot four spheres wide: narrow enough to pour for seconds, and too wide to jam.
    constexpr double kSlot = 0.4, kSlotHeight = 1.2, kSlope = 38 * kDegree, kRun = (kWidth - kSlot) / 2;
    const double rise = kRun * std::tan(kSlope);
    for (const int side : {-1, 1}) {
        scene.addStatic(side < 0 ? "left_ramp" : "right_ramp", Shape::box({std::hypot(kRun, rise), kDepth, kThickness}),
                        {{side * (kSlot + kRun) / 2, 0, kSlotHeight + rise / 2}, rotation({0, 1, 0}, -side * kSlope)});
    }

    // Each sphere is a little off the lattice, so that none lands squarely on another.
    constexpr double kOffset = 0.005;
    for (int i = 0; i < kCount; ++i) {
        const int layer = i / kPerLayer, column = i % kPerLayer / kDeep, row = i % kDeep;
        const Vec3 position{(column - (kAcross - 1) / 2.0) * kPitch + kOffset * std::cos(i * kGoldenAngle),
                            (row - (kDeep - 1) / 2.0) * kPitch + kOffset * std::sin(i * kGoldenAngle),
                            kSlotHeight + rise + (layer + 0.7) * kPitch};
        scene.add(fmt::format("sphere{}", i), Shape::sphere(kRadius), {position, {}}, 0.5,
                  gradient(i / (kCount - 1.0)));
    }
    return scene.seenFrom({1.7, -5.1, 2.5}, {0, 0, 1.42});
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
