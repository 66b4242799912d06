#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "engine/base/parallel.h"
#include "engine/io/writer/parts.h"
#include "engine/learn/presets.h"
#include "engine/model/revision.h"

namespace jostle::writer {
namespace {

constexpr int kGroups = std::numeric_limits<decltype(CollisionFilter::groups)>::digits;

Json describePath(const Path& path) {
    Json json = Json::object();
    if (path.loop) json.put("loop", Json::boolean(true));
    if (!path.smooth) json.put("smooth", Json::boolean(false));
    Json& list = json.put("keyframes", Json::array());
    for (const auto& [time, pose] : path.keyframes) {
        Json& keyframe = list.children().emplace_back(Json::object());
        keyframe.put("time", Json::number(time));
        keyframe.put("position", toJson(pose.position));
        keyframe.put("orientation", toJson(pose.orientation));
    }
    return json;
}

void describeMass(const BodySpec& body, Json& json) {
    if (body.mass == 0) {
        json.put(body.kinematic ? "kinematic" : "static", Json::boolean(true));
        return;
    }
    json.put("mass", Json::number(body.mass));
    if (body.centerOfMass) json.put("center_of_mass", toJson(tidied(*body.centerOfMass)));
    if (!body.inertia) return;
    const auto& [x, y, z] = body.inertia->column;
    const bool diagonal = x.y == 0 && x.z == 0 && y.z == 0;
    json.put("inertia", diagonal ? toJson(Vec3{x.x, y.y, z.z}) : Json::array({toJson(x), toJson(y), toJson(z)}));
}

/// Describes the bodies of one model, but for their names, shapes and materials.
class Describer {
public:
    Describer(const Model& model, const std::vector<std::string>& groupNames, const std::vector<BodyIndex>& listed)
        : model_(model), groupNames_(groupNames) {
        for (const BodyIndex body : listed) groups_ |= model.bodies[body].filter.groups;
    }

    [[nodiscard]] Json describe(BodyIndex index) const {
        const BodySpec body = specOf(model_, index);
        const bool derived = model_.bodies[index].framesDiffer;
        Json json = Json::object();
        describeMass(body, json);
        if (body.color) json.put("color", describeColor(*body.color));
        putPose(json, derived ? tidied(body.pose) : body.pose);
        const auto path = std::ranges::find(model_.paths, index, &std::pair<BodyIndex, Path>::first);
        if (path != model_.paths.end()) {
            json.put("path", describePath(path->second));
        } else {
            putVector(json, "velocity", derived ? tidied(body.velocity.linear) : body.velocity.linear);
            putVector(json, "angular_velocity", body.velocity.angular);
        }
        describeFilter(body.filter, json);
        return json;
    }

private:
    [[nodiscard]] Json groupName(int bit) const {
        return Json::string(bit < sizeOf(groupNames_) ? groupNames_[bit] : fmt::format("group{}", bit));
    }

    /// A group without a member cannot be named.
    void describeFilter(const CollisionFilter& filter, Json& json) const {
        if (filter.groups > 1) json.put("group", groupName(std::countr_zero(filter.groups)));
        const std::uint32_t mask = filter.groups == 0 ? 0 : filter.mask;
        const bool mostly = (mask >> (kGroups - 1U)) != 0;
        const std::uint32_t named = (mostly ? ~mask : mask) & groups_;
        if (mostly && named == 0) return;
        Json& list = json.put(mostly ? "passes_through" : "collides_with", Json::array());
        for (int bit = 0; bit < kGroups; ++bit) {
            if ((named >> bit & 1U) != 0) list.children().push_back(groupName(bit));
        }
    }

    const Model& model_;
    const std::vector<std::string>& groupNames_;
    std::uint32_t groups_ = 1;  ///< Those with a member.
};

void rebaseFiles(const Draft& draft, Json& shape) {
    if (Json* file = shape.find("file"); file != nullptr && file->type() == Json::Type::String) draft.rebase(*file);
    Json* parts = shape.find("parts");
    if (parts == nullptr) return;
    for (Json& part : parts->children()) {
        if (Json* own = part.find("shape")) rebaseFiles(draft, *own);
    }
}

/// A copy of a body names the same mesh file.
Json shapeFor(const Draft& draft, const Shape& shape, std::span<const Json> written) {
    for (std::size_t i = 0; shape.geometry != nullptr && i < written.size(); ++i) {
        if (draft.origin.model.bodies[i].shape.geometry == shape.geometry) return *written[i].find("shape");
    }
    return describeShape(shape);
}

}  // namespace

Json describeColor(const Vec3f& color) {
    std::uint32_t rgb = 0;
    for (int i = 0; i < 3; ++i) rgb = rgb << 8U | std::lround(255 * std::clamp(color[i], 0.0F, 1.0F));
    return Json::string(fmt::format("#{:06x}", rgb));
}

void writeOwnMaterials(Draft& draft) {
    if (Json* file = draft.root.find("trained_model")) draft.rebase(*file);
    int material = 0;
    for (Json& written : draft.root.list("materials")) {
        ++material;
        merge(describeMaterial(draft.origin.model.materials[material]),
              describeMaterial(draft.model.materials[material]), written);
    }
}

void writeBodies(Draft& draft) {
    const Model &model = draft.model, &old = draft.origin.model;
    for (Json& entry : draft.root.list("bodies")) rebaseFiles(draft, *entry.find("shape"));
    const std::span<const Json> entries = draft.root.list("bodies");
    const std::vector<Json> written(entries.begin(), entries.end());

    std::vector<BodyIndex> were, are;
    for (BodyIndex i = 0; i < sizeOf(model.bodies); ++i) {
        if (i < sizeOf(written)) were.push_back(i);
        if (draft.isOwn(i) && draft.isKept(i)) are.push_back(i);
    }
    const Describer before(old, draft.origin.groups, were), now(model, draft.origin.groups, are);
    std::vector<Json> list;
    list.reserve(are.size());
    for (const BodyIndex i : are) {
        const bool known = i < sizeOf(written);
        const std::string name = draft.nameOf(i), unnamed = fmt::format("body{}", list.size());
        Json& entry = list.emplace_back(known ? written[i] : Json::object());
        if (!known || (entry.find("name") == nullptr && name != unnamed)) {
            entry.put("name", Json::string(name), std::array<std::string_view, 2>{"name", "shape"});
        }
        const int material = model.bodies[i].material;
        if (draft.isUnnamedDefault(material)) {
            if (known && old.bodies[i].material != material) entry.erase("material");
        } else if (!known || old.bodies[i].material != material || material == 0) {
            entry.put("material", Json::string(draft.declareMaterial(material)));
        }
        merge(known ? before.describe(i) : Json::object(), now.describe(i), entry,
              {{"mass", "density"}, {"collides_with", "passes_through"}});
        // Without a mass of its own, it would weigh what its new material says.
        if (known && model.bodies[i].moves() && entry.find("density") == nullptr && entry.find("mass") == nullptr &&
            densityOf(old, old.bodies[i].material) != densityOf(model, material)) {
            entry.put("mass", Json::number(model.bodies[i].mass));
        }
        if (!known) entry.put("shape", shapeFor(draft, model.bodies[i].shape, written));
    }
    const bool needed = !list.empty() || (model.robots.empty() && !model.crowd);
    if (needed || !written.empty()) draft.section("bodies").children() = std::move(list);
}

}  // namespace jostle::writer
