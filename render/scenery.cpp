#include "render/scenery.h"

#include <algorithm>
#include <array>

#include "engine/rod/world/rod_set.h"

namespace jostle::render {
namespace {

// Neither the orange nor the blue that stand for the solvers.
const std::array kPalette{colorFromHex(0xE9DCC3), colorFromHex(0x62B5A5), colorFromHex(0xE0806C),
                          colorFromHex(0xB4C98C), colorFromHex(0x9A93CE)};
const Vec3f kStaticColor = colorFromHex(0x8A94A3), kHeavyColor = colorFromHex(0x8C3F55);
const Vec3f kKinematicColor = colorFromHex(0xD8C46A), kTerrainColor = colorFromHex(0x76877C),
            kMeshColor = colorFromHex(0xA69E92);
const Vec3f kPavingColor = colorFromHex(0x817F7C), kKerbColor = colorFromHex(0x4A5360),
            kPillarColor = colorFromHex(0xD9D4C7), kBlockColor = colorFromHex(0x5F7F6B);
const Vec3f kUnderSphereColor = colorFromHex(0x5B6474);
const std::array kLinkColors{colorFromHex(0xE4E5E7), colorFromHex(0xB3B1AD)};
constexpr double kThickestBarrier = 0.4;  ///< A thicker box in a crowd's way is a solid obstacle [m].
constexpr double kRodSizeShare = 0.1;     ///< Of a rod's length, which counts as its size.
constexpr double kHeavyRatio = 10;
constexpr double kLargestTerrain = 5;  ///< That is shown whole, in widths of what moves on it.

/// The median of `measure(index)` over those of the first `count` bodies that move and are seen, or 1.
template <class Measure>
double medianOverMoving(const Model& model, std::size_t count, Measure measure) {
    const std::vector<Role> roles = rolesOf(model, false);
    std::vector<double> values;
    for (BodyIndex i = 0; i < static_cast<BodyIndex>(count); ++i) {
        if (model.bodies[i].moves() && roles[i] != Role::Unseen) values.push_back(measure(i));
    }
    if (values.empty()) return 1;
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

Ball merged(const Ball& a, const Ball& b) {
    const double apart = norm(b.centre - a.centre), radius = (apart + a.radius + b.radius) / 2;
    if (radius <= std::max(a.radius, b.radius)) return a.radius > b.radius ? a : b;
    return {a.centre + (radius - a.radius) / apart * (b.centre - a.centre), radius};
}

Ball boundingBall(const Visual& visual, const Pose& origin) {
    if (!visual.mesh) return render::boundingBall(visual.shape, origin);
    const Ball ball = render::boundingBall(*visual.mesh);
    return {toWorld(origin, ball.centre), ball.radius};
}

/// The width of what moves, roughly [m].
double widthOf(std::span<const Ball> subject) {
    double width = 0;
    for (const Ball& ball : subject) width = std::max(width, norm(ball.centre - subject[0].centre) + 2 * ball.radius);
    return width;
}

/// The static bodies of robots, but for one that is a whole room.
void addBases(const Model& model, std::span<const Pose> poses, std::span<const Role> roles,
              std::vector<Ball>& subject) {
    const double width = widthOf(subject);
    for (BodyIndex i = 0; i < std::ssize(poses); ++i) {
        if (!model.bodies[i].isStatic() || (roles[i] != Role::Link && roles[i] != Role::Visuals)) continue;
        const Ball ball = drawnBall(model, i, poses[i]);
        if (ball.radius > 0 && 2 * ball.radius < kLargestTerrain * width) subject.push_back(ball);
    }
}

/// A body hung from the world may swing anywhere below its anchor.
void addSwing(const Model& model, std::span<const Pose> poses, std::vector<Ball>& subject) {
    for (const Joint& pivot : model.joints) {
        const bool swings = pivot.type != JointType::Fixed && pivot.type != JointType::Slider;
        if (!swings || pivot.removed || (pivot.a != kWorld && pivot.b != kWorld)) continue;
        const Vec3 anchor = pivot.a == kWorld ? pivot.anchorA : pivot.anchorB;
        std::vector<bool> hung(model.bodies.size());
        hung[std::max(pivot.a, pivot.b)] = true;
        Vec3 arm = poses[std::max(pivot.a, pivot.b)].position - anchor;
        for (const Joint& link : model.joints) {
            if (link.removed || link.a == kWorld || link.b == kWorld || hung[link.a] == hung[link.b]) continue;
            const Vec3 reach = poses[hung[link.a] ? link.b : link.a].position - anchor;
            hung[link.a] = hung[link.b] = true;
            if (norm(reach) > norm(arm)) arm = reach;
        }
        for (const Vec3& end : {Vec3{}, Vec3{-arm.x, -arm.y, arm.z}, Vec3{0, 0, -norm(arm)}}) {
            subject.push_back({anchor + end, 0});
        }
    }
}

/// Each sphere may come round to any side of the other.
void addSpheres(const Model& model, std::span<const Pose> poses, std::vector<Ball>& subject) {
    for (const Joint& joint : model.joints) {
        if (joint.type != JointType::SphereOnSphere || joint.removed) continue;
        const bool aroundA = joint.b != kWorld && model.bodies[joint.b].moves();
        subject.push_back(aroundA ? Ball{anchorInWorld(poses, joint.a, joint.anchorA), joint.length + joint.radiusB}
                                  : Ball{anchorInWorld(poses, joint.b, joint.anchorB), joint.length + joint.radiusA});
    }
}

/// The corners of meshes and height fields, unless the bodies would be lost on them.
void addTerrain(const Model& model, std::span<const Pose> poses, std::vector<Ball>& subject) {
    const double width = widthOf(subject);
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const Shape& shape = model.bodies[i].shape;
        if (shape.isSolid() || shape.type == ShapeType::Plane || model.info[i].removed) continue;
        if (2 * norm(shape.halfExtents) > kLargestTerrain * width) continue;
        const Pose origin = model.bodies[i].originPose(poses[i]);
        for (unsigned corner = 0; corner < 8; ++corner) {
            const auto side = [&](unsigned bit) { return (corner & bit) != 0 ? 1.0 : -1.0; };
            subject.push_back(
                {toWorld(origin, shape.center + scaled(shape.halfExtents, {side(1), side(2), side(4)})), 0});
        }
    }
}

Vec3f fixtureColor(const Body& body) {
    Vec3f color = kBlockColor;
    forEachPiece(body, {}, [&](const Shape& piece, const Pose& origin) {
        if (piece.type == ShapeType::Cylinder) color = kPillarColor;
        if (isWall(body, Role::Fixture, piece, origin)) color = kKerbColor;
    });
    return color;
}

Vec3f unmovedColor(const Body& body, Role role) {
    if (body.kinematic) return kKinematicColor;
    if (role == Role::Paving) return kPavingColor;
    if (role == Role::Fixture) return fixtureColor(body);
    if (body.shape.type == ShapeType::Mesh) return kMeshColor;
    return body.shape.type == ShapeType::HeightField ? kTerrainColor : kStaticColor;
}

/// Each link takes the other tone than its parent, so that like limbs look alike.
void colorLinks(const Model& model, std::vector<Vec3f>& colors) {
    std::vector<BodyIndex> parents(model.bodies.size(), kWorld);
    for (const Joint& joint : model.joints) {
        if (joint.reduced) parents[std::max(joint.a, joint.b)] = std::min(joint.a, joint.b);
    }
    std::vector<std::size_t> depths(model.bodies.size());
    for (const auto& robot : model.robots) {
        for (BodyIndex i = robot->firstBody; i < robot->firstBody + robot->bodyCount; ++i) {
            if (parents[i] != kWorld) depths[i] = depths[parents[i]] + (model.info[i].carrier ? 0 : 1);
            colors[i] = model.info[i].color.value_or(kLinkColors[depths[i] % kLinkColors.size()]);
        }
    }
}

void addGround(const Model& model, std::span<const Pose> poses, std::vector<Ball>& subject) {
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const Vec3 normal = planeNormal(poses[i]);
        if (model.bodies[i].shape.type != ShapeType::Plane || model.info[i].removed || dot(normal, model.gravity) >= 0)
            continue;
        const auto height = [&](const Ball& ball) { return dot(ball.centre - poses[i].position, normal); };
        const Ball lowest = *std::ranges::min_element(subject, {}, height);
        subject.push_back({lowest.centre - height(lowest) * normal, lowest.radius});
    }
}

}  // namespace

