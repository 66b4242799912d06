#pragma once

#include <optional>
#include <span>

#include "engine/report.h"
#include "render/sight.h"

namespace jostle::render {

struct BodyHit {
    BodyIndex body = 0;
    double distance = 0;
};

/// The first body along a ray. It meets robots as they are drawn, and goes through walls of glass.
/// A cut body is met on its cut face, and a solid one before any that is veiled.
std::optional<BodyHit> pickBody(const Ray& ray, const Model& model, std::span<const Pose> poses, const Look& look,
                                const Sight& sight = {});

/// The contact drawn nearest to `pixel`, within `radius` pixels. One that is more than `clearDepth` in front of the
/// eye shows only faintly, and gives way to any that is not.
const ContactRecord* pickContact(const Camera& camera, const Pixel& pixel, std::span<const ContactRecord> contacts,
                                 double radius, double clearDepth);

}  // namespace jostle::render
