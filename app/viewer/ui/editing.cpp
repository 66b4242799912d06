#include "app/viewer/ui/editing.h"

#include <fmt/format.h>

#include "app/viewer/ui/format.h"
#include "app/viewer/ui/keys.h"
#include "engine/model/body_frames.h"
#include "engine/model/mass_properties.h"
#include "engine/model/revision.h"
#include "engine/query/world_query.h"

namespace jostle::app {
namespace {

constexpr double kWaterDensity = 1000;  ///< [kg/m^3]
constexpr double kTouching = 1e-3;      ///< A share of a body's radius that does not count as overlap.
constexpr int kMostLifts = 1000;
constexpr int kFineDigits = 5, kCoarseDigits = 2;  ///< Of a body's radius, and of the distance to the eye.

/// To `digits` places below the leading one of `length`, so that a saved file has numbers that a person can read.
Vec3 rounded(const Vec3& point, double length, int digits) {
    const double steps = std::pow(10, digits - std::floor(std::log10(length > 0 ? length : 1)));
    return Vec3{std::round(steps * point.x) / steps, std::round(steps * point.y) / steps,
                std::round(steps * point.z) / steps};
}

Shape shapeToAdd(const EditState& edit) {
    const double radius = edit.size.x / 2;
    if (edit.shape == Projectile::Ball) return Shape::sphere(radius);
    if (edit.shape == Projectile::Capsule) return Shape::capsule(radius, edit.size.z);
    return edit.shape == Projectile::Cylinder ? Shape::cylinder(radius, edit.size.z) : Shape::box(edit.size);
}

/// It gets the density and the material of the moving body whose density is the median.
void makeTypical(const Model& model, BodySpec& body) {
    std::vector<std::pair<double, int>> kinds;
    for (std::size_t i = 0; i < model.bodies.size(); ++i) {
        const Body& other = model.bodies[i];
        if (!other.moves() || !model.info[i].shown() || model.info[i].thrown) continue;
        kinds.emplace_back(other.mass / massPropertiesOf(other.shape).volume, other.material);
    }
    if (kinds.empty()) kinds.emplace_back(kWaterDensity, 0);
    const auto median = kinds.begin() + std::ssize(kinds) / 2;
    std::ranges::nth_element(kinds, median);
    body.mass = std::stod(fmt::format("{:.2g}", median->first * massPropertiesOf(body.shape).volume));
    body.material = median->second;
}

/// Until it is clear of all else, both now and at the scene's start, where it will be too.
void lift(const WorldSnapshot& world, BodySpec& body) {
    const double radius = boundingRadius(body.shape);
    if (!body.shape.isSolid()) {
        body.pose.position.z += std::max(2 * body.shape.halfExtents.z, 0.1 * radius);
        return;
    }
    const Model& model = *world.model;
    const std::vector<Pose> start = initialPoses(model);
    const QueryFilter filter{.accepts = [&](BodyIndex i) { return model.bodies[i].filter.accepts(body.filter); }};
    for (int i = 0; i < kMostLifts; ++i) {
        double depth = 0;
        for (const WorldQuery& query : {WorldQuery(model, world.poses), WorldQuery(model, start)}) {
            for (const OverlapHit& hit : query.overlaps(body.shape, body.pose, filter)) {
                if (hit.depth < kTouching * radius) continue;
                // A wall beside it would take many steps of its small depth.
                depth = std::max({depth, hit.depth, hit.normal.z < 0.5 ? 0.1 * radius : 0});
            }
        }
        if (depth == 0) return;
        body.pose.position.z += depth;
    }
}

void add(const Frame& frame, BodySpec body) {
    const WorldSnapshot& world = frame.world();
    // Physics may not yet have seen the last one.
    body.name = freeName(body.name, [&](const std::string& name) {
        return name == frame.ui.edit.awaited || std::ranges::count(world.model->info, name, &BodyInfo::name) > 0;
    });
    lift(world, body);
    body.pose.position = rounded(body.pose.position, boundingRadius(body.shape), kFineDigits);
    frame.ui.edit.awaited = body.name;
    frame.edit(AddBody{std::move(body)}, EditRole::New);
}

}  // namespace

std::optional<BodyIndex> bodyToEdit(const Frame& frame) {
    const auto* body = std::get_if<BodyIndex>(&frame.ui.selection);
    const std::vector<BodyInfo>& info = frame.world().model->info;
    if (body == nullptr || *body < 0 || *body >= std::ssize(info) || !info[*body].shown()) return std::nullopt;
    return *body;
}

const char* objectionToCopying(const Model& model, BodyIndex body) {
    if (model.bodies[body].shape.type == ShapeType::Plane) return "a plane has no room beside it for a copy";
    return isInCrowd(model, body) ? "a crowd's settings say how many people and walls it has" : nullptr;
}

std::string freeName(std::string wanted, const std::function<bool(const std::string&)>& taken) {
    if (!taken(wanted)) return wanted;
    wanted.erase(wanted.find_last_not_of("0123456789") + 1);
    int number = 2;
    while (taken(wanted + std::to_string(number))) ++number;
    return wanted + std::to_string(number);
}

void addBody(const Frame& frame) {
    const EditState& edit = frame.ui.edit;
    const WorldSnapshot& world = frame.world();
    BodySpec body;
    body.name = kProjectileNames[static_cast<std::size_t>(edit.shape)];
    body.shape = shapeToAdd(edit);
    makeTypical(*world.model, body);
    if (edit.isStatic) body.mass = 0;

    const SceneCamera view = frame.ui.camera.value_or(SceneCamera{{1, 1, 1}, {}});
    Vec3& place = body.pose.position = rounded(view.target, norm(view.eye - view.target), kCoarseDigits);
    const WorldQuery query(*world.model, world.poses);
    if (const auto ground = query.castRay({place, {0, 0, -1}}, norm(view.eye - view.target))) {
        place.z = ground->point.z + body.shape.halfExtents.z + body.shape.radius;
    }
    add(frame, std::move(body));
}

void duplicateBody(const Frame& frame, BodyIndex body) {
    const WorldSnapshot& world = frame.world();
    if (const char* objection = objectionToCopying(*world.model, body)) {
        frame.send(Tell{true, "That body cannot be duplicated", capitalized(objection) + '.'});
        return;
    }
    BodySpec copy = specOf(*world.model, body);
    copy.pose = world.model->bodies[body].originPose(world.poses[body]);
    if (copy.filter.groups == 0) copy.filter = {};  // A link without a shape of its own.
    add(frame, std::move(copy));
}

void moveBody(const Frame& frame, BodyIndex body, const Pose& pose, EditRole role) {
    const Model& model = *frame.world().model;
    const BodyInfo& info = model.info[body];
    const Body& own = model.bodies[body];
    const Pose place{rounded(pose.position, boundingRadius(own.shape), kFineDigits), pose.orientation};
    frame.edit(MoveBody{body, place, own.originVelocity(info.initialPose, info.initialVelocity)}, role);
}

void followEdits(const Frame& frame) {
    const std::vector<BodyInfo>& info = frame.world().model->info;
    std::string& awaited = frame.ui.edit.awaited;
    const auto added = awaited.empty() ? info.end() : std::ranges::find(info, awaited, &BodyInfo::name);
    if (added != info.end()) {
        frame.ui.selection = static_cast<BodyIndex>(added - info.begin());
        awaited.clear();
    }
    const auto* body = std::get_if<BodyIndex>(&frame.ui.selection);
    if (body != nullptr && *body >= 0 && *body < std::ssize(info) && info[*body].removed) frame.ui.select({});
}

void handleEditKeys(const Frame& frame) {
    followEdits(frame);
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;  // A drag is one edit, which nothing may come between.
    if (pressed(ImGuiKey_E)) {
        frame.ui.tab = Tab::Edit;
        frame.ui.panels = true;
    }
    if (pressed(ImGuiKey_Z, ImGuiMod_Ctrl)) frame.send(Undo{});
    if (pressed(ImGuiKey_Y, ImGuiMod_Ctrl) || pressed(ImGuiKey_Z, ImGuiMod_Ctrl | ImGuiMod_Shift)) frame.send(Redo{});
    const auto body = bodyToEdit(frame);
    if (body && pressed(ImGuiKey_D, ImGuiMod_Ctrl)) duplicateBody(frame, *body);
    if (body && pressed(ImGuiKey_Delete)) frame.edit(RemoveBody{*body}, EditRole::New);
}

}  // namespace jostle::app
