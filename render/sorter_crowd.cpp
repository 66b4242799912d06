// The Sorter's part in a crowd: its people and its walls.
#include <algorithm>

#include "engine/crowd/crowd.h"
#include "render/sorter.h"

namespace jostle::render {
namespace {

/// The least height at which each level of a figure but the last is drawn, in tolerances.
constexpr std::array kFigureLevelHeights{1300.0, 360.0, 70.0, 24.0};
constexpr double kGroundedHeight = 120;  ///< Likewise, of a figure whose feet follow the terrain.

// Of a crowd's glass walls [m].
constexpr double kRailWidth = 0.05, kPaneWidth = 0.01, kPaneHeight = 1.12, kPaneLength = 2;

const Vec3f kRailColor = colorFromHex(0xE6EAF0);

std::vector<FigureInstance>& figureBatchFor(Batches& batches, int kind, double height, double tolerance) {
    const auto level = std::ranges::count_if(kFigureLevelHeights, [&](double h) { return height < h * tolerance; });
    return batches.figures[level][kind];
}

}  // namespace

void Sorter::addPeople(std::span<const Person> people) {
    std::vector<Ground> grounds;
    for (std::size_t i = 0; i < picture_.poses.size(); ++i) {
        const Body& body = model_.bodies[i];
        if (body.shape.type != ShapeType::HeightField || model_.info[i].removed) continue;
        grounds.push_back({&body.shape, body.originPose(picture_.poses[i])});
    }
    const bool grouped = std::ranges::any_of(people, [&](const Person& p) { return p.group != people[0].group; });
    for (int i = 0; i < std::ssize(people); ++i) {
        const BodyIndex body = people[i].body;
        if (model_.info[body].removed) continue;
        const auto height = static_cast<float>(2 * boundingRadius(model_.bodies[body].shape));
        const Gait gait = i < std::ssize(picture_.gaits) ? picture_.gaits[i] : standing({1, 0, 0}, height);
        const Outfit outfit =
            outfitFor(i, grouped ? std::optional(people[i].group) : std::nullopt, gait, picture_.look.crowdColoring);
        if (picture_.look.collisionShapes) {
            addBody(body, outfit.shirt, Role::Person);
        } else {
            addFigure(body, figureKind(i), outfit, gait, grounds);
        }
    }
}

void Sorter::addFigure(BodyIndex body, int kind, Outfit outfit, const Gait& gait, std::span<const Ground> grounds) {
    const Shape& capsule = model_.bodies[body].shape;
    const Pose& pose = picture_.poses[body];
    const double height = 2 * boundingRadius(capsule);
    for (Vec3f* color : {&outfit.shirt, &outfit.trousers, &outfit.skin, &outfit.hair}) {
        *color = toned(*color, body);
    }
    outfit.highlight = isHighlighted(body) ? 1 : 0;
    if (height < kGroundedHeight * toleranceAt(pose.position)) grounds = {};
    const FigureInstance figure{poseFigure(capsule, pose, gait, grounds, eye_), outfit};
    // A stride reaches beyond the capsule.
    add(body, {pose.position, 0.65 * height},
        [&](Batches& to, double tolerance) { figureBatchFor(to, kind, height, tolerance).push_back(figure); });
}

void Sorter::addBarrier(BodyIndex body, const BodyInstance& kerb, const Shape& wall, const Pose& origin) {
    const Vec3 size = 2.0 * wall.halfExtents;
    const auto addBar = [&](const BodyInstance& finish, const Vec3& extent, Vec3 top) {
        top.z += (size.z - extent.z) / 2;
        addPiece(body, finish, Shape::box(extent), origin * Pose{top, {}});
    };
    addBar(kerb, {size.x, size.y, size.z - kPaneHeight}, {0, 0, -kPaneHeight});
    BodyInstance steel = kerb;
    steel.color = toned(kRailColor, body);
    const int axis = size.x > size.y ? 0 : 1;
    const Vec3& along = kIdentity.column[axis];
    const double length = size[axis];
    addBar(steel, Vec3{kRailWidth, kRailWidth, kRailWidth} + length * along, {0, 0, kRailWidth / 2});
    addGlass(Shape::box(Vec3{kPaneWidth, kPaneWidth, kPaneHeight} + length * along),
             origin * Pose{{0, 0, (size.z - kPaneHeight) / 2}, {}}, kGlassColor);
    // Posts on a wall this far off would only be noise.
    const int panes = static_cast<int>(std::ceil(length / kPaneLength));
    for (int i = 0; i <= panes && toleranceAt(origin.position) < kRailWidth / 2; ++i) {
        addBar(steel, {0.7 * kRailWidth, 0.7 * kRailWidth, kPaneHeight}, length * (1.0 * i / panes - 0.5) * along);
    }
}

}  // namespace jostle::render
