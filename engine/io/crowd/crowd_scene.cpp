#include "engine/io/crowd/crowd_scene.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/base/require.h"
#include "engine/crowd/footprints.h"
#include "engine/crowd/setting_table.h"
#include "engine/crowd/way_finding.h"
#include "engine/io/crowd/arena.h"
#include "engine/io/crowd/crowd_keys.h"
#include "engine/io/crowd/population.h"
#include "engine/io/json_field.h"
#include "engine/io/reader/overrides.h"
#include "engine/model/revision.h"

namespace jostle {
namespace {

using namespace crowd;

/// Between people, and against walls. It is low, for a body that is not rigid would squirm past.
constexpr double kClothFriction = 0.05;

/// Takes the present crowd's bodies out, or else adds the materials for a first one.
Crowd clearFor(const CrowdSettings& settings, Model& model) {
    Crowd crowd{settings, {}};
    if (const auto& old = model.crowd) {
        require(old->people.back().body + 1 == sizeOf(model.bodies), "bodies were added to the scene after its crowd");
        model.bodies.resize(old->ground);
        model.info.resize(old->ground);
        crowd.groundMaterial = old->groundMaterial;
        crowd.wallMaterial = old->wallMaterial;
        crowd.personMaterial = old->personMaterial;
        return crowd;
    }
    const auto add = [&](const Material& material) { return findOrAddMaterial(model, material); };
    crowd.groundMaterial = add({"crowd.ground"});
    crowd.wallMaterial = add({"crowd.walls", kClothFriction});
    crowd.personMaterial = add({"crowd.people", kClothFriction});
    model.materialPairs.push_back({crowd.groundMaterial, crowd.personMaterial, 0.0});  // See balance.h.
    return crowd;
}

/// From beyond the door or the stage, so that those who press towards it face the camera.
SceneCamera cameraFor(const FloorPlan& plan) {
    const Vec3 size = plan.high - plan.low, middle = 0.5 * (plan.low + plan.high);
    const bool round = plan.routes[0].hub.has_value();
    const Vec3 back = normalized(round ? Vec3{0.1, -1, 0} : Vec3{0.75, -1, 0});
    const double width = (round ? 0.85 : 1) * std::max(size.x, 1.2 * size.y) + 2;
    const Vec3 target = middle + (round ? 0.06 : 0.13) * width * back + Vec3{0, 0, 0.5};
    return {target + width * (0.8 * back + Vec3{0, 0, 0.72}), target};
}

}  // namespace

void layOutCrowd(Scene& scene, const CrowdSettings& settings) {
    checkCrowdSettings(settings);
    Model model = scene.model;
    Crowd crowd = clearFor(settings, model);
    FloorPlan plan = planOf(settings);
    const std::vector<Obstacle> fixed = footprintsOf(model, true), loose = footprintsOf(model, false);
    plan.obstacles.insert(plan.obstacles.end(), fixed.begin(), fixed.end());
    crowd.ways = std::make_shared<const Ways>(plan, settings.doorWidth);
    crowd.plan = std::make_shared<const FloorPlan>(std::move(plan));
    addArena(crowd, model);
    addPeople(crowd, loose, model);

    scene.camera = cameraFor(*crowd.plan);
    model.crowd = std::make_shared<const Crowd>(std::move(crowd));
    scene.model = std::move(model);
}

void readCrowd(const JsonField& field, const reader::NameTable& materials, Scene& scene) {
    const auto keys = crowdKeys();
    auto known = keys;
    known.emplace_back("overrides");
    field.expectKeys(known);
    CrowdSettings settings;
    for (const std::string_view key : keys) {
        const auto value = field.find(key);
        if (!value) continue;
        const std::string text = key == "layout" ? value->string() : fmt::to_string(value->number());
        try {
            setCrowdSetting(settings, key, text);
        } catch (const InputError& error) {
            value->fail(error.what());
        }
    }
    reader::blaming(field, [&] { layOutCrowd(scene, settings); });
    reader::readOverrides(field, scene.model.crowd->ground, "crowd.", materials, scene.model);
}

Scene crowdScene() {
    Scene scene;
    scene.duration = 60;
    layOutCrowd(scene, {});
    return scene;
}

}  // namespace jostle