Ball boundingBall(const VisualMesh& mesh) {
    if (mesh.vertices.empty()) return {};
    Vec3f middle;
    for (int k = 0; k < 3; ++k) {
        const auto [low, high] = std::ranges::minmax(mesh.vertices, {}, [&](const Vec3f& vertex) { return vertex[k]; });
        middle[k] = (low[k] + high[k]) / 2;
    }
    float farthest = 0;
    for (const Vec3f& vertex : mesh.vertices) farthest = std::max(farthest, squaredNorm(vertex - middle));
    return {cast<double>(middle), std::sqrt(farthest)};
}

Ball drawnBall(const Model& model, BodyIndex index, const Pose& pose) {
    const Body& body = model.bodies[index];
    std::optional<Ball> all;
    for (const auto& robot : model.robots) {
        for (const Visual& visual : robot->visuals) {
            if (visual.body != index) continue;
            const Ball ball = boundingBall(visual, body.originPose(pose) * visual.pose);
            all = all ? merged(*all, ball) : ball;
        }
    }
    return all.value_or(boundingBall(body, pose));
}

bool isWall(const Body& body, Role role, const ShapeView& piece, const Pose& origin) {
    if (!body.isStatic() || piece.type != ShapeType::Box || ofRobot(role)) return false;
    const Vec3& half = piece.halfExtents;
    int thinnest = half.x <= half.y ? 0 : 1;
    if (half.z < half[thinnest]) thinnest = 2;
    if (role == Role::Fixture && 2 * half[thinnest] > kThickestBarrier) return false;
    const Vec3 up_B = absolute(rotate(conjugate(origin.orientation), {0, 0, 1}));
    return up_B[thinnest] < 0.75 && std::min(dot(up_B, half), middleWidth(piece) / 2) > 1.5 * half[thinnest];
}

