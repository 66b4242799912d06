#pragma once

#include <optional>
#include <span>

#include "engine/report.h"
#include "render/camera.h"

namespace jostle::render {

struct BodyHit {
    BodyIndex body = 0;
    double distance = 0;
};

/// The first body along a ray. With `glassWalls` the ray goes through walls.
std::optional<BodyHit> pickBody(const Ray& ray, const Model& model, std::span<const Pose> poses, bool glassWalls);

/// The contact drawn nearest to `pixel`, within `radius` pixels. One that is more than `clearDepth` in front of the
/// eye shows only faintly, and gives way to any that is not.
const ContactRecord* pickContact(const Camera& camera, const Pixel& pixel, std::span<const ContactRecord> contacts,
                                 double radius, double clearDepth);

}  // namespace jostle::render
