#include <algorithm>

#include "engine/io/builtin/builders.h"
#include "engine/io/builtin/scene_builder.h"
#include "engine/model/pile.h"

namespace jostle::builtin {
namespace {

/// The colours wind outward in a spiral, which shows from any distance, and shift with depth, which shows mixing.
Scene greatPile(int bodies, ShapeType shape) {
    constexpr double kArms = 3, kWindings = 2.2, kLayerShift = 0.22;
    Scene scene;
    scene.model = makePile(bodies, shape);
    scene.duration = 4;
    const std::span<BodyInfo> pile = std::span(scene.model.info).subspan(kPileStatics);
    const double half = -pile.front().initialPose.position.x, top = pile.back().initialPose.position.z;
    for (BodyInfo& body : pile) {
        const auto [x, y, z] = body.initialPose.position;
        const double radius = std::sqrt(x * x + y * y) / half;
        const double phase = kArms * std::atan2(y, x) + 2 * kPi * (kWindings * radius + kLayerShift * z / top);
        body.color = gradient(0.5 + 0.5 * std::min(1.0, 0.3 + 3 * radius) * std::sin(phase));
    }
    scene.camera = SceneCamera{Vec3{1.25 * half, -2.45 * half, 1.5 * half + top}, {0, -0.15 * half, 0}};
    return scene;
}

}  // namespace

Scene spheres100k() { return greatPile(100'000, ShapeType::Sphere); }

Scene boxes100k() { return greatPile(100'000, ShapeType::Box); }

Scene spheres1m() { return greatPile(1'000'000, ShapeType::Sphere); }

}  // namespace jostle::builtin