double middleWidth(const ShapeView& shape) {
    const Vec3& half = shape.halfExtents;
    return 2 * (std::clamp(half.z, std::min(half.x, half.y), std::max(half.x, half.y)) + shape.radius);
}

double typicalSize(const Model& model) {
    if (model.rods) return kRodSizeShare * model.rods->all[model.rods->all.size() / 2].filament.length;
    return medianOverMoving(model, model.bodies.size(), [&](BodyIndex i) {
        const bool placeholder = model.bodies[i].filter.groups == 0 && !model.robots.empty();
        return placeholder ? drawnBall(model, i, {}).radius : middleWidth(model.bodies[i].shape);
    });
}

Vec3f paletteColor(BodyIndex body) {
    // The golden ratio spreads the colours so that rows of any length show no stripes.
    return kPalette[static_cast<std::size_t>(std::fmod(0.6180339887 * body, 1.0) * kPalette.size())];
}

std::vector<Vec3f> bodyColors(const Model& model, std::size_t sceneBodies) {
    const double heavy =
        kHeavyRatio * medianOverMoving(model, sceneBodies, [&](BodyIndex i) { return model.bodies[i].mass; });
    const std::vector<Role> roles = rolesOf(model, false);
    std::vector<Vec3f> colors;
    colors.reserve(model.bodies.size());
    for (std::size_t i = 0; i < model.bodies.size(); ++i) {
        const Body& body = model.bodies[i];
        Vec3f color = paletteColor(static_cast<BodyIndex>(i));
        if (body.mass > heavy) color = kHeavyColor;
        colors.push_back(model.info[i].color.value_or(body.moves() ? color : unmovedColor(body, roles[i])));
    }
    colorLinks(model, colors);
    // The pale lines on a joint's sphere need a dark body behind them.
    for (const Joint& joint : model.joints) {
        for (const BodyIndex end : {joint.a, joint.b}) {
            if (joint.type != JointType::SphereOnSphere || end == kWorld) continue;
            colors[end] = model.info[end].color.value_or(kUnderSphereColor);
        }
    }
    return colors;
}

std::vector<Ball> subjectOf(const Model& model, std::span<const Pose> poses) {
    const bool anyMoves = std::ranges::any_of(std::span(model.bodies).first(poses.size()), &Body::moves);
    const std::vector<Role> roles = rolesOf(model, false);
    std::vector<Ball> subject;
    for (BodyIndex i = 0; i < std::ssize(poses); ++i) {
        const Body& body = model.bodies[i];
        if (model.info[i].thrown) continue;
        if ((!body.isStatic() || !anyMoves) && body.shape.type != ShapeType::Plane && roles[i] != Role::Unseen) {
            subject.push_back(drawnBall(model, i, poses[i]));
        }
    }
    for (const Rod& rod : rodsOf(model)) {
        if (rod.tip >= std::ssize(poses)) continue;
        const Vec3 root = rod.clampAt(poses).position, tip = poses[rod.tip].position;
        subject.push_back({0.5 * (root + tip), rod.filament.length / 2});
    }
    if (subject.empty()) return {{poses.empty() ? Vec3{} : poses.front().position, 1}};
    if (subject.size() == 1) subject.front().radius *= 2.5;
    for (const auto& [body, path] : model.paths) {
        if (model.info[body].removed) continue;
        for (const Keyframe& key : path.keyframes) subject.push_back(boundingBall(model.bodies[body], key.pose));
    }
    addBases(model, poses, roles, subject);
    addSwing(model, poses, subject);
    addSpheres(model, poses, subject);
    addTerrain(model, poses, subject);
    addGround(model, poses, subject);
    return subject;
}

}  // namespace jostle::render
