#include "render/batches.h"

#include <algorithm>
#include <numbers>

#include "engine/crowd/crowd.h"
#include "render/roles.h"
#include "render/scenery.h"

namespace jostle::render {
namespace {

/// Lifts a globe off a body of its own size.
constexpr double kGlobeClearance = 1.006;

/// A visual mesh is simplified in cubes this many times the tolerance wide. Few vertices move so far from the surface.
constexpr double kCellToTolerance = 7;

/// The least height at which each level of a figure but the last is drawn, in tolerances.
constexpr std::array kFigureLevelHeights{1300.0, 360.0, 70.0, 24.0};
constexpr double kGroundedHeight = 120;  ///< Likewise, of a figure whose feet follow the terrain.

// Of a crowd's glass walls [m].
constexpr double kRailWidth = 0.05, kPaneWidth = 0.01, kPaneHeight = 1.12, kPaneLength = 2;

const Vec3f kRailColor = colorFromHex(0xE6EAF0), kGlassColor = colorFromHex(0xB8D1F2);

bool isHighlighted(const Picture& picture, BodyIndex index) {
    return std::ranges::find(picture.highlighted, index) != picture.highlighted.end();
}

/// As the state of its body shows it.
Vec3f toned(Vec3f color, const Picture& picture, BodyIndex index) {
    if (picture.look.muted && !isHighlighted(picture, index)) color = 0.22F * color + Vec3f{0.32F, 0.34F, 0.38F};
    if (!picture.asleep.empty() && picture.asleep[index]) color = 0.4F * color + Vec3f{0.12F, 0.14F, 0.2F};
    return color;
}

/// Whether only markings can show that it moves. Of a robot's links, that is a wheel or a ball.
bool needsMarkings(const Body& body, Role role) {
    if (role == Role::Link && body.shape.type != ShapeType::Sphere && body.shape.type != ShapeType::Cylinder)
        return false;
    return !body.isStatic() && role != Role::Fixture && role != Role::Person;
}

/// What all pieces of a body share.
BodyInstance finishOf(const Picture& picture, BodyIndex index, const Vec3f& color) {
    const Body& body = picture.model->bodies[index];
    BodyInstance finish;
    finish.highlight = isHighlighted(picture, index) ? 1 : 0;
    finish.color = toned(color, picture, index);
    if (body.kinematic) {
        finish.stripes =
            static_cast<float>(std::max(0.22 * middleWidth(body.shape), 0.14 * norm(body.shape.halfExtents)));
    }
    return finish;
}

BodyInstance placed(BodyInstance instance, const ShapeView& shape, const Vec3& fromEye, const Quat& orientation) {
    instance.position = cast<float>(fromEye);
    instance.radius = static_cast<float>(shape.radius);
    instance.turnAxis = cast<float>(orientation.v);
    instance.turnCosine = static_cast<float>(orientation.w);
    instance.halfExtents = cast<float>(shape.halfExtents);
    return instance;
}

/// The first level whose polygon strays from the circle by less than the tolerance, or else the count of levels.
/// `relativeTolerance` is that distance over the radius.
std::size_t levelFor(std::span<const int> segments, double relativeTolerance) {
    const auto fine = [&](int n) { return std::numbers::pi * std::numbers::pi / (2 * n * n) < relativeTolerance; };
    return static_cast<std::size_t>(std::ranges::find_if(segments, fine) - segments.begin());
}

Batch& batchFor(Batches& batches, const Shape& shape, double tolerance) {
    if (shape.type == ShapeType::Box) return batches.boxes;
    if (shape.type == ShapeType::Sphere) {
        // A disc straddles the circle, so it strays half as far as a mesh does.
        const std::size_t level = levelFor(kDiscSegments, 2 * tolerance / shape.radius);
        if (level < batches.discs.size()) return batches.discs[level];
    }
    const auto level = [&](double radius) {
        return std::min(levelFor(kRoundSegments, tolerance / radius), kRoundSegments.size() - 1);
    };
    if (shape.type == ShapeType::Cylinder) return batches.cylinders[level(shape.halfExtents.x)];
    if (shape.geometry == nullptr) return batches.rounds[level(shape.radius)];
    const auto [place, isNew] = batches.facetPlaces.try_emplace(shape.geometry, batches.facets.size());
    if (isNew) batches.facets.push_back({&shape, {}});
    return batches.facets[place->second].instances;
}

Batch& batchFor(Batches& batches, VisualLevels& levels, double tolerance) {
    const Mesh* mesh = &levels.within(kCellToTolerance * tolerance);
    const auto found = std::ranges::find(batches.visuals, mesh, &VisualBatch::mesh);
    if (found != batches.visuals.end()) return found->instances;
    return batches.visuals.emplace_back(VisualBatch{mesh, levels.closed(), {}}).instances;
}

std::vector<FigureInstance>& batchFor(Batches& batches, int kind, double height, double tolerance) {
    const auto level = std::ranges::count_if(kFigureLevelHeights, [&](double h) { return height < h * tolerance; });
    return batches.figures[level][kind];
}

void sortNearestFirst(Batch& batch) {
    std::ranges::sort(batch, {}, [](const BodyInstance& body) { return squaredNorm(body.position); });
}

Batch sortGlobes(const Picture& picture) {
    Batch globes;
    for (const Globe& globe : picture.globes) {
        BodyInstance finish;
        finish.color = globe.color;
        globes.push_back(placed(finish, Shape::sphere(kGlobeClearance * globe.radius),
                                globe.pose.position - picture.camera.eye(), globe.pose.orientation));
    }
    sortNearestFirst(globes);
    std::ranges::reverse(globes);
    return globes;
}

class Sorter {
public:
    Sorter(const Picture& picture, SortedBodies& sorted)
        : picture_(picture),
          model_(*picture.model),
          sorted_(sorted),
          eye_(picture.camera.eye()),
          axes_(picture.camera.axes()),
          focal_(picture.camera.focalLength()) {}

