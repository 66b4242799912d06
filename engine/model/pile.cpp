#include "engine/model/pile.h"

#include <algorithm>
#include <random>

#include "engine/model/checks.h"

namespace jostle {
namespace {

constexpr int kPileLayers = 16;
constexpr double kPileRadius = 0.05, kPileEdge = 0.08, kPileMass = 0.5;  ///< [m], [m], [kg]

/// Each body starts within a cell of its own, this wide [m]. A sphere's is as high.
constexpr double kCellWidth = 2.3 * kPileRadius, kBoxCellHeight = 0.1;

/// Tangents of half the angles by which a box is tilted and turned at most. It then just fits its cell.
constexpr double kBoxTilt = 0.05, kBoxTurn = 0.17;

void addPileBin(Model& model, double inner, double height) {
    constexpr double kWall = 0.5;
    const auto add = [&](const std::string& name, const Shape& shape, const Vec3& position) {
        model.addBody({name, shape, 0, 0, {position, {}}, {}, {}});
    };
    add("floor", Shape::plane(), {});
    const double outer = inner + 2 * kWall;
    for (int wall = 0; const double offset : {-(inner + kWall) / 2, (inner + kWall) / 2}) {
        add("wall" + std::to_string(wall++), Shape::box({kWall, outer, height}), {offset, 0, height / 2});
        add("wall" + std::to_string(wall++), Shape::box({outer, kWall, height}), {0, offset, height / 2});
    }
}

/// How far a turned box reaches along an axis of the world [m].
double boxReach(const Quat& orientation, const Vec3& axis_W) {
    const Vec3 axis_B = absolute(rotate(conjugate(orientation), axis_W));
    return kPileEdge / 2 * (axis_B.x + axis_B.y + axis_B.z);
}

}  // namespace

Model makePile(int bodies, ShapeType shape) {
    require(bodies > 0, "a pile needs at least one body");
    require(shape == ShapeType::Sphere || shape == ShapeType::Box, "a pile is of spheres or of boxes");
    const bool boxes = shape == ShapeType::Box;
    const auto across = static_cast<int>(std::ceil(std::sqrt(bodies / static_cast<double>(kPileLayers))));
    const int cells = across * across;
    const double cellHeight = boxes ? kBoxCellHeight : kCellWidth;

    Model model;
    model.bodies.reserve(static_cast<std::size_t>(bodies) + kPileStatics);
    model.info.reserve(model.bodies.capacity());
    addPileBin(model, (across + 0.5) * kCellWidth, kPileLayers * cellHeight + 1);

    std::mt19937 random(across);
    const auto jitter = [&](double size) { return size * (static_cast<double>(random()) / 0x1p31 - 1); };
    const auto along = [&](int cell, double reach) {
        return (cell - (across - 1) / 2.0) * kCellWidth + jitter(kCellWidth / 2 - reach);
    };
    BodySpec body{"", Shape::sphere(kPileRadius), kPileMass, 0, {}, {}, {}};
    if (boxes) body.shape = Shape::box({kPileEdge, kPileEdge, kPileEdge});
    for (int layer = 0, added = 0; added < bodies; ++layer) {
        const Vec3 shift{jitter(kCellWidth / 4), jitter(kCellWidth / 4), (layer + 0.5) * cellHeight};
        const int inLayer = std::min(cells, bodies - added);
        for (int i = 0; i < inLayer; ++i) {
            // A last layer that is not full is spread over the whole bin.
            const auto cell = static_cast<int>(std::int64_t{i} * cells / inLayer);
            Quat& turn = body.pose.orientation;
            if (boxes) turn = normalized(Quat{1, {jitter(kBoxTilt), jitter(kBoxTilt), jitter(kBoxTurn)}});
            body.pose.position = shift + Vec3{along(cell / across, boxes ? boxReach(turn, {1, 0, 0}) : kPileRadius),
                                              along(cell % across, boxes ? boxReach(turn, {0, 1, 0}) : kPileRadius), 0};
            body.name = (boxes ? "box" : "sphere") + std::to_string(added++);
            model.addBody(body);
        }
    }
    return model;
}

}  // namespace jostle
