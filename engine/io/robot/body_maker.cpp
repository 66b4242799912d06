#include "engine/io/robot/body_maker.h"

#include <algorithm>

#include "engine/io/names.h"
#include "engine/io/robot/mass_repair.h"

namespace jostle::robot {
namespace {

/// Of a body with no shape. It touches nothing and is not drawn [m].
constexpr double kNominalRadius = 0.02;

/// Its one visual, if that is its one collision shape. Such a body needs only a colour, as any other in a scene.
const Visual* plainVisualOf(const Part& part, const Link& head) {
    if (part.links.size() > 1 || head.visuals.size() != 1 || head.collisions.size() != 1) return nullptr;
    const Visual& visual = head.visuals[0];
    const Shape &drawn = visual.shape, &solid = head.collisions[0].shape;
    const Pose apart = inverse(visual.pose) * head.collisions[0].pose;
    const bool same = !visual.mesh && drawn.type == solid.type && drawn.radius == solid.radius &&
                      drawn.halfExtents == solid.halfExtents && norm(apart.position) + norm(apart.orientation.v) < 1e-9;
    return same ? &visual : nullptr;
}

/// The solid box that has the body's mass and moments.
Visual inertiaBoxOf(const Body& body, BodyIndex index) {
    const double sum = body.inertia.x + body.inertia.y + body.inertia.z;
    Vec3 size;
    for (int i = 0; i < 3; ++i) size[i] = std::sqrt(6 * std::max(sum - 2 * body.inertia[i], 1e-3 * sum) / body.mass);
    return {index, inverse(body.frame), nullptr, Shape::box(size), {}};
}

}  // namespace

BodyMaker::BodyMaker(Model& model, Description& description, const Assembly& assembly, const RobotOptions& options,
                     Robot& robot)
    : model_(model),
      description_(description),
      notes_(description.notes),
      assembly_(assembly),
      options_(options),
      robot_(robot),
      finishes_(model, options.name.empty() ? description.name : options.name, description.isWorld,
                options.sceneMaterials) {
    for (const BodyInfo& info : model.info) names_.insert(info.name);
}

std::string BodyMaker::bodyName(const std::string& wanted) {
    std::string name = prefixed(wanted);
    while (!names_.insert(name).second) name += '_';
    return name;
}

std::vector<BodyIndex> BodyMaker::add(int part, const Pose& pose) {
    const Link& head = assembly_.head(part);
    const bool carries = assembly_.isCarrier(part);
    if (carries)
        notes_.repaired(head.place, "a moving link has neither mass nor shape, and only joins two joints",
                        inQuotes(head.name));
    std::vector<BodyIndex> bodies = carries ? std::vector{addCarrier(head.name, pose)} : addShaped(part, pose);
    addFramesAndVisuals(part, bodies[0]);
    if (!carries && assembly_.moves(part) &&
        std::ranges::none_of(assembly_.parts(), [](const Part& each) { return each.outline.has_value(); })) {
        notes_.repaired(description_.place, "the file has no shapes, so each link is drawn as a box with its inertia");
        robot_.visuals.push_back(inertiaBoxOf(model_.bodies[bodies[0]], bodies[0]));
    }
    return bodies;
}

std::vector<BodyIndex> BodyMaker::addShaped(int index, const Pose& pose) {
    const Part& part = assembly_.parts()[index];
    const Link& head = assembly_.head(index);
    const bool moves = assembly_.moves(index);
    std::vector<CompoundPart> solids, surfaces;
    for (const Collision& collision : part.collisions) {
        const Shape& shape = moves ? collision.shape : collision.ifStatic.value_or(collision.shape);
        if (moves && collision.ifStatic)
            notes_.repaired(head.place, "a concave mesh moves, and so collides as its hull", inQuotes(head.name));
        if (moves && !shape.isSolid()) {
            notes_.ignored(head.place, "a plane or a height field on a link that moves", inQuotes(head.name));
        } else {
            (shape.isSolid() ? solids : surfaces).push_back({shape, collision.pose});
        }
    }
    const int material = options_.material ? *options_.material : finishes_.materialFor(part.collisions, head, notes_);
    const Visual* plain = plainVisualOf(part, head);
    BodySpec spec{{}, part.outline.value_or(Shape::sphere(kNominalRadius)), 0, material, pose,
                  {}, plain != nullptr ? plain->color : std::nullopt};
    spec.kinematic = head.mount == Link::Mount::Kinematic;
    if (solids.empty()) spec.filter = {0, 0};
    if (moves) {
        const Mass mass = usableMass(part, head, notes_);
        std::tie(spec.mass, spec.centerOfMass, spec.inertia) = std::tie(mass.mass, mass.center, mass.inertia);
    } else {
        robot_.fixedMass += part.mass.mass;
        spec.shape = solidOf(solids).value_or(spec.shape);
    }
    std::vector<BodyIndex> bodies;
    if (surfaces.empty() || head.mount != Link::Mount::Scenery) {
        spec.name = bodyName(head.name);
        bodies.push_back(model_.addBody(spec));
    }
    for (const CompoundPart& surface : surfaces) {
        BodySpec ground{bodyName(head.name), surface.shape, 0, material, pose * surface.pose, {}, {}};
        ground.kinematic = spec.kinematic;
        bodies.push_back(model_.addBody(ground));
    }
    return bodies;
}

void BodyMaker::addFramesAndVisuals(int part, BodyIndex body) {
    const bool isPlain = plainVisualOf(assembly_.parts()[part], assembly_.head(part)) != nullptr;
    for (const int index : assembly_.parts()[part].links) {
        const Link& link = description_.links[index];
        const Pose& pose = assembly_.poseInPart(index);
        robot_.frames.push_back({link.name, body, pose});
        for (const Visual& visual : link.visuals) {
            if (!isPlain) robot_.visuals.push_back({body, pose * visual.pose, visual.mesh, visual.shape, visual.color});
        }
    }
}

}  // namespace jostle::robot
