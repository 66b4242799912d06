#include <array>
#include <deque>

#include "engine/io/arm/arm_scene.h"
#include "engine/io/builtin/builders.h"
#include "engine/io/builtin/rod_scenes.h"
#include "engine/io/crowd/crowd_scene.h"
#include "engine/io/json_field.h"

namespace jostle {
namespace {

using namespace builtin;

/// A scene that is kept as a file, which holds its description.
constexpr BuiltinScene fromFile(std::string_view name, std::string_view category) {
    return {name, category, "", nullptr};
}

enum class Baseline : std::uint8_t { Fails, Passes };

constexpr BuiltinScene pitfall(std::string_view name, Baseline baseline) {
    return {name, "Known pitfalls", "", nullptr, baseline == Baseline::Passes};
}

constexpr BuiltinScene hugePile(std::string_view name, std::string_view description, Scene (*build)()) {
    return {name, "Piles", description, build, std::nullopt, true};
}

constexpr std::array kScenes = std::to_array<BuiltinScene>({
    {"tower", "Showcase", "A 100 kg block on a tower of 1 kg beams. It is in balance, so it should stand still.",
     tower},
    {"spheres", "Showcase", "A thousand spheres pour through a slot into a bin. None should sink into another.",
     spheres},
    {"pyramid", "Showcase", "A square pyramid of 140 cubes, to push, pull and throw things at.", pyramid},
    fromFile("rolling", "Showcase"),
    fromFile("materials", "Showcase"),
    {"crowd", "Showcase", "Pedestrians push on each other over uneven ground. The solver's contacts carry the load.",
     crowdScene},
    {"arm", "Showcase", "An arm of seven joints picks and places among obstacles. Only friction holds what it carries.",
     armScene},
    {"terrain", "Showcase",
     "Every kind of solid tumbles down a height field. All should come to rest, and none should sink in.", terrain},

    fromFile("machines", "Machines"),
    fromFile("weak_grip", "Machines"),
    {"car", "Machines", "Four motors drive a sprung car in circles over rough ground, on wheels that are truly round.",
     car},
    {"mixer", "Machines", "Two kinematic bodies: a paddle that no load can slow, and a lift that follows keyframes.",
     mixer},

    {"hair", "Rods", "200 guides of hair, straight to curly. Shake the head, or pull it with Ctrl and the mouse.",
     hair},
    {"curly_lock", "Rods", "A lock of curly hair on a swaying clip. Friction between its strands holds it together.",
     curlyLock},
    {"cable", "Rods", "The arm carries a plug, and drags its cable round and over pegs.", cableScene},
    fromFile("drawn_curve", "Rods"),
    {"capstan", "Rods",
     "A rope over a drum holds 2.45 kg against 1 kg. It should slip once the friction is under 0.285.", capstan},
    {"three_point_bend", "Rods",
     "A wire is pressed between two pegs. The force should follow the elastica, without jumps.", threePointBend},
    {"cantilever", "Rods",
     "Clamped rods, stiff to limp, sag under their weight. Each should settle on the master curve.", cantilever},
    {"bend_twist", "Rods", "Curled rods hang. Those inside the master curve should twist out of their plane.",
     bendTwist},
    {"stick_slip", "Rods",
     "Strips are pressed onto a floor. Each tip should stick until its friction meets the master curve.", stickSlip},

    pitfall("slope_creep", Baseline::Passes),
    pitfall("pinch_hold", Baseline::Fails),
    pitfall("diagonal_slide", Baseline::Fails),
    pitfall("cue_ball", Baseline::Fails),
    pitfall("elastic_bounce", Baseline::Passes),
    pitfall("bounce_settles", Baseline::Passes),
    pitfall("heavy_landing", Baseline::Fails),
    pitfall("welded_tower", Baseline::Fails),
    pitfall("tile_seams", Baseline::Passes),
    pitfall("thin_wall", Baseline::Passes),
    pitfall("near_miss", Baseline::Passes),
    pitfall("wheel_roll", Baseline::Passes),
    pitfall("spinning_rod", Baseline::Passes),
    pitfall("off_centre_spin", Baseline::Passes),
    pitfall("far_from_origin", Baseline::Fails),
    pitfall("deep_overlap", Baseline::Fails),
    pitfall("pendulum_energy", Baseline::Passes),

    {"column", "Stacks", "Twenty equal cubes, each a little off centre. The column should stand without swaying.",
     column},
    {"heavy_100", "Stacks", "A 100 kg cube on three of 1 kg. The light ones should not be squeezed out.", heavy100},
    {"heavy_on_light", "Stacks", "A 200 kg cube on three of 100 g: a mass ratio of 2,000.", heavyOnLight},
    {"card_house", "Stacks", "Four storeys of cards, 5 mm thick, that only friction holds up.", cardHouse},
    {"pyramid_210", "Stacks", "A pyramid of 210 cubes, one cube thick and 10 m high. It should stand still.",
     pyramid210},
    {"pyramid_hit", "Stacks", "A ball of one tonne strikes the pyramid of 210. Watch the overlap as it comes down.",
     pyramidHit},
    {"pyramid_5050", "Stacks", "A pyramid of 5,050 cubes, one cube thick and 50 m high: one very large island.",
     pyramid5050},

    {"spheres_1k", "Piles", "1,000 spheres dropped in a narrow bin. The pile should come to rest.", spheres1k},
    {"capsules_1k", "Piles", "1,000 capsules dropped in a bin. The pile should come to rest.", capsules1k},
    {"boxes_2k", "Piles", "2,000 boxes dropped in a bin. The pile should come to rest.", boxes2k},
    {"spheres_10k", "Piles", "10,000 spheres dropped in a bin, to see how the cost grows.", spheres10k},
    hugePile("spheres_100k", "100,000 spheres settle 16 deep in a bin 9 m wide. Without a GPU, a step takes seconds.",
             spheres100k),
    hugePile("boxes_100k", "100,000 cubes settle in a bin 9 m wide. Without a GPU, a step takes seconds.", boxes100k),
    hugePile("spheres_1m", "A million spheres settle 16 deep in a bin 29 m wide. It needs a GPU, and gigabytes.",
             spheres1m),

    {"incline_stick", "Closed forms", "A box on a slope at 98% of the friction angle. It should not creep.",
     inclineStick},
    {"incline_slide", "Closed forms",
     "A box on a slope at 120% of the friction angle. It should slide straight down at g (sin a - mu cos a).",
     inclineSlide},
    {"cradle", "Closed forms",
     "Newton's cradle without gravity. The last ball should leave with all the speed of the first.", cradle},
    {"bounce", "Closed forms", "A ball with restitution 1. Every bounce should reach the same height.", bounce},
    {"chain", "Closed forms",
     "Twenty links swing a weight 100 times as heavy as one. The joints should hold and the energy should last.",
     chain},
});

class Catalog {
public:
    Catalog() {
        for (BuiltinScene& scene : scenes_) {
            if (scene.build != nullptr) continue;
            const JsonDocument document(std::string(scene.name), std::string(embeddedScene(scene.name)));
            std::vector<std::string> warnings;
            scene.description =
                descriptions_.emplace_back(JsonField(document, warnings).require("description").string());
        }
    }

    [[nodiscard]] std::span<const BuiltinScene> scenes() const { return scenes_; }

private:
    std::vector<BuiltinScene> scenes_{kScenes.begin(), kScenes.end()};
    std::deque<std::string> descriptions_;
};

}  // namespace

std::span<const BuiltinScene> builtinScenes() {
    static const Catalog catalog;
    return catalog.scenes();
}

}  // namespace jostle
