#pragma once

#include "render/overlay.h"

namespace jostle::render {

/// The contacts that touch or bear load. Each is moved along with its bodies, from where the step that solved it
/// began (`start`) to where they are drawn.
std::vector<ContactRecord> drawnContacts(std::span<const ContactRecord> solved, const Model& model,
                                         std::span<const Pose> start, std::span<const Pose> drawn);

/// A round force (1, 2 or 5 times a power of ten) near the top of those given [N]. It stays at `previous` while
/// that is about right, so that arrows do not keep changing scale.
double referenceForce(std::vector<double> forces, double previous);

/// Adds strokes for the contacts in view, or for the nearest `limit` of them. Returns how many it left out.
std::size_t addContactStrokes(Picture& picture, std::span<const ContactRecord> contacts, const Overlays& overlays,
                              const OverlayScale& scale, std::size_t limit);

/// Marks one contact with a larger frame and its force.
void markContact(Picture& picture, const ContactRecord& contact, const OverlayScale& scale);

/// Marks the origin and the centre of mass of a body in which they lie apart. A person, who is hard to find in a
/// crowd, gets an arrow overhead.
void markFrames(Picture& picture, BodyIndex body, const OverlayScale& scale);

}  // namespace jostle::render
