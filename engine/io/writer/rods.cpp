#include <algorithm>

#include "engine/io/writer/parts.h"
#include "engine/rod/world/rod_set.h"

namespace jostle::writer {
namespace {

Json describeCurvatures(std::span<const Vec3> curvatures) {
    if (std::ranges::count(curvatures, curvatures[0]) == std::ssize(curvatures)) return toJson(curvatures[0]);
    Json list = Json::array();
    for (const Vec3& curvature : curvatures) list.children().push_back(toJson(curvature));
    return list;
}

/// But for its material.
Json describeRod(const Draft& draft, const Model& model, const Rod& rod) {
    const rod::Filament& filament = rod.filament;
    Json json = Json::object();
    json.put("name", Json::string(rod.name));
    json.put("length", Json::number(filament.length));
    if (filament.radiusY == filament.radiusZ) {
        json.put("radius", Json::number(filament.radiusY));
    } else {
        json.put("radii", Json::array({Json::number(filament.radiusY), Json::number(filament.radiusZ)}));
    }
    json.put("density", Json::number(filament.density));
    json.put("young", Json::number(filament.young));
    json.put("poisson", Json::number(filament.poisson));
    json.put("damping", Json::number(filament.damping));
    json.put("elements", Json::number(filament.elements));
    if (filament.isClothoid()) json.put("element", Json::string("clothoid"));
    if (filament.planar) json.put("planar", Json::boolean(true));
    json.put("natural_curvature", describeCurvatures(filament.natural));
    if (rod.initial != filament.natural) json.put("initial_curvature", describeCurvatures(rod.initial));

    Json clamp = Json::object();
    const Pose pose = rod.clampBody == kWorld ? rod.clamp : tidied(model.info[rod.clampBody].initialPose * rod.clamp);
    clamp.put("body", Json::string(draft.nameOf(rod.clampBody)));
    clamp.put("position", toJson(pose.position));
    putPose(clamp, pose);
    json.put("clamp", std::move(clamp));
    if (rod.pin) json.put("pin", Json::object()).put("body", Json::string(draft.nameOf(rod.pin->body)));

    putNumber(json, "contact_radius", rod.contactRadius, std::max(filament.radiusY, filament.radiusZ));
    if (!rod.selfContact) json.put("self_contact", Json::boolean(false));
    if (rod.color) json.put("color", describeColor(*rod.color));
    putNumber(json, "fibres", rod.fibres);
    return json;
}

}  // namespace

void writeRods(Draft& draft) {
    if (!draft.model.rods) return;
    const RodSet& rods = *draft.model.rods;
    const std::span<const Rod> old = rodsOf(draft.origin.model);
    if (rods.study != RodStudy::None) {
        draft.put("rod_study", Json::string(kRodStudyNames[static_cast<std::size_t>(rods.study)]));
    }
    for (std::size_t i = 0; i < rods.all.size(); ++i) {
        const Rod& rod = rods.all[i];
        const Json now = describeRod(draft, draft.model, rod);
        const Json before = i < old.size() ? describeRod(draft, draft.origin.model, old[i]) : Json::object();
        const std::string material = draft.isUnnamedDefault(rod.material) ? "" : draft.declareMaterial(rod.material);
        std::vector<Json>& entries = draft.section("rods").children();
        Json& entry = i < old.size() ? entries[i] : entries.emplace_back(Json::object());
        Json* curve = entry.find("curve");
        if (curve == nullptr) {
            merge(before, now, entry, {{"radius", "radii"}});
        } else if (!before.matches(now) || draft.model.gravity != draft.origin.model.gravity) {
            entry.assign(now);  // The curve would no longer give this rod.
        } else if (Json* file = curve->find("file")) {
            draft.rebase(*file);
        }
        if (!material.empty() && entry.find("material") == nullptr) entry.put("material", Json::string(material));
    }
}

}  // namespace jostle::writer