    void addBody(BodyIndex index, const Vec3f& color, Role role) {
        const Body& body = model_.bodies[index];
        if (body.shape.type == ShapeType::Plane) return;
        BodyInstance finish = finishOf(picture_, index, color);
        if (!needsMarkings(body, role)) finish.stripes = -1;
        forEachPiece(body, picture_.poses[index], [&](const Shape& piece, const Pose& origin) {
            if (role == Role::Paving) {
                // Its bumps are too gentle to cast shadows, and the shadow map is sharper without it.
                const Vec3 fromEye = toWorld(origin, piece.center) - eye_;
                sorted_.seen.paving = {&piece, {placed(finish, piece, fromEye, origin.orientation)}};
            } else if (picture_.look.glassWalls && isWall(body, role, piece, origin)) {
                if (role == Role::Fixture && !picture_.look.collisionShapes) {
                    addBarrier(index, finish, piece, origin);
                } else {
                    addGlass(piece, origin, model_.info[index].color);
                }
            } else {
                addPiece(finish, piece, origin);
            }
        });
    }

    void addVisual(const Visual& visual, VisualCache& cache) {
        const Pose origin = visualPose(model_, picture_.poses, visual);
        BodyInstance finish = finishOf(picture_, visual.body, visual.color.value_or((*picture_.colors)[visual.body]));
        finish.stripes = -1;
        if (!visual.mesh) {
            forEachPiece(visual.shape, origin,
                         [&](const Shape& piece, const Pose& at) { addPiece(finish, piece, at); });
            return;
        }
        VisualLevels& levels = cache.levelsOf(visual.mesh);
        const Ball bound{toWorld(origin, levels.bound().centre), levels.bound().radius};
        const BodyInstance instance = placed(finish, {}, bound.centre - eye_, origin.orientation);
        // The near end of a large mesh decides its detail.
        const double nearness = std::max(1 - bound.radius / norm(bound.centre - eye_), 0.05);
        add(bound,
            [&](Batches& to, double tolerance) { batchFor(to, levels, nearness * tolerance).push_back(instance); });
    }

    void addPeople(std::span<const Person> people) {
        std::vector<Ground> grounds;
        for (std::size_t i = 0; i < picture_.poses.size(); ++i) {
            const Body& body = model_.bodies[i];
            if (body.shape.type != ShapeType::HeightField) continue;
            grounds.push_back({&body.shape, body.originPose(picture_.poses[i])});
        }
        const bool grouped = std::ranges::any_of(people, [&](const Person& p) { return p.group != people[0].group; });
        for (int i = 0; i < std::ssize(people); ++i) {
            const BodyIndex body = people[i].body;
            const auto height = static_cast<float>(2 * boundingRadius(model_.bodies[body].shape));
            const Gait gait = i < std::ssize(picture_.gaits) ? picture_.gaits[i] : standing({1, 0, 0}, height);
            const Outfit outfit = outfitFor(i, grouped ? std::optional(people[i].group) : std::nullopt, gait,
                                            picture_.look.crowdColoring);
            if (picture_.look.collisionShapes) {
                addBody(body, outfit.shirt, Role::Person);
            } else {
                addFigure(body, figureKind(i), outfit, gait, grounds);
            }
        }
    }

private:
    /// How far from the true surface a mesh may stray at a point [m].
    [[nodiscard]] double toleranceAt(const Vec3& point) const {
        return (picture_.look.quality == Quality::Best ? 0.15 : 0.4) / focal_ * norm(point - eye_);
    }

    /// Calls `put(batches, tolerance)` for the shadows, and again if the ball is in view.
    template <class Put>
    void add(const Ball& bound, Put put) {
        const Camera& camera = picture_.camera;
        const double tolerance = toleranceAt(bound.centre);
        if (picture_.look.shadows) {
            put(sorted_.casters, 3 * tolerance);
            sorted_.shading.push_back(bound);
        }
        const Vec3 local = axes_.transposedTimes(bound.centre - eye_);
        const auto within = [&](double across, double side) {
            const double slope = side / 2 / focal_;
            return std::abs(across) + slope * local.z < bound.radius * (1 + slope);
        };
        if (!within(local.x, camera.width) || !within(local.y, camera.height)) return;
        put(sorted_.seen, tolerance);
        sorted_.cover.include(camera, local, bound.radius);
    }

