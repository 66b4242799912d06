#include "render/sorter.h"

#include <algorithm>
#include <numbers>

namespace jostle::render {
namespace {

/// A visual mesh is simplified in cubes this many times the tolerance wide. Few vertices move so far from the surface.
constexpr double kCellToTolerance = 7;

/// Whether only markings can show that it moves. Of a robot's links, that is a wheel or a ball.
bool needsMarkings(const Body& body, Role role) {
    if (role == Role::Link && body.shape.type != ShapeType::Sphere && body.shape.type != ShapeType::Cylinder)
        return false;
    return !body.isStatic() && role != Role::Fixture && role != Role::Person;
}

/// The first level whose polygon strays from the circle by less than the tolerance, or else the count of levels.
/// `relativeTolerance` is that distance over the radius.
std::size_t levelFor(std::span<const int> segments, double relativeTolerance) {
    const auto fine = [&](int n) { return std::numbers::pi * std::numbers::pi / (2 * n * n) < relativeTolerance; };
    return static_cast<std::size_t>(std::ranges::find_if(segments, fine) - segments.begin());
}

Batch& visualBatchFor(Batches& batches, VisualLevels& levels, double tolerance) {
    const Mesh* mesh = &levels.within(kCellToTolerance * tolerance);
    const auto found = std::ranges::find(batches.visuals, mesh, &VisualBatch::mesh);
    if (found != batches.visuals.end()) return found->instances;
    return batches.visuals.emplace_back(VisualBatch{mesh, levels.closed(), {}}).instances;
}

}  // namespace

Batch& batchFor(Batches& batches, const Shape& shape, double tolerance) {
    if (shape.type == ShapeType::Box) return batches.boxes;
    if (shape.type == ShapeType::Sphere && !batches.cutOpen) {
        // A disc straddles the circle, so it strays half as far as a mesh does.
        const std::size_t level = levelFor(kDiscSegments, 2 * tolerance / shape.radius);
        if (level < batches.discs.size()) return batches.discs[level];
    }
    const auto level = [&](double radius) {
        return std::min(levelFor(kRoundSegments, tolerance / radius), kRoundSegments.size() - 1);
    };
    if (shape.type == ShapeType::Cylinder) return batches.cylinders[level(shape.halfExtents.x)];
    if (shape.geometry == nullptr) return batches.rounds[level(shape.radius)];
    return batches.facetsOf(shape);
}

BodyInstance placed(BodyInstance instance, const ShapeView& shape, const Vec3& fromEye, const Quat& orientation) {
    instance.position = cast<float>(fromEye);
    instance.radius = static_cast<float>(shape.radius);
    instance.turnAxis = cast<float>(orientation.v);
    instance.turnCosine = static_cast<float>(orientation.w);
    instance.halfExtents = cast<float>(shape.halfExtents);
    return instance;
}

Sorter::Sorter(const Picture& picture, const SortingRules& rules, std::span<const BodyIndex> sought,
               SortedBodies& sorted)
    : picture_(picture),
      model_(*picture.model),
      rules_(rules),
      sought_(sought),
      sorted_(sorted),
      eye_(picture.camera.eye()),
      axes_(picture.camera.axes()),
      focal_(picture.camera.focalLength()),
      slopeX_(picture.camera.width / 2 / focal_),
      slopeY_(picture.camera.height / 2 / focal_) {
    sorted.cut.cutOpen = true;
}

bool Sorter::isHighlighted(BodyIndex index) const {
    return std::ranges::find(picture_.highlighted, index) != picture_.highlighted.end();
}

Vec3f Sorter::toned(Vec3f color, BodyIndex index) const {
    if (!picture_.tints.empty()) {
        if (const auto& tint = picture_.tints[index]) return *tint;
    }
    if (picture_.look.muted) {
        // A selected body keeps its hue, but is dark enough for its own overlays to be read.
        color = isHighlighted(index) ? 0.5F * color + Vec3f{0.08F, 0.1F, 0.14F}
                                     : 0.22F * color + Vec3f{0.32F, 0.34F, 0.38F};
    }
    if (index < std::ssize(picture_.asleep) && picture_.asleep[index]) color = 0.4F * color + Vec3f{0.12F, 0.14F, 0.2F};
    return color;
}

BodyInstance Sorter::finishOf(BodyIndex index, const Vec3f& color) const {
    const Body& body = model_.bodies[index];
    BodyInstance finish;
    finish.highlight = isHighlighted(index) ? 1 : 0;
    finish.color = toned(color, index);
    if (body.kinematic) {
        finish.stripes =
            static_cast<float>(std::max(0.22 * middleWidth(body.shape), 0.14 * norm(body.shape.halfExtents)));
    }
    return finish;
}

double Sorter::toleranceAt(const Vec3& point) const {
    return (picture_.look.quality == Quality::Best ? 0.15 : 0.4) / focal_ * norm(point - eye_);
}

void Sorter::cover(BodyIndex body, const Vec3& local, double radius) {
    sorted_.cover.include(picture_.camera, local, radius);
    // A wall or a floor is one layer, however large.
    if (picture_.presenceOf(body) == Presence::Solid || model_.bodies[body].isStatic()) return;
    const double scale = focal_ / std::max(-local.z, radius);
    sorted_.veilArea += 2 * scale * scale * radius * std::min(radius, middleWidth(model_.bodies[body].shape));
    sorted_.veilCover.include(picture_.camera, local, radius);
}

void Sorter::addPiece(BodyIndex body, const BodyInstance& finish, const Shape& piece, const Pose& origin) {
    const Ball bound = boundingBall(piece, origin);
    const BodyInstance instance = placed(finish, piece, bound.centre - eye_, origin.orientation);
    add(body, bound, [&](Batches& to, double tolerance) { batchFor(to, piece, tolerance).push_back(instance); });
}

void Sorter::addGlass(const Shape& box, const Pose& origin, const std::optional<Vec3f>& tint) {
    BodyInstance finish;
    finish.color = tint.value_or(kGlassColor);
    finish.highlight = tint ? 1 : 0;
    sorted_.glass.push_back(placed(finish, box, origin.position - eye_, origin.orientation));
}

void Sorter::addBody(BodyIndex index, const Vec3f& color, Role role) {
    const Body& body = model_.bodies[index];
    if (body.shape.type == ShapeType::Plane || picture_.presenceOf(index) == Presence::Hidden) return;
    BodyInstance finish = finishOf(index, color);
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
            addPiece(index, finish, piece, origin);
        }
    });
}

void Sorter::addVisual(const Visual& visual, VisualCache& cache) {
    const Pose origin = visualPose(model_, picture_.poses, visual);
    BodyInstance finish = finishOf(visual.body, visual.color.value_or((*picture_.colors)[visual.body]));
    finish.stripes = -1;
    if (!visual.mesh) {
        forEachPiece(visual.shape, origin,
                     [&](const Shape& piece, const Pose& at) { addPiece(visual.body, finish, piece, at); });
        return;
    }
    VisualLevels& levels = cache.levelsOf(visual.mesh);
    const Ball bound{toWorld(origin, levels.bound().centre), levels.bound().radius};
    const BodyInstance instance = placed(finish, {}, bound.centre - eye_, origin.orientation);
    // The near end of a large mesh decides its detail.
    const double nearness = std::max(1 - bound.radius / norm(bound.centre - eye_), 0.05);
    add(visual.body, bound,
        [&](Batches& to, double tolerance) { visualBatchFor(to, levels, nearness * tolerance).push_back(instance); });
}

}  // namespace jostle::render
