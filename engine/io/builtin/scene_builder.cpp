#include "engine/io/builtin/scene_builder.h"

#include <algorithm>
#include <array>

#include "engine/io/color.h"

namespace jostle::builtin {
namespace {

constexpr int kMaterial = 1;  ///< After the default one, where a scene file's first material comes too.

}  // namespace

double exactNorm(const Vec3& vector) {
    // One Newton step on the rounded root, with every rounding error of |v|^2 - root^2 carried along.
    const double root = norm(vector);
    double sum = -root * root, lost = std::fma(-root, root, root * root);
    for (int i = 0; i < 3; ++i) {
        const double square = vector[i] * vector[i], next = sum + square, added = next - sum;
        lost += std::fma(vector[i], vector[i], -square) + (sum - (next - added)) + (square - added);
        sum = next;
    }
    return root + (sum + lost) / (2 * root);
}

Quat rotation(const Vec3& axis, double angle) {
    return {std::cos(angle / 2), (std::sin(angle / 2) / exactNorm(axis)) * axis};
}

Vec3f gradient(double share) {
    constexpr std::array<std::uint32_t, 5> kStops{0x2A8FA8, 0x4DB6A0, 0xEBCB6B, 0xF2A05C, 0xE5684F};
    const double place = std::clamp(share, 0.0, 1.0) * (kStops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
    const auto blend = static_cast<float>(place - static_cast<double>(stop));
    return (1 - blend) * colorFromHex(kStops[stop]) + blend * colorFromHex(kStops[stop + 1]);
}

Vec3f heavyColor() { return colorFromHex(0x56618C); }

SceneBuilder::SceneBuilder(double duration, double friction, double restitution) {
    scene_.duration = duration;
    scene_.model.materials.push_back({"stuff", friction, restitution});
}

Material& SceneBuilder::material() { return model().materials[kMaterial]; }

BodyIndex SceneBuilder::add(const std::string& name, const Shape& shape, const Pose& pose, double mass,
                            const Vec3f& color, const Vec3& velocity) {
    return model().addBody({name, shape, mass, kMaterial, pose, {velocity, {}}, color});
}

void SceneBuilder::addStatic(const std::string& name, const Shape& shape, const Pose& pose) {
    model().addBody({name, shape, 0, kMaterial, pose, {}, std::nullopt});
}

BodyIndex SceneBuilder::addKinematic(const std::string& name, const Shape& shape, const Pose& pose,
                                     const Twist& velocity, const Path& path) {
    BodySpec body{name, shape, 0, kMaterial, pose, velocity, std::nullopt};
    body.kinematic = true;
    body.path = path;
    return model().addBody(body);
}

void SceneBuilder::addFloor(const Quat& tilt) { addStatic("floor", Shape::plane(), {{}, tilt}); }

void SceneBuilder::addBin(double width, double depth, double thickness, double height) {
    const Vec3 inner{width, depth, 0};
    for (int wall = 0; wall < 4; ++wall) {
        const int axis = wall / 2;
        const double offset = (inner[axis] + thickness) / 2;
        Vec3 size{width + 2 * thickness, depth + 2 * thickness, height}, position{0, 0, height / 2};
        size[axis] = thickness;
        position[axis] = wall % 2 == 0 ? offset : -offset;
        addStatic("wall" + std::to_string(wall), Shape::box(size), {position, {}});
    }
}

Scene SceneBuilder::seenFrom(const Vec3& eye, const Vec3& target) {
    scene_.camera = SceneCamera{eye, target};
    return std::move(scene_);
}

}  // namespace jostle::builtin