    void addPiece(const BodyInstance& finish, const Shape& piece, const Pose& origin) {
        const Ball bound = boundingBall(piece, origin);
        const BodyInstance instance = placed(finish, piece, bound.centre - eye_, origin.orientation);
        add(bound, [&](Batches& to, double tolerance) { batchFor(to, piece, tolerance).push_back(instance); });
    }

    /// With no tint it is barely seen.
    void addGlass(const Shape& box, const Pose& origin, const std::optional<Vec3f>& tint) {
        BodyInstance finish;
        finish.color = tint.value_or(kGlassColor);
        finish.highlight = tint ? 1 : 0;
        sorted_.glass.push_back(placed(finish, box, origin.position - eye_, origin.orientation));
    }

    /// A pane with a kerb, posts and a rail. Bare glass would not show the lie of the walls.
    void addBarrier(BodyIndex body, const BodyInstance& kerb, const Shape& wall, const Pose& origin) {
        const Vec3 size = 2.0 * wall.halfExtents;
        const auto addBar = [&](const BodyInstance& finish, const Vec3& extent, Vec3 top) {
            top.z += (size.z - extent.z) / 2;
            addPiece(finish, Shape::box(extent), origin * Pose{top, {}});
        };
        addBar(kerb, {size.x, size.y, size.z - kPaneHeight}, {0, 0, -kPaneHeight});
        BodyInstance steel = kerb;
        steel.color = toned(kRailColor, picture_, body);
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

    void addFigure(BodyIndex body, int kind, Outfit outfit, const Gait& gait, std::span<const Ground> grounds) {
        const Shape& capsule = model_.bodies[body].shape;
        const Pose& pose = picture_.poses[body];
        const double height = 2 * boundingRadius(capsule);
        for (Vec3f* color : {&outfit.shirt, &outfit.trousers, &outfit.skin, &outfit.hair}) {
            *color = toned(*color, picture_, body);
        }
        outfit.highlight = isHighlighted(picture_, body) ? 1 : 0;
        if (height < kGroundedHeight * toleranceAt(pose.position)) grounds = {};
        const FigureInstance figure{poseFigure(capsule, pose, gait, grounds, eye_), outfit};
        // A stride reaches beyond the capsule.
        add({pose.position, 0.65 * height},
            [&](Batches& to, double tolerance) { batchFor(to, kind, height, tolerance).push_back(figure); });
    }

    const Picture& picture_;
    const Model& model_;
    SortedBodies& sorted_;
    Vec3 eye_;
    Mat3 axes_;
    double focal_;
};

}  // namespace

void Cover::include(const Camera& camera, const Vec3& centre, double radius) {
    for (const double depth : {-centre.z - radius, -centre.z + radius}) {
        const double scale = camera.focalLength() / std::max(depth, camera.nearDepth());
        const Pixel middle{camera.width / 2 + scale * centre.x, camera.height / 2 - scale * centre.y};
        low = {std::min(low.x, middle.x - scale * radius), std::min(low.y, middle.y - scale * radius)};
        high = {std::max(high.x, middle.x + scale * radius), std::max(high.y, middle.y + scale * radius)};
    }
}

SortedBodies sortBodies(const Picture& picture, VisualCache& visuals) {
    const Model& model = *picture.model;
    const std::vector<Role> roles = rolesOf(model, picture.look.collisionShapes);
    SortedBodies sorted;
    Sorter sorter(picture, sorted);
    for (BodyIndex i = 0; i < std::ssize(picture.poses); ++i) {
        if (roles[i] == Role::Visuals || roles[i] == Role::Person || roles[i] == Role::Unseen) continue;
        // Links' collision shapes run into each other, and only their colours tell them apart.
        const bool byLink = picture.look.collisionShapes && roles[i] == Role::Link;
        sorter.addBody(i, byLink ? paletteColor(i) : (*picture.colors)[i], roles[i]);
    }
    forEachVisual(model, roles, [&](const Visual& visual) { sorter.addVisual(visual, visuals); });
    if (model.crowd) sorter.addPeople(model.crowd->people);

    // The depth test then spares the shading of most of a pile.
    sortNearestFirst(sorted.seen.boxes);
    std::ranges::for_each(sorted.seen.rounds, sortNearestFirst);
    std::ranges::for_each(sorted.seen.cylinders, sortNearestFirst);
    std::ranges::for_each(sorted.seen.discs, sortNearestFirst);
    for (FacetBatch& batch : sorted.seen.facets) sortNearestFirst(batch.instances);
    for (auto& kinds : sorted.seen.figures) {
        for (auto& figures : kinds) {
            std::ranges::sort(figures, {}, [](const FigureInstance& one) { return squaredNorm(one.pose.position); });
        }
    }
    sorted.globes = sortGlobes(picture);
    const Camera& camera = picture.camera;
    for (const BodyInstance& globe : sorted.globes) {
        sorted.cover.include(camera, camera.axes().transposedTimes(cast<double>(globe.position)), globe.radius);
    }
    return sorted;
}

}  // namespace jostle::render
