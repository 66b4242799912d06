// Ways to see into a pile: x-ray, the selection alone, and a section.
#pragma once

#include <span>

#include "engine/report.h"
#include "render/overlay_choice.h"
#include "render/picture.h"

namespace jostle::render {

/// What a view shows, and so what can be clicked in it.
struct Sight {
    std::optional<Section> section{};
    std::vector<Presence> presence{};   ///< By body; empty if all are solid.
    std::vector<BodyIndex> subjects{};  ///< If there are any, only their contacts and joints are shown.

    [[nodiscard]] Presence presenceOf(BodyIndex body) const {
        return presence.empty() ? Presence::Solid : presence[body];
    }

    /// A contact or a joint of those bodies at that place.
    [[nodiscard]] bool shows(BodyIndex a, BodyIndex b, const Vec3& at) const;
    [[nodiscard]] bool shows(const Joint& joint, const Vec3& at) const {
        return !joint.removed && shows(joint.a, joint.b, at);
    }
};

/// Of the plane, towards the side that is cut away. `toEye` is of unit length.
Vec3 sectionNormal(const SectionChoice& choice, const Vec3& toEye);

/// Whether it is a floor, which stays as it is whatever is hidden or cut.
bool isGround(const Model& model, BodyIndex body);

/// `contacts` are those that touch, and `selected` is a body, a contact's two, or none.
Sight sightFor(const Overlays& overlays, const Camera& camera, const Model& model,
               std::span<const ContactRecord> contacts, std::span<const BodyIndex> selected);

/// The corners of the box round the bodies that are not static, or round all if there are none.
std::pair<Vec3, Vec3> extentOf(const Model& model, std::span<const Pose> poses);

/// Shows where the picture's section lies, by a frame round the bodies.
void outlineSection(Picture& picture, float pixel);

}  // namespace jostle::render
