#include "engine/learn/cluster_cases.h"

#include <random>

#include "engine/math/scalar.h"
#include "engine/simulation.h"

namespace jostle {
namespace {

struct Arrangement {
    int side, layers;
    double cell;      ///< Between the bodies' centres [m]. None is wider than 0.36 m.
    double sideways;  ///< Their greatest speed along x and y [m/s].
};

constexpr std::array<Arrangement, kClusterSceneKinds.size()> kArrangements{
    {{4, 7, 0.42, 1}, {7, 3, 0.5, 2}, {10, 1, 0.6, 3}}};

void addBin(Model& model, double half) {
    constexpr double kThickness = 0.2, kHeight = 6;
    model.addBody({"floor", Shape::plane(), 0, 0, {}, {}, {}});
    const double length = 2 * (half + kThickness);
    for (const double side : {-half - kThickness / 2, half + kThickness / 2}) {
        model.addBody({"", Shape::box({kThickness, length, kHeight}), 0, 0, {{side, 0, kHeight / 2}, {}}, {}, {}});
        model.addBody({"", Shape::box({length, kThickness, kHeight}), 0, 0, {{0, side, kHeight / 2}, {}}, {}, {}});
    }
}

Shape shapeOf(int kind, double size) {
    if (kind == 0) return Shape::sphere(0.17 * size);
    return kind == 1 ? Shape::box(size * Vec3{0.25, 0.2, 0.15}) : Shape::capsule(0.08 * size, 0.2 * size);
}

}  // namespace

Model clusterScene(std::uint32_t seed, int index) {
    std::seed_seq seeds{seed, static_cast<std::uint32_t>(index)};
    std::mt19937 random(seeds);
    // The standard's distributions differ from one library to the next.
    const auto between = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(random()) / 0x1p32;
    };
    const auto [side, layers, cell, sideways] = kArrangements.at(index % kArrangements.size());
    constexpr int kShapes = 3;
    const int shapes = index % (kShapes + 1);  // The last is a mix.
    const double massRatio = 1 + 99 * square(square(between(0, 1)));

    Model model;
    model.materials[0].friction = between(0.1, 0.9);
    addBin(model, side * cell / 2 + 0.1);
    for (int i = 0; i < side * side * layers; ++i) {
        const int kind = shapes < kShapes ? shapes : static_cast<int>(random() % kShapes), layer = i / (side * side);
        const auto place = [&](int k) { return (k % side - (side - 1) / 2.0) * cell + between(-0.03, 0.03); };
        model.addBody({"",
                       shapeOf(kind, between(0.7, 1)),
                       1 + (massRatio - 1) * square(between(0, 1)),
                       0,
                       {{place(i), place(i / side), 0.3 + layer * cell},
                        fromRotationVector({between(-2, 2), between(-2, 2), between(-2, 2)})},
                       {{between(-sideways, sideways), between(-sideways, sideways), between(-3, 0)}, {}},
                       {}});
    }
    return model;
}

LessonSums clusterLessons(std::uint32_t seed, int index) {
    Params params;
    params.prior = PriorMode::Analytic;
    params.sweeps *= 10;
    Simulation simulation(clusterScene(seed, index), params);
    LessonSums sums;
    for (int step = 0; step < kClusterSceneSteps; ++step) {
        simulation.step();
        for (const Lesson& lesson : simulation.lessons()) sums.add(lesson);
    }
    return sums;
}

}  // namespace jostle
