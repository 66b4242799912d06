// What is drawn at contacts: frames, forces, friction cones and clusters.
#pragma once

#include "render/overlay.h"

namespace jostle::render {

/// Moved along with its bodies, from where the step that solved it began (`start`) to where they are drawn.
ContactRecord carried(ContactRecord contact, const Model& model, std::span<const Pose> start,
                      std::span<const Pose> drawn);

/// The contacts that touch or bear load, carried().
std::vector<ContactRecord> drawnContacts(std::span<const ContactRecord> solved, const Model& model,
                                         std::span<const Pose> start, std::span<const Pose> drawn);

/// One contact for each patch in which two bodies meet, with the sum of its forces at the centre of pressure. It has
/// the key and the state of its most telling point: one that has not converged, or else slips, or else bears most.
std::vector<ContactRecord> patchesOf(std::span<const ContactRecord> contacts);

/// Whether the arrows and cones of a patch's points would run together.
bool tooSmallForPoints(const Camera& camera, const OverlayScale& scale);

/// A round force (1, 2 or 5 times a power of ten) near the top of those given [N]. It stays at `previous` while
/// that is about right, so that arrows do not keep changing scale.
double referenceForce(std::vector<double> forces, double previous);

/// Draws the contacts in view, or the nearest `limit` of them. Returns how many it left out.
std::size_t addContactStrokes(Picture& picture, std::span<const ContactRecord> contacts, const Overlays& overlays,
                              const OverlayScale& scale, std::size_t limit);

/// Marks one contact with a ring, a larger frame, its cone and its force.
void markContact(Picture& picture, const ContactRecord& contact, const OverlayScale& scale);

/// Dims a colour as its place lies farther back among things that are all seen through each other.
class DepthCue {
public:
    /// `contacts` has the farthest first.
    DepthCue(const Camera& camera, std::span<const ContactRecord* const> contacts);

    /// It dims nothing.
    DepthCue() = default;

    [[nodiscard]] Vec3f operator()(const Vec3f& color, const Vec3& at) const;

private:
    Vec3 nearest_, slope_;
};

std::vector<const ContactRecord*> contactsInView(const Camera& camera, std::span<const ContactRecord> contacts);

/// Leaves no more than `limit`, the farthest first.
void keepNearest(const Camera& camera, std::vector<const ContactRecord*>& contacts, std::size_t limit);

}  // namespace jostle::render
