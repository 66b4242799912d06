#include "engine/model/model.h"

#include <algorithm>

#include "engine/model/mass_properties.h"

namespace jostle {

BodyIndex Model::addBody(const BodySpec& spec) {
    const Mat3 inertia = massPropertiesOf(spec.shape).unitInertia;
    const Vec3 moments{inertia.column[0].x, inertia.column[1].y, inertia.column[2].z};
    const Body& body =
        bodies.emplace_back(spec.shape, spec.mass, spec.mass * moments, spec.material, spec.filter, spec.kinematic);
    const Pose pose{spec.pose.position, normalized(spec.pose.orientation)};
    info.push_back({spec.name, spec.color, pose, body.isStatic() ? Twist{} : spec.velocity});
    const auto index = static_cast<BodyIndex>(bodies.size() - 1);
    if (!spec.path.keyframes.empty()) paths.emplace_back(index, spec.path);
    return index;
}

Surface Model::surfaceOf(int materialA, int materialB) const {
    const Material &a = materials[materialA], &b = materials[materialB];
    Surface surface{std::sqrt(a.friction * b.friction), std::max(a.restitution, b.restitution),
                    std::max(a.rollingResistance, b.rollingResistance),
                    std::max(a.spinningResistance, b.spinningResistance)};
    for (const MaterialPair& pair : materialPairs) {
        if (std::minmax(pair.a, pair.b) != std::minmax(materialA, materialB)) continue;
        surface = {pair.friction.value_or(surface.friction), pair.restitution.value_or(surface.restitution),
                   pair.rollingResistance.value_or(surface.rollingResistance),
                   pair.spinningResistance.value_or(surface.spinningResistance)};
    }
    return surface;
}

}  // namespace jostle
