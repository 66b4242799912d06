#pragma once

#include <numbers>
#include <string>

#include "engine/io/scene.h"

namespace jostle::builtin {

inline constexpr double kPi = std::numbers::pi, kDegree = kPi / 180;

/// Steps of this angle spread things evenly round a circle, however many there are.
inline constexpr double kGoldenAngle = 2.399963229728653;

/// The correctly rounded length of a vector, as Python's math.hypot gives it.
double exactNorm(const Vec3& vector);

/// By `angle` radians about an axis of any length.
Quat rotation(const Vec3& axis, double angle);

/// A colour along the scenes' common gradient, from teal at 0 to coral at 1.
Vec3f gradient(double share);

/// For the heavy body that a scene is about.
Vec3f heavyColor();

/// Assembles a scene whose bodies share one material.
class SceneBuilder {
public:
    explicit SceneBuilder(double duration, double friction = 0.5, double restitution = 0);

    [[nodiscard]] Model& model() { return scene_.model; }
    [[nodiscard]] Material& material();

    BodyIndex add(const std::string& name, const Shape& shape, const Pose& pose, double mass, const Vec3f& color,
                  const Vec3& velocity = {});
    void addStatic(const std::string& name, const Shape& shape, const Pose& pose);
    BodyIndex addKinematic(const std::string& name, const Shape& shape, const Pose& pose, const Twist& velocity,
                           const Path& path);
    void addFloor(const Quat& tilt = {});

    /// Four walls on the floor, round a space of `width` in x and `depth` in y about the origin.
    void addBin(double width, double depth, double thickness, double height);

    void expect(Expectation expectation) { scene_.expectations.push_back(std::move(expectation)); }

    /// Hands the scene over, with its camera.
    Scene seenFrom(const Vec3& eye, const Vec3& target);

private:
    Scene scene_;
};

}  // namespace jostle::builtin
