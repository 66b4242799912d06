#include "render/scenery.h"

#include <algorithm>
#include <array>

namespace jostle::render {
namespace {

// Neither the orange nor the blue that stand for the solvers.
const std::array kPalette{colorFromHex(0xE9DCC3), colorFromHex(0x62B5A5), colorFromHex(0xE0806C),
                          colorFromHex(0xB4C98C), colorFromHex(0x9A93CE)};
const Vec3f kStaticColor = colorFromHex(0x8A94A3), kHeavyColor = colorFromHex(0x8C3F55);
constexpr double kHeavyRatio = 10;

/// The median of a quantity over the moving bodies, or 1.
template <class Measure>
double medianOverMoving(std::span<const Body> bodies, Measure measure) {
    std::vector<double> values;
    for (const Body& body : bodies) {
        if (body.moves()) values.push_back(measure(body));
    }
    if (values.empty()) return 1;
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

/// A body hung from the world may swing anywhere below its anchor.
void addSwing(const Model& model, std::span<const Pose> poses, std::vector<Ball>& subject) {
    for (const Joint& pivot : model.joints) {
        if (pivot.a != kWorld && pivot.b != kWorld) continue;
        const Vec3 anchor = pivot.a == kWorld ? pivot.anchorA : pivot.anchorB;
        std::vector<bool> hung(model.bodies.size());
        hung[std::max(pivot.a, pivot.b)] = true;
        Vec3 arm = poses[std::max(pivot.a, pivot.b)].position - anchor;
        for (const Joint& link : model.joints) {
            if (link.a == kWorld || link.b == kWorld || hung[link.a] == hung[link.b]) continue;
            const Vec3 reach = poses[hung[link.a] ? link.b : link.a].position - anchor;
            hung[link.a] = hung[link.b] = true;
            if (norm(reach) > norm(arm)) arm = reach;
        }
        for (const Vec3& end : {Vec3{}, Vec3{-arm.x, -arm.y, arm.z}, Vec3{0, 0, -norm(arm)}}) {
            subject.push_back({anchor + end, 0});
        }
    }
}

void addGround(const Model& model, std::span<const Pose> poses, std::vector<Ball>& subject) {
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const Vec3 normal = planeNormal(poses[i]);
        if (model.bodies[i].shape.type != ShapeType::Plane || dot(normal, model.gravity) >= 0) continue;
        const auto height = [&](const Ball& ball) { return dot(ball.centre - poses[i].position, normal); };
        const Ball lowest = *std::ranges::min_element(subject, {}, height);
        subject.push_back({lowest.centre - height(lowest) * normal, lowest.radius});
    }
}

}  // namespace

bool isWall(const Body& body, const Pose& pose) {
    if (body.moves() || body.shape.type != ShapeType::Box) return false;
    const Vec3& half = body.shape.halfExtents;
    int thinnest = half.x <= half.y ? 0 : 1;
    if (half.z < half[thinnest]) thinnest = 2;
    const Vec3 up_B = absolute(rotate(conjugate(pose.orientation), {0, 0, 1}));
    return up_B[thinnest] < 0.75 && dot(up_B, half) > 1.5 * half[thinnest];
}

double typicalSize(const Model& model) {
    return medianOverMoving(model.bodies, [](const Body& body) {
        const Vec3& half = body.shape.halfExtents;
        const double middle = std::clamp(half.z, std::min(half.x, half.y), std::max(half.x, half.y));
        return 2 * (middle + body.shape.radius);
    });
}

std::vector<Vec3f> bodyColors(const Model& model, std::size_t sceneBodies) {
    const double heavy = kHeavyRatio * medianOverMoving(std::span(model.bodies).first(sceneBodies),
                                                        [](const Body& body) { return body.mass; });
    std::vector<Vec3f> colors;
    colors.reserve(model.bodies.size());
    for (std::size_t i = 0; i < model.bodies.size(); ++i) {
        const Body& body = model.bodies[i];
        // The golden ratio spreads the colours so that rows of any length show no stripes.
        const double turn = std::fmod(0.6180339887 * static_cast<double>(i), 1.0);
        Vec3f color = kPalette[static_cast<std::size_t>(turn * kPalette.size())];
        if (body.mass > heavy) color = kHeavyColor;
        colors.push_back(model.info[i].color.value_or(body.moves() ? color : kStaticColor));
    }
    return colors;
}

std::vector<Ball> subjectOf(const Model& model, std::span<const Pose> poses) {
    const bool anyMoves = std::ranges::any_of(std::span(model.bodies).first(poses.size()), &Body::moves);
    std::vector<Ball> subject;
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const Body& body = model.bodies[i];
        if (body.moves() == anyMoves && body.shape.type != ShapeType::Plane) {
            subject.push_back({poses[i].position, boundingRadius(body.shape)});
        }
    }
    if (subject.empty()) return {{poses.empty() ? Vec3{} : poses.front().position, 1}};
    if (subject.size() == 1) subject.front().radius *= 2.5;
    addSwing(model, poses, subject);
    addGround(model, poses, subject);
    return subject;
}

}  // namespace jostle::render
