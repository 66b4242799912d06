#include "engine/io/writer/overrides.h"

#include "engine/io/reader/overrides.h"

namespace jostle::writer {
namespace {

void overrideMotion(const Model& model, const Counterpart& body, Model& read, Json& json) {
    const Body& own = model.bodies[body.wanted];
    const BodyInfo &wanted = model.info[body.wanted], &is = read.info[body.read];
    if (differ(wanted.initialPose, is.initialPose)) {
        const Pose pose = tidied(own.originPose(wanted.initialPose));
        json.put("position", toJson(pose.position));
        json.put("orientation", toJson(pose.orientation));
        reader::setStartPose(read, body.read, pose);
    }
    if (differ(wanted.initialVelocity, is.initialVelocity)) {
        const Twist velocity = own.originVelocity(wanted.initialPose, wanted.initialVelocity);
        json.put("velocity", toJson(tidied(velocity.linear)));
        json.put("angular_velocity", toJson(tidied(velocity.angular)));
        reader::setStartVelocity(read, body.read, velocity);
    }
}

/// Materials go by name. One that a robot's file or a crowd brings is replaced by the scene's own of that name.
void overrideMaterial(Draft& draft, int material, int readMaterial, const Model& read, Json& json) {
    const Material &wanted = draft.model.materials[material], &is = read.materials[readMaterial];
    if (wanted.name == is.name && describeMaterial(wanted).matches(describeMaterial(is))) return;
    const std::string name = draft.declareMaterial(material);
    if (name != is.name || readMaterial == 0) json.put("material", Json::string(name));
}

}  // namespace

Json overridesFor(Draft& draft, std::span<const Counterpart> bodies, std::string_view prefix, Model& read) {
    Json overrides = Json::object();
    for (const Counterpart& body : bodies) {
        const Body &wanted = draft.model.bodies[body.wanted], &is = read.bodies[body.read];
        Json json = Json::object();
        if (draft.model.info[body.wanted].removed) {
            if (!read.info[body.read].removed) json.put("deleted", Json::boolean(true));
        } else if (read.info[body.read].removed) {
            json.put("deleted", Json::boolean(false));
        } else {
            if (body.placed) overrideMotion(draft.model, body, read, json);
            if (!Json::number(wanted.mass).matches(Json::number(is.mass))) json.put("mass", Json::number(wanted.mass));
            if (!draft.model.info[body.wanted].carrier)
                overrideMaterial(draft, wanted.material, is.material, read, json);
        }
        if (!json.children().empty()) overrides.named(read.info[body.read].name.substr(prefix.size())).assign(json);
    }
    return overrides;
}

}  // namespace jostle::writer
